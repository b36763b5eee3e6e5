//! `crowd`: local collision avoidance. Agents from a CSV file, or on a circle, each get one order,
//! and a `Navigator` takes them past each other.
//!
//! `state.rs` has the step, and is the file to read first. This file connects the scene to the
//! runner.

mod drawing;
mod edits;
mod extent;
mod interaction;
mod migration;
mod settings;
mod spawns;
mod state;
mod trip;

use anyhow::{Context, Result, ensure};
use npcraft_navigation::{Grid, Status};
use serde_json::json;

use super::units::check_handles;
use crate::files::{InputFile, MapFile};
use crate::picture::DrawList;
use crate::runner::{About, Agent, BadSetting, RngSource, SavedState, Scene};
use crate::wording::{counted, grouped};
use migration::OldCrowdScene;
use settings::{CrowdSettings, DEFAULT_RATE};
use spawns::MAX_AGENTS;
pub use state::CrowdScene;
use trip::Trip;

impl Scene for CrowdScene {
    type Settings = CrowdSettings;

    const ABOUT: About = About {
        name: "crowd",
        title: "Local avoidance in a crowd",
        watch: "Nobody is in charge. On the circle, which the seed rotates, everyone heads for the \
                far side. Blocked agents veer to one side, so the jam in the middle turns into a \
                roundabout. At a door, opposing agents take turns, and a group gathers around its goal.",
        steps_per_second: DEFAULT_RATE,
        has_end: true,
        layers: &["map", "goals", "routes", "agents", "velocities", "statuses"],
    };

    fn new(settings: &CrowdSettings, mut rng: RngSource, file: Option<&MapFile>) -> Result<Self> {
        let (mut map, random) = (file.map(MapFile::walls).transpose()?, &mut rng.generator());
        if settings.door && (map.is_some() || settings.agents.is_some()) {
            let reason = "has a map and agents of its own, so it takes neither".to_owned();
            return Err(BadSetting { key: "door", reason }.into());
        }
        let agents = match (&settings.agents, map.as_ref().zip(file)) {
            (Some(path), _) => spawns::read(&InputFile::read(path)?, map.as_ref())?,
            (None, Some((map, file))) => {
                spawns::scattered(settings.count, map, random).with_context(|| file.name())?
            }
            (None, None) if settings.door => spawns::squads(
                settings.count,
                map.insert(spawns::two_rooms(settings.count)?),
                random,
            ),
            (None, None) => spawns::circle(settings.count, random),
        };
        let edits = match (&settings.edits, &map) {
            (Some(path), Some(map)) => edits::read(&InputFile::read(path)?, map)?,
            (Some(_), None) => {
                let reason = "needs --map, as the open plane has no cells".to_owned();
                return Err(BadSetting { key: "edits", reason }.into());
            }
            (None, _) => Vec::new(),
        };
        Ok(Self { edits, ..Self::with_agents(&agents, map, None, settings)? })
    }

    fn migrate(saved: &SavedState, settings: &CrowdSettings) -> Result<Option<Self>> {
        saved
            .has_field("bodies")
            .then(|| saved.parse::<OldCrowdScene>()?.migrate(settings))
            .transpose()
    }

    fn restore(&mut self, _: &CrowdSettings) -> Result<()> {
        let (trips, count) = (&self.trips, self.count(|_| true));
        check_handles(&self.navigator, trips.iter().map(|trip| trip.unit))?;
        ensure!(count <= MAX_AGENTS as u64, "it claims {count} agents");
        ensure!(
            trips.is_sorted_by(|one, next| one.id < next.id)
                && trips.last().is_none_or(|last| u64::from(last.id) < count),
            "its agents' ids are out of order"
        );
        ensure!(
            self.edits.iter().all(|edit| self.grid.contains(edit.cell)),
            "an edit is off the map"
        );
        ensure!(
            self.bounds[0].cmple(self.bounds[1]).all(),
            "its lower bound exceeds its upper bound"
        );
        Ok(())
    }

    fn own_steps(&self) -> Option<u64> {
        Some(self.steps)
    }

    fn steps_per_second(settings: &CrowdSettings) -> u32 {
        settings.rate
    }

    fn continues_after_end(settings: &CrowdSettings) -> bool {
        settings.linger
    }

    fn default_seconds(settings: &CrowdSettings) -> f64 {
        if settings.agents.is_some() { 3600.0 } else { 120.0 }
    }

    fn step(&mut self, settings: &CrowdSettings) -> Result<()> {
        self.advance(settings)
    }

    fn is_over(&self) -> bool {
        let may_replan = self.steps < self.waits_until;
        let is_active = |trip: &Trip| trip.is_active(&self.navigator, may_replan) == Ok(true);
        self.edits.is_empty() && !self.trips.iter().any(is_active)
    }

    fn metrics(&self, _: &CrowdSettings) -> serde_json::Value {
        let mut statuses = vec![Status::Arrived; self.count(|_| true) as usize];
        self.trips.iter().for_each(|trip| statuses[trip.id as usize] = self.status(trip));
        json!({
            "agents": self.count(|_| true),
            "arrived": self.count(|trip| trip.has_arrived),
            "finished": self.trips.iter().all(|trip| trip.has_arrived || trip.goal.is_none()),
            "worst_overlap": self.worst_overlap,
            "statuses": statuses,
        })
    }

    fn summary(&self, _: &CrowdSettings) -> String {
        let others = [Status::Idle, Status::Unreachable, Status::Stuck].map(|status| {
            match self.trips.iter().filter(|trip| self.status(trip) == status).count() {
                0 => String::new(),
                count => format!(", {} {status}", grouped(count as u64)),
            }
        });
        format!(
            "{} of {} arrived in {}{}; the worst overlap was {:.0}% of a radius",
            grouped(self.count(|trip| trip.has_arrived)),
            counted(self.count(|_| true), "agent"),
            counted(self.steps, "step"),
            others.concat(),
            100.0 * self.worst_overlap
        )
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        self.trips.iter().filter_map(|trip| {
            let position = self.navigator.unit(trip.unit).ok()?.position;
            Some(Agent { id: trip.id.into(), kind: "agent", position })
        })
    }

    fn draw(&self, _: &CrowdSettings) -> DrawList {
        drawing::draw(self)
    }
}
