//! Stepping out of another unit's route, and returning.
//!
//! Pushing is enough on open ground. In a corridor or a corner the pushed unit needs a plan: it searches for
//! a **refuge** off the other's route, goes there with a higher rank than any traveller, and waits until the
//! other has passed. In a dead end there is no refuge. Both units then go to a junction, take one branch
//! each, and come back in the other order. These are the two operations of Push and Swap (Luna and
//! Bekris, 2011), carried out by discs in continuous time, and so without its proof of completeness.

use npcraft_pathfinding::Vec2;

use super::travel::follow;
use super::{Decider, Dispatcher, Manoeuvre, Progress};
use crate::map::Map;
use crate::planning::{Obstacles, Traveller};
use crate::presence::Stance;
use crate::state::{Mode, UnitState};
use crate::{Status, UnitId};

// These times are in reaction times.

/// A unit that has been pushed for so long looks for a refuge.
const LONG_PUSH: f32 = 3.0;
/// A traveller that is pushed back stands for so long, and does not press forward at once.
const PAUSE: f32 = 2.5;
/// A displaced unit returns after so long without traffic. It doubles each time that it is displaced again.
const CALM: f32 = 3.0;
/// The longest wait in a refuge, beyond the time that the other unit needs to come.
const MAX_WAIT: f32 = 24.0;

/// A unit that is displaced by fewer radii stays where it is.
const AT_HOME: f32 = 0.35;
/// A unit lets those within so many radii go first, if it would park in their way.
const PARKING_RANGE: f32 = 24.0;
/// After so many rounds of making way for the same unit, the two swap.
const MAX_ROUNDS: u8 = 3;

/// One step of being pushed.
pub(crate) struct Push {
    pub pusher: UnitId,
    /// If not, the pusher itself returns to its place or gives way.
    pub is_by_traveller: bool,
    pub is_by_escaper: bool,
    /// Whether the pushed unit had no room to step aside.
    pub is_confined: bool,
    pub dt: f32,
    /// These two are the pushed unit's.
    pub reaction: f32,
    pub since_decision: f32,
}

/// A unit's memory of being pushed.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Yielding {
    /// Who has pushed it since its last decision, while it had no room to step aside.
    pusher: Option<UnitId>,
    /// The seconds that it has lately been pushed.
    pushed_for: f32,
    /// The seconds that it still stands, after a push.
    pub pause: f32,
    /// The seconds without traffic near it.
    calm: f32,
    /// The seconds that it has been away from its place. Of
    /// those who return, the longest away has right of way, so none is put off for ever.
    pub absence: f32,
    /// Whether it was pushed by a unit that escapes, and by no traveller since. An idle one then stays where it ends.
    pub has_lost_place: bool,
    /// How often it has been displaced since its last order, or since it was long at rest.
    displacements: u8,
    /// How many refuges in a row it has failed to reach. It tries another each time.
    failures: u8,
    /// For whom it last made way, and how many times in a row.
    partner: Option<(UnitId, u8)>,
}

impl Yielding {
    /// Notes that a unit was pushed from its place, or back along its route. Returns whether that changes its
    /// course.
    pub fn note_push(state: &mut UnitState, push: Push) -> bool {
        let yielding = &mut state.yielding;
        let was_pausing = yielding.pause > 0.0;
        yielding.pause = push.since_decision + PAUSE * push.reaction;
        yielding.calm = -push.since_decision;
        yielding.has_lost_place =
            push.is_by_escaper || yielding.has_lost_place && !push.is_by_traveller;
        if push.is_confined {
            (yielding.pusher, yielding.pushed_for) =
                (Some(push.pusher), yielding.pushed_for + push.dt);
        }
        let is_put_off = state.mode == Mode::Returning && push.is_by_traveller;
        if state.manoeuvre.is_some() || state.mode != Mode::Resting && !is_put_off {
            return !was_pausing;
        }
        yielding.count_round(push.pusher);
        match is_put_off {
            true => yielding.displacements = yielding.displacements.saturating_add(1),
            false => yielding.absence = 0.0,
        }
        Self::displace(state);
        true
    }

