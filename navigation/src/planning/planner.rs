//! One search for each group, within a budget.
//!
//! A **job** serves all who wait for the same goal and are of one size. It searches backward from the goal
//! until it has reached all their starts, as in Reverse Resumable A* (Silver, 2005), and then reads each
//! one's route from the tree. If some start is never reached, the unit asks again for the nearest point outside
//! the goal's region. If that fails too, a flood from its start finds the nearest point that it can reach.

use alloc::vec::Vec;

use npcraft_pathfinding::Vec2;

use super::lanes::Lane;
use super::obstacles::Vicinity;
use super::requests::Ticket;
use super::search::{Cost, Search};
use super::smoothing::Smoother;
use super::{Barrier, Obstacles, Requests, Urgency};
use crate::UnitId;
use crate::map::{Direction, Map};
use crate::route::RouteEnd;
use crate::state::UnitState;
use crate::units::Handles;
use crate::world::World;

/// The most units of one job, so that setting one up is quick.
const MAX_MEMBERS: usize = 1024;
/// Inflates the heuristic, so that of equally good nodes the one nearer the starts is expanded.
const WEIGHT: f32 = 1.02;
/// One job in this many is an optional one, while both kinds wait.
const OPTIONAL_TURN: u32 = 8;

/// A finished route, from the unit's position on.
pub(crate) struct Plan<'a> {
    pub points: &'a [Vec2],
    pub end: RouteEnd,
    /// The destination that it was asked for.
    pub goal: Vec2,
    /// [`Requests::counts`] when the search began.
    pub seen: [u32; 2],
    /// Whether the map has changed since then.
    pub is_suspect: bool,
}

#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Planner {
    job: Option<Job>,
    members: Vec<Member>,
    search: Search,
    jobs_begun: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    smoother: Smoother,
    #[cfg_attr(feature = "serde", serde(skip))]
    vicinity: Vicinity,
}

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Member {
    ticket: Ticket,
    /// The node at which its route starts. It has none if it stands where it does not fit.
    start: Option<u32>,
}

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Job {
    phase: Phase,
    urgency: Urgency,
    /// The member whose layers and speed stand for all.
    leader: UnitId,
    /// The largest of the members' radii.
    radius: f32,
    goal: Vec2,
    /// Where the routes end.
    end: (RouteEnd, Vec2),
    /// Whether the end is still that of the goal, and no substitute.
    is_first_try: bool,
    /// A box around the starts.
    starts: [Vec2; 2],
    /// How many members it began with, and their Σ radius².
    size: (usize, f32),
    seen: [u32; 2],
    edits: u32,
}

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    /// The search has reached the members before this one.
    Searching { next: usize },
    /// The members before this one have their routes, or were not reached.
    Delivering { next: usize },
    /// From the last member, with the nearest point to the goal so far.
    Flooding { nearest: Vec2 },
}

/// What the planner borrows for one step.
pub(crate) struct Office<'a, M> {
    pub world: &'a World<'a, M>,
    pub handles: &'a Handles,
    pub states: &'a mut [UnitState],
    pub requests: &'a mut Requests,
    pub queues: &'a [Barrier],
    /// Takes a unit's finished route.
    pub deliver: &'a mut dyn FnMut(usize, &mut UnitState, Plan<'_>),
}

impl Planner {
    /// Works until `budget` is spent, or `optional_budget` if nobody is held up. Returns the work done.
    pub fn run<M: Map>(
        &mut self,
        office: &mut Office<'_, M>,
        budget: u64,
        optional_budget: u64,
    ) -> u64 {
        let mut spent = 0;
        // A running search keeps a share, however many new requests there are.
        let has_searches =
            self.job.is_some() || office.requests.searches.iter().any(|queue| !queue.is_empty());
        while spent < if has_searches { budget.div_ceil(2) } else { budget }
            && let Some(ticket) = office.requests.new.pop_front()
        {
            spent += self.try_straight_line(office, ticket);
        }
        loop {
            let is_needed = self.job.is_some_and(|job| job.urgency == Urgency::Needed)
                || !office.requests.searches[Urgency::Needed as usize].is_empty();
            let left = if is_needed { budget } else { optional_budget }.saturating_sub(spent);
            spent += match self.job {
                _ if left == 0 => return spent,
                Some(job) => self.resume(office, job, left),
                None if office.requests.searches.iter().all(|queue| queue.is_empty()) => {
                    return spent;
                }
                None => self.begin(office),
            };
        }
    }

