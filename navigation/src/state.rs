//! What a navigator keeps of each unit between steps.

use alloc::collections::VecDeque;

use npcraft_pathfinding::Vec2;

use crate::avoidance::Lookout;
use crate::behaviour::{Manoeuvre, Membership, Progress, Yielding};
use crate::planning::Request;
use crate::route::{Route, RouteEnd};
use crate::traffic::Passage;
use crate::{Activity, Order, Status, Unit, UnitId};

/// What a unit does when no [`Manoeuvre`] interrupts it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Mode {
    Resting,
    Holding,
    /// Goes to its goal.
    Travelling,
    /// Walks at the velocity of an [`Order::Steer`].
    Steered,
    /// Has been pushed from its place, and waits for the traffic to pass.
    Displaced,
    /// Goes back to its place.
    Returning,
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct UnitState {
    pub id: UnitId,
    pub status: Status,
    pub mode: Mode,
    /// The present order is the first.
    pub orders: VecDeque<Order>,
    /// √Σ radius² of the group that it was last ordered with. It passes a waypoint at that distance.
    pub spread: f32,
    /// Where the present order sends it.
    pub goal: Vec2,
    /// The place that it returns to after making way.
    pub home: Vec2,
    pub route: Route,
    /// How the last route to the goal ended, and where.
    pub route_end: (RouteEnd, Vec2),
    pub request: Request,
    pub passage: Passage,
    pub progress: Progress,
    pub membership: Membership,
    pub yielding: Yielding,
    pub manoeuvre: Option<Manoeuvre>,
    /// The route of the manoeuvre.
    pub detour: Route,
    /// A speed limit below the unit's own, for a march.
    pub pace: Option<f32>,
    /// Seconds until the next of its periodic checks.
    pub next_look: f32,
    /// Whether it may overlap a wall or other units, since it was put there or the map has changed.
    pub may_overlap: bool,
    /// Whether it overlapped something in the last step, and so must move apart.
    pub is_overlapping: bool,
    pub lookout: Lookout,
    /// What rounding has dropped from its position.
    pub remainder: Vec2,
}

impl UnitState {
    pub fn new(id: UnitId, position: Vec2) -> Self {
        Self {
            id,
            status: Status::Idle,
            mode: Mode::Resting,
            orders: VecDeque::new(),
            spread: 0.0,
            goal: position,
            home: position,
            route: Route::default(),
            route_end: (RouteEnd::Goal, position),
            request: Request::default(),
            passage: Passage::default(),
            progress: Progress::default(),
            membership: Membership::default(),
            yielding: Yielding::default(),
            manoeuvre: None,
            detour: Route::default(),
            pace: None,
            next_look: 0.0,
            may_overlap: true,
            is_overlapping: false,
            lookout: Lookout::default(),
            remainder: Vec2::ZERO,
        }
    }

    /// Whether it has somewhere to go, apart from a manoeuvre.
    #[inline]
    pub fn is_under_way(&self) -> bool {
        matches!(self.mode, Mode::Travelling | Mode::Returning)
    }

    /// Where its route should lead.
    #[inline]
    pub fn destination(&self) -> Vec2 {
        if self.mode == Mode::Returning { self.home } else { self.goal }
    }

    /// The route that it follows at this moment.
    #[inline]
    pub fn active_route(&self) -> &Route {
        if self.manoeuvre.is_some() { &self.detour } else { &self.route }
    }

    /// Whether its goal is a waypoint, which it passes without stopping.
    #[inline]
    pub fn is_passing_through(&self) -> bool {
        let moves_on =
            self.orders.get(1).is_some_and(|next| !matches!(next, Order::Stop | Order::Hold));
        match self.orders.front() {
            Some(Order::GoTo(_)) => moves_on,
            Some(Order::Patrol(points)) => moves_on || points.len() > 1 && self.orders.len() == 1,
            _ => false,
        }
    }

    /// Whether its order is to keep in range of something.
    #[inline]
    pub fn is_pursuing(&self) -> bool {
        matches!(self.orders.front(), Some(Order::Approach { .. } | Order::Follow { .. }))
    }

    pub fn activity(&self) -> Activity {
        match (&self.manoeuvre, self.mode) {
            (Some(Manoeuvre::Escape(_)), _) => Activity::Escaping,
            (Some(Manoeuvre::GiveWay(_)), _) | (None, Mode::Displaced) => Activity::MakingWay,
            (None, Mode::Resting) => Activity::Resting,
            (None, Mode::Holding) => Activity::Holding,
            (None, _) if self.passage.is_waiting => Activity::WaitingForTurn,
            (None, Mode::Returning) => Activity::Returning,
            (None, Mode::Travelling) if self.route.is_empty() => Activity::Planning,
            (None, Mode::Travelling | Mode::Steered) => Activity::Walking,
        }
    }
}

/// How firmly a unit stands in its place, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    Moving,
    /// It is under way, and has lately made no progress.
    Stalled,
    Resting,
    /// Nothing moves it.
    Fixed,
}

/// What other units need to know of a unit's state. It is small, so that a unit at rest costs little.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Presence {
    pub stance: Stance,
    /// A unit that is not awake is skipped, until it is pushed or given an order.
    pub is_awake: bool,
    /// It waits for its turn at a passage.
    pub is_waiting: bool,
    /// See [`Unit::reaction_time`].
    pub reaction: f32,
    /// See [`Yielding::absence`]. It is zero unless the unit is away from its place.
    pub absence: f32,
    /// See [`Membership::group`].
    pub group: Option<u64>,
}

impl Presence {
    #[inline]
    pub fn of(body: &Unit, state: &UnitState) -> Self {
        let stance = match state.mode {
            _ if body.max_speed == 0.0 => Stance::Fixed,
            _ if state.manoeuvre.is_some() => Stance::Moving,
            Mode::Holding => Stance::Fixed,
            Mode::Resting => Stance::Resting,
            Mode::Displaced => Stance::Stalled,
            Mode::Steered if body.velocity == Vec2::ZERO => Stance::Stalled,
            _ if state.progress.stalls > 0 || state.passage.is_waiting => Stance::Stalled,
            _ => Stance::Moving,
        };
        let is_watching =
            state.is_pursuing() || matches!(state.status, Status::Unreachable | Status::Stuck);
        let is_awake = !matches!(state.mode, Mode::Resting | Mode::Holding)
            || state.manoeuvre.is_some()
            || body.velocity != Vec2::ZERO
            || state.may_overlap
            || state.is_overlapping
            || is_watching;
        let (is_waiting, reaction) = (state.passage.is_waiting, body.reaction_time());
        let is_away = matches!(state.mode, Mode::Displaced | Mode::Returning);
        let absence = if is_away { state.yielding.absence } else { 0.0 };
        Self { stance, is_awake, is_waiting, reaction, absence, group: Membership::group(state) }
    }
}
