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
use npcraft_steering::{HalfPlane, LinearProgram};

use super::locomotion::{accelerate, drive};
use super::sensing::{Contact, Perception, Sensed};
use super::{CHUNK, CONTACT, WALL_CONTACT};
use crate::course::Class;
use crate::map::Map;
use crate::presence::Stance;
use crate::world::World;

/// The longest chain of pushes in one step.
const MAX_DEPTH: usize = 32;
/// A unit pushes another that it would touch within so many reaction times.
const WARNING: f32 = 2.0;
/// A pushed unit steps aside at this share of the speed at which the pusher closes in.
const STEP_ASIDE: f32 = 0.8;
/// A unit that stands is pushed straight ahead at no more than this share of the pusher's speed.
const PLOUGH: f32 = 0.2;
/// The share of the summed radii that a unit tries to keep from one that stands. Its route may be tight.
const TIGHT: f32 = 0.92;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Stage {
    /// It stands and wants to, and nobody has pushed it.
    #[default]
    Standing,
    Undecided,
    /// It waits for those that it pushes.
    Pushing,
    Decided,
}

/// One unit's outcome.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Motion {
    /// Until it is decided, that of the last step.
    pub velocity: Vec2,
    /// The new heading of a unit with a turn rate.
    pub heading: Vec2,
    /// The unit at the start of the chain that pushed it against its will.
    pub pusher: Option<u32>,
    /// Whether a wall or an obstacle kept it from stepping aside for that unit.
    pub is_confined: bool,
    pub is_overlapping: bool,
    stage: Stage,
    /// Its place among the movers.
    mover: u32,
}

impl Motion {
    #[inline]
    pub(super) fn of_mover(place: usize, velocity: Vec2) -> Self {
        Self { velocity, mover: place as u32, stage: Stage::Undecided, ..Self::default() }
    }
}

/// What a pusher asks of a unit in its way.
#[derive(Clone, Copy)]
struct Demand {
    /// The velocities that move off fast enough.
    plane: HalfPlane,
    /// The best way out of the pusher's path.
    aside: Vec2,
}

/// A unit while it is being decided.
#[derive(Clone, Copy)]
struct Link<'a> {
    unit: usize,
    /// The first unit of its chain, and how many come before this one.
    root: usize,
    depth: usize,
    perception: &'a Perception,
    contacts: &'a [Contact],
}

/// Scratch.
#[derive(Debug, Clone, Default)]
pub(super) struct Workspace {
    /// The standing units that were pushed.
    pub woken: Vec<usize>,
    /// For what those sense.
    spare: Vec<Sensed>,
    hard: Vec<HalfPlane>,
    soft: Vec<HalfPlane>,
    program: LinearProgram,
}

pub(super) struct Resolver<'a, M> {
    pub world: &'a World<'a, M>,
    pub motions: &'a mut [Motion],
    pub sensed: &'a [Sensed],
    pub workspace: &'a mut Workspace,
}

