//! The velocities, by priority inheritance.
//!
//! This is PIBT (Okumura, Machida, Défago and Tamura, 2019), for discs in place of the vertices of a graph.
//! Units are decided in the order of their ranks. If an undecided unit is in the way, it is decided first,
//! with the demand to move off, and it may pass that demand on. So it inherits the rank of the unit that
//! pushes it. In place of PIBT's backtracking, the pusher slides along those that could not move.
//!
//! Each decision keeps clear of the decided units at their new positions, and of the others at their present
//! ones. Standing still meets every such constraint, so no overlap can arise, whatever the order.

use alloc::vec::Vec;

use npcraft_pathfinding::Vec2;
use npcraft_steering::{HalfPlane, LinearProgram, Vector};

use super::intent::Intent;
use super::sensing::{Contact, Lookout, Sensed, sense};
use super::{CHUNK, CONTACT, WALL_CONTACT};
use crate::Unit;
use crate::map::Map;
use crate::state::Stance;
use crate::world::World;

/// The longest chain of pushes in one step.
const MAX_DEPTH: u32 = 32;
/// A unit pushes another that it would touch within so many reaction times.
const WARNING: f32 = 2.0;
/// A pushed unit steps aside at this share of the pusher's speed.
const STEP_ASIDE: f32 = 0.8;
/// A unit that stands is pushed straight ahead at no more than this share of the pusher's speed.
const PLOUGH: f32 = 0.2;
/// The share of the summed radii that a unit tries to keep from an obstacle. Its route may be tight.
const OBSTACLE_COMFORT: f32 = 0.92;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Stage {
    #[default]
    Undecided,
    /// It waits for those that it pushes.
    Pushing,
    Decided,
}

/// One unit's outcome.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Motion {
    pub velocity: Vec2,
    pub heading: Vec2,
    /// The unit at the start of the chain that pushed it against its will.
    pub pusher: Option<u32>,
    /// `None` if it was pushed while it stood.
    pub lookout: Option<Lookout>,
    /// Whether a wall or an obstacle kept it from stepping aside for that unit.
    pub is_confined: bool,
    /// Whether it overlaps another unit, or a wall.
    pub is_overlapping: bool,
    /// Its place among the movers.
    pub(super) mover: Option<u32>,
    stage: Stage,
}

/// What a pusher asks of a unit in its way.
#[derive(Clone, Copy)]
struct Demand {
    /// The velocities that move off fast enough.
    plane: HalfPlane,
    /// The best way out of the pusher's path.
    aside: Vec2,
}

/// Scratch.
#[derive(Debug, Clone, Default)]
pub(super) struct Workspace {
    pub resolved: Vec<usize>,
    /// The contacts of the units in the present chain.
    contacts: Vec<Contact>,
    hard: Vec<HalfPlane>,
    soft: Vec<HalfPlane>,
    program: LinearProgram,
}

pub(super) struct Resolver<'a, M> {
    pub world: &'a World<'a, M>,
    pub intents: &'a [Intent],
    pub motions: &'a mut [Motion],
    pub sensed: &'a [Sensed],
    pub workspace: &'a mut Workspace,
}

