//! The state and step of the `crowd` scene.
//!
//! A [`Navigator`] does the pathfinding and collision avoidance. The scene applies timed edits to
//! the map, and measures arrivals and overlap.

use anyhow::Result;
use glam::Vec2;
use npcraft_navigation::{BitGrid, Layout, Navigator, Order, Status};
use npcraft_steering::NeighbourGrid;
use serde::{Deserialize, Serialize};

use super::edits::Edit;
use super::extent::{self, Groups};
use super::settings::CrowdSettings;
use super::spawns::Spawn;
use super::trip::Trip;

/// Overlap is measured only after this long, so that agents that spawn on one spot can separate.
const GRACE_SECONDS: u64 = 2;
/// After an edit or an order, the run continues for at least this long if any agent is unreachable
/// or stuck, since that agent may now find a route.
const REPLAN_SECONDS: u64 = 5;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CrowdScene {
    /// The user's map, or else an open grid around the crowd.
    pub grid: BitGrid,
    pub has_map: bool,
    /// The lowest and highest corner of all starts and goals.
    pub bounds: [Vec2; 2],
    pub navigator: Navigator,
    /// One for each agent that has not left, by id.
    pub trips: Vec<Trip>,
    /// The pending edits, with the next one last.
    pub edits: Vec<Edit>,
    /// The number of agents that have arrived and left.
    pub departed: u32,
    pub steps: u64,
    /// The step until which the run waits for replanning. See [`REPLAN_SECONDS`].
    pub waits_until: u64,
    /// The deepest overlap of two agents so far, as a share of the smaller radius.
    pub worst_overlap: f32,
    #[serde(skip)]
    pub neighbours: NeighbourGrid,
}

impl CrowdScene {
    /// The user's map. The open plane has none.
    pub fn walls(&self) -> Option<&BitGrid> {
        self.has_map.then_some(&self.grid)
    }

    /// Adds the agents, and gives them their orders. `bounds` is given only when an old save is
    /// migrated.
    pub fn with_agents(
        spawns: &[Spawn],
        map: Option<BitGrid>,
        bounds: Option<[Vec2; 2]>,
        settings: &CrowdSettings,
    ) -> Result<Self> {
        let (groups, has_map) = (Groups::of(spawns), map.is_some());
        let [low, high] = groups.bounds(spawns);
        let bounds = bounds.unwrap_or([low, high]);
        let (grid, layout) = match map {
            Some(map) => (map, Layout::default()),
            None => extent::open_plane(spawns, [low.min(bounds[0]), high.max(bounds[1])])?,
        };
        let (mut navigator, mut trips) = (Navigator::new(&grid, layout)?, Vec::new());
        for (id, spawn) in (0..).zip(spawns) {
            let (unit, start, goal) =
                (navigator.add(spawn.unit)?, spawn.unit.position, spawn.goal());
            navigator.order(unit, spawn.order.clone())?;
            let is_in_group = goal.is_some_and(|goal| groups.is_shared(goal));
            if let Some(exit) = goal.filter(|_| is_in_group && settings.leave) {
                // A group only gathers around its final goal, but every member passes through a
                // waypoint. Queueing the exit again makes the first order a waypoint.
                navigator.queue(unit, Order::GoTo(exit))?;
            }
            trips.push(Trip { id, unit, start, goal, is_in_group, has_arrived: false });
        }
        Ok(Self {
            grid,
            has_map,
            bounds,
            navigator,
            trips,
            edits: Vec::new(),
            departed: 0,
            steps: 0,
            waits_until: 0,
            worst_overlap: 0.0,
            neighbours: NeighbourGrid::default(),
        })
    }

    /// Takes one step: applies the edits that are due, moves all agents, and records the results.
    pub fn advance(&mut self, settings: &CrowdSettings) -> Result<()> {
        // Agents leave one step after they arrive, so that a trace shows the arrival.
        for trip in self.trips.extract_if(.., |trip| settings.leave && trip.has_arrived) {
            self.navigator.remove(trip.unit)?;
            self.departed += 1;
        }
        let time = (self.steps as f64 / f64::from(settings.rate)) as f32;
        while let Some(edit) = self.edits.pop_if(|edit| edit.time <= time) {
            self.grid.set_open(edit.cell, edit.is_open)?;
            self.wait_for_replanning(settings);
        }

        self.navigator.step(&self.grid, 1.0 / settings.rate as f32)?;

        self.steps = self.steps.saturating_add(1);
        self.trips.iter_mut().try_for_each(|trip| trip.record_arrival(&self.navigator))?;
        if self.steps >= GRACE_SECONDS * u64::from(settings.rate) {
            let overlap = self.navigator.deepest_overlap(&mut self.neighbours);
            self.worst_overlap = self.worst_overlap.max(overlap);
        }
        Ok(())
    }

    pub fn wait_for_replanning(&mut self, settings: &CrowdSettings) {
        self.waits_until = self.steps.saturating_add(REPLAN_SECONDS * u64::from(settings.rate));
    }

    pub fn status(&self, trip: &Trip) -> Status {
        trip.status(&self.navigator).unwrap_or(Status::Idle)
    }

    /// The number of agents that satisfy `counts`, plus all that have left.
    pub fn count(&self, counts: impl Fn(&Trip) -> bool) -> u64 {
        u64::from(self.departed) + self.trips.iter().filter(|trip| counts(trip)).count() as u64
    }
}
