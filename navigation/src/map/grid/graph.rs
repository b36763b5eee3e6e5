//! The nodes and steps for a disc of any radius.
//!
//! A **small** disc, of at most half a cell, fits every open cell, so its nodes are the cells' centres. A
//! larger one may fit only on the line between two cells, so its nodes are the points of the clearance
//! lattice. Both have eight neighbours. The cells are numbered first, and the lattice points after them.

use core::f32::consts::SQRT_2;

use npcraft_pathfinding::{IVec2, Vec2};

use super::cells::{Cell, SIDES, box_of_cells};
use super::{GridMap, cell_at};
use crate::map::{Direction, Step};

impl GridMap {
    #[inline]
    pub(super) fn node_point(&self, node: u32) -> Vec2 {
        match node.checked_sub(self.cell_count()) {
            None => from_index(node, self.cells.size().x).as_vec2() + 0.5,
            Some(index) => from_index(index, self.clearance.size().x).as_vec2() / 2.0,
        }
    }

    /// `needed` is the disc's clearance.
    pub(super) fn nodes_near(
        &self,
        near: Vec2,
        range: f32,
        needed: u8,
        mut visit: impl FnMut(u32, Vec2),
    ) {
        let (scale, size) =
            if needed == 1 { (1.0, self.cells.size()) } else { (2.0, self.clearance.size()) };
        let low = cell_at((near - range) * scale).max(IVec2::ZERO);
        let high = cell_at((near + range) * scale).min(size - 1);
        for at in box_of_cells(low, high) {
            let index = (at.y * size.x + at.x) as u32;
            let (node, lattice) =
                if needed == 1 { (index, 2 * at + 1) } else { (self.cell_count() + index, at) };
            let point = lattice.as_vec2() / 2.0;
            if self.clearance.at(lattice) >= needed && point.distance_squared(near) <= range * range
            {
                visit(node, point);
            }
        }
    }

    #[inline]
    pub(super) fn steps_at(&self, node: u32, needed: u8, way: Direction, visit: impl FnMut(Step)) {
        match node.checked_sub(self.cell_count()) {
            None => self.steps_of_cell(from_index(node, self.cells.size().x), way, visit),
            Some(index) => {
                self.steps_of_lattice(
                    from_index(index, self.clearance.size().x),
                    needed,
                    way,
                    visit,
                );
            }
        }
    }

    #[inline]
    fn steps_of_cell(&self, cell: IVec2, way: Direction, mut visit: impl FnMut(Step)) {
        let sides =
            |cell: Cell| if way == Direction::Forward { cell.exits() } else { cell.entries() };
        let own = sides(self.cells.get(cell));
        let beyond = SIDES.map(|offset| sides(self.cells.get(cell + offset)));
        let mut take = |offset: IVec2, length: f32| {
            let next = cell + offset;
            let (from, to) = if way == Direction::Forward { (cell, next) } else { (next, cell) };
            let neighbour = (next.y * self.cells.size().x + next.x) as u32;
            visit(Step {
                neighbour,
                point: next.as_vec2() + 0.5,
                cost: length * self.step_rate(from, to),
            });
        };
        for side in (0..4).filter(|side| own >> side & 1 == 1) {
            take(SIDES[side], 1.0);
            // A diagonal needs both ways around the corner that it passes.
            let next = (side + 1) % 4;
            if (own >> next) & (beyond[side] >> next) & (beyond[next] >> side) & 1 == 1 {
                take(SIDES[side] + SIDES[next], SQRT_2);
            }
        }
    }

    #[inline]
    fn steps_of_lattice(
        &self,
        point: IVec2,
        needed: u8,
        way: Direction,
        mut visit: impl FnMut(Step),
    ) {
        let straight = SIDES.map(|offset| (offset, 0.5));
        let diagonal = SIDES.map(|offset| (offset + offset.perp(), SQRT_2 / 2.0));
        for (offset, length) in straight.into_iter().chain(diagonal) {
            let next = point + offset;
            let (from, to) = if way == Direction::Forward { (point, next) } else { (next, point) };
            if self.clearance.at(next) < needed
                || self.cells.has_ledges() && !self.is_allowed(from >> 1, to >> 1)
            {
                continue;
            }
            let rate = match self.cells.is_uniform() {
                true => 1.0,
                // A lattice point touches up to four cells.
                false => {
                    let touched =
                        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|at| (to - at) >> 1);
                    touched
                        .map(|cell| self.cells.rate(cell, (to - from).as_vec2()))
                        .iter()
                        .sum::<f32>()
                        / 4.0
                }
            };
            let neighbour = self.cell_count() + (next.y * self.clearance.size().x + next.x) as u32;
            visit(Step { neighbour, point: next.as_vec2() / 2.0, cost: length * rate });
        }
    }

    /// A body on a diagonal brushes the two cells beside it, so each of those counts for a quarter.
    #[inline]
    fn step_rate(&self, from: IVec2, to: IVec2) -> f32 {
        if self.cells.is_uniform() {
            return 1.0;
        }
        let rate = |cell, direction: IVec2| self.cells.rate(cell, direction.as_vec2());
        let step = to - from;
        if step.x == 0 || step.y == 0 {
            return rate(to, step);
        }
        let beside = [step * IVec2::X, step * IVec2::Y].map(|part| rate(from + part, part));
        (2.0 * rate(to, step) + beside[0] + beside[1]) / 4.0
    }

    /// Whether no ledge lies on either way from a cell to one of its eight neighbours, or to itself.
    fn is_allowed(&self, from: IVec2, to: IVec2) -> bool {
        let can_leave = |cell: IVec2, part: IVec2| {
            let side = SIDES.iter().position(|&offset| offset == part);
            side.is_none_or(|side| self.cells.get(cell).has_exit(side))
        };
        let (x, y) = ((to - from) * IVec2::X, (to - from) * IVec2::Y);
        can_leave(from, x) && can_leave(from + x, y) && can_leave(from, y) && can_leave(from + y, x)
    }

    #[inline]
    fn cell_count(&self) -> u32 {
        self.cells.size().element_product() as u32
    }
}

#[inline]
fn from_index(index: u32, width: i32) -> IVec2 {
    IVec2::new((index % width as u32) as i32, (index / width as u32) as i32)
}
