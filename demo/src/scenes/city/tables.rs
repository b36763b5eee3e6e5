//! What the city has worked out from its map, and repairs after each edit.

use anyhow::Result;
use glam::IVec2;
use npcraft_pathfinding::{BitGrid, Clearance, Flow, FlowField, Regions};

/// The side of a truck, in cells.
pub const TRUCK_SIZE: u8 = 2;

/// A repaired table equals a new one, so these need no saving.
pub struct Tables {
    pub regions: Regions,
    pub clearance: Clearance,
    /// Leads the crowd to the fair.
    pub field: FlowField,
}

impl Tables {
    pub fn new(grid: &BitGrid, fair: IVec2) -> Result<Self> {
        Ok(Self {
            regions: Regions::new(grid)?,
            clearance: Clearance::new(grid, TRUCK_SIZE)?,
            field: FlowField::new(grid, Flow::Toward(vec![fair]))?,
        })
    }

    pub fn repair(&mut self, grid: &BitGrid, changed: &[IVec2]) -> Result<()> {
        self.regions.repair(grid, changed)?;
        self.clearance.repair(grid, changed)?;
        Ok(self.field.repair(grid, changed)?)
    }
}
