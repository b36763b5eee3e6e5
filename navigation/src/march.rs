//! A group that walks in a pattern: two-level formation steering.
//!
//! An invisible anchor moves along the route of the largest member, a little below the speed of the slowest.
//! Each member's goal is its slot as it will be a moment later, so it gets all that any goal gets: a route
//! around walls, and its turn at doors. A slot that a wall hides moves in toward the anchor's trail, which
//! narrows the pattern to a file in a passage.

use alloc::vec::Vec;

use npcraft_pathfinding::Vec2;

use crate::map::Map;
use crate::navigator::Simulation;
use crate::route::RouteEnd;
use crate::state::Mode;
use crate::{Order, Status, UnitId};

/// The anchor's speed, as a share of the slowest member's. The rest lets members catch up.
const PACE: f32 = 0.8;

// These times are in reaction times of the member that has the longest.

/// The time between two updates of the slots.
const PERIOD: f32 = 2.0;
/// A member aims at where its slot will be after this time.
const LEAD: f32 = 6.0;

/// The anchor slows down as a member falls behind: at the first number of spacings, to the second share of its speed.
/// It never stops, so a member that is stuck holds nobody up for good.
const MAX_LAG: f32 = 4.0;
const LEAST_PACE: f32 = 0.4;

/// A unit's part in a march.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Marching {
    serial: u32,
    /// The speed at which it keeps its slot.
    pub pace: f32,
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct March {
    serial: u32,
    /// Each member with its slot, in which +y is ahead and +x is to the right. The largest comes first.
    members: Vec<(UnitId, Vec2)>,
    goal: Vec2,
    /// The goal that the trail leads to.
    planned_for: Vec2,
    spacing: f32,
    /// Whether the pattern follows the bends of the route.
    bends: bool,
    /// The anchor's route, with the length up to each point. It is empty until it has been planned.
    trail: Vec<(Vec2, f32)>,
    travelled: f32,
    speed: f32,
    since_update: f32,
}

