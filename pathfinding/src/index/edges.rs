//! The corner graph: each corner is joined to those in its reach, by a whole number as the length.

use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::corners::{Corners, tangents};
use crate::BitGrid;

/// The lengths of the two steps. Their ratio is √2 to nine digits, and whole numbers tie exactly.
const STRAIGHT: u32 = 13_860;
const DIAGONAL: u32 = 19_601;

/// The octile distance, in those units.
#[inline]
pub(super) fn length(from: IVec2, to: IVec2) -> u32 {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge {
    pub to: u32,
    pub length: u32,
}

/// All edges in one list, sorted by the corner that they leave. Each has its reverse there too.
#[derive(Clone)]
pub(crate) struct Edges {
    edges: Vec<Edge>,
    /// Where each corner's edges begin, and where the last one's end.
    starts: Vec<u32>,
}

impl Edges {
    pub fn new() -> Self {
        Self { edges: Vec::new(), starts: vec![0] }
    }

    /// How many corners have their edges.
    pub fn corner_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Finds the edges of the next corner. A taut route leaves it only along a tangent.
    pub fn add_corner(&mut self, grid: &BitGrid, corners: &Corners) {
        let from = corners.cells[self.corner_count()];
        corners.in_reach(grid, from, tangents(grid, from), |to| {
            self.edges.push(Edge { to: corners.number(to), length: length(from, to) });
        });
        self.starts.push(self.edges.len() as u32);
    }

    #[inline]
    pub fn from(&self, corner: u32) -> &[Edge] {
        let corner = corner as usize;
        &self.edges[self.starts[corner] as usize..self.starts[corner + 1] as usize]
    }

    pub fn shrink_to_fit(&mut self) {
        self.edges.shrink_to_fit();
        self.starts.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.edges) + size_of_val(&*self.starts)
    }
}
