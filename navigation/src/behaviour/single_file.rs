//! Routes that end where two units cannot pass each other. There the order of arrival matters.

use npcraft_pathfinding::Vec2;

use super::Decider;
use crate::map::Map;
use crate::state::Mode;

/// A unit lets those within so many radii go first, if it would park in their way.
const PARKING_RANGE: f32 = 24.0;

impl<M: Map> Decider<'_, M> {
    /// The end of the other's route, if that is in single file and beyond this unit's own place. A refuge past
    /// that end is of no use, since the other will then stand in the way back.
    pub(super) fn place_that_would_shut_in(&self, unit: usize, other: usize) -> Option<Vec2> {
        let (bodies, state, its_route) =
            (self.world.bodies, &self.states[unit], &self.states[other].route);
        let end = its_route.last().filter(|_| self.states[other].manoeuvre.is_none())?;
        let (position, radii) =
            (bodies[other].position, bodies[unit].radius + bodies[other].radius);
        let place = if state.mode == Mode::Travelling { state.goal } else { state.home };
        let is_single_file =
            self.is_single_file(end, end - its_route.before_last().unwrap_or(position), radii);
        (is_single_file && its_route.passes(position, place, 0.9 * radii, f32::MAX)).then_some(end)
    }

    /// Whether a unit's route ends in single file, at a place that another unit nearby has yet to pass.
    pub(super) fn must_park_later(&self, unit: usize) -> bool {
        let (body, state) = (&self.world.bodies[unit], &self.states[unit]);
        let Some(end) = state
            .route
            .last()
            .filter(|_| !state.passage.has_grant && state.passage.ends_in_passage(body.radius))
        else {
            return false;
        };
        let (along, mut must_wait) =
            (end - state.route.before_last().unwrap_or(body.position), false);
        self.world.for_each_near(body.position, PARKING_RANGE * body.radius, |other| {
            let (its_body, its_route) = (&self.world.bodies[other], &self.states[other].route);
            let radii = body.radius + its_body.radius;
            must_wait = must_wait
                || its_route.last().is_some_and(|its_end| {
                    !state.route.passes(body.position, its_end, 0.9 * radii, f32::MAX)
                }) && its_route.passes(its_body.position, end, 0.9 * radii, f32::MAX)
                    && body.layers.makes_way_for(its_body.layers)
                    && self.is_single_file(end, along, radii);
        });
        must_wait
    }

    /// Whether two units of these summed radii cannot pass each other at a point.
    pub(super) fn is_single_file(&self, point: Vec2, along: Vec2, radii: f32) -> bool {
        let (left, mut room) = (along.normalize_or(Vec2::X).perp(), [2.0 * radii; 2]);
        self.world.map.for_each_wall(point, 2.0 * radii, |wall| {
            let side = &mut room[usize::from(wall.normal.dot(left) > 0.0)];
            *side = if wall.normal.dot(left).abs() > 0.6 { side.min(wall.distance) } else { *side };
        });
        room[0] + room[1] < 1.9 * radii
    }
}
