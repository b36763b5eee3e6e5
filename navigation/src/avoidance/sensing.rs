//! A unit's contacts, and its sidestep around collisions to come.
//!
//! For a neighbour at offset p, with relative velocity w, the closest approach comes after t = p·w / w·w, and
//! misses by m = p − w t. If |m| is less than the summed radii R, a sideways speed of (R − |m|) / t clears it.
//! The unit turns by the sum of these, and keeps its speed. Slowing down is left to the contacts.

use alloc::vec::Vec;

use npcraft_pathfinding::Vec2;

use super::CONTACT;
use super::intent::Intent;
use crate::map::Map;
use crate::state::Stance;
use crate::world::World;

/// How far ahead a unit looks when it is alone, in reaction times.
const HORIZON: f32 = 7.0;
/// It narrows its view until about so many others are in it, since the nearest hide the rest.
const IN_VIEW: f32 = 6.0;
/// How fast the view adapts, in shares of its range for each reaction time.
const VIEW_RATE: f32 = 0.3;
/// The share of the summed radii by which two units try to pass each other.
const BERTH: f32 = 1.15;
/// The largest sidestep, as a share of the speed.
const MAX_SIDESTEP: f32 = 0.9;
/// The sidestep follows events with this lag, in reaction times. Without it a unit would shake between two
/// others.
const SIDESTEP_LAG: f32 = 1.5;
/// The most units of a heap that count as contacts.
const MAX_OVERLAPS: u32 = 12;

/// A wall or a unit that is near enough to matter in this step.
#[derive(Debug, Clone, Copy)]
pub(super) struct Contact {
    /// Of length 1, toward the other.
    pub normal: Vec2,
    /// To the other's centre, or to the wall.
    pub distance: f32,
    /// That distance, if the two touched.
    pub radii: f32,
    /// The other unit, or [`Contact::WALL`].
    pub other: u32,
}

impl Contact {
    pub const WALL: u32 = u32::MAX;
}

/// What a unit keeps of its sensing from step to step.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Lookout {
    /// From 0 to 1: the share of its full range in which it looks for collisions to come.
    view: f32,
    /// To the left, as a share of its speed.
    sidestep: f32,
}

impl Lookout {
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        (0.0..=1.0).contains(&self.view) && self.sidestep.abs() <= 1.0
    }
}

/// What one unit has sensed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Perception {
    /// Its preferred velocity, with the sidestep.
    pub aim: Vec2,
    pub lookout: Lookout,
    /// Its contacts among [`Sensed::contacts`].
    pub contacts: [u32; 2],
}

/// What some units have sensed. It is scratch.
#[derive(Debug, Clone, Default)]
pub(super) struct Sensed {
    pub perceptions: Vec<Perception>,
    pub contacts: Vec<Contact>,
}

impl Sensed {
    pub fn clear(&mut self) {
        self.perceptions.clear();
        self.contacts.clear();
    }

    #[inline]
    pub fn sense<M: Map>(&mut self, world: &World<'_, M>, intents: &[Intent], unit: usize) {
        let first = self.contacts.len() as u32;
        let (aim, lookout) = sense(world, intents, unit, &mut self.contacts);
        self.perceptions.push(Perception {
            aim,
            lookout,
            contacts: [first, self.contacts.len() as u32],
        });
    }
}

/// Adds a unit's contacts. Returns its aim and its next lookout.
#[inline]
pub(super) fn sense<M: Map>(
    world: &World<'_, M>,
    intents: &[Intent],
    unit: usize,
    contacts: &mut Vec<Contact>,
) -> (Vec2, Lookout) {
    let (body, intent, reaction) = (&world.bodies[unit], &intents[unit], world.reaction(unit));
    // Gaps from edge to edge. Two that are beyond `touch` cannot meet in this step.
    let stride = body.max_speed * reaction;
    let touch = ((body.max_speed + world.index.top_speed) * world.dt).max(0.7 * body.radius);
    let (near, range) =
        (touch.max(2.0 * stride), touch.max(intent.lookout.view * HORIZON * stride));

    if !intent.ignores_walls {
        world.map.for_each_wall(
            body.position,
            body.radius + body.max_speed * world.dt.max(0.3 * reaction),
            |wall| {
                let radii = if wall.is_ledge { 0.05 * body.radius } else { body.radius };
                contacts.push(Contact {
                    normal: wall.normal,
                    distance: wall.distance,
                    radii,
                    other: Contact::WALL,
                });
            },
        );
    }

    let (mut seen, mut overlaps, mut sidestep) = (0.0, 0, 0.0);
    let speed = intent.preferred.length();
    world.for_each_near(body.position, body.radius + range, |other| {
        let its_body = &world.bodies[other];
        let (offset, radii) = (its_body.position - body.position, body.radius + its_body.radius);
        let distance = offset.length();
        if other == unit || distance > radii + range || !body.layers.avoids(its_body.layers) {
            return;
        }
        seen += 1.0;
        if distance < 0.98 * CONTACT * radii {
            overlaps += 1;
            if intent.leaves_heap || overlaps > MAX_OVERLAPS || distance == 0.0 {
                return;
            }
        }
        if distance < radii + near && !(intent.leaves_heap && intents[other].leaves_heap) {
            contacts.push(Contact {
                normal: offset / distance,
                distance,
                radii,
                other: other as u32,
            });
        }

        // It queues behind a unit that goes its way, unless that one is slower by nature.
        let its_intent = &intents[other];
        let is_ahead_in_stream =
            its_intent.direction.dot(intent.direction) > 0.5 && its_body.max_speed > 0.8 * speed;
        let is_standing = world.presences[other].stance >= Stance::Resting;
        let relative = intent.preferred - its_body.velocity;
        let closing = relative.dot(offset);
        if is_ahead_in_stream
            || closing <= 0.0
            || offset.dot(intent.direction) <= 0.0
            || intent.target == Some(other as u32)
        {
            return;
        }
        let relative_speed = relative.length();
        let (time, miss) = (
            closing / (relative_speed * relative_speed),
            relative.perp_dot(offset) / relative_speed,
        );
        // A route may pass an obstacle more closely than two movers would dare.
        let berth = radii * if is_standing { 0.95 } else { BERTH };
        if miss.abs() < berth && time * speed < intent.leg + if is_standing { 0.0 } else { radii } {
            // Head on, both keep right.
            let side = if miss < -0.05 * radii { 1.0 } else { -1.0 };
            let toward_left = side * relative.dot(intent.direction).signum();
            // Once the two touch, sliding along the contact does the rest.
            let urgency =
                (0.3 + (distance - radii) / body.radius).clamp(0.0, 1.0) / time.max(reaction);
            sidestep += toward_left * (berth + side * miss) * urgency;
        }
    });
    let Lookout { view, sidestep: before } = intent.lookout;
    let wanted = if intent.leaves_wall || speed == 0.0 {
        0.0
    } else {
        (sidestep / speed).clamp(-MAX_SIDESTEP, MAX_SIDESTEP)
    };
    let eased = before + (wanted - before) * world.dt / (SIDESTEP_LAG * reaction + world.dt);
    let sidestep = if eased.abs() < 1e-3 && wanted == 0.0 { 0.0 } else { eased };
    let aim = (intent.preferred + intent.preferred.perp() * sidestep)
        / libm::sqrtf(1.0 + sidestep * sidestep);
    let view = view + VIEW_RATE * (IN_VIEW - seen) / (IN_VIEW + seen) * world.dt / reaction;
    (aim, Lookout { view: view.clamp(0.0, 1.0), sidestep })
}
