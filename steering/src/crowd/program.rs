//! The nearest allowed velocity: a linear program in two dimensions, after Seidel.
//!
//! The limits are taken one at a time. If the best velocity so far meets the next, it stays the best.
//! If not, the new best lies on that limit's edge, and a search along one line is easy.

use alloc::vec::Vec;

use glam::Vec2;

use crate::Vector;

/// Edges that meet at a smaller sine than this count as parallel.
const PARALLEL: f32 = 1e-5;

/// The velocities whose part along `normal` is at least `least`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct HalfPlane {
    /// Of length 1, pointing to the allowed side.
    pub normal: Vec2,
    /// Negative if standing still is allowed.
    pub least: f32,
}

impl HalfPlane {
    /// How far a velocity is outside. It is negative inside.
    #[inline]
    pub fn violation(&self, velocity: Vec2) -> f32 {
        self.least - self.normal.dot(velocity)
    }
}

#[derive(Clone, Copy)]
enum Goal {
    NearestTo(Vec2),
    FurthestAlong(Vec2),
}

/// Scratch space.
#[derive(Debug, Clone)]
pub(super) struct Program {
    limits: Vec<HalfPlane>,
    no_worse: Vec<HalfPlane>,
}

impl Program {
    pub fn with_capacity(limits: usize) -> Self {
        Self { limits: Vec::with_capacity(limits), no_worse: Vec::with_capacity(limits) }
    }

    /// The velocity within `speed` and all limits that is nearest to `aim`.
    ///
    /// If there is none, it meets the `hard` limits, which must allow standing still, and breaks the
    /// worst of the `soft` ones as little as it can.
    #[inline]
    pub fn solve(&mut self, hard: &[HalfPlane], soft: &[HalfPlane], aim: Vec2, speed: f32) -> Vec2 {
        self.limits.clear();
        self.limits.extend(hard.iter().chain(soft));
        match optimise(&self.limits, Goal::NearestTo(aim), speed) {
            Ok(velocity) => velocity,
            // Only rounding can make the hard limits fail, where they leave little but standing still.
            Err((failed, _)) if failed < hard.len() => Vec2::ZERO,
            Err((failed, best)) => {
                least_violation(&self.limits, hard.len(), failed, best, speed, &mut self.no_worse)
            }
        }
    }
}

/// The error is the first limit that cannot be met, and the best velocity without it.
#[inline]
fn optimise(limits: &[HalfPlane], goal: Goal, speed: f32) -> Result<Vec2, (usize, Vec2)> {
    let mut best = match goal {
        Goal::NearestTo(point) => point.limited(speed),
        Goal::FurthestAlong(direction) => direction * speed,
    };
    for (index, limit) in limits.iter().enumerate() {
        if limit.violation(best) > 0.0 {
            best = best_on_edge(limit, &limits[..index], goal, speed).ok_or((index, best))?;
        }
    }
    Ok(best)
}

/// The speed allows one stretch of the edge, and each of the other limits cuts off one end.
#[inline]
fn best_on_edge(edge: &HalfPlane, others: &[HalfPlane], goal: Goal, speed: f32) -> Option<Vec2> {
    let (middle, along) = (edge.normal * edge.least, edge.normal.perp());
    let half_chord_squared = speed * speed - edge.least * edge.least;
    if half_chord_squared < 0.0 {
        return None;
    }
    let mut high = libm::sqrtf(half_chord_squared);
    let mut low = -high;
    for other in others {
        let (slope, violation) = (other.normal.dot(along), other.violation(middle));
        if slope > PARALLEL {
            low = low.max(violation / slope);
        } else if slope < -PARALLEL {
            high = high.min(violation / slope);
        } else if violation > PARALLEL * speed {
            return None;
        }
    }
    let wanted = match goal {
        Goal::NearestTo(point) => point.dot(along),
        Goal::FurthestAlong(direction) => f32::MAX.copysign(direction.dot(along)),
    };
    (low <= high).then(|| middle + along * wanted.max(low).min(high))
}

/// The same idea in three dimensions, of which the third is the worst violation. When a limit is the
/// worst so far, it is eased as far as it can be while no earlier one gets worse than it.
fn least_violation(
    limits: &[HalfPlane],
    hard: usize,
    failed: usize,
    mut best: Vec2,
    speed: f32,
    no_worse: &mut Vec<HalfPlane>,
) -> Vec2 {
    let mut worst = 0.0;
    for (index, limit) in limits.iter().enumerate().skip(failed) {
        if limit.violation(best) <= worst {
            continue;
        }
        no_worse.clear();
        no_worse.extend(&limits[..hard]);
        for earlier in &limits[hard..index] {
            let normal = earlier.normal - limit.normal;
            let length = normal.length();
            if length > PARALLEL {
                no_worse.push(HalfPlane {
                    normal: normal / length,
                    least: (earlier.least - limit.least) / length,
                });
            }
        }
        best = optimise(no_worse, Goal::FurthestAlong(limit.normal), speed).unwrap_or(best);
        worst = limit.violation(best);
    }
    best
}