    /// Drops the job, whose nodes mean nothing on a map of another size. Its members ask again.
    pub fn abandon(&mut self, requests: &mut Requests) {
        requests.new.extend(self.members.drain(..).map(|member| member.ticket));
        self.finish();
    }

    fn finish(&mut self) {
        self.job = None;
        self.members.clear();
        self.search.clear();
    }

    fn try_straight_line<M: Map>(&mut self, office: &mut Office<'_, M>, ticket: Ticket) -> u64 {
        let Some(unit) = ticket.holder(office.handles, office.states) else { return 1 };
        let (state, map) = (&mut office.states[unit], office.world.map);
        let obstacles = Obstacles::new(office.world, unit).with_queues(office.queues);
        let (from, goal) = (office.world.bodies[unit].position, state.destination());
        let least_cost = 1.001 * map.least_rate() * from.distance(goal);
        if map.fits(goal, 0.99 * obstacles.radius)
            && obstacles.is_clear(from, goal)
            && map.cost(from, goal, obstacles.radius) <= least_cost
        {
            let (end, seen) = (RouteEnd::Goal, office.requests.counts());
            (office.deliver)(
                unit,
                state,
                Plan { points: &[from, goal], end, goal, seen, is_suspect: false },
            );
            return 2 + (from.distance(goal) / obstacles.step_length) as u64 / 8;
        }
        office.requests.searches[state.request.pending.unwrap_or(Urgency::Needed) as usize]
            .push_back(ticket);
        3
    }

    /// Makes a job of the first request that waits, and of all others that it can serve.
    fn begin<M: Map>(&mut self, office: &mut Office<'_, M>) -> u64 {
        let Office { world, handles, states, requests, .. } = office;
        self.jobs_begun = self.jobs_begun.wrapping_add(1);
        let [optional, needed] = &requests.searches;
        let is_optional = needed.is_empty()
            || self.jobs_begun.is_multiple_of(OPTIONAL_TURN) && !optional.is_empty();
        let urgency = if is_optional { Urgency::Optional } else { Urgency::Needed };
        let (mut seen, edits) = (requests.counts(), requests.edits);
        let queue = &mut requests.searches[urgency as usize];
        let Some(leader) = queue.front().and_then(|ticket| ticket.holder(handles, states)) else {
            queue.pop_front();
            return 1;
        };

        let kind = |unit: usize| {
            let (body, state) = (&world.bodies[unit], &states[unit]);
            // Units that do not make way for each other are obstacles to each other while they stand.
            let is_obstacle = !body.layers.makes_way_for(body.layers) && state.progress.stalls > 0;
            let size = world.map.size_class(body.radius);
            (
                state.destination(),
                state.request.substitute,
                size,
                body.layers,
                is_obstacle.then_some(unit),
            )
        };
        let (leaders_kind, scanned) = (kind(leader), queue.len());
        let (mut radius, mut area, mut starts) = (0f32, 0.0, [Vec2::MAX, Vec2::MIN]);
        queue.retain(|&ticket| {
            let Some(unit) = ticket.holder(handles, states) else { return false };
            if self.members.len() == MAX_MEMBERS || unit != leader && kind(unit) != leaders_kind {
                return true;
            }
            let (body, mut start) = (&world.bodies[unit], None::<(Cost, u32, Vec2)>);
            Obstacles::new(world, unit).for_each_link(
                body.position,
                &mut self.vicinity,
                |node, point, cost| {
                    start = start.filter(|best| best.0 <= cost).or(Some((cost, node, point)));
                },
            );
            let point = start.map_or(body.position, |start| start.2);
            (radius, starts) =
                (radius.max(body.radius), [starts[0].min(point), starts[1].max(point)]);
            area += body.radius * body.radius;
            self.members.push(Member { ticket, start: start.map(|start| start.1) });
            false
        });

        let (goal, substitute, ..) = leaders_kind;
        let obstacles = Obstacles::new(world, leader).with_radius(radius);
        let end = match substitute {
            Some(point) => {
                // The goal was found to be cut off by an earlier job.
                seen = states[leader].request.seen;
                (RouteEnd::Nearest, point)
            }
            None => place_near(world.map, goal, radius, starts[0].midpoint(starts[1])),
        };
        obstacles.for_each_link(end.1, &mut self.vicinity, |node, point, cost| {
            self.search.add_source(node, cost, estimate(world.map, starts, point));
        });
        let (phase, leader) = (Phase::Searching { next: 0 }, states[leader].id);
        self.job = Some(Job {
            phase,
            urgency,
            leader,
            radius,
            goal,
            end,
            is_first_try: substitute.is_none(),
            starts,
            size: (self.members.len(), area),
            seen,
            edits,
        });
        (8 + scanned / 8 + 6 * self.members.len()) as u64
    }

