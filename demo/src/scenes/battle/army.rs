//! What one side knows of the whole field: where it is strong, and the way to the enemy.

use std::mem;

use anyhow::{Result, ensure};
use glam::IVec2;
use npcraft_influence_map::{Layer, Propagation};
use npcraft_pathfinding::{Flow, FlowField, Graph, Grid, LiveMap, Progress};
use serde::{Deserialize, Serialize};

use super::land::Land;

/// Influence halves every six cells.
pub const DECAY: f32 = 0.115;
/// A step may spend one unit of budget on a flow field for this many cells of the map.
const CELLS_PER_UNIT: u64 = 300;

#[derive(Serialize, Deserialize)]
pub struct Army {
    pub influence: Layer,
    /// Leads to where the enemy's squads were a second or two ago.
    pub to_enemy: FlowField,
    /// Its successor, which is worked out a little in each step.
    next_field: FlowField,
}

/// Where a squad is, and its strength from 0 to 1.
pub type Banner = (IVec2, f32);

impl Army {
    pub fn new(land: &Land, own: &[Banner], enemy: &[Banner]) -> Result<Self> {
        let mut influence = Layer::new(&land.terrain);
        influence.flood(&land.terrain, &propagation(), own.iter().copied())?;
        let to_enemy = FlowField::new(&land.map, toward(enemy))?;
        Ok(Self { influence, next_field: to_enemy.clone(), to_enemy })
    }

    pub fn spread_influence(&mut self, land: &Land, own: &[Banner]) -> Result<()> {
        self.influence.propagate(&land.terrain, &propagation())?;
        for &(cell, strength) in own {
            self.influence.raise(&land.terrain, cell, strength)?;
        }
        Ok(())
    }

    pub fn work_on_field(&mut self, map: &LiveMap, enemy: &[Banner]) -> Result<()> {
        if self.next_field.progress() == Progress::Finished || !self.next_field.is_current(map) {
            self.next_field.restart(map, toward(enemy))?;
        } else if self.next_field.resume(map, map.node_count() as u64 / CELLS_PER_UNIT + 1)?
            == Progress::Finished
        {
            mem::swap(&mut self.to_enemy, &mut self.next_field);
        }
        Ok(())
    }

    pub fn check(&self, map: &LiveMap) -> Result<()> {
        ensure!(
            self.influence.size() == map.size() && self.to_enemy.is_current(map),
            "an army is on another map"
        );
        let is_in_range = self.influence.values().iter().all(|value| (0.0..=1.0).contains(value));
        ensure!(is_in_range, "an army's influence is not from 0 to 1");
        Ok(())
    }
}

fn propagation() -> Propagation {
    Propagation::default().with_decay(DECAY)
}

fn toward(banners: &[Banner]) -> Flow {
    Flow::Toward(banners.iter().map(|&(cell, _)| cell).collect())
}
