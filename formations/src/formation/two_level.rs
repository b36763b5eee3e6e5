//! The upper of the two levels: an anchor that walks the track, and the slots that hang on it.

use npcraft_steering::{Vector, arrive};

use super::Formation;
use super::member::{Errand, Target};
use crate::{Anchor, Body, Drill, Ground, Vec2, vec2};

impl Formation {
    pub(super) fn follow_the_anchor<Route: IntoIterator<Item = Vec2>>(
        &mut self,
        drill: &Drill,
        ground: &Ground,
        plan: &mut impl FnMut(Vec2, Vec2) -> Option<Route>,
        dt: f32,
    ) {
        // The members steer for where their slots are now, and are told how those are about to move.
        let (anchor, along, is_parked) = (self.anchor, self.along, !self.parked.is_empty());
        if !self.is_at_end() {
            self.advance(drill, dt);
        }
        for index in 0..self.walkers.len() {
            let (number, body) = (self.slot_of(index), &self.scratch.bodies[index]);
            let slot = self.scratch.slots[number];
            let (frame, offset, slots_along) = self.frame_of(drill, anchor, along, slot.offset);
            let (next_frame, ..) = self.frame_of(drill, self.anchor, self.along, slot.offset);
            let (wanted, base) = (frame.to_world(offset), self.track.lookout(slots_along));
            let place = match is_parked {
                true => self.parked[number],
                false if ground.is_free(base, wanted, body.radius) => wanted,
                false => ground.pulled_in(base, wanted, body.radius),
            };
            let target = Target {
                place,
                velocity: ((next_frame.to_world(offset) - wanted) / dt).limited(body.max_speed),
                facing: frame.turned(slot.facing),
                along: slots_along,
                lane: (self.bends(drill) && !is_parked).then_some(offset.x),
            };
            let errand = Errand { body, target, track: &self.track, drill, ground, dt };
            self.walkers[index].steer(&errand, plan);
        }
    }

    /// The axes in which a slot is laid out, its offset in them, and how far along the track they are.
    pub(super) fn frame_of(
        &self,
        drill: &Drill,
        anchor: Anchor,
        along: f32,
        offset: Vec2,
    ) -> (Anchor, Vec2, f32) {
        match self.bends(drill) {
            true => (self.track.at(along + offset.y), vec2(offset.x, 0.0), along + offset.y),
            false => (anchor, offset, along),
        }
    }

    fn advance(&mut self, drill: &Drill, dt: f32) {
        let radius =
            if self.bends(drill) { 0.0 } else { self.scratch.extents[self.pattern].radius };
        let max_speed = self.wheel(drill, radius, dt) * self.regard_for_stragglers(drill);

        // It starts and stops more gently than the members could, which leaves them some in hand.
        let (rest, max_acceleration) = (self.track.length() - self.along, self.slowest().1 / 2.0);
        let walker = Body { max_speed, max_acceleration, ..Body::at(Vec2::ZERO) };
        let braking = arrive(&walker, vec2(rest, 0.0)).velocity().x.max(0.1 * max_speed);
        self.speed = braking.min(self.speed + max_acceleration * dt);
        self.along = (self.along + self.speed * dt).min(self.track.length());
        self.anchor.position = self.track.point(self.along);
        if self.is_at_end() {
            // The next step chooses the shape to rest in, and until then the group has not arrived.
            self.speed = 0.0;
            self.reshape();
        }
    }
}
