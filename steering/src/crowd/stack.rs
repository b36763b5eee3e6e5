//! Parting agents that have been put on top of each other.
//!
//! Those that merely overlap push each other away. Those on the very same spot have no "away", and if
//! all ran at top speed they would form a ring, which has room for few. So they take the seeds of a
//! sunflower as their velocities, and keep them until the flower is large enough.

use glam::Vec2;

use super::snapshot::Walker;
use crate::Vector;
use crate::vector::fanned;

/// In a sunflower of n seeds and radius 1, no two are nearer than this over √n.
const SEED_SPACING: f32 = 1.6;

/// The others that one agent is deep inside.
#[derive(Default)]
pub(super) struct Stack {
    push: Vec2,
    /// How many are on its very spot, and how many of those come before it.
    on_the_spot: u32,
    rank: u32,
}

impl Stack {
    #[inline]
    pub fn add(&mut self, toward: Vec2, depth: f32) {
        self.push -= toward * depth;
    }

    pub fn add_on_the_spot(&mut self, me: &Walker, other: &Walker) {
        self.on_the_spot += 1;
        self.rank += u32::from(other.index < me.index);
    }

    /// The velocity that parts the agent from the others, and for how many seconds it must keep it.
    /// `None` if there is no need.
    #[inline]
    pub fn way_out(&self, me: &Walker, spacing: f32) -> Option<(Vec2, f32)> {
        if self.on_the_spot > 0 {
            let (count, rank) = (self.on_the_spot as f32 + 1.0, self.rank as f32);
            let seed =
                fanned::<Vec2>(self.rank as usize) * libm::sqrtf((rank + 0.5) / (count - 0.5));
            let seconds = spacing * libm::sqrtf(count) / SEED_SPACING / me.max_speed.max(1e-6);
            Some((seed * me.max_speed, seconds.min(60.0)))
        } else if me.temper.parting > 0.0 {
            Some((me.velocity, me.temper.parting))
        } else {
            self.push.direction().map(|way| (way * me.max_speed, 0.0))
        }
    }
}
