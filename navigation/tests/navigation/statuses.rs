//! Statuses stay true while walls and units come and go.

use npcraft_navigation::Status::{Arrived, Idle, Moving, Stuck, Unreachable};
use npcraft_navigation::*;

use crate::game::{Game, block, open, soldier, two_rooms};
use crate::maps::cells;

#[test]
fn a_unit_that_is_cut_off_waits_at_the_nearest_point_until_a_door_opens() {
    let mut game = two_rooms(&[]);
    let id = game.send(soldier(3.0, 3.0), 25.5, 10.5);
    game.settle(10.0);
    game.assert_at(id, 14.5, 10.5, Unreachable);
    game.grid.set_open(ivec2(15, 19), true).unwrap();
    game.settle(15.0);
    game.assert_at(id, 25.5, 10.5, Arrived);
    assert_eq!(game.history(id), [Moving, Unreachable, Moving, Arrived]);
}

#[test]
fn a_goal_in_a_wall_or_off_the_map_is_unreachable_and_one_beside_a_wall_is_not() {
    let mut game = two_rooms(&[2]);
    let in_wall = game.send(soldier(3.0, 3.0), 15.2, 10.5);
    let off_map = game.send(soldier(3.0, 5.0), 900.0, 20.0);
    let beside = game.send(soldier(3.0, 7.0), 0.05, 20.95);
    game.settle(30.0);
    game.assert_at(in_wall, 14.5, 10.5, Unreachable);
    assert!(game.position(off_map).x > 30.0 && game.status(off_map) == Unreachable);
    game.assert_at(beside, 0.4, 20.6, Arrived);
}

#[test]
fn a_group_that_a_holder_bars_waits_close_by_until_it_leaves() {
    for how in 0..3 {
        let mut game = two_rooms(&[10]);
        let holder = game.add(soldier(15.5, 10.5), Order::Hold);
        let ids = game.add_all(block(vec2(3.0, 8.0), 4, 12));
        game.navigator.order_group(&ids, Order::GoTo(vec2(25.0, 10.0))).unwrap();
        game.settle(20.0);
        assert!(
            ids.iter().all(|&id| game.status(id) == Stuck
                && game.position(id).distance(vec2(15.5, 10.5)) < 6.0)
        );
        assert_eq!(game.position(holder), vec2(15.5, 10.5));
        match how {
            0 => game.navigator.order(holder, Order::Stop).unwrap(),
            1 => game.navigator.teleport(holder, vec2(29.0, 1.0)).unwrap(),
            _ => drop(game.navigator.remove(holder)),
        }
        game.settle(40.0);
        assert!(
            ids.iter().all(|&id| game.history(id) == [Moving, Stuck, Moving, Arrived]),
            "{how}"
        );
    }
}

#[test]
fn a_gap_beside_a_holder_is_taken_exactly_when_the_unit_fits() {
    for offset in [0.0, 0.07, 0.23, 0.41] {
        for (radius, status) in [(0.25, Arrived), (0.62, Stuck)] {
            let mut game = two_rooms(&[10, 11]);
            // The wider gap is 0.55 + offset, and the cells' centres tell nothing of it.
            game.add(Unit::new(vec2(15.5, 11.0 - offset), 0.45, 1.0), Order::Hold);
            let id = game.send(soldier(5.0, 4.0).with_radius(radius), 25.0, 4.0);
            game.settle(30.0);
            assert_eq!(game.status(id), status, "offset {offset}, radius {radius}");
        }
    }
}

#[test]
fn a_holder_that_takes_its_stand_later_is_walked_around() {
    let mut game = two_rooms(&[3, 17]);
    let id = game.send(soldier(3.0, 3.5), 27.0, 3.5);
    game.run(1.0);
    game.add(soldier(15.5, 3.5), Order::Hold);
    game.settle(30.0);
    assert_eq!(game.history(id), [Moving, Arrived]);
}

#[test]
fn an_idle_enemy_bars_a_door_that_an_idle_friend_clears() {
    for (team, status) in [(1, Arrived), (2, Stuck)] {
        let mut game = two_rooms(&[10]);
        let other = game.add(soldier(15.5, 10.5).with_layers(Layers::team(team)), Order::Stop);
        let id = game.send(soldier(5.0, 10.5).with_layers(Layers::team(1)), 25.0, 10.5);
        game.settle(20.0);
        assert_eq!(game.status(id), status);
        game.assert_at(other, 15.5, 10.5, Idle);
    }
}

#[test]
fn enemies_that_meet_in_a_corridor_are_stuck_or_go_another_way() {
    for has_other_way in [false, true] {
        let is_open = |cell: IVec2| {
            !(10..20).contains(&cell.x) || cell.y == 3 || has_other_way && cell.y == 12
        };
        let mut game = Game::new(BitGrid::from_fn(ivec2(30, 14), is_open).unwrap());
        let red = game.send(soldier(5.0, 3.5).with_layers(Layers::team(1)), 27.0, 3.5);
        let blue = game.send(soldier(25.0, 3.5).with_layers(Layers::team(2)), 2.0, 3.5);
        game.settle(60.0);
        assert_eq!(
            [red, blue].map(|id| game.status(id)),
            [if has_other_way { Arrived } else { Stuck }; 2]
        );
    }
}

