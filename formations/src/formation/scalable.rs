//! The scalable mode: the leader steers, and the pattern is bolted to it.

use npcraft_steering::{Vector, WallAvoidance, arrive, seek};

use super::{Formation, MAX_STEP, facing};
use crate::{Anchor, Body, Drill, Ground, Post, Vec2};

/// The most that walls count beside the track. At more than half, a corner could hold the leader for ever.
const MOST_CAUTION: f32 = 0.48;

impl Formation {
    pub(super) fn follow_the_leader(&mut self, drill: &Drill, ground: &Ground, dt: f32) {
        let leader = (0..self.walkers.len()).find(|&index| self.slot_of(index) == 0).unwrap_or(0);
        let (body, pivot) = (self.scratch.bodies[leader], self.scratch.slots[0].offset);
        let swings = self.scratch.slots.iter().map(|slot| slot.offset.distance(pivot));
        // The heading follows the track and not the leader's velocity, so a shove does not swivel it.
        let radius = swings.fold(0.0, f32::max);
        let was_at_end = self.is_at_end();
        let speed = if was_at_end {
            drill.pace * self.slowest().0
        } else {
            self.wheel(drill, radius, dt) * self.regard_for_stragglers(drill)
        };

        let before = self.along;
        let reached = self.walkers[leader].on_track.y;
        let end = self.track.length();
        self.along = if reached > end - 0.1 * drill.spacing { end } else { reached.max(before) };
        (self.speed, self.is_turning_about) = ((self.along - before) / dt, false);
        let velocity = self.leaders_velocity(&Body { max_speed: speed, ..body }, drill, ground);
        let velocity = along_walls(&body, velocity, ground, dt);

        let frame = Anchor { position: body.position + velocity * dt, ..self.anchor };
        self.anchor.position = frame.position;
        for index in 0..self.walkers.len() {
            let (slot, body) =
                (self.scratch.slots[self.slot_of(index)], &self.scratch.bodies[index]);
            let place = frame.to_world(slot.offset - pivot);
            let velocity = ((place - body.position) / dt).limited(body.max_speed);
            let facing = facing(body, velocity, frame.turned(slot.facing));
            let walker = &mut self.walkers[index];
            let is_stuck = walker.note_headway(body, place.distance(body.position), drill, dt);
            walker.is_in_place = walker.lag < 0.1 * drill.spacing;
            walker.post = Some(Post { id: walker.id, place, velocity, facing, is_stuck });
        }
    }

    /// Toward a point a little way along the track, and away from what its three rays see.
    fn leaders_velocity(&self, leader: &Body, drill: &Drill, ground: &Ground) -> Vec2 {
        // It must reach beyond one step, and a longer reach cuts corners.
        let reach = (drill.spacing / 4.0).max(leader.max_speed * MAX_STEP);
        let (rest, carrot) =
            (self.track.length() - self.along, self.track.point(self.along + reach));
        let onward = if rest > reach { seek(leader, carrot) } else { arrive(leader, carrot) };
        let onward = onward.velocity();
        let away =
            WallAvoidance::default().steer(&Body { velocity: onward, ..*leader }, &ground.all);
        // A wall behind the goal must not keep it from getting there.
        let caution = away.weight() * (rest / (4.0 * leader.radius + 1e-6)).min(1.0);
        onward.lerp(away.velocity(), MOST_CAUTION * caution)
    }
}

/// Rays can miss a corner. So this takes out whatever part of a step would still go into a wall.
fn along_walls(leader: &Body, mut velocity: Vec2, ground: &Ground, dt: f32) -> Vec2 {
    // A little less than its radius lets it through a door of its own width.
    let skin = 0.9 * leader.radius;
    ground.all.for_each_near(leader.position, skin + velocity.length() * dt, |wall| {
        let Some(toward) = (wall - leader.position).direction() else { return };
        let allowed = (wall.distance(leader.position) - skin).max(0.0) / dt;
        velocity -= toward * (velocity.dot(toward) - allowed).max(0.0);
    });
    velocity
}