    /// Goes on with the job's present phase. Returns the work done, which is at least 1.
    fn resume<M: Map>(&mut self, office: &mut Office<'_, M>, mut job: Job, budget: u64) -> u64 {
        let is_wanted = |member: &Member| member.ticket.holder(office.handles, office.states);
        let Some(any) = self.members.iter().find_map(is_wanted) else {
            self.finish();
            return 1;
        };
        let leader = office.handles.index(job.leader).unwrap_or(any);
        let obstacles =
            Obstacles::new(office.world, leader).with_radius(job.radius).with_queues(office.queues);
        let (phase, spent) = match job.phase {
            Phase::Searching { next } => self.search_backward(&obstacles, job.starts, next, budget),
            Phase::Delivering { next } => self.deliver(office, &job, next, budget),
            Phase::Flooding { nearest } => self.flood(office, &obstacles, &job, nearest, budget),
        };
        match phase {
            Some(phase) => job.phase = phase,
            None if self.members.is_empty() => {
                self.finish();
                return spent + 1;
            }
            None if job.is_first_try
                && matches!(job.phase, Phase::Delivering { .. })
                && self.try_point_outside(office, &job) =>
            {
                self.finish();
                return spent + 64;
            }
            None => job.phase = self.begin_flood(office.world.map, job.goal),
        }
        self.job = Some(job);
        spent + 1
    }

    fn search_backward<M: Map>(
        &mut self,
        obstacles: &Obstacles<'_, M>,
        starts: [Vec2; 2],
        mut next: usize,
        budget: u64,
    ) -> (Option<Phase>, u64) {
        let (map, mut spent) = (obstacles.world.map, 0);
        while spent < budget {
            while self
                .members
                .get(next)
                .is_some_and(|member| member.start.is_none_or(|node| self.is_closed(node)))
            {
                next += 1;
            }
            let Some(visit) = (next < self.members.len()).then(|| self.search.pop()).flatten()
            else {
                return (Some(Phase::Delivering { next: 0 }), spent);
            };
            let estimate = |point| estimate(map, starts, point);
            spent += self.search.expand(visit, obstacles, Direction::Backward, estimate);
        }
        (Some(Phase::Searching { next }), spent)
    }

    #[inline]
    fn is_closed(&self, node: u32) -> bool {
        self.search.visit_of(node).is_some_and(|visit| self.search.get(visit).is_closed)
    }

