//! What one side knows of the whole field: where it is strong.

use anyhow::{Result, ensure};
use glam::IVec2;
use npcraft_influence_map::{Layer, Propagation};
use npcraft_pathfinding::{Grid, LiveMap};
use serde::{Deserialize, Serialize};

use super::land::Land;

/// Influence halves every six cells.
pub const DECAY: f32 = 0.115;

#[derive(Serialize, Deserialize)]
pub struct Army {
    pub influence: Layer,
}

/// Where a squad is, and its strength from 0 to 1.
pub type Banner = (IVec2, f32);

impl Army {
    pub fn new(land: &Land, own: &[Banner]) -> Result<Self> {
        let mut influence = Layer::new(&land.terrain);
        influence.flood(&land.terrain, &propagation(), own.iter().copied())?;
        Ok(Self { influence })
    }

    pub fn spread_influence(&mut self, land: &Land, own: &[Banner]) -> Result<()> {
        self.influence.propagate(&land.terrain, &propagation())?;
        for &(cell, strength) in own {
            self.influence.raise(&land.terrain, cell, strength)?;
        }
        Ok(())
    }

    pub fn check(&self, map: &LiveMap) -> Result<()> {
        ensure!(self.influence.size() == map.size(), "an army is on another map");
        let is_in_range = self.influence.values().iter().all(|value| (0.0..=1.0).contains(value));
        ensure!(is_in_range, "an army's influence is not from 0 to 1");
        Ok(())
    }
}

fn propagation() -> Propagation {
    Propagation::default().with_decay(DECAY)
}
