//! [`Trip`]: the `crowd` scene's record of one agent's start and goal, and the rules for when the
//! agent has arrived and when the scene may end.

use glam::Vec2;
use npcraft_navigation::{Activity, BitGrid, Error, Navigator, Order, Status, UnitId};
use serde::{Deserialize, Serialize};

use crate::scenes::units;

/// An agent has arrived once it has been this near its goal.
const ARRIVAL_RADIUS: f32 = 0.5;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trip {
    /// The agent's id in the trace.
    pub id: u32,
    pub unit: UnitId,
    pub start: Vec2,
    /// The last waypoint. An idle agent has none.
    pub goal: Option<Vec2>,
    /// Whether other agents share the goal. The agent then also arrives by settling in their group.
    pub is_in_group: bool,
    pub has_arrived: bool,
}

impl Trip {
    /// The navigator's status, except that an agent within [`ARRIVAL_RADIUS`] of its goal has
    /// arrived even if it is still moving.
    pub fn status(&self, navigator: &Navigator) -> Result<Status, Error> {
        Ok(match navigator.status(self.unit)? {
            Status::Moving if self.is_at_goal(navigator)? => Status::Arrived,
            status => status,
        })
    }

    pub fn record_arrival(&mut self, navigator: &Navigator) -> Result<(), Error> {
        self.has_arrived = self.has_arrived
            || self.is_at_goal(navigator)?
            || self.is_in_group && navigator.status(self.unit)? == Status::Arrived;
        Ok(())
    }

    /// Whether the agent is still moving, which keeps the scene running. With `may_replan`, an
    /// unreachable or stuck agent counts too, since a route may just have opened.
    pub fn is_active(&self, navigator: &Navigator, may_replan: bool) -> Result<bool, Error> {
        let is_at_rest =
            matches!(navigator.activity(self.unit)?, Activity::Resting | Activity::Holding)
                && navigator.unit(self.unit)?.velocity == Vec2::ZERO;
        Ok(match self.status(navigator)? {
            Status::Moving => true,
            Status::Arrived => !self.has_arrived && !is_at_rest,
            Status::Idle => !is_at_rest,
            Status::Unreachable | Status::Stuck => !is_at_rest || may_replan,
        })
    }

    /// The agent's position, the rest of its route as far as the first of any `walls`, and then its
    /// queued waypoints.
    pub fn route_ahead(
        &self,
        navigator: &Navigator,
        walls: Option<&BitGrid>,
    ) -> Result<Vec<Vec2>, Error> {
        let mut points = units::route_ahead(navigator, Some(self.unit));
        if let Some(walls) = walls
            && let [first, _, ..] = &mut units::between_walls(&points, walls)[..]
        {
            return Ok(std::mem::take(first));
        }
        for order in navigator.orders(self.unit)?.skip(1) {
            if let Order::GoTo(waypoint) = order {
                points.push(waypoint);
            }
        }
        Ok(points)
    }

    fn is_at_goal(&self, navigator: &Navigator) -> Result<bool, Error> {
        let Some(goal) = self.goal else { return Ok(false) };
        Ok(navigator.unit(self.unit)?.position.distance(goal) <= ARRIVAL_RADIUS
            && navigator.orders(self.unit)?.all(|order| order == Order::GoTo(goal)))
    }
}
