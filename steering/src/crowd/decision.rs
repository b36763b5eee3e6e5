//! One agent's step.
//!
//! **Soft** limits come from ORCA. They look ahead, and in a throng they cannot all be met. **Hard**
//! limits look only one step ahead. Standing still meets them all, so they are never broken, and they
//! alone bound the overlap.

use alloc::vec::Vec;

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::manners::Temper;
use super::meeting::{Company, Meeting};
use super::pace::{Pace, Timing};
use super::program::LinearProgram;
use super::snapshot::{Snapshot, Walker};
use super::view::crowding;
use super::{HalfPlane, lanes};
use crate::{Vector, Walls};

/// The share of its radius that an agent keeps from a wall. The give lets it through a door of its own
/// width.
const WALL: f32 = 0.94;

/// The reasons for an agent's velocity. See [`Crowd::explain`](super::Crowd::explain).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CrowdDecision {
    /// Its preferred velocity, turned aside by the traffic. It takes the nearest that is allowed.
    pub aim: Vec2,
    /// That velocity. It equals the step's own within rounding.
    pub velocity: Vec2,
    /// The limits that it always meets: those of walls, and of agents that it could touch in this step.
    pub hard: Vec<HalfPlane>,
    /// The limits of ORCA. If it cannot meet them all, it breaks the worst as little as it can.
    pub soft: Vec<HalfPlane>,
    neighbours: Vec<u32>,
    program: LinearProgram,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Choice {
    pub velocity: Vec2,
    pub temper: Temper,
    pub overlap: f32,
}

impl CrowdDecision {
    /// With room for a tight throng.
    pub(super) fn new() -> Self {
        let [hard, soft] = [32, 64].map(Vec::with_capacity);
        Self {
            aim: Vec2::ZERO,
            velocity: Vec2::ZERO,
            hard,
            soft,
            neighbours: Vec::with_capacity(192),
            program: LinearProgram::with_capacity(96),
        }
    }

    /// With a `level` of vector instructions it takes the tuned way, which agrees within rounding.
    pub(super) fn make(
        &mut self,
        crowd: &Snapshot,
        me: &Walker,
        walls: &Walls,
        timing: Timing,
        level: Option<Level>,
    ) -> Choice {
        let Self { hard, soft, .. } = self;
        let pace = Pace::new(timing, me.radius, me.max_speed);
        hard.clear();
        soft.clear();
        add_walls(me, walls, pace, hard, soft);

        let reach = me.temper.view.reach(me.max_speed, pace);
        let places = crowd.neighbours(me, reach, &mut self.neighbours);
        let meeting = Meeting { me, walkers: crowd.walkers(), places, pace };
        let tuned = level
            .and_then(|level| dispatch!(level, simd => lanes::meet(simd, &meeting, hard, soft)));
        let Company { traffic, stack, overlap } =
            tuned.unwrap_or_else(|| meeting.one_by_one(hard, soft));

        let way_out = stack.way_out(me, walls, pace);
        if way_out.is_some() {
            soft.clear();
        }
        let aim =
            way_out.map_or_else(|| traffic.aim(me, crowding(places.len())), |way| way.velocity);
        let velocity = self.program.solve(hard, soft, aim, me.max_speed);
        (self.aim, self.velocity) = (aim, velocity);
        let view = me.temper.view.after(places.len(), pace);
        let temper = Temper { parting: way_out.unwrap_or_default(), view, ..me.temper }
            .after(me, aim, velocity, pace);
        Choice { velocity, temper, overlap }
    }
}

/// A wall lies wholly beyond the line through its nearest point, so one limit keeps clear of it.
#[inline]
fn add_walls(
    me: &Walker,
    walls: &Walls,
    pace: Pace,
    hard: &mut Vec<HalfPlane>,
    soft: &mut Vec<HalfPlane>,
) {
    let seconds = pace.easing;
    // Even a point must stop short, by more than rounding, or it could not tell which side it is on.
    let hair = 0.01 * me.max_speed * seconds + 1e-6 * me.position.abs().max_element();
    let clearance = (WALL * me.radius).max(hair);
    walls.for_each_near(me.position, clearance + me.max_speed * seconds, |point| {
        let Some(normal) = (me.position - point).direction() else { return };
        let least = (clearance - me.position.distance(point)) / seconds;
        hard.push(HalfPlane { normal, least: least.min(0.0) });
        if least > 0.0 {
            soft.push(HalfPlane { normal, least: least.min(me.max_speed / 2.0) });
        }
    });
}