impl<M: Map> Resolver<'_, M> {
    #[inline]
    pub fn resolve_root(&mut self, unit: usize) {
        if self.motions[unit].stage == Stage::Undecided {
            self.resolve(unit, unit, 0, None);
        }
    }

    fn resolve(&mut self, unit: usize, root: usize, depth: usize, demand: Option<Demand>) {
        let Motion { stage, mover, .. } = self.motions[unit];
        self.motions[unit].stage = Stage::Pushing;
        let own = (stage == Stage::Standing).then(|| {
            let mut sensed = self.workspace.spare.pop().unwrap_or_default();
            sensed.sense(self.world, &[unit]);
            self.workspace.woken.push(unit);
            sensed
        });
        let sensed = own.as_ref().unwrap_or_else(|| &self.sensed[mover as usize / CHUNK]);
        let perception = &sensed.perceptions[mover as usize % CHUNK];
        let contacts =
            &sensed.contacts[perception.contacts[0] as usize..perception.contacts[1] as usize];
        self.decide(Link { unit, root, depth, perception, contacts }, demand);
        self.workspace.spare.extend(own);
    }

    /// Decides a unit, and before it those that it pushes.
    #[inline]
    fn decide(&mut self, link: Link<'_>, demand: Option<Demand>) {
        let (Link { unit, perception, .. }, dt) = (link, self.world.dt);
        let mut aim = perception.aim;
        // A unit that moves off by itself only inherits the rank.
        let demand = demand.filter(|demand| {
            aim.dot(demand.plane.normal) <= 0.4 * aim.length() && !perception.is_leaving_wall
        });
        if let Some(Demand { plane, aside }) = demand {
            aim += aside - plane.normal * aim.dot(plane.normal).min(0.0);
            let direction = self.world.presences[unit].direction;
            let is_opposed = direction == Vec2::ZERO || direction.dot(plane.normal) < -0.4;
            self.motions[unit].pusher = is_opposed.then_some(link.root as u32);
            self.motions[unit].is_confined = self.is_confined(link, aside);
        }

        let (mut desired, mut has_pushed) = (self.desired_velocity(link, aim, demand), false);
        for contact in link.contacts {
            if contact.normal.dot(desired) > 0.0
                && self.is_pushable(link, contact)
                && let Some(demand) = self.demand_on(link, desired, contact)
            {
                self.resolve(contact.other as usize, link.root, link.depth + 1, Some(demand));
                has_pushed = true;
            }
        }
        if has_pushed {
            desired = self.desired_velocity(link, desired, None);
        }
        if let Some(turn_rate) =
            perception.has_turn_rate.then(|| self.world.bodies[unit].max_turn_rate).flatten()
        {
            (desired, self.motions[unit].heading) =
                drive(&self.world.bodies[unit], turn_rate, desired, dt);
        }
        let velocity = accelerate(
            self.motions[unit].velocity,
            desired,
            perception.acceleration * dt,
            perception.max_speed,
        );
        let velocity = self.brake_for_contacts(link, velocity);
        let motion = &mut self.motions[unit];
        (motion.velocity, motion.is_overlapping, motion.stage) =
            (velocity, perception.is_overlapping, Stage::Decided);
    }

    #[inline]
    fn is_pushable(&self, link: Link<'_>, contact: &Contact) -> bool {
        let other = contact.other as usize;
        if link.depth == MAX_DEPTH
            || self
                .motions
                .get(other)
                .is_none_or(|motion| matches!(motion.stage, Stage::Pushing | Stage::Decided))
        {
            return false;
        }
        let (presences, course) = (self.world.presences, &self.world.courses[link.root]);
        let (it, root) = (&presences[other], &presences[link.root]);
        let is_spared = match it.stance {
            Stance::Fixed => true,
            Stance::Resting => it.is_in_group_of(root) && !course.insists,
            _ if it.is_waiting => course.class == Class::Queueing,
            _ => course.class == Class::Returning && it.absence > root.absence,
        };
        !is_spared
            && it.makes_way_for & presences[link.unit].member_of != 0
            && course.target != Some(contact.other)
    }

    fn is_confined(&self, link: Link<'_>, aside: Vec2) -> bool {
        link.contacts.iter().any(|contact| {
            contact.distance < 1.15 * contact.radii
                && contact.normal.dot(aside) > 0.3 * aside.length()
                && self
                    .world
                    .presences
                    .get(contact.other as usize)
                    .is_none_or(|it| it.stance == Stance::Fixed)
        })
    }

    /// The velocity nearest to `aim` that meets the demand, and that closes the gap to each contact no faster
    /// than in a reaction time. Those that can be pushed are left out.
    #[inline]
    fn desired_velocity(&mut self, link: Link<'_>, aim: Vec2, demand: Option<Demand>) -> Vec2 {
        let &Perception { reaction, max_speed, is_overlapping, is_leaving_wall, .. } =
            link.perception;
        let (per_reaction, per_wall_time) =
            (1.0 / reaction, 1.0 / self.world.dt.max(0.3 * reaction));
        let limit = |motions: &[Motion], &Contact { normal, distance, radii, other }: &Contact| {
            let limit = match motions.get(other as usize) {
                None => (distance - WALL_CONTACT * radii) * per_wall_time,
                Some(motion) => {
                    let comfort = if motion.stage == Stage::Standing || is_leaving_wall {
                        TIGHT
                    } else {
                        1.0
                    };
                    (distance - comfort * radii) * per_reaction + normal.dot(motion.velocity)
                }
            };
            limit.max(0.0)
        };
        let is_broken = |contact: &Contact| {
            let closing = contact.normal.dot(aim);
            closing > 0.0
                && closing > limit(self.motions, contact)
                && !self.is_pushable(link, contact)
        };
        if demand.is_none() && !is_overlapping && !link.contacts.iter().any(is_broken) {
            return aim;
        }

        let (mut hard, mut soft) =
            (core::mem::take(&mut self.workspace.hard), core::mem::take(&mut self.workspace.soft));
        hard.clear();
        soft.clear();
        soft.extend(demand.map(|demand| demand.plane));
        for contact in link.contacts {
            let (depth, limit) = (contact.radii - contact.distance, limit(self.motions, contact));
            if is_overlapping && contact.distance < 0.98 * least_share(contact) * contact.radii {
                soft.push(HalfPlane::new(-contact.normal, (depth * per_reaction).min(max_speed)));
            }
            if limit < max_speed && !self.is_pushable(link, contact) {
                hard.push(HalfPlane::new(-contact.normal, -limit));
            }
        }
        // Where a demand cannot be met, the program would use any speed for the slightest gain.
        let speed = soft.iter().fold(aim.length(), |speed, plane| speed.max(2.0 * plane.least));
        let desired = self.workspace.program.solve(&hard, &soft, aim, speed.min(max_speed));
        (self.workspace.hard, self.workspace.soft) = (hard, soft);
        desired
    }

    /// What a unit that moves at `desired` asks of a contact, if that is in its way.
    #[inline]
    fn demand_on(&self, link: Link<'_>, desired: Vec2, contact: &Contact) -> Option<Demand> {
        let (Contact { normal, distance, radii, other }, world) = (*contact, self.world);
        let (it, (direction, speed)) =
            (&world.presences[other as usize], desired.normalize_and_length());
        let least = normal.dot(desired)
            - (distance - radii).max(0.0) / (WARNING * link.perception.reaction.max(it.reaction));
        let miss = direction.perp_dot(normal) * distance;
        if least <= 0.02 * speed || miss.abs() >= 0.98 * radii {
            return None;
        }
        // The pusher may turn or stop before it gets there.
        let (way, leg) = world.courses[link.unit].direction(world.presences[link.unit].position);
        if way.dot(direction) > 0.9
            && normal.dot(direction) * distance > leg
            && (normal * distance).distance(direction * leg) > 0.97 * radii
        {
            return None;
        }
        // One that is pushed head on takes the side that it already moves to.
        let goes_right = if miss.abs() < 0.05 * radii {
            direction.perp_dot(it.velocity) < 0.0
        } else {
            miss < 0.0
        };
        let aside = direction.perp()
            * (STEP_ASIDE * least.min(speed) * if goes_right { -1.0 } else { 1.0 });
        // One with nowhere to go is asked to step aside more than to move ahead of the pusher, which would
        // carry it far from its place.
        let is_placed = it.direction == Vec2::ZERO && !link.perception.is_leaving_wall;
        let least = if is_placed { least.min(aside.dot(normal) + PLOUGH * speed) } else { least };
        Some(Demand { plane: HalfPlane::new(normal, least), aside })
    }

    /// The velocity nearest to this one that causes no overlap in this step. It is never faster.
    #[inline]
    fn brake_for_contacts(&mut self, link: Link<'_>, velocity: Vec2) -> Vec2 {
        let (Workspace { hard, program, .. }, per_dt) = (&mut *self.workspace, 1.0 / self.world.dt);
        let limit = |contact: &Contact| {
            let decided = self
                .motions
                .get(contact.other as usize)
                .filter(|motion| motion.stage == Stage::Decided);
            let gap = (contact.distance - least_share(contact) * contact.radii).max(0.0);
            (gap * per_dt + decided.map_or(0.0, |motion| contact.normal.dot(motion.velocity)))
                .max(0.0)
        };
        let is_broken = |contact: &Contact| {
            contact.normal.dot(velocity) > 0.0 && contact.normal.dot(velocity) > limit(contact)
        };
        if !link.contacts.iter().any(is_broken) {
            return velocity;
        }
        hard.clear();
        hard.extend(
            link.contacts.iter().map(|contact| HalfPlane::new(-contact.normal, -limit(contact))),
        );
        program.solve(hard, &[], velocity, velocity.length())
    }
}

#[inline]
fn least_share(contact: &Contact) -> f32 {
    if contact.other == Contact::WALL { WALL_CONTACT } else { CONTACT }
}
