//! The distance to the nearest wall, on a lattice of half cells.
//!
//! The lattice holds each cell's corners, the middles of its sides, and its centre. A bottleneck lies
//! between two corners, or between a corner and a side, so its middle is a lattice point. The lattice thus
//! tells exactly which discs pass, also through a diagonal gap.
//!
//! The table is a Euclidean distance transform, in two separable passes: along rows, and then along
//! columns. It stores squared distances in half cells, which saturate at 255.

use alloc::vec::Vec;

use npcraft_pathfinding::{IVec2, Vec2};

use super::cells::Cells;
use super::{cell_at, filled};
use crate::Error;

/// Walls that are more half cells away than this do not show in the table.
const REACH: i32 = 15;
/// The side of the squares that are computed at a time, in half cells.
const TILE: i32 = 64;
const WINDOW: usize = (TILE + 2 * REACH) as usize;

#[derive(Debug, Clone, Default)]
pub(super) struct Clearance {
    size: IVec2,
    squared: Vec<u8>,
    /// Scratch.
    stale_tiles: Vec<[i32; 2]>,
}

/// The least entry of the table at which a disc fits. The tolerance lets it through a gap of its own width.
#[inline]
pub(super) fn needed(radius: f32) -> u8 {
    ((4.0 * radius * radius * 0.9999) as u8).saturating_add(1)
}

impl Clearance {
    pub fn new(cells: &Cells) -> Result<Self, Error> {
        let size = 2 * cells.size() + 1;
        let squared = filled(0, size.element_product() as usize)?;
        let mut clearance = Self { size, squared, stale_tiles: Vec::new() };
        for tile in super::cells::box_of_cells(IVec2::ZERO, (size - 1) / TILE) {
            clearance.compute_tile(cells, tile);
        }
        Ok(clearance)
    }

    pub fn repair(&mut self, cells: &Cells, edited: impl Iterator<Item = IVec2>) {
        let mut tiles = core::mem::take(&mut self.stale_tiles);
        for cell in edited {
            let low = (2 * cell - REACH).max(IVec2::ZERO) / TILE;
            let high = (2 * cell + 2 + REACH).min(self.size - 1) / TILE;
            tiles.extend(super::cells::box_of_cells(low, high).map(<[i32; 2]>::from));
        }
        tiles.sort_unstable();
        tiles.dedup();
        tiles.drain(..).for_each(|tile| self.compute_tile(cells, tile.into()));
        self.stale_tiles = tiles;
    }

    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The squared distance from a lattice point to the nearest wall. It is zero off the map.
    #[inline]
    pub fn at(&self, point: IVec2) -> u8 {
        let is_on_map =
            (point.x as u32) < self.size.x as u32 && (point.y as u32) < self.size.y as u32;
        if is_on_map { self.squared[(point.y * self.size.x + point.x) as usize] } else { 0 }
    }

    /// A lower bound on the distance from any point to the nearest wall, in cells.
    #[inline]
    pub fn least_distance(&self, point: Vec2) -> f32 {
        (libm::sqrtf(self.at(cell_at(2.0 * point + 0.5)).into()) - 0.71) / 2.0
    }

    /// Whether no wall is within `range` cells of any point. It may say no where that is true.
    #[inline]
    pub fn is_far_from_walls(&self, point: Vec2, range: f32) -> bool {
        // The nearest lattice point is at most √2 / 2 half cells away.
        let half_cells = 2.0 * range + 0.71;
        f32::from(self.at(cell_at(2.0 * point + 0.5))) > half_cells * half_cells
    }

    fn compute_tile(&mut self, cells: &Cells, tile: IVec2) {
        let (first, count) = (tile * TILE, (self.size - tile * TILE).min(IVec2::splat(TILE)));
        let mut along_rows = [[0u8; WINDOW]; WINDOW];
        for (y, row) in (first.y - REACH..).zip(&mut along_rows[..(count.y + 2 * REACH) as usize]) {
            let (row, mut distance) = (&mut row[..(count.x + 2 * REACH) as usize], u8::MAX);
            for (x, item) in (first.x - REACH..).zip(row.iter_mut()) {
                distance = if is_on_wall(cells, IVec2::new(x, y)) {
                    0
                } else {
                    distance.saturating_add(1)
                };
                *item = distance;
            }
            for item in row.iter_mut().rev() {
                distance = distance.saturating_add(1).min(*item);
                *item = distance.saturating_mul(distance);
            }
        }
        for y in 0..count.y {
            let start = ((first.y + y) * self.size.x + first.x) as usize;
            let row = &mut self.squared[start..start + count.x as usize];
            row.fill(u8::MAX);
            for rise in -REACH..=REACH {
                let other = &along_rows[(y + REACH + rise) as usize][REACH as usize..];
                for (item, run) in row.iter_mut().zip(other) {
                    *item = run.saturating_add((rise * rise) as u8).min(*item);
                }
            }
        }
    }
}

#[inline]
fn is_on_wall(cells: &Cells, point: IVec2) -> bool {
    // The point is the centre of this cell, or lies on its two lower sides.
    let (at, cell) = (point >> 1, cells.get(point >> 1));
    match (point.x & 1 == 1, point.y & 1 == 1) {
        (true, true) => !cell.is_open(),
        (false, true) => cell.has_wall(2),
        (true, false) => cell.has_wall(3),
        (false, false) => {
            let opposite = cells.get(at - 1);
            cell.has_wall(2) || cell.has_wall(3) || opposite.has_wall(0) || opposite.has_wall(1)
        }
    }
}
