//! What keeps a crowd moving. Plain ORCA is fair and short-sighted: equals that meet head on all slow
//! down alike, until they stand in a ring. These rules break such ties, with no chance in them.
//!
//! The numbers were found together, by an evolutionary search over circles, doors and crossing streams.

use glam::{Vec2, vec2};

use super::snapshot::Walker;
use crate::Vector;

const LATER: f32 = 0.4;
const MORE_BLOCKED: f32 = 1.1;
const BEHIND: f32 = 0.9;
const ROOM: f32 = 0.95;
const ROOM_OF_WAY: f32 = 0.8;
const TRUST: f32 = 0.2;
const DISTRUST: f32 = 3.0;
const KEEP_RIGHT: f32 = 0.4;
const KEEP_LANE: f32 = 2.2;
const BLOCKED_SECONDS: f32 = 0.4;
const SIDESTEP_SECONDS: f32 = 5.0;
const SIDESTEP: f32 = 0.65;
const SIDESTEP_GAIN: f32 = 4.3;
const SIDESTEP_FADE: f32 = 1.4;
const PUSH: f32 = 3.0;

/// An agent's memory of being held up. Both parts are from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Temper {
    /// The share of its speed that it has lately lost.
    pub blocked: f32,
    /// How far it bears to the right.
    pub sidestep: f32,
}

impl Temper {
    /// After a step in which the agent lost this share of its speed.
    #[inline]
    pub fn after(self, lost: f32, dt: f32) -> Self {
        let eased = |from: f32, to: f32, seconds: f32| {
            let value = from + (to - from) * (dt / (seconds + dt));
            // Fading for ever, it would become subnormal, which is slow.
            if value < 1e-6 { 0.0 } else { value.min(1.0) }
        };
        let blocked = eased(self.blocked, lost, BLOCKED_SECONDS);
        let wanted = (SIDESTEP_GAIN * lost).min(1.0) * (1.0 - SIDESTEP_FADE * blocked).max(0.0);
        Self { blocked, sidestep: eased(self.sidestep, wanted, SIDESTEP_SECONDS) }
    }
}

/// How two agents deal with each other. Each works out the same terms, from its own side.
pub(super) struct Terms {
    /// The first's share of the avoiding, if they are on course to collide.
    pub duty: f32,
    /// Its share of the room that is left, if they are not.
    pub room: f32,
    /// How far each is taken to go as it prefers, and not as it does now.
    pub trust: f32,
}

/// `toward` is the direction from the first to the other.
#[inline]
pub(super) fn terms(me: &Walker, other: &Walker, toward: Vec2) -> Terms {
    let (mine, theirs) = (me.temper.blocked, other.temper.blocked);
    let later = if me.index > other.index { LATER } else { -LATER };
    let behind = toward.dot(me.direction + other.direction) / 2.0;
    let lean = (later + MORE_BLOCKED * (mine - theirs) + BEHIND * behind).clamp(-0.5, 0.5);
    let lean = if other.max_speed == 0.0 { 0.5 } else { lean };
    Terms {
        duty: 0.5 + lean,
        room: ROOM - ROOM_OF_WAY * lean,
        trust: TRUST * (1.0 - DISTRUST * mine.max(theirs)).max(0.0),
    }
}

/// The pull of the traffic around an agent.
#[derive(Default)]
pub(super) struct Traffic {
    to_the_right: Vec2,
    into_lane: Vec2,
}

impl Traffic {
    #[inline]
    pub fn add(&mut self, me: &Walker, other: &Walker, toward: Vec2) {
        let closing = (me.direction - other.direction) / 2.0;
        let left = closing.perp() * toward.dot(closing).max(0.0);
        self.to_the_right -= left;
        self.into_lane -= left * closing.perp().dot(toward);
    }

    /// The velocity to aim for, in place of the preferred one.
    #[inline]
    pub fn aim(&self, me: &Walker) -> Vec2 {
        let half_turn = SIDESTEP * me.temper.sidestep;
        let turn =
            vec2(1.0 - half_turn * half_turn, -2.0 * half_turn) / (1.0 + half_turn * half_turn);
        let pull =
            self.to_the_right.limited(1.0) * KEEP_RIGHT + self.into_lane.limited(1.0) * KEEP_LANE;
        let speed = me.preferred.length();
        let hurry = speed / me.max_speed.max(1e-15);
        (me.preferred.rotate(turn) + pull * speed * hurry).limited(speed * PUSH)
    }
}
