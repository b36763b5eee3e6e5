//! Straight lines across the cells.

use core::cmp::Ordering;

use super::Terrain;
use crate::{IVec2, Vec2};

impl Terrain {
    /// Whether a point can move in a straight line from one place to another, by steps that
    /// influence could take. Both are in cells. It is false if either is in a wall, off the map, or NaN.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (mut cell, last) = (from.floor().as_ivec2(), to.floor().as_ivec2());
        if from.is_nan() || to.is_nan() || !self.is_open(cell) || !self.is_open(last) {
            return false;
        }
        let (sign, length) = ((last - cell).signum(), (to - from).abs());
        while cell != last {
            // The line leaves a cell through the edge that it meets first. It gets to the next edge
            // in x after gap.x ÷ length.x of its way, and likewise in y.
            let gap = ((cell + sign.max(IVec2::ZERO)).as_vec2() - from).abs();
            let step = match (gap.x * length.y).total_cmp(&(gap.y * length.x)) {
                _ if cell.y == last.y => sign.with_y(0),
                _ if cell.x == last.x => sign.with_x(0),
                Ordering::Less => sign.with_y(0),
                Ordering::Greater => sign.with_x(0),
                Ordering::Equal => sign,
            };
            // Through a corner, both ways around it must be free.
            let can_step = |from, to| from == to || self.neighbours(from).any(|cell| cell == to);
            let is_free = |side| can_step(cell, cell + side) && can_step(cell + side, cell + step);
            if !(is_free(step.with_y(0)) && is_free(step.with_x(0))) {
                return false;
            }
            cell += step;
        }
        true
    }
}
