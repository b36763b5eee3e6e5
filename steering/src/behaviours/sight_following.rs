//! Following by sight: straight to the furthest point of a route that can be walked to.
//!
//! That takes the zigzag out of a path of grid cells. It also suits an agent in a crowd, which is
//! pushed off its route and has no reason to go back to it.

use super::arrive::{braking_speed, tolerance};
use super::route::Visits;
use crate::{Agent, Repeat, RouteState, Steering, Vector};

/// How many points back an agent looks, when it has been pushed behind a wall.
const LOOK_BACK: u64 = 16;

/// The shares of its radius that must be clear for an agent to take a point as its target, and to
/// keep it. If they were the same, one that is jostled in a door would turn back and forth.
const TO_TAKE: f32 = 0.9;
const TO_KEEP: f32 = 0.1;

/// Follows a route once, and comes to rest at its end. `is_clear(from, to, radius)` says whether a
/// disc can go straight there, as [`Walls::is_clear`](crate::Walls::is_clear) does. It is usually asked
/// twice in a frame. Points should be close together, such as every cell of a path.
///
/// An empty route says nothing. An agent that sees none of the last 16 points makes for the same one
/// as before, and counts as [lost](RouteState::is_lost).
pub fn follow_by_sight<A: Agent>(
    agent: &A,
    route: &[A::Vector],
    progress: &mut RouteState,
    is_clear: impl Fn(A::Vector, A::Vector, f32) -> bool,
) -> Steering<A::Vector> {
    let Some(visits) = Visits::new(route, Repeat::Once) else { return Steering::NONE };
    let offset_to = |visit| visits.at(visit) - agent.position();
    let sees = |visit, share| is_clear(agent.position(), visits.at(visit), share * agent.radius());
    let reach = (agent.radius() / 2.0).max(tolerance(agent));

    let before = progress.passed.min(route.len() as u64 - 1);
    let mut visit = before;
    while !visits.is_last(visit) && (sees(visit + 1, TO_TAKE) || offset_to(visit).length() <= reach)
    {
        visit += 1;
    }
    // A point will do if it was taken just now, or is still in sight, or if the agent stands on the one
    // before it, from which the route itself leads there.
    let in_sight = (visit.saturating_sub(LOOK_BACK)..=visit).rfind(|&earlier| {
        earlier > before
            || sees(earlier, TO_KEEP)
            || offset_to(earlier.saturating_sub(1)).length() <= reach
    });
    let visit = in_sight.unwrap_or(visit);
    let is_done = visits.is_last(visit) && offset_to(visit).length() <= reach;
    *progress = RouteState { passed: visit, is_done, is_lost: in_sight.is_none() };

    let speed = if visits.is_last(visit) {
        braking_speed(agent, offset_to(visit).length())
    } else {
        agent.max_speed()
    };
    Steering::new(offset_to(visit).with_length(speed)).given(visits.check(visit)).for_agent(agent)
}
