//! A unit's contacts, and its way around collisions to come.
//!
//! A unit turns its preferred velocity by two angles, and keeps its speed. Slowing down is left to the
//! contacts.
//!
//! - The **sidestep** avoids single units. For a neighbour at offset p, with relative velocity w, the closest
//!   approach comes after t = p·w / w·w, and misses by m = |p − w t|. If m is less than the summed radii R,
//!   a sideways speed of (R − m) / t clears it.
//! - The **bearing** avoids jams. It grows with the share of its speed that the unit loses in a crowd.

use alloc::vec::Vec;

use npcraft_pathfinding::Vec2;

use super::CONTACT;
use crate::course::{Aim, Class, Course};
use crate::map::Map;
use crate::presence::{Presence, Stance};
use crate::world::World;

/// How far ahead a unit looks when it is alone, in reaction times.
const HORIZON: f32 = 7.0;
/// It narrows its view until about so many others are in it, since the nearest hide the rest.
const IN_VIEW: f32 = 6.0;
/// How fast the view adapts, in shares of its range for each reaction time.
const VIEW_RATE: f32 = 0.3;
/// The share of the summed radii by which two units try to pass each other.
const BERTH: f32 = 1.15;
/// The tangents of half the largest sidestep, of half the largest bearing, and of half their sum.
const MAX_SIDESTEP: f32 = 0.4;
const MAX_BEARING: f32 = 0.8;
const MAX_TURN: f32 = 0.95;
/// The bearing is at its largest once this share of the speed is lost.
const HELD_UP: f32 = 0.33;
/// The lags with which the two angles follow events, in reaction times. Without the first, a unit would
/// shake between two others. The second keeps a roundabout turning.
const SIDESTEP_LAG: f32 = 1.5;
const BEARING_LAG: f32 = 8.0;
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
    /// These two are from −1 to 1, and positive to the left.
    sidestep: f32,
    bearing: f32,
}

impl Lookout {
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        (0.0..=1.0).contains(&self.view) && self.sidestep.abs() <= 1.0 && self.bearing.abs() <= 1.0
    }
}

/// What one unit has sensed, with all of its own that the next stage needs as a rule.
#[derive(Debug, Clone, Copy)]
pub(super) struct Perception {
    /// Its preferred velocity, turned by the sidestep and the bearing.
    pub aim: Vec2,
    pub lookout: Lookout,
    /// Its contacts among [`Sensed::contacts`].
    pub contacts: [u32; 2],
    pub reaction: f32,
    pub max_speed: f32,
    pub acceleration: f32,
    pub has_turn_rate: bool,
    pub is_overlapping: bool,
    pub is_leaving_wall: bool,
}

/// What some units have sensed. It is scratch.
#[derive(Debug, Clone, Default)]
pub(super) struct Sensed {
    pub perceptions: Vec<Perception>,
    pub contacts: Vec<Contact>,
    neighbours: Vec<u32>,
}

impl Sensed {
    pub fn sense<M: Map>(&mut self, world: &World<'_, M>, units: &[usize]) {
        self.perceptions.clear();
        self.contacts.clear();
        // Room for a packed crowd, so that a steady step does not allocate.
        self.contacts.reserve(12 * units.len());
        for &unit in units {
            let perception = self.sense_one(world, unit);
            self.perceptions.push(perception);
        }
    }

    #[inline]
    fn sense_one<M: Map>(&mut self, world: &World<'_, M>, unit: usize) -> Perception {
        let (me, course, reaction) =
            (&world.presences[unit], &world.courses[unit], world.reaction(unit));
        let (leg, first) = (course.direction(me.position).1, self.contacts.len());
        let preferred = me.direction * course.speed(leg, world.dt);
        let mut is_overlapping = self.add_walls(world, me, course, reaction);

        // These are gaps from edge to edge. Two that are beyond `touch` cannot meet in this step.
        let stride = me.max_speed * reaction;
        let touch = ((me.max_speed + world.index.top_speed) * world.dt).max(0.7 * me.radius);
        let (near, range) =
            (touch.max(2.0 * stride), touch.max(course.carried.lookout.view * HORIZON * stride));
        let (mut seen, mut overlaps, mut sidestep, first_unit) = (0.0, 0, 0.0, self.contacts.len());
        let neighbours = if me.avoids == 0 {
            &[]
        } else {
            world.neighbours(unit, me.radius + range, &mut self.neighbours)
        };
        for &other in neighbours {
            let it = &world.presences[other as usize];
            let (offset, radii) = (it.position - me.position, me.radius + it.radius);
            let distance = offset.length();
            if distance > radii + range || me.avoids & it.member_of == 0 {
                continue;
            }
            seen += 1.0;
            if distance < 0.98 * CONTACT * radii {
                (overlaps, is_overlapping) = (overlaps + 1, true);
                if me.is_leaving_heap || overlaps > MAX_OVERLAPS || distance == 0.0 {
                    continue;
                }
            }
            let ahead = offset.dot(me.direction);
            if distance < radii + if ahead < 0.0 { touch } else { near }
                && !(me.is_leaving_heap && it.is_leaving_heap)
            {
                self.contacts.push(Contact { normal: offset / distance, distance, radii, other });
            }
            // It queues behind a unit that goes its way, unless that one is slower by nature.
            let is_in_stream =
                (it.direction.dot(me.direction) > 0.5) & (it.max_speed > 0.8 * course.max_speed);
            if (ahead > 0.0) & !is_in_stream && course.target != Some(other) {
                sidestep += sidestep_for(me, it, preferred, leg, reaction);
            }
        }

        let is_in_crowd = self.contacts.len() > first_unit + 1;
        let (aim, mut lookout) =
            turn(me, course, preferred, sidestep, is_in_crowd, world.dt / reaction);
        lookout.view = (lookout.view
            + VIEW_RATE * (IN_VIEW - seen) / (IN_VIEW + seen) * world.dt / reaction)
            .clamp(0.0, 1.0);
        Perception {
            aim,
            lookout,
            contacts: [first as u32, self.contacts.len() as u32],
            reaction,
            max_speed: me.max_speed,
            acceleration: course.acceleration,
            has_turn_rate: course.has_turn_rate,
            is_overlapping: is_overlapping && me.stance != Stance::Fixed,
            is_leaving_wall: course.class == Class::LeavingWall,
        }
    }

