//! The first layer: the cells where a best path may have to turn, and how to find those in reach.
//!
//! A best path is taut like a string, so it bends only around the convex corner of a wall. The
//! open cell diagonally beside such a corner is a **corner** here, and a subgoal in the literature.
//!
//! A string can wrap a wall that it passes, but not one that it meets head on. So each corner is
//! **tangent** to one of the two diagonals only, and a route along the other may ignore it:
//!
//! ```text
//! a . . b      Routes toward ↘ or ↖ can bend at b and c. Routes toward ↗ or ↙ can bend
//! . # # .      at a and d. Every step of a diagonal wall is a corner, and a walker who
//! c . . d      faces that wall can ignore them all.
//! ```
//!
//! A corner is **in reach** of a cell if it is tangent to the way there, and every route of octile
//! length between the two is clear, and meets no other tangent corner. Straight ahead, every
//! corner counts as tangent. Any best path can be redrawn, at the same length, as a chain of such
//! hops: where a route meets a tangent corner, split it there.

use alloc::vec::Vec;

use glam::{IVec2, ivec2};

use crate::grid::{BitRows, Direction, Directions};
use crate::{BitGrid, Grid};

#[derive(Clone)]
pub(crate) struct Corners {
    /// Row by row. A corner's number is its place here.
    pub cells: Vec<IVec2>,
    /// For routes along ↘↖ and along ↗↙, the map with its tangent corners blocked too. One scan
    /// for a clear bit then finds the next wall or corner, whichever comes first.
    stops: [BitGrid; 2],
    /// For every 64 cells: a bit for each that is a corner, and the count of corners before them.
    numbering: Vec<(u64, u32)>,
}

impl Corners {
    /// No corners yet. [`add_row`](Self::add_row) must follow for each row, from the top.
    pub fn new(grid: &BitGrid) -> Self {
        Self { cells: Vec::new(), stops: [grid.clone(), grid.clone()], numbering: Vec::new() }
    }

    pub fn add_row(&mut self, grid: &BitGrid, y: i32) {
        for cell in (0..grid.size().x).map(|x| ivec2(x, y)) {
            let index = (y * grid.size().x + cell.x) as usize;
            if index.is_multiple_of(64) {
                self.numbering.push((0, self.cells.len() as u32));
            }
            let tangents = tangents(grid, cell);
            if tangents != Directions::NONE {
                self.numbering[index / 64].0 |= 1 << (index % 64);
                self.cells.push(cell);
                for diagonal in tangents.iter() {
                    self.stops[diagonal.diagonal()].block(cell);
                }
            }
        }
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        self.cells.get(self.number(cell) as usize) == Some(&cell)
    }

    /// The number of a cell that is a corner.
    #[inline]
    pub fn number(&self, cell: IVec2) -> u32 {
        let index = (cell.y * self.stops[0].size().x + cell.x) as usize;
        let (bits, before) = self.numbering[index / 64];
        before + (bits & !(u64::MAX << (index % 64))).count_ones()
    }

    /// Finds the corners in reach of an open cell: straight ahead, and in the quarters of the plane
    /// around the given diagonals.
    #[inline]
    pub fn in_reach(
        &self,
        grid: &BitGrid,
        origin: IVec2,
        diagonals: Directions,
        mut found: impl FnMut(IVec2),
    ) {
        let mut free_cells = [[0; 2]; 4];
        for (straight, free) in Direction::STRAIGHT.into_iter().zip(&mut free_cells) {
            let ahead = |stops: &BitGrid| stops.open_ahead(origin, straight, i32::MAX);
            *free = [ahead(&self.stops[0]), ahead(&self.stops[1])];
            let stop = origin + straight.step() * (free[0].min(free[1]) + 1);
            if grid.is_open(stop) {
                found(stop);
            }
        }
        for diagonal in diagonals.iter() {
            let limit = |side| free_cells[diagonal.turned(side).quarter()][diagonal.diagonal()];
            let limits = [limit(-1), limit(1)];
            self.sweep(grid, origin, diagonal, limits, &mut found);
        }
    }

