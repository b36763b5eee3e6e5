//! `rooms`: A\*, jump point search and Theta\* race over one map of walls, at the same pace. Their
//! paths are then straightened, by smoothing and by string pulling.

mod drawing;
mod interaction;
mod layout;

use anyhow::{Result, ensure};
use glam::IVec2;
use npcraft_pathfinding::{Algorithm, BitGrid, Grid, Outcome, Path, Query, Search};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::world_map::WorldMap;
use crate::files::MapFile;
use crate::picture::DrawList;
use crate::picture::map_shapes::centre;
use crate::runner::{About, RngSource, Scene, settings};
use crate::wording::{grouped, readable_cost};

const STEPS_PER_SECOND: u32 = 20;

/// Each search, with its name in the metrics, which is that of `npcraft path --algorithm`.
const SEARCHES: [(Algorithm, &str); 3] = [
    (Algorithm::AStar, "astar"),
    (Algorithm::JumpPoint, "jps"),
    (Algorithm::AnyAngle, "any-angle"),
];

settings! {
    pub struct RoomsSettings {
        /// The pace: the simulated seconds in which one search could expand the whole map.
        sweep_seconds: f64 = 20.0 => 0.05..=3600.0,
        /// The start, as `[x, y]` on open ground. Without it, a corner room, or on your map a random cell.
        from: Option<IVec2> = None,
        /// The goal, in the same way.
        to: Option<IVec2> = None,
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rooms {
    grid: BitGrid,
    ends: [IVec2; 2],
    /// The expansions that each search has been allowed so far. A sliced search equals a whole one, so
    /// loading a save repeats the searches with this budget.
    budget: u64,
    #[serde(skip)]
    racers: [Racer; 3],
    /// Whether the user has restarted the race, and the clock has yet to follow.
    #[serde(skip)]
    has_restarted: bool,
}

#[derive(Default)]
struct Racer {
    search: Search,
    /// `None` while the search goes on.
    outcome: Option<Outcome>,
}

impl Racer {
    fn path(&self) -> Option<&Path> {
        self.outcome.as_ref()?.path()
    }

    fn result(&self) -> String {
        match (self.path(), &self.outcome) {
            (Some(path), _) => format!("length {}", readable_cost(path.cost())),
            (None, Some(_)) => "no path".to_owned(),
            (None, None) => "searching".to_owned(),
        }
    }
}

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

impl Rooms {
    fn start_race(&mut self) -> Result<()> {
        let [from, to] = self.ends;
        for (racer, (algorithm, _)) in self.racers.iter_mut().zip(SEARCHES) {
            racer.search.start(&self.grid, Query::new(from, to).with_algorithm(algorithm))?;
            racer.outcome = None;
        }
        self.budget = 0;
        Ok(())
    }

    fn resume_race(&mut self, budget: u64) -> Result<()> {
        self.budget = self.budget.saturating_add(budget);
        for racer in self.racers.iter_mut().filter(|racer| racer.outcome.is_none() && budget > 0) {
            let outcome = racer.search.resume(&self.grid, budget)?;
            racer.outcome = (!matches!(outcome, Outcome::Paused)).then_some(outcome);
        }
        Ok(())
    }

    /// The path of jump point search, smoothed.
    fn smoothed(&self) -> Option<Path> {
        self.racers[1].path()?.smoothed(&self.grid)
    }
}