    /// Gives the members their routes, and keeps those whom the search has not reached.
    fn deliver<M: Map>(
        &mut self,
        office: &mut Office<'_, M>,
        job: &Job,
        mut next: usize,
        budget: u64,
    ) -> (Option<Phase>, u64) {
        let mut spent = 0;
        while let Some(&Member { ticket, start }) = self.members.get(next) {
            if spent >= budget {
                return (Some(Phase::Delivering { next }), spent);
            }
            let visit = start.and_then(|node| self.search.visit_of(node));
            match (ticket.holder(office.handles, office.states), visit) {
                (Some(_), None) if start.is_some() => {
                    next += 1;
                    continue;
                }
                (Some(unit), _) => spent += self.deliver_to(office, job, ticket, unit, visit),
                (None, _) => {}
            }
            self.members.swap_remove(next);
        }
        (None, spent)
    }

    fn deliver_to<M: Map>(
        &mut self,
        office: &mut Office<'_, M>,
        job: &Job,
        ticket: Ticket,
        unit: usize,
        start: Option<u32>,
    ) -> u64 {
        let (body, map) = (&office.world.bodies[unit], office.world.map);
        let obstacles = Obstacles::new(office.world, unit);
        let chain = &mut self.smoother.chain;
        chain.clear();
        chain.push(body.position);
        let mut end = RouteEnd::Nearest;
        if let Some(start) = start {
            let barriers = self.search.get(start).cost.barriers;
            // A gap that bars the job's largest member may not bar this one.
            if barriers > 0 && body.radius < 0.97 * job.radius {
                office.requests.searches[job.urgency as usize].push_back(ticket);
                return 1;
            }
            let before_barrier =
                self.search.trace(start).take_while(|visit| visit.cost.barriers == barriers);
            chain.extend(before_barrier.map(|visit| map.point(visit.node)));
            end = if barriers > 0 { RouteEnd::Barred } else { job.end.0 };
            chain.extend((barriers == 0).then_some(job.end.1));
        }
        // A shortcut must not lead back through a queue that the route avoids.
        let mut avoided =
            [Barrier { ends: [Vec2::ZERO; 2], delay: 0.0, layers: 0 }; crate::traffic::MAX_QUEUES];
        let is_avoided = |queue: &&Barrier| !crate::geometry::polyline_crosses(chain, queue.ends);
        let count = avoided
            .iter_mut()
            .zip(office.queues.iter().filter(is_avoided))
            .map(|(place, queue)| *place = *queue)
            .count();
        let obstacles = obstacles.with_queues(&avoided[..count]);
        let mut work = self.smoother.smooth(&obstacles);
        let (points, request) = (&mut self.smoother.points, &mut office.states[unit].request);
        request.lane =
            request.lane.or_else(|| Lane::of(points, job.starts, job.size.0, job.size.1));
        work += request.lane.map_or(0, |lane| lane.apply(points, &obstacles));
        let (points, is_suspect) = (&self.smoother.points[..], job.edits != office.requests.edits);
        (office.deliver)(
            unit,
            &mut office.states[unit],
            Plan { points, end, goal: job.goal, seen: job.seen, is_suspect },
        );
        2 + work
    }

    /// The search has covered all that is joined to the goal. Has the members ask for the nearest node outside
    /// of that, which as a rule they can reach. Returns whether there is one nearby.
    fn try_point_outside<M: Map>(&mut self, office: &mut Office<'_, M>, job: &Job) -> bool {
        let (map, is_outside) = (office.world.map, |node, _| self.search.visit_of(node).is_none());
        let point =
            map.nearest_node(job.goal, 24.0 * map.step_length(job.radius), job.radius, is_outside);
        for member in self.members.iter().filter(|_| point.is_some()) {
            if let Some(unit) = member.ticket.holder(office.handles, office.states) {
                (office.states[unit].request.substitute, office.states[unit].request.seen) =
                    (point, job.seen);
                office.requests.searches[job.urgency as usize].push_front(member.ticket);
            }
        }
        point.is_some()
    }