impl<M: Map> Resolver<'_, M> {
    #[inline]
    pub fn resolve_root(&mut self, unit: usize) {
        if self.motions[unit].stage == Stage::Undecided {
            self.resolve(unit, unit, None, 0);
        }
    }

    /// Decides a unit, and before it those that it pushes. `root` is the first of the chain.
    fn resolve(&mut self, unit: usize, root: usize, demand: Option<Demand>, depth: u32) {
        let (body, first) = (&self.world.bodies[unit], self.workspace.contacts.len());
        self.motions[unit].stage = Stage::Pushing;
        let mut aim = self.load_contacts(unit);
        let contacts = first..self.workspace.contacts.len();

        // A unit that moves off by itself only inherits the rank.
        let direction = self.intents[unit].direction;
        let demand = demand.filter(|demand| {
            aim.dot(demand.plane.normal) <= 0.4 * aim.length() && !self.intents[unit].leaves_wall
        });
        if let Some(Demand { plane, aside }) = demand {
            aim += aside - plane.normal * aim.dot(plane.normal).min(0.0);
            let is_opposed = direction == Vec2::ZERO || direction.dot(plane.normal) < -0.4;
            self.motions[unit].pusher = is_opposed.then_some(root as u32);
            self.motions[unit].is_confined = self.is_confined(first, aside);
        }
        let may_push = depth < MAX_DEPTH && (demand.is_some() || aim != Vec2::ZERO);
        let (mut desired, has_pushable) =
            self.desired_velocity(unit, first, aim, demand, may_push.then_some(root));
        if has_pushable {
            let mut has_pushed = false;
            for place in contacts {
                let contact = self.workspace.contacts[place];
                if self.is_pushable(unit, root, &contact)
                    && let Some(demand) = self.demand_on(unit, desired, &contact)
                {
                    self.resolve(contact.other as usize, root, Some(demand), depth + 1);
                    has_pushed = true;
                }
            }
            if has_pushed {
                (desired, _) = self.desired_velocity(unit, first, desired, None, Some(root));
            }
        }
        let (velocity, heading) = drive(body, desired, self.world.dt);
        let velocity = self.brake_for_contacts(unit, first, velocity);
        let motion = &mut self.motions[unit];
        (motion.velocity, motion.heading, motion.stage) = (velocity, heading, Stage::Decided);
        self.workspace.contacts.truncate(first);
        self.workspace.resolved.push(unit);
    }

    /// Puts a unit's contacts on the stack, and returns its aim.
    #[inline]
    fn load_contacts(&mut self, unit: usize) -> Vec2 {
        let Some(mover) = self.motions[unit].mover else {
            return sense(self.world, self.intents, unit, &mut self.workspace.contacts).0;
        };
        let sensed = &self.sensed[mover as usize / CHUNK];
        let perception = sensed.perceptions[mover as usize % CHUNK];
        let [first, last] = perception.contacts.map(|place| place as usize);
        self.workspace.contacts.extend_from_slice(&sensed.contacts[first..last]);
        self.motions[unit].lookout = Some(perception.lookout);
        perception.aim
    }

    #[inline]
    fn is_pushable(&self, unit: usize, root: usize, contact: &Contact) -> bool {
        let other = contact.other as usize;
        if self.motions.get(other).is_none_or(|motion| motion.stage != Stage::Undecided) {
            return false;
        }
        let (World { bodies, presences, .. }, intent) = (self.world, &self.intents[root]);
        let presence = &presences[other];
        let is_in_place = presence.stance == Stance::Resting
            && presence.group.is_some()
            && presence.group == presences[root].group;
        presence.stance != Stance::Fixed
            && bodies[other].layers.makes_way_for(bodies[unit].layers)
            && (!is_in_place || intent.insists)
            && !(presence.is_waiting && intent.is_queueing)
            && !(intent.is_returning
                && presence.absence > presences[root].absence
                && !presence.is_waiting)
            && intent.target != Some(contact.other)
    }

    fn is_confined(&self, first: usize, aside: Vec2) -> bool {
        self.workspace.contacts[first..].iter().any(|contact| {
            let presence = self.world.presences.get(contact.other as usize);
            presence.is_none_or(|presence| presence.stance == Stance::Fixed)
                && contact.distance < 1.15 * contact.radii
                && contact.normal.dot(aside) > 0.3 * aside.length()
        })
    }

    /// The velocity nearest to `aim` that meets the demand, and that closes the gap to each contact no faster
    /// than in a reaction time. Those that a chain from `root` can push are left out, and the second result
    /// says whether there are any.
    #[inline]
    fn desired_velocity(
        &mut self,
        unit: usize,
        first: usize,
        aim: Vec2,
        demand: Option<Demand>,
        root: Option<usize>,
    ) -> (Vec2, bool) {
        let (body, reaction) = (&self.world.bodies[unit], self.world.reaction(unit));
        let (per_reaction, per_wall_time) =
            (1.0 / reaction, 1.0 / self.world.dt.max(0.3 * reaction));
        let (mut hard, mut soft) =
            (core::mem::take(&mut self.workspace.hard), core::mem::take(&mut self.workspace.soft));
        hard.clear();
        soft.clear();
        soft.extend(demand.map(|demand| demand.plane));
        let (mut has_pushable, mut is_broken) = (false, false);
        for contact in &self.workspace.contacts[first..] {
            let Contact { normal, distance, radii, other } = *contact;
            let (limit, least) = match self.motions.get(other as usize) {
                None => ((distance - WALL_CONTACT * radii) * per_wall_time, WALL_CONTACT),
                Some(motion) => {
                    let is_obstacle =
                        self.world.presences[other as usize].stance >= Stance::Resting;
                    let comfort = if is_obstacle || self.intents[unit].leaves_wall {
                        OBSTACLE_COMFORT
                    } else {
                        1.0
                    };
                    let velocity = match motion.stage {
                        Stage::Decided => motion.velocity,
                        _ => self.world.bodies[other as usize].velocity,
                    };
                    ((distance - comfort * radii) * per_reaction + normal.dot(velocity), CONTACT)
                }
            };
            if distance < 0.98 * least * radii {
                soft.push(HalfPlane::new(
                    -normal,
                    ((radii - distance) * per_reaction).min(body.max_speed),
                ));
            }
            if root.is_some_and(|root| self.is_pushable(unit, root, contact)) {
                has_pushable = true;
            } else if limit < body.max_speed {
                hard.push(HalfPlane::new(-normal, -limit.max(0.0)));
                is_broken |= normal.dot(aim) > limit.max(0.0);
            }
        }
        let desired = if is_broken || !soft.is_empty() {
            // Where a demand cannot be met, the program would use any speed for the slightest gain.
            let speed = soft.iter().fold(aim.length(), |speed, plane| speed.max(2.0 * plane.least));
            self.workspace.program.solve(&hard, &soft, aim, speed.min(body.max_speed))
        } else {
            aim
        };
        (self.workspace.hard, self.workspace.soft) = (hard, soft);
        (desired, has_pushable)
    }

    /// What a unit that moves at `desired` asks of a contact, if that is in its way.
    #[inline]
    fn demand_on(&self, unit: usize, desired: Vec2, contact: &Contact) -> Option<Demand> {
        let Contact { normal, distance, radii, other } = *contact;
        let warning = WARNING * self.world.reaction(unit).max(self.world.reaction(other as usize));
        let closing = normal.dot(desired);
        let least = closing - (distance - radii).max(0.0) / warning;
        let (direction, speed) = desired.normalize_and_length();
        let miss = direction.perp_dot(normal) * distance;
        // The pusher may turn or stop before it gets there.
        let intent = &self.intents[unit];
        let is_beyond_leg = intent.direction.dot(direction) > 0.9
            && (normal * distance).distance(direction * intent.leg) > 0.97 * radii
            && normal.dot(direction) * distance > intent.leg;
        let is_in_way = least > 0.02 * speed && miss.abs() < 0.98 * radii && !is_beyond_leg;
        let side =
            if miss < -0.05 * radii || miss < 0.05 * radii && self.keeps_right(other, direction) {
                -1.0
            } else {
                1.0
            };
        let aside = direction.perp() * (side * STEP_ASIDE * least.min(speed));
        // A unit with nowhere to go is asked to step aside more than to move ahead of the pusher, which would
        // carry it far from its place.
        let is_placed = self.intents[other as usize].direction == Vec2::ZERO && !intent.leaves_wall;
        let least = if is_placed { least.min(aside.dot(normal) + PLOUGH * speed) } else { least };
        is_in_way.then_some(Demand { plane: HalfPlane::new(normal, least), aside })
    }

    /// Which side a unit takes that is pushed head on: the one that it already moves to.
    fn keeps_right(&self, other: u32, direction: Vec2) -> bool {
        direction.perp_dot(self.world.bodies[other as usize].velocity) < 0.0
    }

    /// The velocity nearest to this one that causes no overlap in this step. It is never faster.
    #[inline]
    fn brake_for_contacts(&mut self, unit: usize, first: usize, velocity: Vec2) -> Vec2 {
        let (Workspace { contacts, hard, program, .. }, per_dt) =
            (&mut *self.workspace, 1.0 / self.world.dt);
        let (speed, mut is_broken, mut is_overlapping) = (velocity.length(), false, false);
        hard.clear();
        for &Contact { normal, distance, radii, other } in &contacts[first..] {
            let (least, receding) = match self.motions.get(other as usize) {
                None => (WALL_CONTACT, 0.0),
                Some(motion) => (CONTACT, normal.dot(motion.velocity)),
            };
            is_overlapping |= distance < 0.98 * least * radii;
            let limit = ((distance - least * radii).max(0.0) * per_dt + receding).max(0.0);
            if limit < speed {
                hard.push(HalfPlane::new(-normal, -limit));
                is_broken |= normal.dot(velocity) > limit;
            }
        }
        self.motions[unit].is_overlapping = is_overlapping;
        if is_broken { program.solve(hard, &[], velocity, speed) } else { velocity }
    }
}

