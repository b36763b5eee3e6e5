//! "Go to this point": path following, with a planner to ask for the route.

use alloc::vec::Vec;

use glam::Vec2;

use crate::check::Check;
use crate::settings::with_methods;
use crate::{Agent, PathFollowing, Repeat, RouteState, Steering, Vector, check, follow_by_sight};

/// An agent is stuck if it gets less far than this share of what its top speed would take it.
const STUCK: f32 = 0.1;

/// Goes to a point by whatever route your planner gives. It asks again when the point has moved, or
/// the agent is stuck.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct GoTo {
    /// How the route is followed. It is always followed once.
    pub following: PathFollowing,
    /// How far the goal may move before the planner is asked again: zero or more, and 1 by default.
    /// More saves plans. Until then, a route that ends on the goal is stretched to follow it.
    pub slack: f32,
    /// The seconds without headway, or without a route, after which the planner is asked again: more
    /// than zero, and 1 by default. More saves plans, and leaves a stuck agent pushing for longer.
    pub patience: f32,
}

/// One agent's route, and how it is getting on.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Journey<V = Vec2> {
    route: Vec<V>,
    progress: RouteState,
    /// The goal of the last plan.
    planned_for: Option<V>,
    ends_on_goal: bool,
    /// Where the agent was when it last made headway, and the seconds since.
    mark: V,
    seconds: f32,
}

impl<V: Vector> Journey<V> {
    /// A journey with no plan yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The route in use, from where it was planned. It is empty if the planner found none.
    pub fn route(&self) -> &[V] {
        &self.route
    }

    /// How far along the route the agent is.
    pub fn route_state(&self) -> RouteState {
        self.progress
    }

    /// Makes the next call plan again, as when a door has shut.
    pub fn forget(&mut self) {
        self.planned_for = None;
    }
}

impl Default for GoTo {
    fn default() -> Self {
        Self { following: PathFollowing::default(), slack: 1.0, patience: 1.0 }
    }
}

with_methods!(GoTo {
    with_following => following: PathFollowing,
    with_slack => slack: f32,
    with_patience => patience: f32,
});

impl GoTo {
    /// Follows the route to `goal`. When it needs one, it calls `plan(from, goal)` for the points
    /// after `from`. With no route it says nothing. A route may end short of the goal, and the agent rests
    /// there; if that is by more than the [`slack`](Self::slack), it counts as stuck.
    pub fn steer<A: Agent, Route: IntoIterator<Item = A::Vector>>(
        &self,
        agent: &A,
        goal: A::Vector,
        journey: &mut Journey<A::Vector>,
        plan: impl FnOnce(A::Vector, A::Vector) -> Option<Route>,
        dt: f32,
    ) -> Steering<A::Vector> {
        let following = self.following.with_repeat(Repeat::Once);
        self.keep_planned(agent, goal, journey, plan, dt).map_or_else(Steering::flawed, |()| {
            following.steer(agent, &journey.route, &mut journey.progress)
        })
    }

    /// Like [`steer`](Self::steer), but [follows by sight](follow_by_sight). Being lost counts as being
    /// stuck.
    pub fn steer_by_sight<A: Agent, Route: IntoIterator<Item = A::Vector>>(
        &self,
        agent: &A,
        goal: A::Vector,
        journey: &mut Journey<A::Vector>,
        plan: impl FnOnce(A::Vector, A::Vector) -> Option<Route>,
        is_clear: impl Fn(A::Vector, A::Vector, f32) -> bool,
        dt: f32,
    ) -> Steering<A::Vector> {
        self.keep_planned(agent, goal, journey, plan, dt).map_or_else(Steering::flawed, |()| {
            follow_by_sight(agent, &journey.route, &mut journey.progress, is_clear)
        })
    }

    fn keep_planned<A: Agent, Route: IntoIterator<Item = A::Vector>>(
        &self,
        agent: &A,
        goal: A::Vector,
        journey: &mut Journey<A::Vector>,
        plan: impl FnOnce(A::Vector, A::Vector) -> Option<Route>,
        dt: f32,
    ) -> Check {
        check::agent(agent)?;
        check::vector("goal", goal)?;
        check::amount("dt", dt)?;
        check::amount("slack", self.slack)?;
        check::positive("patience", self.patience)?;

        let position = agent.position();
        let ends_near_goal =
            journey.route.last().is_some_and(|end| end.distance(goal) <= self.slack);
        let has_arrived = journey.progress.is_done && (journey.ends_on_goal || ends_near_goal);
        let is_on_its_way = !journey.route.is_empty()
            && !journey.progress.is_lost
            && position.distance(journey.mark) > STUCK * agent.max_speed() * self.patience;
        journey.seconds += dt;
        if has_arrived || is_on_its_way {
            (journey.mark, journey.seconds) = (position, 0.0);
        }

        let is_current = journey.planned_for.is_some_and(|old| old.distance(goal) <= self.slack);
        if !is_current || journey.seconds >= self.patience {
            journey.route.clear();
            if let Some(points) = plan(position, goal) {
                journey.route.extend([position].into_iter().chain(points));
            }
            journey.ends_on_goal = journey.route.last() == Some(&goal);
            (journey.progress, journey.planned_for) = (RouteState::new(), Some(goal));
            (journey.mark, journey.seconds) = (position, 0.0);
        } else if let Some(end) = journey.route.last_mut().filter(|_| journey.ends_on_goal) {
            *end = goal;
        }
        Ok(())
    }
}
