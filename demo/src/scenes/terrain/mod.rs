//! `terrain`: Dijkstra's algorithm, A\*, bidirectional search and weighted A\* race over one height
//! map. Each search is time-sliced, with the same budget of expansions in every step.
//!
//! `race.rs` has the state and starts the searches. This file connects them to the runner.

mod drawing;
mod interaction;
mod landscape;
mod race;
mod settings;

use anyhow::{Result, ensure};
use glam::{IVec2, vec2};
use npcraft_pathfinding::{Error, Grid, HeightMap, Path};
use serde_json::json;

use crate::files::MapFile;
use crate::picture::DrawList;
use crate::runner::{About, BadSetting, RngSource, Scene};
use crate::wording::{cell_name, grouped, readable_cost};
pub use race::Terrain;
use race::{CHARTED_WEIGHTS, Racer};
use settings::TerrainSettings;

const STEPS_PER_SECOND: u32 = 20;

/// The names of the four searches in the metrics, which are those of `npcraft path --algorithm`.
const NAMES: [&str; 4] = ["dijkstra", "astar", "bidirectional", "weighted"];

impl Scene for Terrain {
    type Settings = TerrainSettings;

    const ABOUT: About = About {
        name: "terrain",
        title: "Four searches over the same hills",
        watch: "Climbing is expensive and descending is cheap. All four searches expand cells at \
                the same pace, so the one with the fewest expansions finishes first. Three of them \
                end with the best cost. Weighted A* may pay more, and often finishes sooner, but \
                the charts show that a higher weight does not always save work.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: true,
        layers: &["map", "expanded", "frontier", "path", "charts"],
    };

    fn new(settings: &TerrainSettings, mut rng: RngSource, map: Option<&MapFile>) -> Result<Self> {
        let map = match map {
            Some(file) => file.heights(settings.scale),
            None => landscape::generate(settings.scale, &mut rng.generator()),
        };
        let map = map.map_err(attribute_to_scale)?;
        let position = |x, y| (map.size().as_vec2() * vec2(x, y)).as_ivec2();
        let from = on_map(&map, "from", settings.from.unwrap_or(position(0.2, 0.3)))?;
        let to = on_map(&map, "to", settings.to.unwrap_or(position(0.85, 0.7)))?;
        let (racers, trade_offs, relief) = Default::default();
        let mut terrain = Self { map, from, to, racers, trade_offs, relief, has_restarted: false };
        terrain.start_race(settings)?;
        Ok(terrain)
    }

    fn restore(&mut self, settings: &TerrainSettings) -> Result<()> {
        ensure!(
            self.map.contains(self.from) && self.map.contains(self.to),
            "an end is off the map"
        );
        let weights = self.trade_offs.iter().map(|trade_off| trade_off.weight);
        ensure!(weights.eq(CHARTED_WEIGHTS), "the save's charts have other weights");
        for (racer, algorithm) in self.racers.iter().zip(settings.algorithms()) {
            // A search gives no path on any map but the one that it began on.
            let belongs = racer.search.best_so_far(&self.map).is_some();
            ensure!(belongs, "a search does not belong to its map");
            ensure!(racer.search.algorithm() == Some(algorithm), "a search is of the wrong kind");
            let mut points = racer.path.iter().flat_map(Path::points);
            ensure!(points.all(|&cell| self.map.contains(cell)), "a path leaves the map");
        }
        Ok(())
    }

    /// Long enough for every search: the bidirectional one may expand a cell once from each end.
    fn default_seconds(settings: &TerrainSettings) -> f64 {
        2.0 * settings.sweep_seconds + 1.0
    }

    fn step(&mut self, settings: &TerrainSettings) -> Result<()> {
        let steps_in_a_sweep = settings.sweep_seconds * f64::from(STEPS_PER_SECOND);
        let budget = (self.map.heights().len() as f64 / steps_in_a_sweep).ceil() as u64;
        for racer in self.racers.iter_mut().filter(|racer| racer.path.is_none()) {
            racer.path = racer.search.resume(&self.map, budget)?.into_path();
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.racers.iter().all(|racer| racer.path.is_some())
    }

    fn metrics(&self, _: &TerrainSettings) -> serde_json::Value {
        let mut metrics = json!({
            "from": self.from,
            "to": self.to,
            "finished": self.is_over(),
            "weights": self.trade_offs,
        });
        for (name, Racer { search, path }) in NAMES.into_iter().zip(&self.racers) {
            let cost = path.as_ref().map(Path::cost);
            metrics[name] = json!({ "cost": cost, "expanded": search.expanded() });
        }
        metrics
    }

    fn summary(&self, _: &TerrainSettings) -> String {
        let [dijkstra, astar, bidirectional, weighted] =
            self.racers.each_ref().map(|racer| grouped(racer.search.expanded()));
        let [_, best_cost, _, weighted_cost] =
            self.racers.each_ref().map(|racer| match &racer.path {
                Some(path) => format!("cost {}", readable_cost(path.cost())),
                None => "no path yet".to_owned(),
            });
        format!(
            "expanded: Dijkstra {dijkstra}, bidirectional {bidirectional}, A* {astar} ({best_cost}), \
             weighted {weighted} ({weighted_cost})"
        )
    }

    fn draw(&self, _: &TerrainSettings) -> DrawList {
        drawing::draw(self)
    }
}

/// Attributes an overflow of step costs to the setting `scale`, so that the runner can say where
/// the user set it.
fn attribute_to_scale(error: anyhow::Error) -> anyhow::Error {
    if !matches!(error.downcast_ref(), Some(Error::ScaleOverflow { .. })) {
        return error;
    }
    error.context(BadSetting { key: "scale", reason: "is too large for this map".to_owned() })
}

fn on_map(map: &HeightMap, key: &'static str, cell: IVec2) -> Result<IVec2, BadSetting> {
    if map.contains(cell) {
        return Ok(cell);
    }
    let reason =
        format!("is off the map, whose cells run from 0,0 to {}", cell_name(map.size() - 1));
    Err(BadSetting { key, reason })
}
