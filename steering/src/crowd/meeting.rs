//! What an agent makes of its neighbours: the plain version. `lanes.rs` does the same, eight at a time.

use alloc::vec::Vec;

use super::HalfPlane;
use super::manners::{self, Traffic};
use super::orca::Encounter;
use super::pace::Pace;
use super::snapshot::Walker;
use super::stack::{BURIED, Stack};
use crate::Vector;

/// The shares of the summed radii at which the limits are drawn. A little give lets an agent through a
/// row of others that touch.
pub(super) const SOFT: f32 = 0.95;
pub(super) const HARD: f32 = 0.9;
/// Two that are nearer than this have been put there. They part before they do anything else.
pub(super) const STACKED: f32 = 0.89;

pub(super) struct Meeting<'a> {
    pub me: &'a Walker,
    pub walkers: &'a [Walker],
    /// Those of its neighbours among the walkers.
    pub places: &'a [u32],
    pub pace: Pace,
}

/// All that the neighbours mean to an agent, beside its limits.
#[derive(Default)]
pub(super) struct Company {
    pub traffic: Traffic,
    pub stack: Stack,
    pub overlap: f32,
}

impl Meeting<'_> {
    /// Adds the limits that bind: those that the agent could break within its top speed.
    pub fn one_by_one(&self, hard: &mut Vec<HalfPlane>, soft: &mut Vec<HalfPlane>) -> Company {
        let (Self { me, pace, .. }, mut company) = (self, Company::default());
        for other in self.places.iter().map(|&place| &self.walkers[place as usize]) {
            let (offset, radii) = (other.position - me.position, me.radius + other.radius);
            let distance = offset.length();
            company.overlap = company.overlap.max(radii - distance);
            if distance < STACKED * radii {
                company.stack.add(me, other);
            }
            let Some(toward) = offset.direction() else { continue };
            company.traffic.add(me, other, toward, distance);

            // If each closes at most half the gap, they cannot close all of it.
            let approach = (distance - HARD * radii).max(0.0) * (0.5 / pace.dt);
            // Those of one heap may have to pass through each other, to reach their places.
            let are_parting = me.temper.parting.seconds > 0.0 && other.temper.parting.seconds > 0.0;
            let is_one_heap = are_parting || distance <= BURIED * radii;
            if approach < me.max_speed && !is_one_heap {
                hard.push(HalfPlane { normal: -toward, least: -approach });
            }

            let encounter =
                Encounter { offset, velocity: me.expected - other.expected, radii: SOFT * radii };
            let (normal, depth) = encounter.way_out(1.0 / pace.horizon, 1.0 / pace.easing);
            // Two that are not on course to collide may each take all the room between them, where ORCA
            // gives each half. The hard limit catches the rare case in which both do.
            let share = if depth > 0.0 { manners::duty(me, other, toward) } else { 1.0 };
            let least = normal.dot(me.expected) + depth * share;
            if least > -me.max_speed {
                soft.push(HalfPlane { normal, least });
            }
        }
        company
    }
}
