//! The tuned flock, against the plain rules and against itself.

use npcraft_steering::*;
use proptest::prelude::*;

use crate::bodies::{flat, on_threads, points, swarm};
use crate::seeded::seeded;

fn wishes<V: Vector>(
    mut flock: Flock<V>,
    rules: &Flocking,
    boids: &[Body<V>],
    target: Option<V>,
) -> Vec<Steering<V>> {
    flock.steer(rules, boids, target).unwrap();
    (0..boids.len()).map(|index| flock.wish(index)).collect()
}

fn check<V: Vector>(rules: &Flocking, boids: &[Body<V>], target: Option<V>) {
    for (boid, tuned) in boids.iter().zip(wishes(Flock::new(), rules, boids, target)) {
        let plain = rules.steer(boid, boids, target);
        assert!(
            tuned.velocity().distance(plain.velocity()) < 1e-3 && tuned.weight() == plain.weight(),
            "{tuned:?} {plain:?}"
        );
    }
}

mod properties {
    use super::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_tuned_flock_equals_the_plain_one(
            (count, side, seed) in (0..200usize, 5.0..150.0f32, any::<u64>()),
            (range, spacing) in (1.0..8.0f32, 0.5..9.0f32),
            weights in prop::array::uniform4(prop_oneof![1 => Just(0.0), 4 => 0.1..5.0f32]),
            target in prop::option::of(points()),
        ) {
            let mut rules = Flocking::default().with_range(range).with_spacing(spacing);
            [rules.separation, rules.cohesion, rules.alignment, rules.seek] = weights;
            let boids = swarm(count, side, seed);
            check(&rules, &boids, target);
            check(&rules, &boids.iter().map(flat).collect::<Vec<_>>(), target.map(Vec3::truncate));
        }
    }
}

#[test]
fn threads_and_vector_widths_change_no_bit() {
    let boids: Vec<_> = swarm(9000, 150.0, 1).iter().map(flat).collect();
    let on = |threads, is_baseline| {
        let flock = Flock::new().with_baseline_simd(is_baseline);
        let wishes = on_threads(threads, || wishes(flock, &Flocking::default(), &boids, None));
        wishes.iter().map(|wish| wish.velocity().to_array().map(f32::to_bits)).collect::<Vec<_>>()
    };
    assert!(
        [on(2, false), on(3, true)] == [on(1, true), on(1, false)] && on(1, true) == on(1, false)
    );
}

#[test]
fn boids_that_start_on_one_spot_part() {
    let (mut boids, mut flock) = (vec![Body::at(Vec2::ZERO); 40], Flock::new());
    for _ in 0..300 {
        flock.steer(&Flocking::default(), &boids, None).unwrap();
        for (index, boid) in boids.iter_mut().enumerate() {
            *boid = Legs::default().step(boid, flock.wish(index), 1.0 / 30.0).unwrap();
        }
    }
    assert!((0..40).all(|a| (0..a).all(|b| boids[a].position.distance(boids[b].position) > 0.5)));
}
