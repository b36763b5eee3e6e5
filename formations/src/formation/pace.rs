//! How fast the group may go and turn, so that all its members can follow.

use core::f32::consts::FRAC_PI_2;

use super::Formation;
use crate::Drill;

/// The group begins to slow when a member lags by this many spacings, and is slowest at this many more.
const EASY_LAG: f32 = 0.75;
const SLOWING_LAG: f32 = 2.0;
/// The share of its speed that it always keeps, so that nobody can hold it for ever.
const CREEP: f32 = 0.3;

impl Formation {
    /// The share of its speed that the group keeps, for the sake of the member that lags most.
    pub(super) fn regard_for_stragglers(&self, drill: &Drill) -> f32 {
        let awaited = self.walkers.iter().filter(|walker| !walker.is_stuck());
        let lag = awaited.map(|walker| walker.lag).fold(0.0, f32::max) / drill.spacing;
        (1.0 - (lag - EASY_LAG) / SLOWING_LAG).clamp(CREEP, 1.0)
    }

    /// The top speed and the acceleration that every member can match, but for those who are stuck.
    pub(super) fn slowest(&self) -> (f32, f32) {
        let able = (self.walkers.iter().zip(&self.scratch.bodies))
            .filter(|(walker, body)| !walker.is_stuck() && body.max_speed > 0.0);
        let limits = able.map(|(_, body)| (body.max_speed, body.max_acceleration));
        limits
            .reduce(|one, other| (one.0.min(other.0), one.1.min(other.1)))
            .unwrap_or((0.0, f32::MAX))
    }

    /// Turns toward the way that the track runs. `radius` is that of the outermost slot's swing.
    /// Returns the speed that is left over for going forward.
    pub(super) fn wheel(&mut self, drill: &Drill, radius: f32, dt: f32) -> f32 {
        let speed = drill.pace * self.slowest().0;
        // A large group follows the route's general line, and not each of its kinks.
        let way = self.track.direction(self.along, drill.spacing.max(radius / 2.0));
        let to_turn = way.map_or(0.0, |way| self.anchor.angle_to(way));
        // The further it faces from its way, the more of its speed goes into turning.
        let share = (to_turn.abs() / FRAC_PI_2).clamp(0.1, 1.0);
        let rate = drill.max_turn_rate.min(share * speed / radius.max(1e-6));
        let angle = to_turn.clamp(-rate * dt, rate * dt);
        self.anchor.turn(angle);
        (speed - angle.abs() / dt * radius).max(0.0)
    }
}
