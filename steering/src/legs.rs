//! From a wish to motion.

use crate::agent::facing;
use crate::settings::with_methods;
use crate::vector::turn_toward;
use crate::{Agent, Body, Error, Steering, Vector, check};

/// With [`Gait::Forward`], an agent stands while it has more seconds than this of turning to do.
const TURN_SECONDS: f32 = 0.5;

/// Moves an agent as it wishes, within its limits of speed, acceleration and turning.
///
/// A game with its own physics needs no legs, and takes [`Steering::velocity`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Legs {
    /// How turning and moving go together. [`Gait::Free`] by default.
    pub gait: Gait,
    /// In radians a second: zero or more, and 12 by default. More looks twitchy, and less stately.
    pub max_turn_rate: f32,
    /// A longer step counts as this many seconds, so that a pause scatters nobody. It is 0.2 by
    /// default. With more, [`arrive`](crate::arrive) can overshoot.
    pub max_dt: f32,
}

/// How turning and moving go together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Gait {
    /// Steps in any direction, as a person does. It faces as it wishes, or else the way it moves.
    Free,
    /// Pushes only the way it faces, as a sheep or a tank does, and slows down for a long turn. It
    /// follows a wish to face some way only when it wishes to stand.
    Forward,
}

impl Default for Legs {
    fn default() -> Self {
        Self { gait: Gait::Free, max_turn_rate: 12.0, max_dt: 0.2 }
    }
}

with_methods!(Legs {
    with_gait => gait: Gait,
    with_max_turn_rate => max_turn_rate: f32,
    with_max_dt => max_dt: f32,
});

impl Legs {
    /// The agent after `dt` seconds. With no wish for a velocity it brakes. An agent that has been
    /// thrown faster than its top speed slows down as its acceleration allows.
    ///
    /// # Errors
    /// [`Error::BadValue`], for the agent, the settings, `dt`, or the [flaw](Steering::flaw) of `wish`.
    #[inline(always)]
    pub fn step<A: Agent>(
        &self,
        agent: &A,
        wish: Steering<A::Vector>,
        dt: f32,
    ) -> Result<Body<A::Vector>, Error> {
        check::agent(agent)?;
        check::limit("max_turn_rate", self.max_turn_rate)?;
        check::positive("max_dt", self.max_dt)?;
        check::amount("dt", dt)?;
        wish.flaw.map_or(Ok(()), Err)?;

        let (mut body, dt) = (Body::of(agent), dt.min(self.max_dt));
        if dt == 0.0 {
            return Ok(body);
        }
        let (desired, turn) = (wish.velocity().limited(body.max_speed), self.max_turn_rate * dt);
        match self.gait {
            Gait::Free => {
                body.accelerate(desired, dt);
                body.turn(wish.facing.or_else(|| body.velocity.direction()), turn);
            }
            Gait::Forward => {
                body.turn(desired.direction().or(wish.facing), turn);
                // Moving on while a long turn is still to come, it would circle its target.
                let to_come = desired.direction().map_or(0.0, |way| way.distance(body.heading));
                let readiness = 1.0 - to_come / (self.max_turn_rate * TURN_SECONDS).max(1e-3);
                let speed = desired.dot(body.heading).max(0.0) * readiness.max(0.0);
                body.accelerate(body.heading * speed, dt);
            }
        }
        body.position += body.velocity * dt;
        Ok(body)
    }
}

impl<V: Vector> Body<V> {
    #[inline(always)]
    fn accelerate(&mut self, desired: V, dt: f32) {
        self.velocity += (desired - self.velocity).limited(self.max_acceleration * dt);
    }

    #[inline(always)]
    fn turn(&mut self, toward: Option<V>, angle: f32) {
        let facing = facing(self);
        self.heading = toward.map_or(facing, |toward| turn_toward(facing, toward, angle));
    }
}
