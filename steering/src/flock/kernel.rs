//! The rules of flocking for one block. Each value here is 16 numbers, one for each agent.

use core::array::from_fn;
use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::Boid;
use crate::behaviours::separation::NEAREST;
use crate::{Flocking, Vector};

pub(super) const LANES: usize = 16;

/// The results of a block.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Wishes {
    pub velocity: [[f32; 3]; LANES],
    /// A bit for each lane.
    pub has_say: u16,
}

/// A vector for each lane. On a plane the third part is never touched, and compiles to nothing.
type Vectors<S> = [f32x16<S>; 3];

/// The sums over each lane's neighbours.
struct Sums<S: Simd> {
    count: f32x16<S>,
    /// How many are on its very spot, itself included.
    stacked: f32x16<S>,
    offsets: Vectors<S>,
    velocities: Vectors<S>,
    push: Vectors<S>,
}

/// `own` and `runs` are places in `boids`. `parting` is the way in which one leaves a shared spot.
#[inline(always)]
pub(super) fn steer<S: Simd, V: Vector>(
    simd: S,
    rules: &Flocking,
    boids: &[Boid<V>],
    own: Range<usize>,
    runs: &[Range<usize>],
    parting: &impl Fn(usize) -> V,
    wishes: &mut Wishes,
) {
    let (mut position, mut sought, mut speed) =
        ([[0.0; LANES]; 3], [[0.0; LANES]; 3], [0.0; LANES]);
    for (lane, boid) in boids[own.clone()].iter().take(LANES).enumerate() {
        for axis in 0..V::DIMENSIONS {
            (position[axis][lane], sought[axis][lane]) = (boid.position[axis], boid.sought[axis]);
        }
        speed[lane] = boid.max_speed;
    }
    let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
    let mut sums = add_up(simd, rules, load(simd, position), boids, runs);
    if sums.stacked.simd_gt(one).any_true() {
        let ways: [V; LANES] = from_fn(|lane| parting((own.start + lane).min(own.end - 1)));
        for axis in 0..V::DIMENSIONS {
            let way = f32x16::load_array(simd, ways.map(|way| way[axis]));
            sums.push[axis] += (sums.stacked - one) * way;
        }
    }

    // Each wish is a sum above, times a factor that makes it a velocity, times its strength.
    let (speed, sought) = (f32x16::load_array(simd, speed), load(simd, sought));
    let in_company = sums.count.min(one);
    let push = length::<S, V>(sums.push);
    let to_seek = length::<S, V>(sought);
    let separation = speed / push.max(one) * rules.separation;
    let cohesion = speed / length::<S, V>(sums.offsets).max(sums.count.max(one) * rules.range)
        * rules.cohesion;
    let alignment = (speed / length::<S, V>(sums.velocities).max(1e-15))
        .min(one / sums.count.max(one))
        * rules.alignment;
    let seek = to_seek.simd_gt(1e-15).select(speed / to_seek, zero);
    let total = push.min(one) * rules.separation
        + in_company * (rules.cohesion + rules.alignment)
        + rules.seek;

    wishes.has_say = total.simd_gt(zero).to_bitmask() as u16;
    for axis in 0..V::DIMENSIONS {
        let sum = sums.push[axis] * separation
            + sums.offsets[axis] * cohesion
            + sums.velocities[axis] * alignment
            + sought[axis] * seek * rules.seek;
        for (velocity, part) in wishes.velocity.iter_mut().zip((sum / total).to_array()) {
            velocity[axis] = part;
        }
    }
}

/// The inner loop. Every lane does all the work, and a mask says in which lanes it counts.
#[inline(always)]
fn add_up<S: Simd, V: Vector>(
    simd: S,
    rules: &Flocking,
    position: Vectors<S>,
    boids: &[Boid<V>],
    runs: &[Range<usize>],
) -> Sums<S> {
    let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
    let (range_squared, spacing_squared) =
        (rules.range * rules.range, rules.spacing * rules.spacing);
    let mut sums = Sums {
        count: zero,
        stacked: zero,
        offsets: [zero; 3],
        velocities: [zero; 3],
        push: [zero; 3],
    };
    for run in runs {
        for other in &boids[run.clone()] {
            let mut offset = [zero; 3];
            for axis in 0..V::DIMENSIONS {
                offset[axis] = f32x16::splat(simd, other.position[axis]) - position[axis];
            }
            let distance_squared = length_squared::<S, V>(offset);
            let is_apart = distance_squared.simd_gt(zero);
            let is_near = distance_squared.simd_le(range_squared) & is_apart;
            let nearness = f32x16::splat(simd, spacing_squared)
                / distance_squared.max(NEAREST * spacing_squared);
            let force = (one - nearness).min(zero);

            add_where(!is_apart, &mut sums.stacked, one);
            add_where(is_near, &mut sums.count, one);
            for axis in 0..V::DIMENSIONS {
                add_where(is_near, &mut sums.offsets[axis], offset[axis]);
                add_where(
                    is_near,
                    &mut sums.velocities[axis],
                    f32x16::splat(simd, other.velocity[axis]),
                );
                add_where(is_near, &mut sums.push[axis], offset[axis] * force);
            }
        }
    }
    for axis in 0..V::DIMENSIONS {
        sums.push[axis] /= rules.spacing;
    }
    sums
}

#[inline(always)]
fn add_where<S: Simd>(mask: mask32x16<S>, sum: &mut f32x16<S>, term: f32x16<S>) {
    *sum = mask.select(*sum + term, *sum);
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: [[f32; LANES]; 3]) -> Vectors<S> {
    [f32x16::load_array(simd, x), f32x16::load_array(simd, y), f32x16::load_array(simd, z)]
}

#[inline(always)]
fn length_squared<S: Simd, V: Vector>([x, y, z]: Vectors<S>) -> f32x16<S> {
    if V::DIMENSIONS == 2 { x * x + y * y } else { x * x + y * y + z * z }
}

#[inline(always)]
fn length<S: Simd, V: Vector>(vectors: Vectors<S>) -> f32x16<S> {
    length_squared::<S, V>(vectors).sqrt()
}
