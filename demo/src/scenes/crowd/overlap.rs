//! Measuring how deep agents stand in each other.

use anyhow::Result;
use glam::Vec2;
use npcraft_navigation::{Navigator, Unit};
use npcraft_steering::{Near, NeighbourGrid};

/// Scratch space.
#[derive(Default)]
pub struct OverlapMeter {
    units: Vec<Unit>,
    grid: NeighbourGrid<Vec2>,
}

impl OverlapMeter {
    /// The greatest depth of one unit in another, as a share of the smaller radius.
    pub fn worst(&mut self, navigator: &Navigator) -> Result<f32> {
        let Self { units, grid } = self;
        units.clear();
        units.extend(navigator.units().map(|(_, unit)| *unit));
        grid.rebuild(units)?;
        let mut worst = 0.0_f32;
        for (index, unit) in units.iter().enumerate() {
            // The larger of two that overlap finds the smaller within its own diameter.
            for near in grid.within(Near::new(unit.position, 2.0 * unit.radius).except(index)) {
                let radius = units[near.index].radius;
                let depth = unit.radius + radius - near.distance_squared.sqrt();
                worst = worst.max(depth / radius.min(unit.radius));
            }
        }
        Ok(worst)
    }
}
