//! One step: follow the map's edits, decide, plan, avoid, and move.

use alloc::vec::Vec;

use npcraft_pathfinding::{Grid, Vec2};
use npcraft_steering::{MAX_DT, MAX_SUBSTEPS, substeps};

use super::Navigator;
use crate::avoidance::Avoidance;
use crate::behaviour::{Decider, Dispatcher, Yielding};
use crate::map::{Change, Map};
use crate::planning::{LocalSearch, Office, Plan};
use crate::state::{Mode, UnitState};
use crate::units::Units;
use crate::world::{SpatialIndex, World};
use crate::{Error, Event, Status};

/// The default budget is the larger of the first, and the second for each unit.
const LEAST_BUDGET: u64 = 4096;
const BUDGET_PER_UNIT: u64 = 3;
/// Optional requests get the budget divided by this, unless that is less than [`LEAST_BUDGET`].
const OPTIONAL_SHARE: u64 = 8;

#[derive(Debug, Clone, Default)]
pub(super) struct Scratch {
    awake: Vec<usize>,
    index: SpatialIndex,
    local: LocalSearch,
    avoidance: Avoidance,
    /// The positions at the start of a long step.
    starts: Vec<Vec2>,
}

impl Navigator {
    /// Moves all units on by `dt` seconds. `grid` is the one that the navigator was made for, with any edits.
    ///
    /// Each unit moves by its new `velocity` times `dt`. A game with physics of its own gives that velocity to
    /// its body, and hands the result back with [`set_position`](Self::set_position).
    ///
    /// A step of over 0.2 s is divided into substeps, and the velocity is the mean over those.
    ///
    /// # Errors
    /// [`Error::BadValue`], unless `dt` is from 0 to 12.8 s, or as for [`new`](Self::new).
    pub fn step(&mut self, grid: &(impl Grid + ?Sized), dt: f32) -> Result<(), Error> {
        const _: () = assert!(MAX_DT == 0.2 && MAX_SUBSTEPS == 64);
        let parts = substeps(dt).map_err(|_| Error::BadValue {
            name: "dt",
            value: dt,
            expected: "from 0 to 12.8",
        })?;
        if let Some(change) = self.map.update(grid)? {
            self.note_change(change);
        }
        self.advance(dt, parts.len());
        Ok(())
    }

    fn advance(&mut self, dt: f32, count: usize) {
        self.spent = 0;
        // A shorter step would overflow the velocities that are derived from it.
        if dt >= 1e-9 {
            for (id, velocity) in self.final_velocities.drain(..) {
                if let Some(unit) = self.units.handles.index(id) {
                    self.units.bodies[unit].velocity = velocity;
                    self.units.refresh(unit);
                }
            }
            match count {
                1 => self.substep(dt),
                _ => self.take_long_step(dt, count),
            }
        }
        self.events.clear();
        self.events.append(&mut self.dispatcher.events);
    }

    fn take_long_step(&mut self, dt: f32, count: usize) {
        self.scratch.starts.clear();
        self.scratch.starts.extend(self.units.bodies.iter().map(|body| body.position));
        (0..count).for_each(|_| self.substep(dt / count as f32));
        for ((body, state), &start) in
            self.units.bodies.iter_mut().zip(&self.units.states).zip(&self.scratch.starts)
        {
            let mean = (body.position - start) / dt;
            if mean != body.velocity {
                self.final_velocities
                    .push((state.id, core::mem::replace(&mut body.velocity, mean)));
            }
        }
    }