/// The velocity and the heading that a body reaches in one step, within its acceleration and turn rate.
#[inline]
fn drive(body: &Unit, desired: Vec2, dt: f32) -> (Vec2, Vec2) {
    let accelerated = |target: Vec2| {
        let (change, most) = (target - body.velocity, body.acceleration() * dt);
        let is_in_reach = change.length_squared() <= most * most;
        if is_in_reach { target } else { body.velocity + change.with_length(most) }
            .limited(body.max_speed)
    };
    let Some(turn_rate) = body.max_turn_rate else {
        let velocity = accelerated(desired);
        let is_moving = velocity.length_squared() > 0.01 * body.max_speed * body.max_speed;
        return (
            velocity,
            if is_moving { velocity.normalize_or(body.heading) } else { body.heading },
        );
    };
    let wanted = desired.normalize_or(body.heading);
    let angle = libm::atan2f(body.heading.perp_dot(wanted), body.heading.dot(wanted));
    // A turn at speed v and rate ω is a sideways acceleration of v ω, which may take half of the limit.
    let most = dt * turn_rate.min(0.5 * body.acceleration() / body.velocity.length().max(1e-15));
    let (sine, cosine) = libm::sincosf(angle.max(-most).min(most));
    let heading = body.heading.rotate(Vec2::new(cosine, sine)).normalize_or(Vec2::X);
    // It drives once it faces within about 35 degrees of the way.
    let alignment = ((heading.dot(wanted) - 0.8) / 0.15).clamp(0.0, 1.0);
    let (speed, spare) = (body.velocity.dot(heading).max(0.0), 0.85 * body.acceleration() * dt);
    (
        accelerated(heading * (desired.length() * alignment).max(speed - spare).min(speed + spare)),
        heading,
    )
}
