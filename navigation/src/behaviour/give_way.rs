//! Stepping out of another unit's route.
//!
//! Pushing is enough on open ground. In a corridor or a corner the pushed unit needs a plan: it searches for
//! a **refuge** off the other's route, goes there with a higher rank than any traveller, and waits until the
//! other has passed. In a dead end there is no refuge. Both units then go to a junction, take one branch
//! each, and come back in the other order. These are the two operations of Push and Swap (Luna and
//! Bekris, 2011), carried out by discs in continuous time, and so without its proof of completeness.

use npcraft_pathfinding::Vec2;

use super::travel::follow;
use super::{Decider, Manoeuvre, Progress, Yielding};
use crate::UnitId;
use crate::map::Map;
use crate::planning::{Obstacles, Traveller};
use crate::presence::Stance;
use crate::state::{Mode, UnitState};

/// The longest wait in a refuge, beyond the time that the other unit needs to come, in reaction times.
const MAX_WAIT: f32 = 24.0;

/// After so many rounds of making way for the same unit, the two swap.
const MAX_ROUNDS: u8 = 3;

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GiveWay {
    /// For whom.
    other: UnitId,
    /// The point of the other's route that it waits beside.
    junction: Vec2,
    /// Seconds since the first manoeuvre of the chain that led to this one. The older has the higher rank.
    pub age: f32,
    /// Seconds in the refuge.
    waited: f32,
}

