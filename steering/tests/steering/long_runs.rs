//! Golden hashes of whole runs: following routes, dispersing heaps, and avoiding obstacles at long steps.

use npcraft_steering::*;

use crate::bodies::{blocks, swarm, to_2d};
use crate::crowd::Scene;
use crate::golden::Golden;

/// A body of a size and a speed that depend on the seed, and a zigzag route that begins near it.
fn traveller(seed: u64) -> (Body, Vec<Vec2>) {
    let points = swarm(7, 3.0, seed).into_iter().zip(0..);
    let route = Vec::from_iter(
        points.map(|(body, number)| body.position.truncate() + 2.0 * number as f32 * Vec2::X),
    );
    let (radius, max_speed) = (0.15 + 0.1 * (seed % 4) as f32, 1.5 + (seed % 3) as f32);
    (Body { radius, max_speed, ..Body::at(route[0] + 0.7) }, route)
}

fn pillars() -> Walls {
    blocks(&[[3.0, -0.4, 3.6, 0.5], [7.0, 1.0, 7.5, 2.2], [9.0, -2.5, 10.0, -1.0]])
}

#[test]
fn route_followers_end_on_their_golden_hashes() {
    let (mut golden, walls) = (Golden::default(), pillars());
    let is_clear = |from, to, radius| walls.is_clear(from, to, radius);
    for seed in 0..120 {
        let ((mut body, route), mut progress) = (traveller(seed), RouteState::new());
        let repeat = [Repeat::Once, Repeat::Loop, Repeat::BackAndForth][seed as usize / 4 % 3];
        let legs = Legs::default().with_gait([Gait::Free, Gait::Forward][seed as usize / 12 % 2]);
        for step in 0..110 {
            let steering = match seed % 4 {
                0 => Waypoints::default().with_repeat(repeat).steer(&body, &route, &mut progress),
                1 => {
                    PathFollowing::default().with_repeat(repeat).steer(&body, &route, &mut progress)
                }
                2 => follow_by_sight(&body, &route, &mut progress, is_clear),
                _ => follow_with_shortcuts(&body, &route, &mut progress, is_clear),
            };
            body = legs.step(&body, steering, [0.1, 0.15, 0.7][seed as usize / 24 % 3]).unwrap();
            body.position.y += if step == 30 { 1.5 } else { 0.0 };
            golden.add("routes", (body.position, progress));
        }
    }
    golden.check("routes");
}

#[test]
fn journeys_end_on_their_golden_hashes() {
    let (mut golden, walls) = (Golden::default(), pillars());
    let is_clear = |from, to, radius| walls.is_clear(from, to, radius);
    for seed in 0..90 {
        let ((mut body, route), mut journey, go_to) =
            (traveller(seed), Journey::new(), GoTo::default());
        for step in 0..120 {
            // The plan ends on a lattice of cells, and some plans stop short of the goal or fail.
            let goal = route[3 + seed as usize % 4] + (step / 50) as f32 * vec2(0.3, 0.5);
            let plan = |from: Vec2, to: Vec2| {
                let end = to.floor() + 0.5 - (seed % 5 / 3 * (1 + seed % 2)) as f32 * Vec2::X;
                (seed % 7 > 0 || step > 20).then(|| [from.floor() + 0.5, end - Vec2::X, end])
            };
            let steering = match seed % 3 {
                0 => go_to.steer(&body, goal, &mut journey, plan, 0.1),
                1 => go_to.steer_by_sight(&body, goal, &mut journey, plan, is_clear, 0.1),
                _ => go_to.steer_with_shortcuts(&body, goal, &mut journey, plan, is_clear, 0.1),
            };
            body = Legs::default().step(&body, steering, 0.1).unwrap();
            golden.add(
                "journeys",
                (body.position, journey.status(), journey.route(), journey.route_state()),
            );
        }
        if seed == 1 {
            golden.add_saved("damaged saves", &journey);
        }
    }
    golden.check("journeys");
}

#[test]
fn avoidance_far_from_the_origin_ends_on_its_golden_hashes() {
    let (mut golden, mut context) = (Golden::default(), ContextMap::new(12).unwrap());
    for seed in 0..60 {
        let ((mut body, route), far) =
            (traveller(seed), Vec2::splat([0.0, 3e4, 1e6][seed as usize % 3]));
        let obstacles = Vec::from_iter(
            route[1..6].iter().map(|&point| Obstacle { centre: far + point, radius: 0.8 }),
        );
        body.position += far;
        for _ in 0..40 {
            let (wanted, danger) =
                (seek(&body, far + route[6]), avoid_obstacles(&body, &obstacles, 1.5));
            golden.add(
                "context steering",
                (context.choose(&body, [(1.0, wanted)], [(1.0, danger)]), context.slots()[0]),
            );
            let steering = if danger.weight() > 0.3 { danger } else { wanted };
            body = Legs::default()
                .step(&body, steering, [0.01, 0.2, 0.5][seed as usize / 3 % 3])
                .unwrap();
            golden.add("bodies", body);
        }
    }
    golden.check("obstacles");
}

#[test]
fn heaps_and_mixed_crowds_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for (seed, (count, side)) in
        [(9, 0.0), (70, 0.0), (150, 1.0), (300, 4.0), (90, 12.0)].into_iter().enumerate()
    {
        let trips = swarm(count, side, seed as u64).into_iter().enumerate().map(|(index, body)| {
            let radius = if index % 40 == 7 { 2.5 } else { 0.2 + 0.1 * (index % 4) as f32 };
            (Body { radius, ..to_2d(&body) }, -3.0 * body.position.truncate())
        });
        let mut scene = Scene::new(trips);
        scene.walls = if seed % 2 == 1 { pillars() } else { Walls::default() };
        for step in 0..50 {
            scene.step(if seed == 4 { 0.3 } else { 0.08 });
            golden.add(
                "decisions",
                (
                    scene.crowd.overlap(step % count),
                    scene.crowd.explain(step % count, &scene.walls),
                ),
            );
        }
        golden.add("bodies", &scene.bodies);
    }
    golden.check("heaps");
}
