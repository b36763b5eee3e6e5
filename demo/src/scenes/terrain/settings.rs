//! The settings of `terrain`.

use glam::IVec2;
use npcraft_pathfinding::Algorithm;

use crate::runner::settings;

settings! {
    pub struct TerrainSettings {
        /// The heuristic weight of weighted A\*. The path costs at most this times the best. A
        /// higher weight often gives fewer expansions, but not always.
        pub weight: f64 = 1.5 => 1.0..=1000.0,
        /// A step costs e^(scale × the rise). Raising it sends paths further round steep ground.
        pub scale: f64 = 1.0 => 0.0..=1000.0,
        /// The pace: the simulated seconds in which one search could expand the whole map.
        pub sweep_seconds: f64 = 10.0 => 0.05..=3600.0,
        /// The start, as `[x, y]` on the map. Without it, 20% across and 30% down.
        pub from: Option<IVec2> = None,
        /// The goal. Without it, 85% across and 70% down.
        pub to: Option<IVec2> = None,
    }
}

impl TerrainSettings {
    pub fn algorithms(&self) -> [Algorithm; 4] {
        let weighted = Algorithm::Weighted(self.weight);
        [Algorithm::Dijkstra, Algorithm::AStar, Algorithm::Bidirectional, weighted]
    }
}
