//! Leaving a wall, or a heap of units.
//!
//! Units that merely overlap push each other apart. In a heap those pushes cancel, so each unit takes a
//! place of its own on a hexagonal lattice, by its rank in the heap, and walks there through the others.

use npcraft_pathfinding::Vec2;

use super::{Decider, Manoeuvre};
use crate::avoidance::{CONTACT, WALL_CONTACT};
use crate::geometry::hexagonal_spiral;
use crate::map::Map;
use crate::planning::Obstacles;
use crate::presence::Stance;
use crate::state::Mode;

/// A unit is in a heap if it is within this share of the summed radii of another.
const BURIED: f32 = 0.6;
/// Among walls, so many places are tried for each unit of a heap.
const TRIES: usize = 32;
/// The furthest that a unit looks for a way out of a wall, in steps of the map.
const MAX_STEPS: f32 = 256.0;

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Escape {
    /// If not, it leaves a heap.
    pub is_from_wall: bool,
    /// Seconds until it looks for another place.
    time_left: f32,
}

impl<M: Map> Decider<'_, M> {
    /// Begins an escape, if the unit needs one.
    pub(super) fn check_place(&mut self, unit: usize) {
        let (world, body) = (self.world, &self.world.bodies[unit]);
        let is_from_wall = !world.map.fits(body.position, 0.98 * WALL_CONTACT * body.radius);
        self.local.spent += 2;
        (self.states[unit].may_overlap, self.states[unit].needs_contacts) =
            (false, world.presences[unit].stance != Stance::Fixed);
        let way_out = match is_from_wall {
            true => {
                self.way_out_of_wall(unit).map(|place| (place, 2.0 * body.position.distance(place)))
            }
            false => self.way_out_of_heap(unit),
        };
        let state = &mut self.states[unit];
        match way_out {
            Some((place, length)) => {
                let time_left = length / body.max_speed + 1.5 * world.reaction(unit);
                state.manoeuvre = Some(Manoeuvre::Escape(Escape { is_from_wall, time_left }));
                state.detour.set(&[body.position, place]);
                state.passage.release();
            }
            None if matches!(state.manoeuvre, Some(Manoeuvre::Escape(_))) => self.end_escape(unit),
            None => {}
        }
    }

    pub(super) fn continue_escape(&mut self, unit: usize, mut escape: Escape) {
        let (body, state) = (&self.world.bodies[unit], &mut self.states[unit]);
        escape.time_left -= self.world.dt;
        state.manoeuvre = Some(Manoeuvre::Escape(escape));

        state.may_overlap |= escape.time_left < 0.0
            || escape.is_from_wall && self.world.map.fits(body.position, 0.99 * body.radius);
    }

    fn end_escape(&mut self, unit: usize) {
        let (position, state) = (self.world.bodies[unit].position, &mut self.states[unit]);
        let radius = self.world.bodies[unit].radius;
        if state.status == crate::Status::Idle || !self.world.map.fits(state.home, 0.9 * radius) {
            state.home = position;
        } else if state.mode == Mode::Resting {
            super::Yielding::displace(state);
        }
        let has_lost_goal = state.status == crate::Status::Arrived
            && !self.world.map.fits(state.route_end.1, 0.9 * self.world.bodies[unit].radius);
        if state.mode == Mode::Travelling || has_lost_goal {
            self.dispatcher.set_out(state);
        }
        self.end_manoeuvre(unit);
    }

    /// The nearest place at which the unit fits. One that it can reach without crossing a wall comes first.
    fn way_out_of_wall(&mut self, unit: usize) -> Option<Vec2> {
        let (map, obstacles) = (self.world.map, Obstacles::new(self.world, unit));
        let (position, radius) = (self.world.bodies[unit].position, obstacles.radius);
        let beside = map.push_out(position, radius);
        if map.fits(beside, 0.99 * radius) {
            return Some(beside);
        }
        let is_free = |point: Vec2| obstacles.push_out(point).distance(point) < 0.1 * radius;
        let nearby = 4.0 * obstacles.step_length + 2.0 * radius;
        let place = (map.nearest_node(position, nearby, radius, |point| {
            map.is_clear(position, point, 0.0) && is_free(point)
        }))
        .or_else(|| map.nearest_node(position, MAX_STEPS * obstacles.step_length, radius, is_free));
        let steps =
            place.map_or(MAX_STEPS, |place| place.distance(position) / obstacles.step_length);
        self.local.spent += 20 + (steps * steps) as u64;
        // Several may share the nearest node, so each leaves straight along an axis if it can.
        let node = place?;
        let straight = [Vec2::new(node.x, position.y), Vec2::new(position.x, node.y)];
        let is_way_out = |&point: &Vec2| {
            map.fits(point, 0.99 * radius) && map.is_clear(node, point, 0.0) && is_free(point)
        };
        straight.into_iter().find(is_way_out).or(place)
    }

    /// The unit's place, and the length of the longest walk to any place of the heap. All wait until that is
    /// over, so that nobody walks off into those who are still under way.
    fn way_out_of_heap(&mut self, unit: usize) -> Option<(Vec2, f32)> {
        let (world, body) = (self.world, &self.world.bodies[unit]);
        let is_in_heap = |other: usize, share: f32| {
            let its_body = &world.bodies[other];
            body.layers.avoids(its_body.layers)
                && its_body.position.distance(body.position)
                    < share * (body.radius + its_body.radius)
        };
        let (mut count, mut rank, mut first, mut largest) = (0, 0, unit, body.radius);
        world.for_each_near(body.position, body.radius, |other| {
            let goes_first =
                other < unit || other != unit && world.presences[other].stance == Stance::Fixed;
            if is_in_heap(other, BURIED) && world.bodies[other].layers.avoids(body.layers) {
                largest = largest.max(world.bodies[other].radius);
                (count, rank) =
                    (count + usize::from(other != unit), rank + usize::from(goes_first));
                first = if goes_first { first.min(other) } else { first };
            }
        });
        if count == 0 || world.presences[unit].stance == Stance::Fixed {
            return None;
        }
        self.local.spent += 4 * count as u64;
        let middle = world.bodies[first].position;
        let has_room = |&place: &Vec2| {
            let mut has_room = world.map.fits(place, WALL_CONTACT * body.radius)
                && world.map.is_clear(middle, place, 0.0);
            world.for_each_near(place, body.radius, |other| {
                let its_body = &world.bodies[other];
                let is_there =
                    its_body.position.distance(place) < BURIED * (body.radius + its_body.radius);
                has_room &=
                    !is_there || is_in_heap(other, BURIED) || !body.layers.avoids(its_body.layers);
            });
            has_room
        };
        let places = hexagonal_spiral()
            .skip(1)
            .take(TRIES * count)
            .map(|point| middle + point * (2.02 * CONTACT * largest));
        let (mut own, mut furthest) = (middle, 0f32);
        for (number, place) in (1..=count).zip(places.filter(has_room)) {
            own = if number <= rank { place } else { own };
            furthest = furthest.max(place.distance(middle));
        }
        (furthest > 0.0).then_some((own, furthest))
    }
}