    fn substep(&mut self, dt: f32) {
        self.advance_marches(dt);
        let Scratch { awake, index, local, avoidance, .. } = &mut self.scratch;
        let Units { bodies, states, presences, handles } = &mut self.units;
        awake.clear();
        awake.extend((0..presences.len()).filter(|&unit| presences[unit].is_awake));
        if awake.is_empty() {
            return self.traffic.queues.clear();
        }
        index.rebuild(bodies, presences);
        let world = &World { map: &self.map, bodies, presences, index, dt };
        let budget = self.budget.unwrap_or(LEAST_BUDGET.max(BUDGET_PER_UNIT * bodies.len() as u64));

        local.spent = 0;
        let mut decider = Decider {
            world,
            handles,
            states,
            dispatcher: &mut self.dispatcher,
            local,
            budget: budget.div_ceil(2),
        };
        let (earlier, later) =
            awake.split_at(awake.partition_point(|&unit| unit < self.first_to_decide));
        let mut first_without_budget = None;
        for &unit in later.iter().chain(earlier) {
            if decider.local.spent >= decider.budget {
                first_without_budget.get_or_insert(unit);
            }
            decider.decide(unit);
        }
        self.first_to_decide = first_without_budget.unwrap_or(0);

        let Dispatcher { requests, events, .. } = &mut self.dispatcher;
        let deliver = &mut |unit: usize, state: &mut UnitState, plan: Plan<'_>| {
            let status = Dispatcher::accept(&world.bodies[unit], state, &plan);
            let previous = core::mem::replace(&mut state.status, status);
            events.extend((status != previous).then_some(Event {
                unit: state.id,
                previous,
                status,
            }));
        };
        let mut office =
            Office { world, handles, states, requests, queues: &self.traffic.queues, deliver };
        let left = budget.saturating_sub(local.spent).max(budget.div_ceil(2));
        let optional = (budget / OPTIONAL_SHARE).max(LEAST_BUDGET).min(left);
        self.spent += local.spent + self.planner.run(&mut office, left, optional);

        self.traffic.update(world, states, awake);
        avoidance.run(world, handles, states, awake);
        self.move_units(dt);
    }

    fn move_units(&mut self, dt: f32) {
        let (units, mut departures) = (&mut self.units, false);
        for (unit, motion) in self.scratch.avoidance.resolved() {
            if let Some(pusher) = motion.pusher.map(|pusher| {
                (units.states[pusher as usize].id, units.states[pusher as usize].mode)
            }) {
                Yielding::note_push(&mut units.states[unit], pusher, motion.is_confined);
            }
            let (body, state) = (&mut units.bodies[unit], &mut units.states[unit]);
            (body.velocity, body.heading) = (motion.velocity, motion.heading);
            // Compensated summation, so that a slow unit far from the origin still advances.
            let (before, stride) = (body.position, motion.velocity * dt + state.remainder);
            body.position += stride;
            state.remainder = if motion.velocity == Vec2::ZERO {
                Vec2::ZERO
            } else {
                stride - (body.position - before)
            };
            (state.lookout, state.is_overlapping) =
                (motion.lookout.unwrap_or(state.lookout), motion.is_overlapping);
            // A unit that is told to stop has its place where it comes to rest.
            if state.status == Status::Idle
                && matches!(state.mode, Mode::Resting | Mode::Holding)
                && motion.pusher.is_none()
                && state.home.distance(before) == 0.0
            {
                state.home = body.position;
            }
            if !units.presences[unit].is_awake {
                departures |= units.refresh(unit);
            }
        }
        for &unit in &self.scratch.awake {
            departures |= units.refresh(unit);
        }
        if departures {
            self.note_departure();
        }
    }

    /// Marks the units and the routes that an edit of the map may concern.
    fn note_change(&mut self, Change { bounds: [low, high], offers_new_way }: Change) {
        let requests = &mut self.dispatcher.requests;
        requests.edits = requests.edits.wrapping_add(1);
        requests.openings = requests.openings.wrapping_add(offers_new_way.into());
        if low == Vec2::MIN {
            self.planner.abandon(requests);
        }
        let gap = |from: Vec2, to: Vec2| {
            (low - from.max(to)).max(from.min(to) - high).max(Vec2::ZERO).length()
        };
        for unit in 0..self.units.bodies.len() {
            let (body, state) = (&self.units.bodies[unit], &mut self.units.states[unit]);
            let (position, radius) = (body.position, body.radius);
            state.may_overlap |= gap(position, position) <= radius;
            if state.is_under_way() {
                let start = state.route.leg_start;
                state.request.is_route_suspect |=
                    state.route.legs(start).any(|[from, to]| gap(from, to) <= radius);
                // A cheaper route would have to pass the change.
                let (goal, cost) =
                    (state.destination(), |[from, to]: [Vec2; 2]| self.map.cost(from, to, radius));
                let least_cost =
                    (gap(position, position) + gap(goal, goal)) * self.map.least_rate();
                state.request.wants_better |=
                    offers_new_way && least_cost < state.route.legs(position).map(cost).sum();
            }
            self.refresh(unit);
        }
    }
}
