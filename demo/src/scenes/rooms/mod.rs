//! `rooms`: A\*, jump point search and Theta\* race over one map of walls, at the same pace. Their
//! paths are then straightened, by smoothing and by string pulling.

mod drawing;
mod interaction;
mod layout;
mod race;
mod settings;

use anyhow::{Result, ensure};
use npcraft_pathfinding::{Grid, Path};
use serde_json::json;

use super::world_map::WorldMap;
use crate::files::MapFile;
use crate::picture::DrawList;
use crate::picture::map_shapes::centre;
use crate::runner::{About, RngSource, Scene};
use crate::wording::grouped;
pub use race::Rooms;
use race::SEARCHES;
use settings::RoomsSettings;

const STEPS_PER_SECOND: u32 = 20;

impl Scene for Rooms {
    type Settings = RoomsSettings;

    const ABOUT: About = About {
        name: "rooms",
        title: "Jumps and straight lines",
        watch: "A* expands cell after cell. Jump point search scans across a room, and expands \
                only the cells where a best path may turn, so it finds a path of the same length \
                first. Smoothing and Theta* leave the eight directions of the grid.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: true,
        layers: &["map", "expanded", "frontier", "path", "string"],
    };

    fn new(settings: &RoomsSettings, mut rng: RngSource, map: Option<&MapFile>) -> Result<Self> {
        let random = &mut rng.generator();
        let world =
            WorldMap::try_from(map.map_or_else(|| layout::generate(random), MapFile::walls)?)?;
        world.check_open([("from", settings.from.map(centre)), ("to", settings.to.map(centre))])?;
        let [from, to] = match map {
            None => layout::ENDS,
            Some(map) => {
                let from = world.random_open_position(map, random)?;
                let from = settings.from.map_or(from, centre);
                [from, world.random_reachable_position(from, random)].map(|end| end.as_ivec2())
            }
        };
        let ends = [settings.from.unwrap_or(from), settings.to.unwrap_or(to)];
        let mut rooms = Self {
            grid: world.grid,
            ends,
            budget: 0,
            racers: Default::default(),
            has_restarted: false,
        };
        rooms.start_race()?;
        Ok(rooms)
    }

    fn restore(&mut self, _: &RoomsSettings) -> Result<()> {
        ensure!(self.ends.iter().all(|&end| self.grid.contains(end)), "an end is off the map");
        let budget = self.budget;
        self.start_race()?;
        self.resume_race(budget)
    }

    fn default_seconds(settings: &RoomsSettings) -> f64 {
        settings.sweep_seconds + 1.0
    }

    fn step(&mut self, settings: &RoomsSettings) -> Result<()> {
        let steps_in_a_sweep = settings.sweep_seconds * f64::from(STEPS_PER_SECOND);
        self.resume_race(
            (f64::from(self.grid.size().element_product()) / steps_in_a_sweep).ceil() as u64
        )
    }

    fn is_over(&self) -> bool {
        self.racers.iter().all(|racer| racer.outcome.is_some())
    }

    fn metrics(&self, _: &RoomsSettings) -> serde_json::Value {
        let mut metrics = json!({
            "from": self.ends[0],
            "to": self.ends[1],
            "finished": self.is_over(),
            "smoothed": self.smoothed().map(|path| path.cost()),
        });
        for ((_, name), racer) in SEARCHES.into_iter().zip(&self.racers) {
            metrics[name] = json!({ "cost": racer.path().map(Path::cost), "expanded": racer.search.expanded() });
        }
        metrics
    }

    fn summary(&self, _: &RoomsSettings) -> String {
        let [astar, jumps, theta] = (self.racers.each_ref())
            .map(|racer| format!("{} ({})", grouped(racer.search.expanded()), racer.result()));
        format!("expanded: A* {astar}, jump point search {jumps}, Theta* {theta}")
    }

    fn draw(&self, _: &RoomsSettings) -> DrawList {
        drawing::draw(self)
    }
}
