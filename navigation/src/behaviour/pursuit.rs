//! Keeping in range of a moving target.

use npcraft_pathfinding::Vec2;

use super::Decider;
use crate::geometry::hexagonal_spiral;
use crate::map::Map;
use crate::planning::Obstacles;
use crate::state::Mode;
use crate::{Order, Status};

/// A pursuer stops at the first share of its range, and sets out again at the second. So it trails a slow
/// target without leaving its range.
const STOP_AT: f32 = 0.75;
const RESUME_AT: f32 = 0.9;
/// What counts as touching, in radii.
const TOUCH: f32 = 0.15;

struct Target {
    centre: Vec2,
    /// The distance between the centres when the two touch.
    contact: f32,
    range: f32,
}

impl<M: Map> Decider<'_, M> {
    pub(super) fn pursue(&mut self, unit: usize, is_looking: bool) {
        let (body, map) = (&self.world.bodies[unit], self.world.map);
        let Some(Target { centre, contact, range }) = self.target_of(unit) else {
            return self.dispatcher.finish_order(body, &mut self.states[unit]);
        };
        let state = &mut self.states[unit];
        let gap = body.position.distance(centre) - contact - TOUCH * body.radius;
        // A target inside a wall, such as a building, is in range from any side.
        let is_in_range =
            gap <= range && (!map.is_open(centre) || map.is_clear(body.position, centre, 0.0));
        if is_in_range {
            self.dispatcher.set_status(state, Status::Arrived);
            if state.orders.len() > 1 {
                return self.dispatcher.finish_order(body, state);
            }
        } else if state.status == Status::Arrived {
            self.dispatcher.set_status(state, Status::Moving);
        }

        let goal = centre + state.membership.offset;
        match state.mode {
            Mode::Travelling if is_in_range && gap <= STOP_AT * range => {
                state.membership.offset = Vec2::ZERO;
                self.dispatcher.rest(state, body.position, Status::Arrived);
            }
            Mode::Travelling if goal != state.goal && is_looking => {
                self.dispatcher.head_for(body, state, goal)
            }
            Mode::Travelling => {}
            _ if matches!(state.status, Status::Unreachable | Status::Stuck) => state.goal = goal,
            _ if is_in_range
                && (gap <= RESUME_AT * range
                    || state.goal.distance(centre) < TOUCH * body.radius) =>
            {
                state.home = body.position;
            }
            Mode::Displaced => {}
            _ => {
                state.goal = goal;
                self.dispatcher.set_out(state);
            }
        }
    }

    /// Sends a pursuer whom others keep from its target to a vacant place in range. Returns whether there
    /// is one.
    pub(super) fn go_around_pursuers(&mut self, unit: usize) -> bool {
        let (body, map) = (&self.world.bodies[unit], self.world.map);
        let Some(Target { centre, contact, range }) = self.target_of(unit) else { return false };
        let (obstacles, reach) = (
            Obstacles::new(self.world, unit),
            contact + STOP_AT * range + 0.5 * TOUCH * body.radius,
        );
        // Directions in steps of 10 degrees or so, from the sixth ring of the spiral.
        let offsets = hexagonal_spiral().skip(91).take(36).map(|point| point.normalize() * reach);
        let vacant = offsets.filter(|&offset| {
            obstacles.is_vacant(centre + offset, 0.95)
                && (!map.is_open(centre) || map.is_clear(centre + offset, centre, 0.0))
        });
        let distance = |offset: &Vec2| body.position.distance_squared(centre + *offset).to_bits();
        let Some(offset) = vacant.min_by_key(distance) else { return false };
        self.local.spent += 100;
        let state = &mut self.states[unit];
        (state.membership.offset, state.goal) = (offset, centre + offset);
        let failures = state.progress.failures;
        self.dispatcher.set_out(state);
        state.progress.failures = failures + 1;
        true
    }

    fn target_of(&self, unit: usize) -> Option<Target> {
        let radius = self.world.bodies[unit].radius;
        match *self.states[unit].orders.front()? {
            Order::Approach { point, range } => {
                Some(Target { centre: point, contact: radius, range })
            }
            Order::Follow { target, range } => {
                let other = &self.world.bodies[self.handles.index(target)?];
                Some(Target { centre: other.position, contact: radius + other.radius, range })
            }
            _ => None,
        }
    }
}
