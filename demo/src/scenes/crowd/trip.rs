//! What the scene knows of one agent beside its unit, and when that agent counts as arrived.

use glam::Vec2;
use npcraft_navigation::{Activity, Error, Navigator, Order, Status, UnitId};
use serde::{Deserialize, Serialize};

use crate::scenes::units::route_ahead;

/// An agent has arrived once it has been this near its goal.
const ARRIVAL: f32 = 0.5;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trip {
    /// The agent's id in the trace.
    pub id: u32,
    pub unit: UnitId,
    pub start: Vec2,
    /// The last of its waypoints. An idle agent has none.
    pub goal: Option<Vec2>,
    /// Whether others share its goal. It then also arrives by taking its place among them.
    pub is_in_group: bool,
    pub has_arrived: bool,
}

impl Trip {
    /// The navigator's status, except that an agent at its goal has arrived before it stands still.
    pub fn status(&self, navigator: &Navigator) -> Result<Status, Error> {
        Ok(match navigator.status(self.unit)? {
            Status::Moving if self.is_at_goal(navigator)? => Status::Arrived,
            status => status,
        })
    }

    pub fn note_arrival(&mut self, navigator: &Navigator) -> Result<(), Error> {
        self.has_arrived = self.has_arrived
            || self.is_at_goal(navigator)?
            || self.is_in_group && navigator.status(self.unit)? == Status::Arrived;
        Ok(())
    }

    /// Whether it walks to its goal, to the nearest point to that, or back to its place. `may_go_on` says
    /// that a way may just have opened for those who wait.
    pub fn is_under_way(&self, navigator: &Navigator, may_go_on: bool) -> Result<bool, Error> {
        let is_at_rest =
            matches!(navigator.activity(self.unit)?, Activity::Resting | Activity::Holding)
                && navigator.unit(self.unit)?.velocity == Vec2::ZERO;
        Ok(match self.status(navigator)? {
            Status::Moving => true,
            Status::Arrived => !self.has_arrived && !is_at_rest,
            Status::Idle => !is_at_rest,
            Status::Unreachable | Status::Stuck => !is_at_rest || may_go_on,
        })
    }

    /// The line that it means to walk: from where it is, along its route, and on to its queued waypoints.
    pub fn way_ahead(&self, navigator: &Navigator) -> Result<Vec<Vec2>, Error> {
        let mut points = route_ahead(navigator, Some(self.unit));
        for order in navigator.orders(self.unit)?.skip(1) {
            if let &Order::GoTo(waypoint) = order {
                points.push(waypoint);
            }
        }
        Ok(points)
    }

    fn is_at_goal(&self, navigator: &Navigator) -> Result<bool, Error> {
        let Some(goal) = self.goal else { return Ok(false) };
        Ok(navigator.unit(self.unit)?.position.distance(goal) <= ARRIVAL
            && navigator.orders(self.unit)?.all(|order| *order == Order::GoTo(goal)))
    }
}
