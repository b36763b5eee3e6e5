//! Groups that walk in a pattern.

use npcraft_navigation::Status::{Arrived, Moving, Unreachable};
use npcraft_navigation::formations::{Circle, Column, Line, Pattern, SingleFile, Square, Wedge};
use npcraft_navigation::*;

use crate::game::{Game, block, open, soldier, two_rooms};

/// How far the furthest slot is from any member, for a pattern that faces along x, wherever it stands.
fn error(navigator: &Navigator, pattern: &dyn Pattern, spacing: f32) -> f32 {
    let count = navigator.units().len();
    let slots: Vec<Vec2> = pattern
        .slots(count, spacing)
        .unwrap()
        .iter()
        .map(|slot| vec2(slot.offset.y, -slot.offset.x))
        .collect();
    let shift = (navigator.units().map(|unit| unit.1.position).sum::<Vec2>()
        - slots.iter().sum::<Vec2>())
        / count as f32;
    let nearest = |slot: &Vec2| {
        navigator
            .units()
            .map(|unit| unit.1.position.distance(*slot + shift))
            .fold(f32::MAX, f32::min)
    };
    slots.iter().map(nearest).fold(0.0, f32::max)
}

#[test]
fn every_pattern_is_kept_on_the_way_at_the_pace_of_the_slowest() {
    let patterns: [&dyn Pattern; 6] = [
        &Wedge::default(),
        &Line,
        &Square,
        &Circle::default(),
        &SingleFile::default(),
        &Column::new(3),
    ];
    for (number, pattern) in patterns.into_iter().enumerate() {
        let mut game = open(120, 40);
        let ids = game.add_all(
            block(vec2(15.0, 20.0), 3, 9)
                .enumerate()
                .map(|(index, unit)| unit.with_max_speed(2.0 + (index % 3) as f32)),
        );
        let goal = vec2(105.0, 20.0);
        game.navigator.march(&ids, goal, pattern, 1.5).unwrap();
        game.settle_watching(90.0, |navigator| {
            let is_midway = (60.0..85.0).contains(&navigator.unit(ids[0]).unwrap().position.x);
            assert!(
                !is_midway || error(navigator, pattern, 1.5) < 0.5,
                "pattern {number}: {}",
                error(navigator, pattern, 1.5)
            );
        });
        assert!(error(&game.navigator, pattern, 1.5) < 0.3, "pattern {number}");
        assert!(
            ids.iter().all(|&id| game.history(id) == [Moving, Arrived]
                && game.position(id).distance(goal) < 13.0)
        );
    }
}

#[test]
fn a_wedge_files_through_a_door_and_forms_again() {
    for door in [20..21, 19..22] {
        let mut game = Game::new(
            BitGrid::from_fn(ivec2(80, 41), |cell| cell.x != 30 || door.contains(&cell.y)).unwrap(),
        );
        let ids = game.add_all(block(vec2(5.0, 18.0), 5, 15));
        game.navigator.march(&ids, vec2(70.0, 20.5), &Wedge::default(), 1.2).unwrap();
        game.settle(90.0);
        assert!(
            error(&game.navigator, &Wedge::default(), 1.2) < 0.6
                && ids.iter().all(|&id| game.status(id) == Arrived)
        );
    }
}

#[test]
fn a_march_goes_on_without_those_who_leave_it_and_around_a_door_that_shuts() {
    let mut game = two_rooms(&[3, 4, 16, 17]);
    let ids = game.add_all(block(vec2(2.0, 2.0), 3, 9));
    game.navigator.march(&ids, vec2(25.0, 5.0), &Square, 1.0).unwrap();
    game.run(1.0);
    game.navigator.remove(ids[0]).unwrap();
    game.navigator.order(ids[1], Order::GoTo(vec2(2.0, 19.0))).unwrap();
    [3, 4].into_iter().for_each(|y| game.grid.set_open(ivec2(15, y), false).unwrap());
    game.settle(60.0);
    game.assert_at(ids[1], 2.0, 19.0, Arrived);
    assert!(
        ids[2..]
            .iter()
            .all(|&id| game.status(id) == Arrived
                && game.position(id).distance(vec2(25.0, 5.0)) < 4.0)
    );
}

#[test]
fn a_march_to_a_goal_that_is_cut_off_says_so() {
    let mut game = two_rooms(&[]);
    let ids = game.add_all(block(vec2(2.0, 8.0), 3, 6));
    game.navigator.march(&ids, vec2(25.0, 10.0), &Line, 1.0).unwrap();
    game.settle(30.0);
    assert!(ids.iter().all(|&id| game.status(id) == Unreachable && game.position(id).x > 12.0));
}

#[test]
fn a_spacing_that_is_too_small_is_refused() {
    let mut game = open(20, 20);
    let id = game.navigator.add(soldier(5.0, 5.0)).unwrap();
    for spacing in [0.5, f32::NAN, f32::INFINITY] {
        assert!(game.navigator.march(&[id], vec2(15.0, 5.0), &Line, spacing).is_err());
    }
    assert_eq!(game.status(id), Status::Idle);
}

#[test]
fn a_march_may_be_ordered_in_every_frame_also_to_a_goal_that_moves() {
    let mut game = open(80, 40);
    let ids = game.add_all(block(vec2(5.0, 20.0), 3, 9));
    for frame in 0..1800 {
        let goal = vec2(60.0, 10.0 + 0.03 * frame.min(600) as f32);
        game.navigator.march(&ids, goal, &Square, 1.2).unwrap();
        game.step();
    }
    assert!(ids.iter().all(|&id| game.history(id) == [Moving, Arrived]
        && game.position(id).distance(vec2(60.0, 28.0)) < 4.0));
}

#[test]
fn a_member_that_is_stunned_catches_up() {
    let mut game = open(60, 20);
    let ids = game.add_all(block(vec2(3.0, 9.0), 3, 3));
    game.navigator.march(&ids, vec2(50.0, 10.0), &Line, 1.2).unwrap();
    for speed in [0.0, 3.0] {
        game.run(2.0);
        game.navigator.update(ids[1], |unit| unit.max_speed = speed).unwrap();
    }
    game.settle(60.0);
    assert!(ids.iter().all(|&id| game.status(id) == Arrived && game.position(id).x > 49.0));
}