impl<M: Map> Decider<'_, M> {
    /// Whether the two keep pushing each other from their places.
    pub(super) fn must_swap(&self, unit: usize, other: usize) -> bool {
        let rounds =
            |one: usize, other: usize| self.states[one].yielding.rounds_with(self.states[other].id);
        rounds(unit, other) >= MAX_ROUNDS
            && (rounds(other, unit) > 0 || rounds(unit, other) >= 2 * MAX_ROUNDS)
    }

    /// Sends a unit to a refuge off the route of `other`, or both to a place where they can swap.
    pub(super) fn give_way(&mut self, unit: usize, other: usize) {
        let (bodies, state) = (self.world.bodies, &self.states[unit]);
        let is_busy = state.manoeuvre.is_some()
            && (!state.detour.is_empty() && state.progress.stalls < 2
                || self.outranks(unit, other));
        let is_escaping =
            |unit: usize| matches!(self.states[unit].manoeuvre, Some(Manoeuvre::Escape(_)));
        if is_busy
            || state.mode == Mode::Steered
            || is_escaping(unit)
            || !self.has_budget()
            || self.states[other].active_route().is_empty()
        {
            return;
        }
        let age = match self.states[other].manoeuvre {
            Some(Manoeuvre::GiveWay(give_way)) => give_way.age + self.world.dt,
            _ => 0.0,
        };
        let (may_swap, other_id) = (!is_escaping(other), self.states[other].id);
        self.states[unit].yielding.pushed_for = 0.0;
        self.changed.extend([unit, other]);
        if may_swap
            && self.must_swap(unit, other)
            && (self.swap(other, unit, age) || self.swap(unit, other, age))
        {
            return;
        }
        let dead_end = self.place_that_would_shut_in(unit, other);
        let [one, another] =
            self.states.get_disjoint_mut([unit, other]).expect("a unit does not push itself");
        let traveller = Traveller { body: &bodies[other], route: another.active_route() };
        let obstacles = Obstacles::new(self.world, unit).with_obstacle(other);
        let reach = 1.5 * (bodies[unit].radius + bodies[other].radius) + obstacles.step_length;
        let refuge = self.local.refuge(
            &obstacles,
            bodies[unit].position,
            traveller,
            u32::from(one.yielding.failures % 4) * 5,
        );
        match refuge.filter(|refuge| dead_end.is_none_or(|end| refuge.1.distance(end) > reach)) {
            Some((way, junction)) => {
                one.yielding.count_round(other_id);
                begin(one, way, GiveWay { other: other_id, junction, age, waited: 0.0 });
            }
            None => drop(
                may_swap
                    && (self.swap(other, unit, age)
                        || dead_end.is_some() && self.swap(unit, other, age)),
            ),
        }
    }

    /// Sends two units to a junction beyond `first`, which also leaves its branch first.
    fn swap(&mut self, first: usize, second: usize, age: f32) -> bool {
        let [one, other] = [first, second].map(|unit| &self.world.bodies[unit]);
        let obstacles = Obstacles::new(self.world, first)
            .with_radius(one.radius.max(other.radius))
            .with_obstacle(second);
        let Some(place) = self.local.passing_place(&obstacles, one, other) else { return false };
        let (junction, ids) = (place.junction, [first, second].map(|unit| self.states[unit].id));
        let way = self.local.route_to(
            &Obstacles::new(self.world, first).with_obstacle(second),
            &[one.position],
            place.refuges[0],
            None,
        );
        begin(
            &mut self.states[first],
            way,
            GiveWay { other: ids[1], junction, age: age + self.world.dt, waited: 0.0 },
        );
        let obstacles = Obstacles::new(self.world, second);
        let way = self.local.route_to(
            &obstacles,
            &[other.position, one.position],
            place.refuges[1],
            None,
        );
        begin(
            &mut self.states[second],
            way,
            GiveWay { other: ids[0], junction: one.position, age, waited: 0.0 },
        );
        [first, second].into_iter().for_each(|unit| self.states[unit].yielding.partner = None);
        true
    }

    pub(super) fn continue_giving_way(
        &mut self,
        unit: usize,
        mut give_way: GiveWay,
        is_looking: bool,
    ) {
        let (world, state) = (self.world, &mut self.states[unit]);
        let (body, mut is_over) = (&world.bodies[unit], false);
        give_way.age += world.dt;
        if follow(world, unit, &mut state.detour, is_looking) {
            if !state.detour.is_empty() {
                state.yielding.failures = 0;
            }
            state.detour.clear();
            state.progress.stalls = 0;
            give_way.waited += world.dt;
            is_over = is_looking && !self.is_traffic_coming(unit, &mut give_way);
        } else if state.progress.has_stalled_briefly(
            state.detour.remaining(body.position),
            body.radius,
            world.reaction(unit),
            world.dt,
        ) {
            // It waits where it is, if it gets no further.
            match (state.progress.stalls, self.blockers(unit).lower_rank) {
                (4.., _) => {
                    let state = &mut self.states[unit];
                    state.detour.clear();
                    state.yielding.failures = state.yielding.failures.wrapping_add(1);
                }
                (_, Some((blocker, _))) if self.is_cornered(blocker) => {
                    self.give_way(blocker, unit);
                }
                _ => {}
            }
        }
        // A swap may have replaced the manoeuvre.
        if let Some(Manoeuvre::GiveWay(present)) = &mut self.states[unit].manoeuvre
            && present.age < give_way.age
            && present.junction == give_way.junction
        {
            *present = give_way;
        }
        if is_over {
            self.end_manoeuvre(unit);
        }
    }

    /// Whether the unit that was given way to has yet to pass, or another comes the same way. That one then
    /// takes its place in the manoeuvre.
    fn is_traffic_coming(&self, unit: usize, give_way: &mut GiveWay) -> bool {
        let (world, body, id) = (self.world, &self.world.bodies[unit], self.states[unit].id);
        let will_pass = |other: usize| {
            let (its_body, state) = (&world.bodies[other], &self.states[other]);
            let (radii, distance) =
                (body.radius + its_body.radius, its_body.position.distance(give_way.junction));
            let is_planning = (state.is_under_way() || state.mode == Mode::Displaced)
                && state.manoeuvre.is_none()
                && state.route.is_empty();
            is_planning
                || state.active_route().passes(
                    its_body.position,
                    give_way.junction,
                    1.2 * radii,
                    3.0 * distance + radii,
                )
        };
        if let Some(other) = self.handles.index(give_way.other) {
            let (its_body, reaction) =
                (&world.bodies[other], world.reaction(other).max(world.reaction(unit)));
            // In a swap the other waits for this unit in turn, and leaves first if it is the older.
            let is_swapping = matches!(self.states[other].manoeuvre, Some(Manoeuvre::GiveWay(its)) if its.other == id && (its.age, other) > (give_way.age, unit));
            let is_approaching = its_body.velocity.dot(give_way.junction - its_body.position) > 0.0
                && world.presences[other].stance == Stance::Moving;
            let patience = MAX_WAIT * reaction * if is_approaching { 8.0 } else { 1.0 };
            if give_way.waited < patience && (is_swapping || will_pass(other)) {
                return true;
            }
        }
        let ahead =
            self.states[unit].route.next().unwrap_or(self.states[unit].home) - give_way.junction;
        let mut follower = None;
        world.for_each_near(give_way.junction, 10.0 * body.radius, |other| {
            let is_oncoming = (world.bodies[other].position - give_way.junction).dot(ahead) > 0.0
                && world.bodies[other].velocity.dot(ahead) < 0.0;
            let is_travelling = self.states[other].mode == Mode::Travelling
                && world.presences[other].stance == Stance::Moving;
            if other != unit
                && self.states[other].id != give_way.other
                && is_oncoming
                && is_travelling
                && will_pass(other)
            {
                follower = Some(self.states[other].id);
            }
        });
        if let Some(other) = follower {
            (give_way.other, give_way.waited) = (other, 0.0);
        }
        follower.is_some()
    }

    pub(super) fn end_manoeuvre(&mut self, unit: usize) {
        let state = &mut self.states[unit];
        state.manoeuvre = None;
        state.detour.clear();
        state.progress.stalls = 0;
        state.progress.restart(state.route.remaining(self.world.bodies[unit].position));
        if state.is_under_way() {
            self.rejoin_route(unit);
        } else if state.mode == Mode::Displaced
            && !state.is_pursuing()
            && state.home.distance(self.world.bodies[unit].position)
                > 4.0 * self.world.bodies[unit].radius
            && state.yielding.partner.is_none()
        {
            state.mode = Mode::Returning;
        }
    }
}

fn begin(state: &mut UnitState, way: &[Vec2], give_way: GiveWay) {
    if state.mode == Mode::Resting {
        Yielding::displace(state);
    }
    state.yielding.failures =
        state.yielding.failures.wrapping_add((!state.detour.is_empty()).into());
    state.manoeuvre = Some(Manoeuvre::GiveWay(give_way));
    state.detour.set(way);
    state.passage.release();
    state.yielding.pause = 0.0;
    Progress::begin_detour(state, way[0]);
}