    /// Walks a diagonal, and scans straight ahead from each of its cells, to either side.
    ///
    /// ```text
    /// O → → → → → → #     The routes from O to a cell fill a parallelogram. So a scan need
    /// . ↘ → → → a . .     go no further than the shortest one before it: the routes to b
    /// . . ↘ → → → . b     would meet a. The `limits` are those lengths so far.
    /// ```
    #[inline]
    fn sweep(
        &self,
        grid: &BitGrid,
        origin: IVec2,
        diagonal: Direction,
        limits: [i32; 2],
        found: &mut impl FnMut(IVec2),
    ) {
        let stops = &self.stops[diagonal.diagonal()];
        let mut one = Scanner::new(grid, stops, origin, diagonal, -1, limits[0]);
        let mut other = Scanner::new(grid, stops, origin, diagonal, 1, limits[1]);
        let mut cell = origin;
        while one.is_open_ahead() & other.is_open_ahead() {
            cell += diagonal.step();
            one.follow_diagonal();
            other.follow_diagonal();
            if !one.stops.get(one.position) {
                if one.walls.get(one.position) {
                    found(cell);
                }
                return;
            }
            one.scan(cell, found);
            other.scan(cell, found);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.cells.shrink_to_fit();
        self.numbering.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        2 * self.stops[0].bytes() + size_of_val(&*self.cells) + size_of_val(&*self.numbering)
    }
}

/// One side of a sweep. It keeps its place as the number of a bit, which both grids share.
struct Scanner<'a> {
    walls: &'a BitRows,
    stops: &'a BitRows,
    position: usize,
    per_diagonal_step: isize,
    ahead: IVec2,
    limit: i32,
}

impl<'a> Scanner<'a> {
    #[inline]
    fn new(
        grid: &'a BitGrid,
        stops: &'a BitGrid,
        origin: IVec2,
        diagonal: Direction,
        side: i8,
        limit: i32,
    ) -> Self {
        let facing = diagonal.turned(side);
        let (walls, stops) = (grid.facing(facing), stops.facing(facing));
        let (position, per_diagonal_step) = (walls.position(origin), walls.offset(diagonal.step()));
        Self { walls, stops, position, per_diagonal_step, ahead: facing.step(), limit }
    }

    #[inline]
    fn is_open_ahead(&self) -> bool {
        self.walls.get(self.position + 1)
    }

    #[inline]
    fn follow_diagonal(&mut self) {
        self.position = self.position.wrapping_add_signed(self.per_diagonal_step);
    }

    #[inline(always)]
    fn scan(&mut self, cell: IVec2, found: &mut impl FnMut(IVec2)) {
        let free = self.stops.ones_from(self.position + 1, self.limit);
        // Along a slanted wall the limit shrinks at random, which a branch would mispredict.
        if (free < self.limit) & self.walls.get(self.position + 1 + free as usize) {
            found(cell + self.ahead * (free + 1));
        }
        self.limit = free;
    }
}

/// The diagonal directions in which a route can pass `cell` and bend there. None, for most cells.
#[inline]
pub(super) fn tangents(grid: &BitGrid, cell: IVec2) -> Directions {
    if !grid.is_open(cell) {
        return Directions::NONE;
    }
    // Directions are bits on a ring, so to rotate by one turns them by an eighth. A wall's corner is a
    // blocked diagonal between two open sides, and its tangents lie a quarter turn to either side.
    let open = grid.open_around(cell).0;
    let walls = !open & open.rotate_left(1) & open.rotate_right(1) & Directions::DIAGONAL.0;
    Directions(walls.rotate_left(2) | walls.rotate_right(2))
}

/// Whether the route that goes diagonally, and then straight, is clear between two open cells.
#[inline]
pub(crate) fn is_direct(grid: &BitGrid, from: IVec2, to: IVec2) -> bool {
    let (step, mut cell) = ((to - from).signum(), from);
    while cell.x != to.x && cell.y != to.y {
        let passed = [ivec2(step.x, 0), ivec2(0, step.y), step];
        if !passed.into_iter().all(|offset| grid.is_open(cell + offset)) {
            return false;
        }
        cell += step;
    }
    let left = cell.chebyshev_distance(to) as i32;
    left == 0 || grid.open_ahead(cell, Direction::of((to - cell).signum()), left) == left
}