    /// Returns whether the unit overlaps a wall.
    #[inline]
    fn add_walls<M: Map>(
        &mut self,
        world: &World<'_, M>,
        me: &Presence,
        course: &Course,
        reaction: f32,
    ) -> bool {
        if let (Class::LeavingWall, Aim::Waypoint { point, .. }) = (course.class, course.aim)
            && !world.map.is_clear(me.position, point, 0.5 * me.radius)
        {
            return false;
        }
        let (range, mut is_overlapping) =
            (me.radius + me.max_speed * world.dt.max(0.3 * reaction), false);
        world.map.for_each_wall(me.position, range, |wall| {
            let radii = if wall.is_ledge { 0.05 * me.radius } else { me.radius };
            is_overlapping |= wall.distance < 0.98 * super::WALL_CONTACT * radii;
            self.contacts.push(Contact {
                normal: wall.normal,
                distance: wall.distance,
                radii,
                other: Contact::WALL,
            });
        });
        is_overlapping
    }
}

/// The speed to the left with which a unit would just miss another.
#[inline]
fn sidestep_for(me: &Presence, it: &Presence, preferred: Vec2, leg: f32, reaction: f32) -> f32 {
    let (offset, radii, relative) =
        (it.position - me.position, me.radius + it.radius, preferred - it.velocity);
    let (closing, relative_speed) = (relative.dot(offset), relative.length());
    if closing <= 0.0 || relative_speed < 1e-15 {
        return 0.0;
    }
    let (time, miss) =
        (closing / (relative_speed * relative_speed), relative.perp_dot(offset) / relative_speed);
    // A route may pass a standing unit more closely than two movers would dare.
    let (berth, reach) = if it.stance >= Stance::Resting {
        (0.95 * radii, leg)
    } else {
        (BERTH * radii, leg + radii)
    };
    if miss.abs() >= berth || time * preferred.length() >= reach {
        return 0.0;
    }
    // Head on, both keep right.
    let side = if miss < -0.05 * radii { 1.0 } else { -1.0 };
    // Once the two touch, sliding along the contact does the rest.
    let urgency =
        (0.3 + (offset.length() - radii) / me.radius).clamp(0.0, 1.0) / time.max(reaction);
    side * relative.dot(me.direction).signum() * (berth + side * miss) * urgency
}

/// The aim and the new lookout. `elapsed` is the step in reaction times.
#[inline]
fn turn(
    me: &Presence,
    course: &Course,
    preferred: Vec2,
    sidestep: f32,
    is_in_crowd: bool,
    elapsed: f32,
) -> (Vec2, Lookout) {
    let ease = |from: f32, to: f32, lag: f32| {
        let eased = from + (to - from) * elapsed / (lag + elapsed);
        // Fading for ever, it would become subnormal, which is slow.
        if eased.abs() < 1e-4 && to == 0.0 { 0.0 } else { eased }
    };
    let (before, speed_squared) = (course.carried.lookout, preferred.length_squared());
    let is_free = speed_squared > 1e-30 && course.class < Class::LeavingHeap;
    let wanted =
        if is_free { (sidestep / libm::sqrtf(speed_squared)).clamp(-1.0, 1.0) } else { 0.0 };
    let sidestep = ease(before.sidestep, wanted, SIDESTEP_LAG);

    // The cosine and sine of an angle follow from the tangent of its half.
    let tangent =
        (MAX_SIDESTEP * sidestep + MAX_BEARING * before.bearing).clamp(-MAX_TURN, MAX_TURN);
    let aim = preferred
        .rotate(Vec2::new(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent));

    let lost = if is_free {
        (1.0 - me.velocity.dot(aim) / speed_squared) / HELD_UP
    } else {
        before.bearing.abs()
    };
    let wanted = if is_in_crowd { f32::from(course.open_side) * lost.clamp(0.0, 1.0) } else { 0.0 };
    let bearing = ease(
        before.bearing,
        wanted,
        if course.open_side == 0 { SIDESTEP_LAG } else { BEARING_LAG },
    );
    (aim, Lookout { sidestep, bearing, ..before })
}