    fn begin_flood(&mut self, map: &impl Map, goal: Vec2) -> Phase {
        self.search.clear();
        let start = self.members.last().and_then(|member| member.start);
        start.into_iter().for_each(|node| self.search.add_source(node, Cost::default(), 0.0));
        Phase::Flooding { nearest: start.map_or(goal, |node| map.point(node)) }
    }

    /// Finds the nearest point to the goal that the last member can reach. All members within the flood
    /// then ask for that point.
    fn flood<M: Map>(
        &mut self,
        office: &mut Office<'_, M>,
        obstacles: &Obstacles<'_, M>,
        job: &Job,
        mut nearest: Vec2,
        budget: u64,
    ) -> (Option<Phase>, u64) {
        let mut spent = 0;
        while let Some(visit) = self.search.pop() {
            let point = office.world.map.point(self.search.get(visit).node);
            if point.distance_squared(job.goal) < nearest.distance_squared(job.goal) {
                nearest = point;
            }
            spent += self.search.expand(visit, obstacles, Direction::Forward, |_| 0.0);
            if spent >= budget {
                return (Some(Phase::Flooding { nearest }), spent);
            }
        }
        // After an edit, the goal may be within the flood after all.
        let is_cut_off = job.edits == office.requests.edits
            || nearest.distance(job.end.1) > obstacles.step_length;
        self.members.retain(|member| {
            let Some(unit) = member.ticket.holder(office.handles, office.states) else {
                return false;
            };
            if member.start.is_some_and(|node| self.search.visit_of(node).is_none()) {
                return true;
            }
            let request = &mut office.states[unit].request;
            (request.substitute, request.seen) = (is_cut_off.then_some(nearest), job.seen);
            office.requests.searches[job.urgency as usize].push_front(member.ticket);
            false
        });
        (None, spent)
    }

    /// Checks a loaded planner, and derives its tables.
    #[cfg(feature = "serde")]
    pub fn restore(&mut self, node_count: u32, max_radius: f32) -> Result<(), crate::Error> {
        let is_node = |member: &Member| member.start.is_none_or(|node| node < node_count);
        let is_sized = self.job.is_none_or(|job| job.radius > 0.0 && job.radius <= max_radius);
        crate::error::check_saved(
            self.members.iter().all(is_node) && is_sized,
            "the planner's job",
        )?;
        self.search.restore(node_count)
    }
}

/// The heuristic: the cost to a box around all starts.
#[inline]
fn estimate(map: &impl Map, [low, high]: [Vec2; 2], point: Vec2) -> f32 {
    WEIGHT * map.estimate(point, point.max(low).min(high))
}

/// Where a route to `goal` ends, if walls do not cut it off. A goal on open ground counts as reached from
/// as near as the unit fits, which in a corner is √2 radii away. Of equally near places it takes the one
/// toward `from`.
fn place_near(map: &impl Map, goal: Vec2, radius: f32, from: Vec2) -> (RouteEnd, Vec2) {
    if map.is_open(goal) {
        let place = map.push_out(goal, radius);
        if map.fits(place, 0.97 * radius) && place.distance(goal) <= 1.5 * radius {
            return (RouteEnd::Goal, place);
        }
    }
    let nearest = map.nearest_node(
        goal + (from - goal).normalize_or_zero() * (0.1 * radius),
        8.0 * map.step_length(radius) + radius,
        radius,
        |_, _| true,
    );
    let is_near =
        |&place: &Vec2| place.distance(goal) <= 1.5 * radius && map.is_clear(place, goal, 0.0);
    (
        if nearest.as_ref().is_some_and(is_near) { RouteEnd::Goal } else { RouteEnd::Nearest },
        nearest.unwrap_or(goal),
    )
}