    pub fn displace(state: &mut UnitState) {
        (state.mode, state.yielding.calm, state.request.lane) = (Mode::Displaced, 0.0, None);
        Dispatcher::drop_route(state);
    }

    fn count_round(&mut self, other: UnitId) {
        self.partner = Some((other, self.rounds_with(other).saturating_add(1)));
    }

    fn rounds_with(&self, other: UnitId) -> u8 {
        self.partner.filter(|partner| partner.0 == other).map_or(0, |partner| partner.1)
    }
}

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
    #[inline]
    pub(super) fn answer_pushes(&mut self, unit: usize) {
        let yielding = &mut self.states[unit].yielding;
        yielding.pause = Some(yielding.pause - self.elapsed)
            .filter(|&pause| pause > self.world.dt / 2.0)
            .unwrap_or(0.0);
        let Some(pusher) = yielding.pusher.take().and_then(|id| self.handles.index(id)) else {
            yielding.pushed_for = (yielding.pushed_for - self.elapsed).max(0.0);
            return;
        };
        let is_long = yielding.pushed_for
            > LONG_PUSH * self.world.reaction(unit).max(self.world.reaction(pusher));
        // A traveller in a crowd would only push others in turn, on its way to a refuge.
        let (body, its) = (&self.world.bodies[unit], &self.world.presences[pusher]);
        let is_narrow =
            || self.is_single_file(body.position, its.direction, 1.5 * (body.radius + its.radius));
        if is_long && (self.states[unit].mode != Mode::Travelling || is_narrow())
            || self.must_swap(unit, pusher)
        {
            self.give_way(unit, pusher);
        }
    }

    /// Whether the two keep pushing each other from their places.
    fn must_swap(&self, unit: usize, other: usize) -> bool {
        let rounds =
            |one: usize, other: usize| self.states[one].yielding.rounds_with(self.states[other].id);
        rounds(unit, other) >= MAX_ROUNDS
            && (rounds(other, unit) > 0 || rounds(unit, other) >= 2 * MAX_ROUNDS)
    }

    /// The end of the other's route, if that is in single file and beyond this unit's own place. A refuge past
    /// that end is of no use, since the other will then stand in the way back.
    fn place_that_would_shut_in(&self, unit: usize, other: usize) -> Option<Vec2> {
        let (bodies, state, its_route) =
            (self.world.bodies, &self.states[unit], &self.states[other].route);
        let end = its_route.last().filter(|_| self.states[other].manoeuvre.is_none())?;
        let (position, radii) =
            (bodies[other].position, bodies[unit].radius + bodies[other].radius);
        let place = if state.mode == Mode::Travelling { state.goal } else { state.home };
        let is_single_file =
            self.is_single_file(end, end - its_route.before_last().unwrap_or(position), radii);
        (is_single_file && its_route.passes(position, place, 0.9 * radii, f32::MAX)).then_some(end)
    }

    /// Whether a unit's route ends in single file, at a place that another unit nearby has yet to pass.
    pub(super) fn must_park_later(&self, unit: usize) -> bool {
        let (body, state) = (&self.world.bodies[unit], &self.states[unit]);
        let Some(end) = state
            .route
            .last()
            .filter(|_| !state.passage.has_grant && state.passage.ends_in_passage(body.radius))
        else {
            return false;
        };
        let (along, mut must_wait) =
            (end - state.route.before_last().unwrap_or(body.position), false);
        self.world.for_each_near(body.position, PARKING_RANGE * body.radius, |other| {
            let (its_body, its_route) = (&self.world.bodies[other], &self.states[other].route);
            let radii = body.radius + its_body.radius;
            must_wait = must_wait
                || its_route.last().is_some_and(|its_end| {
                    !state.route.passes(body.position, its_end, 0.9 * radii, f32::MAX)
                }) && its_route.passes(its_body.position, end, 0.9 * radii, f32::MAX)
                    && body.layers.makes_way_for(its_body.layers)
                    && self.is_single_file(end, along, radii);
        });
        must_wait
    }

    /// Whether two units of these summed radii cannot pass each other at a point.
    fn is_single_file(&self, point: Vec2, along: Vec2, radii: f32) -> bool {
        let (left, mut room) = (along.normalize_or(Vec2::X).perp(), [2.0 * radii; 2]);
        self.world.map.for_each_wall(point, 2.0 * radii, |wall| {
            let side = &mut room[usize::from(wall.normal.dot(left) > 0.0)];
            *side = if wall.normal.dot(left).abs() > 0.6 { side.min(wall.distance) } else { *side };
        });
        room[0] + room[1] < 1.9 * radii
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

    /// A displaced unit returns once no traveller has come near it or its place for a while.
    pub(super) fn wait_for_calm(&mut self, unit: usize, is_looking: bool) {
        let (world, body) = (self.world, &self.world.bodies[unit]);
        let (home, mut is_disturbed) = (self.states[unit].home, false);
        for point in [body.position, home].into_iter().filter(|_| is_looking) {
            world.for_each_near(point, 3.0 * body.radius, |other| {
                let (its_body, state) = (&world.bodies[other], &self.states[other]);
                let is_senior =
                    (state.yielding.absence, unit) > (self.states[unit].yielding.absence, other);
                let is_active = (state.mode == Mode::Travelling
                    || state.mode == Mode::Returning && is_senior)
                    && !state.passage.is_waiting
                    || !state.detour.is_empty();
                let is_near =
                    its_body.position.distance(point) < 3.0 * body.radius + its_body.radius;
                is_disturbed |= is_active && is_near && body.layers.makes_way_for(its_body.layers);
            });
        }
        let state = &mut self.states[unit];
        state.yielding.calm = if is_disturbed { 0.0 } else { state.yielding.calm + self.elapsed };
        let needed =
            CALM * world.reaction(unit) * f32::from(1u8 << state.yielding.displacements.min(3));
        if state.yielding.calm < needed || body.velocity != Vec2::ZERO {
            return;
        }
        let tolerated = self
            .dispatcher
            .gatherings
            .tolerated_distance(state, body.radius)
            .filter(|_| state.status != Status::Idle);
        let is_among_group = tolerated.is_some_and(|tolerated| {
            body.position.distance(state.route_end.1) <= tolerated
                && world.map.is_clear(body.position, state.route_end.1, 0.0)
        });
        let is_overflow = tolerated.is_some()
            && self.dispatcher.gatherings.has_room(state) == Some(false)
            && body.position.distance(home) < 6.0 * body.radius;
        let has_lost_place =
            core::mem::take(&mut state.yielding.has_lost_place) && state.status == Status::Idle;
        if has_lost_place || is_among_group || is_overflow || state.is_pursuing() {
            self.dispatcher.rest(state, body.position, state.status);
        } else if tolerated.is_some() && self.is_crowded_out(unit) {
            self.press_inward(unit);
        } else if body.position.distance(home) <= AT_HOME * body.radius || self.is_home_taken(unit)
        {
            let state = &mut self.states[unit];
            self.dispatcher.rest(state, home, state.status);
        } else {
            self.states[unit].mode = Mode::Returning;
        }
    }

    /// How much a unit's place matters to it: most if that is its own goal, and least in a group.
    fn claim(&self, unit: usize) -> u8 {
        let (state, gatherings) = (&self.states[unit], &self.dispatcher.gatherings);
        match state.status {
            Status::Idle => 1,
            Status::Arrived if gatherings.tolerated_distance(state, 0.0).is_none() => 2,
            _ => 0,
        }
    }

    /// Whether another unit with as good a claim rests on this one's place, and this one stands beside it.
    pub(super) fn is_home_taken(&self, unit: usize) -> bool {
        let (world, body, home) = (self.world, &self.world.bodies[unit], self.states[unit].home);
        let mut is_taken = false;
        world.for_each_near(body.position, 2.5 * body.radius, |other| {
            let (its_body, radii) =
                (&world.bodies[other], body.radius + world.bodies[other].radius);
            is_taken |= other != unit
                && (world.presences[other].stance == Stance::Fixed
                    || world.presences[other].stance == Stance::Resting
                        && self.claim(other) >= self.claim(unit))
                && self.states[other].home.distance(home) < 0.85 * radii
                && body.layers.avoids(its_body.layers)
                && its_body.position.distance(home) < 0.85 * radii
                && its_body.position.distance(body.position) < radii + 1.5 * body.radius;
        });
        is_taken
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