#[cfg(feature = "formations")]
impl crate::Navigator {
    /// Replaces the orders of these units with a march to `goal`, in a pattern of the crate
    /// [`formations`](crate::formations). `spacing` is the distance between neighbouring slots.
    ///
    /// The group keeps to the speed of its slowest member, files through passages, and ends in its pattern with
    /// the anchor on the goal. A member whose last slot lies in a wall gathers at the goal, and so do all if
    /// the goal cannot be reached. The call may be repeated in every frame. A member that gets another order leaves the march.
    ///
    /// # Errors
    /// [`Error::UnknownUnit`](crate::Error::UnknownUnit); [`Error::BadValue`](crate::Error::BadValue), also
    /// for a spacing that is less than a member's width; or [`Error::Formation`](crate::Error::Formation).
    pub fn march(
        &mut self,
        ids: &[UnitId],
        goal: Vec2,
        pattern: &(impl npcraft_formations::Pattern + ?Sized),
        spacing: f32,
    ) -> Result<(), crate::Error> {
        let mut members = Vec::<(f32, UnitId)>::new();
        for &id in ids {
            let radius = self.unit(id)?.radius;
            crate::error::check(
                spacing >= 2.0 * radius,
                "spacing",
                spacing,
                "at least each member's width",
            )?;
            members.push((radius, id));
        }
        members.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        members.dedup();
        let slots = pattern.slots(members.len(), spacing)?;
        crate::error::check_point("goal", goal)?;
        let numbers = slots
            .iter()
            .flat_map(|slot| slot.offset.to_array())
            .map(|part| u64::from(part.to_bits()));
        let numbers = numbers.chain(members.iter().map(|member| member.1.to_bits()));
        let shape = numbers.fold(0u64, |hash, number| {
            (hash.rotate_left(23) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        if self.0.repeat_march(ids, shape, goal) {
            return Ok(());
        }
        self.order_group(ids, Order::GoTo(goal))?;

        let simulation = &mut self.0;
        let serial = simulation.marches.last().map_or(0, |march| march.serial.wrapping_add(1));
        let members =
            members.iter().zip(slots).map(|(member, slot)| (member.1, slot.offset)).collect();
        let (bends, trail) = (pattern.bends(), Vec::new());
        let mut march = March {
            serial,
            members,
            goal,
            planned_for: goal,
            spacing,
            bends,
            trail,
            travelled: 0.0,
            speed: 0.0,
            since_update: 0.0,
        };
        simulation.plan_march(&mut march);
        for unit in ids.iter().filter_map(|&id| simulation.units.handles.index(id)) {
            simulation.units.states[unit].last_march = Some((shape, goal));
        }
        simulation.marches.push(march);
        Ok(())
    }
}

impl March {
    #[cfg(feature = "serde")]
    pub fn check(&self) -> crate::error::Check {
        let points = self
            .members
            .iter()
            .map(|member| member.1)
            .chain(self.trail.iter().map(|point| point.0));
        points
            .chain([self.goal])
            .try_for_each(|point| crate::error::check_point("a march's point", point))?;
        let lengths = self.trail.iter().map(|point| point.1).chain([
            self.travelled,
            self.speed,
            self.spacing,
        ]);
        crate::error::check_saved(
            { lengths }.all(|length| (0.0..=f32::MAX).contains(&length)),
            "a march",
        )
    }

    fn length(&self) -> f32 {
        self.trail.last().map_or(0.0, |point| point.1)
    }

    /// The point at a distance along the trail, which goes straight on beyond its ends.
    fn point_at(&self, along: f32) -> Vec2 {
        let leg = self
            .trail
            .partition_point(|point| point.1 < along)
            .min(self.trail.len().saturating_sub(1))
            .max(1);
        match self.trail.get(leg - 1..=leg) {
            Some(&[(from, start), (to, _)]) => {
                from + (to - from).normalize_or_zero() * (along - start)
            }
            _ => self.goal,
        }
    }

    /// The point at an offset from the trail. The heading is that of a chord, so it turns smoothly.
    fn beside(&self, along: f32, offset: Vec2) -> Vec2 {
        let half_chord = 2.0 * self.spacing + offset.length();
        let heading = (self.point_at(along + half_chord) - self.point_at(along - half_chord))
            .normalize_or(Vec2::X);
        self.point_at(along) + heading * offset.y - heading.perp() * offset.x
    }

    /// Where a slot is when the anchor has come this far, if the member fits there and can see the trail.
    fn slot(&self, map: &impl Map, along: f32, offset: Vec2, radius: f32) -> Option<Vec2> {
        let level = along + offset.y;
        let place = if self.bends {
            self.beside(level, Vec2::X * offset.x)
        } else {
            self.beside(along, offset)
        };
        let base = self.point_at(level.clamp(0.0, self.length()));
        let rate =
            |from: Vec2, to: Vec2| map.cost(from, to, radius) / from.distance(to).max(0.1 * radius);
        let is_cheap = rate(base, place)
            <= 2.0 * rate(base, self.point_at(level + radius)).max(map.least_rate());
        (map.fits(place, radius) && map.is_clear(base, place, 0.9 * radius) && is_cheap)
            .then_some(place)
    }

    /// The slot, or else the nearest place toward the trail that will do.
    fn place(&self, map: &impl Map, along: f32, offset: Vec2, radius: f32) -> Vec2 {
        let level = (along + offset.y).clamp(0.0, self.length());
        self.slot(map, along, offset, radius)
            .or_else(|| {
                [1.0, 0.6, 0.3]
                    .into_iter()
                    .find_map(|share| self.slot(map, level, Vec2::X * offset.x * share, radius))
            })
            .unwrap_or_else(|| self.point_at(level))
    }
}

impl Simulation {
    /// If these units have this march already, or had it, keeps it and moves its goal. Returns whether they do.
    #[cfg(feature = "formations")]
    fn repeat_march(&mut self, ids: &[UnitId], shape: u64, goal: Vec2) -> bool {
        let mut units = ids.iter().filter_map(|&id| self.units.handles.index(id));
        let Some(first) = units.clone().next() else { return true };
        let (state, radius) = (&self.units.states[first], self.units.bodies[first].radius);
        if !units.all(|unit| self.units.states[unit].last_march.is_some_and(|last| last.0 == shape))
        {
            return false;
        }
        match state
            .march
            .and_then(|part| self.marches.iter_mut().find(|march| march.serial == part.serial))
        {
            Some(march) => march.goal = goal,
            None => return state.last_march.is_some_and(|last| last.1.distance(goal) <= radius),
        }
        true
    }

    pub(crate) fn advance_marches(&mut self, dt: f32) {
        let mut marches = core::mem::take(&mut self.marches);
        marches.retain_mut(|march| self.advance_march(march, dt));
        self.marches = marches;
    }

    /// Returns whether the march goes on.
    fn advance_march(&mut self, march: &mut March, dt: f32) -> bool {
        march.since_update += dt;
        march.travelled = (march.travelled + march.speed * dt).min(march.length());
        let (units, serial) = (&self.units, march.serial);
        let is_marching =
            |unit: usize| units.states[unit].march.is_some_and(|part| part.serial == serial);
        march.members.retain(|member| units.handles.index(member.0).is_some_and(is_marching));
        let indices = || march.members.iter().filter_map(|member| units.handles.index(member.0));
        let indices = || indices().filter(|&unit| units.bodies[unit].max_speed > 0.0);
        let Some(leader) = indices().next() else { return !march.members.is_empty() };
        let reaction = indices().map(|unit| units.presences[unit].reaction).fold(dt, f32::max);
        let slowest = indices().map(|unit| units.bodies[unit].max_speed).fold(f32::MAX, f32::min);
        let radius = units.bodies[leader].radius;

        let was_under_way = !march.trail.is_empty();
        if !was_under_way {
            let state = &units.states[leader];
            if state.mode == Mode::Travelling && state.route.is_empty() {
                return true;
            } else if state.mode != Mode::Travelling || state.route_end.0 != RouteEnd::Goal {
                return self.end_march(march, false);
            }
            self.begin_march(march, leader);
        } else if march.since_update < PERIOD * reaction {
            return true;
        }

        march.since_update = 0.0;
        let lead = PACE * slowest * LEAD * reaction;
        let (left, drift) =
            (march.length() - march.travelled, march.planned_for.distance(march.goal));
        if was_under_way && drift > radius + 0.25 * (left - 2.0 * lead).max(0.0) {
            self.plan_march(march);
            return true;
        }
        if left <= lead {
            return self.end_march(march, true);
        }
        let leg = march.trail.partition_point(|point| point.1 <= march.travelled).max(1) - 1;
        let mut ahead =
            march.trail[leg..].windows(2).take_while(|leg| leg[0].1 < march.travelled + 2.0 * lead);
        if !ahead.all(|leg| self.map.is_clear(leg[0].0, leg[1].0, 0.5 * radius)) {
            self.plan_march(march);
            return true;
        }
        let lag = self.move_slots(march, LEAD * reaction) / march.spacing;
        let share = ((MAX_LAG - lag) / (MAX_LAG - 1.0)).clamp(LEAST_PACE, 1.0);
        march.speed = PACE * slowest * share;
        true
    }

    /// Sends all members toward the goal at no speed, until the first has a route.
    fn plan_march(&mut self, march: &mut March) {
        march.trail.clear();
        march.planned_for = march.goal;
        (march.travelled, march.speed) = (0.0, 0.0);
        for &(id, _) in &march.members {
            let Some(unit) = self.units.handles.index(id) else { continue };
            let state = &mut self.units.states[unit];
            (state.march, state.goal) =
                (Some(Marching { serial: march.serial, pace: 0.0 }), march.goal);
            self.dispatcher.gatherings.leave(state);
            self.dispatcher.set_status(state, Status::Moving);
            self.dispatcher.set_out(state);
            self.refresh(unit);
        }
    }

    /// Lays the trail along the leader's route, and matches the members with the slots.
    fn begin_march(&mut self, march: &mut March, leader: usize) {
        let (start, route) = (self.units.bodies[leader].position, &self.units.states[leader].route);
        march.trail.push((start, 0.0));
        for [from, to] in route.legs(start) {
            march.trail.push((to, march.length() + from.distance(to)));
        }
        // The anchor starts where the pattern lies best over the members.
        let position = |member: &(UnitId, Vec2)| {
            self.units
                .handles
                .index(member.0)
                .map_or(start, |unit| self.units.bodies[unit].position)
        };
        let heading = (march.point_at(march.spacing) - start).normalize_or_zero();
        let lead: f32 = march
            .members
            .iter()
            .map(|member| (position(member) - start).dot(heading) - member.1.y)
            .sum();
        march.travelled = (lead / march.members.len() as f32).clamp(0.0, march.length());

        #[cfg(feature = "formations")]
        {
            use npcraft_formations::{Assigner, Candidate, Slot};

            let members: Vec<_> =
                march.members.iter().map(|member| Candidate::at(position(member))).collect();
            let offsets: Vec<_> = march.members.iter().map(|member| member.1).collect();
            let slots: Vec<_> = offsets
                .iter()
                .map(|&offset| Slot::at(march.beside(march.travelled, offset)))
                .collect();
            // The points were checked when the march was ordered. Otherwise the slots stay in their order.
            if let Ok(assignment) = Assigner::new().solve(&members, &slots) {
                march
                    .members
                    .iter_mut()
                    .zip(assignment)
                    .for_each(|(member, &slot)| member.1 = offsets[slot]);
            }
        }
    }

    /// Sets each member's goal and pace. Returns how far the furthest is from its slot.
    fn move_slots(&mut self, march: &March, lead_time: f32) -> f32 {
        let mut lag = 0f32;
        for &(id, offset) in &march.members {
            let Some(unit) = self.units.handles.index(id) else { continue };
            let (body, state) = (&self.units.bodies[unit], &mut self.units.states[unit]);
            if body.max_speed == 0.0 {
                continue;
            }
            let lead = march.speed * lead_time;
            let goal = march.place(&self.map, march.travelled + lead, offset, body.radius);
            let is_routed = state.request.planned_for == state.goal && state.goal != march.goal;
            let beyond = if is_routed {
                state.route.remaining(body.position) - body.position.distance(state.goal)
            } else {
                0.0
            };
            let distance = body.position.distance(goal) + beyond.max(0.0);
            lag = lag.max(if state.status == Status::Moving { distance - lead } else { 0.0 });
            state.march = Some(Marching { serial: march.serial, pace: distance / lead_time });
            self.dispatcher.head_for(body, state, goal);
            state.next_look = 0.0;
            self.refresh(unit);
        }
        lag
    }

    /// Sends each member to its last slot, or else to gather at the goal. Returns false.
    fn end_march(&mut self, march: &March, keeps_pattern: bool) -> bool {
        for &(id, offset) in &march.members {
            let Some(unit) = self.units.handles.index(id) else { continue };
            let (body, state) = (&self.units.bodies[unit], &mut self.units.states[unit]);
            let slot = keeps_pattern
                .then(|| march.slot(&self.map, march.length(), offset, body.radius))
                .flatten();
            (state.march, state.last_march) =
                (None, state.last_march.map(|last| (last.0, march.goal)));
            if let Some(order) = state.orders.front_mut() {
                *order = Order::GoTo(slot.unwrap_or(march.goal));
            }
            self.dispatcher.begin_order(body, state);
            self.refresh(unit);
        }
        false
    }
}
