//! The `crowd` scene in the window: RTS-style commands, wall painting and the inspector.

use anyhow::Result;
use glam::{IVec2, Vec2};
use npcraft_navigation::{Activity, Order, Status, UnitId};

use super::drawing;
use super::settings::CrowdSettings;
use super::state::CrowdScene;
use super::trip::Trip;
use crate::picture::colour::{VIOLET, WHITE};
use crate::runner::{Command, Handle, Inspection, Interactive, Notice};
use crate::scenes::editing::{paintable, refusal};

impl Interactive for CrowdScene {
    const RESUME_HINT: Notice = Some("Select agents and send them somewhere to go on.");

    fn can_paint(&self) -> bool {
        self.has_map
    }

    fn paint(
        &mut self,
        settings: &CrowdSettings,
        cells: &[IVec2],
        is_wall: bool,
    ) -> Result<Notice> {
        if !self.has_map {
            return Ok(None);
        }
        let bodies = self.navigator.units().map(|(_, unit)| (unit.position, unit.radius));
        let goals = self.trips.iter().filter_map(|trip| Some((trip.goal?, 0.0)));
        for cell in paintable(&self.grid, cells, is_wall, bodies.chain(goals)) {
            self.grid.set_open(cell, !is_wall)?;
            self.wait_for_replanning(settings);
        }
        Ok(refusal(&self.grid, cells, is_wall))
    }

    /// Only the selected agent's goal: a handle on every goal would hide the crowd.
    fn handles(&self, selected: Option<u64>) -> Vec<Handle> {
        let handle = |id| Some(Handle { name: "goal", id, position: self.trip(id)?.goal? });
        Vec::from_iter(selected.and_then(handle))
    }

    fn drag(&mut self, settings: &mut CrowdSettings, handle: Handle, to: Vec2) -> Result<()> {
        self.command(settings, &[handle.id], Command::GoTo(to))
    }

    const TAKES_COMMANDS: bool = true;

    fn command(&mut self, settings: &CrowdSettings, ids: &[u64], command: Command) -> Result<()> {
        let (origin, size) = drawing::view(self);
        let goal = command.point().map(|point| point.max(origin).min(origin + size));
        let units: Vec<UnitId> = ids.iter().filter_map(|&id| Some(self.trip(id)?.unit)).collect();
        let standing = if matches!(command, Command::Hold) { Order::Hold } else { Order::Stop };
        let order = goal.map_or(standing, Order::GoTo);
        match command {
            Command::Queue(_) => self.navigator.queue_group(&units, order)?,
            _ => self.navigator.order_group(&units, order)?,
        }
        for &id in ids {
            let Some(index) = self.index_of(id) else { continue };
            let trip = &mut self.trips[index];
            let start = self.navigator.unit(trip.unit)?.position;
            *trip = Trip { start, goal, is_in_group: units.len() > 1, has_arrived: false, ..*trip };
            trip.record_arrival(&self.navigator)?;
        }
        self.wait_for_replanning(settings);
        Ok(())
    }

    fn inspect(&self, _: &CrowdSettings, id: u64) -> Option<Inspection> {
        let (trip, mut inspection) = (self.trip(id)?, Inspection::default());
        let (unit, status) = (self.navigator.unit(trip.unit).ok()?, self.status(trip));
        inspection.add_line(match self.navigator.activity(trip.unit).ok()? {
            Activity::Holding => format!("{status}, holds its ground"),
            Activity::Planning => format!("{status}, waits for a route"),
            Activity::WaitingForTurn => format!("{status}, waits for its turn"),
            Activity::MakingWay => format!("{status}, makes way"),
            Activity::Returning => format!("{status}, returns to its place"),
            Activity::Escaping => format!("{status}, walks out of an overlap"),
            Activity::Walking if status == Status::Unreachable => {
                format!("{status}, goes as near as it can")
            }
            _ => status.to_string(),
        });
        inspection.show_path(trip.route_ahead(&self.navigator, self.walls()).ok()?, VIOLET);
        inspection.show_velocity("velocity", unit.position, unit.velocity, WHITE);
        Some(inspection)
    }
}

impl CrowdScene {
    fn index_of(&self, id: u64) -> Option<usize> {
        self.trips.binary_search_by_key(&id, |trip| trip.id.into()).ok()
    }

    fn trip(&self, id: u64) -> Option<&Trip> {
        self.index_of(id).map(|index| &self.trips[index])
    }
}
