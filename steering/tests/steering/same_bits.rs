//! Golden hashes. A lockstep game relies on these bits. They also catch a mistake that keeps results within
//! their bounds and only makes the motion clumsier.
//!
//! After a change that is meant to change results, write the new hashes here.

use npcraft_steering::*;

use crate::bodies::{blocks, swarm, to_2d};
use crate::crowd::Scene;
use crate::golden::fnv;
use crate::properties::{outputs, outputs_2d};

fn mix(hash: u64, value: &impl std::fmt::Debug) -> u64 {
    fnv(hash, format!("{value:?}").as_bytes())
}

/// Hashes each steering output, and the body that it produces with either gait.
fn mix_outputs<V: Vector>(hash: u64, me: &Body<V>, outputs: Vec<Steering<V>>) -> u64 {
    outputs.into_iter().fold(hash, |hash, steering| {
        let moved = [Gait::Free, Gait::Forward]
            .map(|gait| Legs::default().with_gait(gait).step(me, steering, 0.1).unwrap());
        mix(hash, &(steering.velocity(), steering.weight(), moved))
    })
}

#[test]
fn behaviors_and_legs_give_these_exact_bits() {
    let mut hashes = [0, 0];
    for seed in 0..600 {
        let world: [_; 4] = swarm(4, 1.0 + (seed % 12) as f32, seed).try_into().unwrap();
        let world_2d = world.each_ref().map(to_2d);
        hashes[0] = mix_outputs(hashes[0], &world[0], outputs(&world));
        hashes[1] = mix_outputs(hashes[1], &world_2d[0], outputs_2d(&world_2d));
    }
    assert_eq!(hashes, [15223240009307632714, 7013592331731471673]);
}

#[test]
fn crowds_in_the_open_and_at_a_door_give_these_exact_bits() {
    let trips = swarm(60, 7.0, 1).into_iter().enumerate().map(|(index, body)| {
        let side = vec2(if index % 2 == 0 { 5.0 } else { -5.0 }, 0.0);
        let (position, size) = (body.position.truncate(), (index % 5) as f32);
        let (radius, max_speed) = (0.2 + 0.1 * size, 2.5 - 0.4 * size);
        (Body { radius, max_speed, ..Body::at(position + side) }, position * 0.2 - side)
    });
    let mut door = Scene::new(trips);
    door.walls = blocks(&[[-0.5, -20.0, 0.5, -1.2], [-0.5, 1.2, 0.5, 20.0]]);
    let hashes = [Scene::circle(60, 11.0), door].map(|mut scene| {
        (0..400).for_each(|_| scene.step(0.1));
        mix(0, &scene.bodies)
    });
    assert_eq!(hashes, [17477004804401147660, 16550431787381128053]);
}
