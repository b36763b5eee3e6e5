//! Where a disc can go, by a flood over a fine raster. It shares no code with the crate.

use std::collections::VecDeque;

use npcraft_navigation::*;

use crate::judge::wall_distance;
use crate::maps::cells;

/// Points along each side of a cell.
const FINE: i32 = 4;

pub struct Raster {
    size: IVec2,
    /// From each point to the nearest wall or fixed disc, up to 2.
    clearance: Vec<f32>,
}

impl Raster {
    pub fn new(grid: &BitGrid, fixed: &[Unit]) -> Self {
        let size = grid.size() * FINE + 1;
        let clearance = |point: Vec2| {
            let gaps = fixed.iter().map(|unit| unit.position.distance(point) - unit.radius);
            gaps.fold(wall_distance(|cell| !grid.is_open(cell), point, 2.0), f32::min)
        };
        Self {
            size,
            clearance: cells(IVec2::ZERO, size - 1)
                .map(|at| clearance(at.as_vec2() / FINE as f32))
                .collect(),
        }
    }

    pub fn index(&self, point: Vec2) -> usize {
        let at = (point * FINE as f32).round().as_ivec2().clamp(IVec2::ZERO, self.size - 1);
        (at.y * self.size.x + at.x) as usize
    }

    pub fn point(&self, index: usize) -> Vec2 {
        ivec2(index as i32 % self.size.x, index as i32 / self.size.x).as_vec2() / FINE as f32
    }

    pub fn clearance(&self) -> &[f32] {
        &self.clearance
    }

    /// For each point, the length of a walk from `from`, within 9%. It is infinite where there is none.
    pub fn distances(&self, from: Vec2, radius: f32) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.clearance.len()];
        let mut queue = VecDeque::from_iter(
            Some(self.index(from)).filter(|&start| self.clearance[start] >= radius),
        );
        queue.iter().for_each(|&start| distances[start] = 0.0);
        while let Some(index) = queue.pop_front() {
            // The edge of the map has no clearance, so a neighbour's index is in range.
            for step in cells(IVec2::NEG_ONE, IVec2::ONE) {
                let next = (index as i32 + step.y * self.size.x + step.x) as usize;
                let distance = distances[index] + step.as_vec2().length() / FINE as f32;
                if self.clearance[next] >= radius && distance < distances[next] - 1e-3 {
                    if distances[next].is_infinite() {
                        queue.push_back(next);
                    }
                    distances[next] = distance;
                }
            }
        }
        distances
    }

    /// The area of the points within `reach` of the start of a flood.
    pub fn area_within(distances: &[f32], reach: f32) -> f32 {
        distances.iter().filter(|&&distance| distance <= reach).count() as f32
            / (FINE * FINE) as f32
    }
}
