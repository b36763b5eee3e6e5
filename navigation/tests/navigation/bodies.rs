//! Acceleration, turn rate, layers, units of measure, and a game's own physics.

use npcraft_navigation::Status::{Arrived, Idle};
use npcraft_navigation::*;

use crate::game::{DT, block, is_at_rest, open, soldier, two_rooms};
use crate::judge::wall_distance;

#[test]
fn only_braking_for_a_contact_exceeds_the_acceleration() {
    for acceleration in [1.0, 4.0, 20.0] {
        let mut game = two_rooms(&[9, 10]);
        for unit in block(vec2(4.0, 6.0), 5, 15) {
            game.send(unit.with_max_acceleration(acceleration), 25.0, 10.0);
            game.send(
                soldier(31.0 - unit.position.x, unit.position.y)
                    .with_max_acceleration(acceleration),
                5.0,
                10.0,
            );
        }
        let (grid, mut before): (_, Vec<Unit>) =
            (game.grid.clone(), game.navigator.units().map(|unit| unit.1).collect());
        game.settle_watching(240.0, |navigator| {
            for (index, (_, unit)) in navigator.units().enumerate() {
                let (old, most) = (before[index], 1.001 * acceleration * DT);
                assert!(unit.velocity.length() <= old.velocity.length() + most);
                let is_near =
                    |other: &Unit| (0.01..1.0).contains(&other.position.distance(old.position));
                let has_contact = before.iter().any(is_near)
                    || wall_distance(|cell| !grid.is_open(cell), old.position, 1.0) < 0.55;
                assert!(has_contact || unit.velocity.distance(old.velocity) <= most);
            }
            before = navigator.units().map(|unit| unit.1).collect();
        });
    }
}

#[test]
fn a_unit_with_a_turn_rate_drives_forward_and_turns_no_faster() {
    for turn_rate in [0.5, 2.0, 8.0] {
        let mut game = two_rooms(&[18, 19]);
        let id = game.send(
            soldier(8.0, 3.0).with_heading(Vec2::NEG_Y).with_max_turn_rate(turn_rate),
            20.0,
            3.0,
        );
        let (grid, mut heading) = (game.grid.clone(), Vec2::NEG_Y);
        game.settle_watching(60.0, |navigator| {
            let unit = navigator.unit(id).unwrap();
            assert!(unit.heading.distance(heading) <= 1.001 * turn_rate * DT);
            let is_free = wall_distance(|cell| !grid.is_open(cell), unit.position, 1.0) > 0.6;
            assert!(!is_free || unit.velocity.dot(unit.heading) >= 0.99 * unit.velocity.length());
            heading = unit.heading;
        });
        game.assert_at(id, 20.0, 3.0, Arrived);
    }
}

#[test]
fn a_crowd_of_sluggish_vehicles_gets_through_a_door() {
    let mut game = two_rooms(&[9, 10]);
    for unit in block(vec2(4.0, 6.0), 5, 20) {
        game.send(unit.with_max_acceleration(3.0).with_max_turn_rate(2.0), 25.0, 10.0);
    }
    game.settle(120.0);
    assert!(
        game.navigator.units().all(|(id, unit)| game.status(id) == Arrived
            && unit.position.distance(vec2(25.0, 10.0)) < 3.3)
    );
}

#[test]
fn units_walk_through_those_that_they_do_not_avoid() {
    let mut game = two_rooms(&[10]);
    let guard = game.add(soldier(15.5, 10.5), Order::Hold);
    let ghost = game.send(
        soldier(5.0, 10.5).with_layers(Layers { member_of: 0, avoids: 0, makes_way_for: 0 }),
        25.0,
        10.5,
    );
    assert!(game.settle(10.0) < 7.0);
    game.assert_at(ghost, 25.0, 10.5, Arrived);
    game.assert_at(guard, 15.5, 10.5, Idle);
}

#[test]
fn one_giant_walks_through_a_field_of_dwarfs_who_then_return() {
    let mut game = open(60, 30);
    let dwarfs: Vec<_> =
        block(vec2(20.0, 1.0), 26, 260).map(|unit| unit.with_radius(0.2)).collect();
    let ids = game.add_all(dwarfs.iter().copied());
    let giant = game.send(Unit::new(vec2(8.0, 15.0), 3.0, 2.0), 50.0, 15.0);
    game.settle_watching(120.0, |navigator| {
        let centre = navigator.unit(giant).unwrap().position;
        assert!(
            ids.iter()
                .all(|&id| navigator.unit(id).unwrap().position.distance(centre) >= 0.89 * 3.2)
        );
    });
    game.assert_at(giant, 50.0, 15.0, Arrived);
    ids.iter()
        .zip(dwarfs)
        .for_each(|(&id, dwarf)| game.assert_at(id, dwarf.position.x, dwarf.position.y, Idle));
}

/// Two blocks swap rooms. Returns the seconds until they rest, and their last places in cells.
fn swap_rooms(layout: Layout, time_scale: f32, dt: f32) -> (f32, Vec<Vec2>) {
    let (grid, size) = (two_rooms(&[9, 10]).grid, layout.cell_size());
    let mut navigator = Navigator::new(&grid, layout).unwrap();
    for unit in block(vec2(4.0, 6.0), 4, 12) {
        for (x, goal) in [(unit.position.x, 25.0), (31.0 - unit.position.x, 5.0)] {
            let [start, goal] = [vec2(x, unit.position.y), vec2(goal, 10.0)]
                .map(|point| layout.origin() + point * size);
            let id = navigator.add(Unit::new(start, 0.4 * size, 3.0 * size / time_scale)).unwrap();
            navigator.order(id, Order::GoTo(goal)).unwrap();
        }
    }
    let steps = (1..(100.0 / dt) as u32).find(|_| {
        navigator.step(&grid, dt * time_scale).unwrap();
        is_at_rest(&navigator)
    });
    assert!(navigator.units().all(|unit| navigator.status(unit.0) == Ok(Arrived)));
    (
        steps.unwrap() as f32 * dt,
        navigator.units().map(|unit| (unit.1.position - layout.origin()) / size).collect(),
    )
}