/// To pass each other, two would have to come level. A unit may get through while no enemy is in its way.
#[test]
fn enemy_squads_never_pass_each_other_in_a_corridor() {
    for blue_x in [21.0, 23.0, 27.0] {
        let is_in_wall = |x: f32| (10.0..20.0).contains(&x);
        let mut game = Game::new(
            BitGrid::from_fn(ivec2(32, 14), |cell| !is_in_wall(cell.x as f32) || cell.y == 6)
                .unwrap(),
        );
        let [reds, blues] = [(1, 5.0, 28.0), (2, blue_x, 3.0)].map(|(team, x, goal)| {
            let ids = game.add_all(
                block(vec2(x, 4.0), 5, 10).map(|unit| unit.with_layers(Layers::team(team))),
            );
            game.navigator.order_group(&ids, Order::GoTo(vec2(goal, 6.5))).unwrap();
            ids
        });
        let mut have_met = false;
        for _ in 0..900 {
            game.step();
            let inside = |ids: &[UnitId]| {
                Vec::from_iter(ids.iter().map(|&id| game.position(id).x).filter(|&x| is_in_wall(x)))
            };
            let (red, blue) = (inside(&reds), inside(&blues));
            assert!(
                red.iter().all(|red| blue.iter().all(|blue| (red - blue).abs() > 0.5)),
                "{red:?} and {blue:?}"
            );
            have_met |= !red.is_empty() && !blue.is_empty();
        }
        assert!(have_met);
    }
}

#[test]
fn units_that_are_built_over_walk_out() {
    let mut game = open(30, 30);
    let ids = game.add_all(block(vec2(12.0, 12.0), 5, 25));
    game.navigator.order(ids[12], Order::Hold).unwrap();
    game.run(1.0);
    cells(ivec2(12, 12), ivec2(16, 16)).for_each(|cell| game.grid.set_open(cell, false).unwrap());
    game.run(2.0);
    let is_out = |position: Vec2| {
        position.distance(position.clamp(Vec2::splat(12.0), Vec2::splat(17.0))) > 0.36
    };
    assert!(ids.iter().all(|&id| is_out(game.position(id)) && game.status(id) == Idle));
    game.settle(15.0);
}

#[test]
fn a_unit_whose_goal_is_built_over_says_so_and_returns_when_it_is_cleared() {
    let mut game = open(20, 10);
    let id = game.send(soldier(2.0, 5.5), 10.5, 5.5);
    game.settle(10.0);
    game.grid.set_open(ivec2(10, 5), false).unwrap();
    game.settle(10.0);
    assert_eq!(game.status(id), Unreachable);
    game.grid.set_open(ivec2(10, 5), true).unwrap();
    game.settle(10.0);
    game.assert_at(id, 10.5, 5.5, Arrived);
}

#[test]
fn units_on_one_spot_part() {
    for (spot, count) in [
        (vec2(10.0, 10.0), 2),
        (vec2(10.0, 10.0), 100),
        (vec2(0.5, 0.5), 16),
        (vec2(14.5, 3.5), 16),
    ] {
        let mut game = two_rooms(&[10]);
        let ids = game.add_all((0..count).map(|_| soldier(spot.x, spot.y)));
        game.settle(10.0);
        for (place, &id) in ids.iter().enumerate() {
            assert!(
                ids[..place]
                    .iter()
                    .all(|&other| game.position(id).distance(game.position(other)) >= 0.88 * 0.8)
            );
            assert!(game.position(id).x < 15.0);
        }
    }
}

#[test]
fn a_unit_without_speed_is_stuck_until_it_has_some() {
    let mut game = open(20, 10);
    let id = game.send(soldier(2.0, 5.0).with_max_speed(0.0), 10.0, 5.0);
    game.run(2.0);
    game.assert_at(id, 2.0, 5.0, Stuck);
    game.navigator.update(id, |unit| unit.max_speed = 3.0).unwrap();
    game.settle(10.0);
    game.assert_at(id, 10.0, 5.0, Arrived);
}

#[test]
fn a_building_that_can_be_brought_within_range_is_not_unreachable() {
    let mut game = open(30, 20);
    cells(ivec2(19, 9), ivec2(21, 11)).for_each(|cell| game.grid.set_open(cell, false).unwrap());
    let id = game.add(soldier(3.0, 10.0), Order::Approach { point: vec2(20.5, 10.5), range: 2.0 });
    game.settle(10.0);
    assert_eq!(game.history(id), [Moving, Arrived]);
}

#[test]
fn a_patrol_waits_at_rest_before_a_point_that_is_cut_off() {
    let mut game = two_rooms(&[]);
    let ids = game.add_all(block(vec2(3.0, 8.0), 5, 20));
    game.navigator
        .order_group(&ids, Order::Patrol(vec![vec2(25.0, 10.0), vec2(5.0, 10.0)]))
        .unwrap();
    game.settle(30.0);
    assert!(ids.iter().all(|&id| game.status(id) == Unreachable));
    game.grid.set_open(ivec2(15, 10), true).unwrap();
    game.run(2.0);
    assert!(ids.iter().all(|&id| game.status(id) == Moving));
}

#[test]
fn noise_in_a_repeated_goal_keeps_nobody_from_resting() {
    let mut game = open(30, 20);
    let ids = game.add_all(block(vec2(3.0, 8.0), 4, 12));
    for frame in 0..600 {
        game.navigator
            .order_group(&ids, Order::GoTo(vec2(20.0 + 1e-3 * (frame % 7) as f32, 10.0)))
            .unwrap();
        game.step();
    }
    assert!(ids.iter().all(|&id| game.history(id) == [Moving, Arrived]));
}

#[test]
fn an_enclosed_goal_costs_no_flood_of_the_map() {
    let mut game = Game::new(
        BitGrid::from_fn(ivec2(300, 300), |cell| cell.chebyshev_distance(ivec2(30, 30)) != 3)
            .unwrap(),
    );
    let (id, mut spent) = (game.send(soldier(10.5, 30.5), 29.5, 30.5), 0);
    game.settle_watching(10.0, |navigator| spent += navigator.spent());
    game.assert_at(id, 26.5, 30.5, Unreachable);
    assert!(spent < 2000, "{spent}");
}
