//! What keeps a crowd moving. Plain ORCA is fair and short-sighted: equals that meet head on all slow
//! down alike, until they stand in a ring. Four rules break such ties, with no chance in them:
//!
//! - **Right of way.** One of each pair does most of the avoiding.
//! - **Lanes.** An agent drifts away from oncoming traffic, and to the right of it.
//! - **A sidestep.** One that is slowed bears right for a while, so a jam becomes a roundabout.
//! - **Making way.** One that stands steps aside for one that it holds up.
//!
//! The numbers are empirical: they were chosen together, for the fewest steps on circles, doors, crossing
//! streams and packed goals. None has a unit: times are multiples of the agent's [time scale](super::pace).
//! After changing one, run the tests on reference data. "Right" is with y pointing up.

use glam::{Vec2, vec2};

use super::pace::Pace;
use super::snapshot::Walker;
use super::stack::Parting;
use super::view::View;
use crate::Vector;

/// How much more than half of the avoiding falls to the later in the list, to the more blocked, and to
/// the one behind, up to all of it. So of two equals the later does it all. Those who are moving
/// keep moving, and nobody dodges a follower.
pub(super) const LATER: f32 = 0.6;
pub(super) const MORE_BLOCKED: f32 = 5.5;
pub(super) const BEHIND: f32 = 10.0;
/// How far an agent is taken to go as it prefers, and not as it does now. Without that, two that cross
/// at right angles settle on going side by side.
const TRUST: f32 = 0.07;
/// The pulls to the right of oncoming traffic, and away from it, as shares of the speed.
const KEEP_RIGHT: f32 = 0.55;
const KEEP_LANE: f32 = 8.0;
/// The tangent of half the largest sidestep.
const SIDESTEP: f32 = 0.85;
/// The sidestep grows in full once about a fifth of the speed is lost. It fades again as the agent comes to
/// a stand, since turning away from a door helps nobody in its queue.
const SIDESTEP_GAIN: f32 = 4.5;
const SIDESTEP_FADE: f32 = 1.8;
/// The pull out of the way of another, and the share of the summed radii within which it is felt.
const MAKE_WAY: f32 = 11.0;
pub(super) const NEAR: f32 = 1.7;
/// The time constants of the low-pass filters in a [`Temper`], in [radii](super::pace).
const BLOCKED_RADII: f64 = 1.65;
const SIDESTEP_RADII: f64 = 10.5;
const SETTLED_RADII: f64 = 19.5;

/// An agent's memory. The first three are from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Temper {
    /// The share of its speed that it has lately lost.
    pub blocked: f32,
    /// How far it bears to the right.
    pub sidestep: f32,
    /// How lately it preferred to stand. One that is nudged off its place must not at once push back.
    pub settled: f32,
    pub parting: Parting,
    pub view: View,
}

impl Temper {
    /// After a step in which the agent aimed for one velocity, and got another.
    #[inline]
    pub fn after(self, me: &Walker, aim: Vec2, velocity: Vec2, pace: Pace) -> Self {
        let dt = pace.dt;
        let eased = |from: f32, to: f32, radii: f64| {
            let value = from + (to - from) * (dt / (pace.seconds(radii) + dt));
            // Fading for ever, it would become subnormal, which is slow.
            if value < 1e-6 { 0.0 } else { value.min(1.0) }
        };
        let stands = me.speed <= 0.03 * me.max_speed;
        let made =
            if stands { 1.0 } else { velocity.dot(aim) / (aim.length() * me.speed).max(1e-30) };
        let lost = (1.0 - made).clamp(0.0, 1.0);
        let blocked = eased(self.blocked, lost, BLOCKED_RADII);
        let sidestep = (SIDESTEP_GAIN * lost).min(1.0) * (1.0 - SIDESTEP_FADE * blocked).max(0.0);
        Self {
            blocked,
            sidestep: eased(self.sidestep, sidestep, SIDESTEP_RADII),
            settled: if stands { 1.0 } else { eased(self.settled, 0.0, SETTLED_RADII) },
            parting: Parting { seconds: (self.parting.seconds - dt).max(0.0), ..self.parting },
            view: self.view,
        }
    }
}

/// The velocity that others count on.
#[inline]
pub(super) fn expected_velocity(velocity: Vec2, preferred: Vec2) -> Vec2 {
    velocity.lerp(preferred, TRUST)
}

/// The first agent's share of the way out of ORCA's cone. The two shares add up to 1. `toward` is the
/// direction to the other.
#[inline]
pub(super) fn duty(me: &Walker, other: &Walker, toward: Vec2) -> f32 {
    if other.max_speed == 0.0 {
        return 1.0;
    }
    let later = if me.index > other.index { LATER } else { -LATER };
    let more_blocked = MORE_BLOCKED * (me.temper.blocked - other.temper.blocked);
    let behind = BEHIND / 2.0 * toward.dot(me.direction + other.direction);
    (0.5 + later + more_blocked + behind).clamp(0.0, 1.0)
}

/// The pulls of the traffic around an agent.
#[derive(Default)]
pub(super) struct Traffic {
    pub to_the_right: Vec2,
    pub into_lane: Vec2,
    pub out_of_the_way: Vec2,
}

impl Traffic {
    #[inline]
    pub fn add(&mut self, me: &Walker, other: &Walker, toward: Vec2, distance: f32) {
        // Seen from midway between their wishes, any two meet head on. One of its own stream adds nothing.
        let closing = (me.direction - other.direction) / 2.0;
        // Nor does one that only ambles.
        let briskness = (other.speed / me.speed.max(1e-15)).min(1.0);
        let left = closing.perp() * (toward.dot(closing).max(0.0) * briskness);
        self.to_the_right -= left;
        self.into_lane -= left * closing.perp().dot(toward);

        if me.temper.settled > other.temper.settled && distance < NEAR * (me.radius + other.radius)
        {
            let pressure = other.temper.blocked * (-toward.dot(other.direction)).max(0.0);
            let aside = other.direction.perp() * other.direction.perp_dot(toward).signum();
            self.out_of_the_way -=
                (toward + aside) * pressure * (me.temper.settled - other.temper.settled);
        }
    }

    /// The velocity to aim for, in place of the preferred one. `crowding` is from 0 to 1.
    #[inline]
    pub fn aim(&self, me: &Walker, crowding: f32) -> Vec2 {
        // The cosine and sine of an angle follow from the tangent of its half, with no trigonometry.
        let tangent = SIDESTEP * me.temper.sidestep;
        let turn = vec2(1.0 - tangent * tangent, -2.0 * tangent) / (1.0 + tangent * tangent);
        // Two that meet alone need no lanes, and would only swerve.
        let lanes = self.to_the_right.limited(1.0) * KEEP_RIGHT
            + self.into_lane.limited(1.0) * (KEEP_LANE * crowding * crowding);
        // One that strolls, or brakes for its goal, minds the lanes less.
        let hurry = me.speed / me.max_speed.max(1e-15);
        me.preferred.rotate(turn)
            + lanes * me.speed * hurry
            + self.out_of_the_way * MAKE_WAY * me.max_speed
    }
}