#[test]
fn other_units_of_length_and_time_give_the_same_paths() {
    let plain = swap_rooms(Layout::default(), 1.0, DT);
    // Powers of two round alike.
    assert_eq!(swap_rooms(Layout::new(Vec2::ZERO, 32.0).unwrap(), 1.0, DT), plain);
    assert_eq!(swap_rooms(Layout::new(Vec2::ZERO, 1.0 / 64.0).unwrap(), 4.0, DT), plain);
}

#[test]
fn any_rate_and_any_origin_give_about_the_same_time() {
    let (plain, far) = (
        swap_rooms(Layout::default(), 1.0, DT).0,
        Layout::new(vec2(-9000.0, 10_000.0), 0.7).unwrap(),
    );
    for (layout, dt) in [
        (Layout::default(), 1.0),
        (Layout::default(), 0.2),
        (Layout::default(), 0.1),
        (far, 1.0 / 240.0),
    ] {
        let seconds = swap_rooms(layout, 1.0, dt).0;
        assert!(
            seconds < 1.6 * plain && plain < 1.6 * seconds,
            "{seconds} s at dt {dt}, and {plain} s"
        );
    }
}

#[test]
fn the_velocity_is_the_whole_move_also_of_a_long_step() {
    let mut game = two_rooms(&[18, 19]);
    let id = game.send(soldier(8.0, 3.0), 20.0, 3.0);
    for dt in [0.0, 0.01, 0.7, 3.0].into_iter().cycle().take(24) {
        let before = game.position(id);
        game.navigator.step(&game.grid, dt).unwrap();
        assert!(
            (before + game.navigator.unit(id).unwrap().velocity * dt).distance(game.position(id))
                < 1e-4
        );
    }
    game.assert_at(id, 20.0, 3.0, Arrived);
}

#[test]
fn a_game_may_move_the_bodies_itself() {
    let mut game = two_rooms(&[9, 10]);
    let ids = game.add_all(block(vec2(4.0, 6.0), 4, 12));
    game.navigator.order_group(&ids, Order::GoTo(vec2(25.0, 10.0))).unwrap();
    let mut bodies: Vec<(Vec2, Vec2)> =
        ids.iter().map(|&id| (game.position(id), Vec2::ZERO)).collect();
    for step in 0..1200 {
        game.step();
        for (&id, (position, velocity)) in ids.iter().zip(&mut bodies) {
            // Its physics lags, loses a tenth of the speed, and once blows a unit away.
            *velocity = velocity.lerp(0.9 * game.navigator.unit(id).unwrap().velocity, 0.6);
            *position += *velocity * DT
                + if step == 700 && id == ids[3] { vec2(0.0, 7.0) } else { Vec2::ZERO };
            game.navigator.set_position(id, *position).unwrap();
        }
    }
    assert!(is_at_rest(&game.navigator));
    assert!(ids.iter().all(
        |&id| game.status(id) == Arrived && game.position(id).distance(vec2(25.0, 10.0)) < 2.7
    ));
}

#[test]
fn the_deepest_overlap_is_a_share_of_the_smaller_radius() {
    let grid = BitGrid::new(ivec2(30, 30)).unwrap();
    let mut navigator = Navigator::new(&grid, Layout::default()).unwrap();
    let mut scratch = steering::NeighbourGrid::default();
    assert_eq!(navigator.deepest_overlap(&mut scratch), 0.0);
    for (x, radius, expected) in
        [(5.0, 0.5, 0.0), (6.0, 0.5, 0.0), (20.0, 2.0, 0.0), (22.125, 0.25, 0.5)]
    {
        navigator.add(Unit::new(vec2(x, 10.0), radius, 1.0)).unwrap();
        assert_eq!(navigator.deepest_overlap(&mut scratch), expected);
    }
}

#[test]
fn a_unit_whose_radius_changes_in_every_step_arrives() {
    for growth in [2e-4, -2e-4] {
        let grid = BitGrid::from_ascii("...#...\n.......\n...#...").unwrap();
        let mut navigator = Navigator::new(&grid, Layout::default()).unwrap();
        let id = navigator.add(Unit::new(vec2(0.5, 0.5), 0.3, 3.0)).unwrap();
        navigator.order(id, Order::GoTo(vec2(6.5, 0.5))).unwrap();
        for _ in 0..200 {
            navigator.update(id, |unit| unit.radius += growth).unwrap();
            navigator.step(&grid, 0.02).unwrap();
        }
        assert_eq!(navigator.status(id), Ok(Arrived));
    }
}

#[test]
fn a_unit_is_an_agent_of_the_steering_crate() {
    use npcraft_navigation::steering::Agent;

    let mut unit =
        Unit::new(vec2(1.0, 2.0), 0.4, 3.0).with_heading(Vec2::Y).with_max_acceleration(7.0);
    unit.velocity = vec2(0.5, 0.25);
    assert_eq!(
        [unit.position(), unit.velocity(), unit.heading()],
        [unit.position, unit.velocity, Vec2::Y]
    );
    assert_eq!([unit.radius(), unit.max_speed(), unit.max_acceleration()], [0.4, 3.0, 7.0]);
}
