//! One agent's step.
//!
//! **Soft** limits come from ORCA. They look ahead, and in a throng they cannot all be met. **Hard**
//! limits look only one step ahead. Standing still meets them all, so they are never broken, and they
//! alone bound the overlap.

use alloc::vec::Vec;

use glam::Vec2;

use super::HalfPlane;
use super::manners::{self, Temper, Traffic};
use super::orca::Encounter;
use super::program::Program;
use super::snapshot::{Snapshot, Walker};
use super::stack::Stack;
use crate::{Vector, Walls};

/// The shares of the radii at which the limits are drawn. A little give lets an agent through a door
/// of its own width, and through a row of others that touch.
const SOFT: f32 = 0.95;
const HARD: f32 = 0.9;
const WALL: f32 = 0.94;
/// Two that are nearer than this have been put there. They part before they do anything else.
const STACKED: f32 = 0.89;
/// The least time in which an overlap is undone, and in which a gap to a wall is closed, in seconds.
const EASING: f32 = 0.1;

/// The times of a step, in seconds.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pace {
    pub horizon: f32,
    pub dt: f32,
}

impl Pace {
    /// How far an agent looks, from edge to edge: as far as two like it can close in time.
    #[inline]
    pub fn reach(self, max_speed: f32) -> f32 {
        2.0 * max_speed * self.horizon.max(self.dt)
    }
}

/// The reasons for an agent's velocity. See [`Crowd::explain`](super::Crowd::explain).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Decision {
    /// Its preferred velocity, turned aside by the traffic. It takes the nearest that is allowed.
    pub aim: Vec2,
    /// The limits that it always meets: those of walls, and of agents that it could touch in this step.
    pub hard: Vec<HalfPlane>,
    /// The limits of ORCA. If it cannot meet them all, it breaks the worst as little as it can.
    pub soft: Vec<HalfPlane>,
    neighbours: Vec<u32>,
    program: Program,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Choice {
    pub velocity: Vec2,
    pub temper: Temper,
    pub overlap: f32,
}

impl Decision {
    /// With room for a tight throng.
    pub(super) fn new() -> Self {
        let [hard, soft] = [32, 64].map(Vec::with_capacity);
        Self {
            aim: Vec2::ZERO,
            hard,
            soft,
            neighbours: Vec::with_capacity(192),
            program: Program::with_capacity(96),
        }
    }

    pub(super) fn make(
        &mut self,
        crowd: &Snapshot,
        place: usize,
        walls: &Walls,
        pace: Pace,
    ) -> Choice {
        let (me, reach) = (&crowd.walkers()[place], pace.reach(crowd.walkers()[place].max_speed));
        self.hard.clear();
        self.soft.clear();
        self.neighbours.clear();
        self.add_walls(me, walls, pace);
        crowd.neighbours(place, reach, &mut self.neighbours);

        let (mut traffic, mut stack, mut overlap) = (Traffic::default(), Stack::default(), 0.0f32);
        let (per_step, urgency, parting_urgency) =
            (1.0 / pace.dt, 1.0 / pace.horizon, 1.0 / pace.dt.max(EASING));
        for other in self.neighbours.iter().map(|&other| &crowd.walkers()[other as usize]) {
            let (radii, distance) =
                (me.radius + other.radius, me.position.distance(other.position));
            overlap = overlap.max(radii - distance);
            if distance <= 1e-15 {
                stack.add_on_the_spot(me, other);
                continue;
            }
            let toward = (other.position - me.position) * (1.0 / distance);
            if distance < STACKED * radii {
                stack.add(toward, radii - distance);
            }
            // If each closes at most half the gap, they cannot close all of it.
            let approach = (distance - HARD * radii).max(0.0) * 0.5 * per_step;
            let are_parting = me.temper.parting > 0.0 && other.temper.parting > 0.0;
            if approach < me.max_speed && distance > 0.5 * radii && !are_parting {
                self.hard.push(HalfPlane { normal: -toward, least: -approach });
            }

            let encounter = Encounter {
                offset: other.position - me.position,
                velocity: me.expected - other.expected,
                radii: SOFT * radii,
            };
            let (normal, depth) = encounter.way_out(urgency, parting_urgency);
            let least =
                normal.dot(me.expected) + depth * manners::share(me, other, toward, depth > 0.0);
            if least > -me.max_speed {
                self.soft.push(HalfPlane { normal, least });
            }
            traffic.add(me, other, toward, distance);
        }

        let way_out = stack.way_out(me, 2.0 * HARD * me.radius);
        if way_out.is_some() {
            self.soft.clear();
        }
        let (aim, parting) = way_out.unwrap_or_else(|| (traffic.aim(me), 0.0));
        let velocity = self.program.solve(&self.hard, &self.soft, aim, me.max_speed);
        self.aim = aim;
        let temper = Temper { parting, ..me.temper }.after(me, aim, velocity, pace.dt);
        Choice { velocity, temper, overlap }
    }

    /// A wall lies wholly beyond the line through its nearest point, so one limit keeps clear of it.
    #[inline]
    fn add_walls(&mut self, me: &Walker, walls: &Walls, pace: Pace) {
        let (clearance, seconds) = (WALL * me.radius, pace.dt.max(EASING));
        walls.for_each_near(me.position, clearance + me.max_speed * seconds, |point| {
            let Some(normal) = (me.position - point).direction() else { return };
            let least = (clearance - me.position.distance(point)) / seconds;
            self.hard.push(HalfPlane { normal, least: least.min(0.0) });
            if least > 0.0 {
                self.soft.push(HalfPlane { normal, least: least.min(me.max_speed / 2.0) });
            }
        });
    }
}
