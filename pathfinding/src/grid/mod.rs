//! Worlds made of square cells.

mod as_graph;
mod ascii;
mod bit_grid;
mod bit_rows;
mod cost_grid;
mod edition;
mod height_map;
mod layout;
mod moves;
mod outline;
mod prepared;
mod revision;
mod scan;
mod size;
mod with_costs;

use glam::IVec2;

pub(crate) use as_graph::neighbours;
#[cfg(feature = "moving-ai")]
pub(crate) use ascii::{numbered_lines, read_row};
pub use bit_grid::BitGrid;
pub(crate) use bit_rows::BitRows;
pub use cost_grid::CostGrid;
pub(crate) use edition::{Edition, affected, around};
pub use height_map::HeightMap;
pub use layout::Layout;
pub use moves::{CheapestStep, Moves, step_length};
pub(crate) use moves::{Direction, Directions};
pub use outline::outline;
pub use prepared::Prepared;
pub(crate) use revision::scramble;
pub(crate) use scan::scan;
pub use size::MAX_SIDE;
#[cfg(feature = "moving-ai")]
pub(crate) use size::size_from_text;
pub(crate) use size::{cell_at, cells, index_of};

#[cfg(feature = "serde")]
pub(crate) use size::check_filled;
pub use with_costs::WithCosts;

use crate::{PathIndex, Regions};

/// A rectangle of cells. Implement it on your own map, or take a [`BitGrid`], a [`CostGrid`] or a
/// [`HeightMap`].
///
/// The cell (x, y) covers [x, x + 1) × [y, y + 1); [`Layout`] converts to world positions. Only
/// [`size`](Self::size) and [`is_open`](Self::is_open) are required.
///
/// ```
/// use npcraft_pathfinding::{CheapestStep, Grid, IVec2, find_path, ivec2, step_length};
///
/// struct Level([&'static [u8; 5]; 2]);
///
/// impl Grid for Level {
///     fn size(&self) -> IVec2 { ivec2(5, 2) }
///     fn is_open(&self, cell: IVec2) -> bool { self.0[cell.y as usize][cell.x as usize] != b'#' }
///     fn step_cost(&self, from: IVec2, to: IVec2) -> f64 {
///         let is_road = self.0[to.y as usize][to.x as usize] == b'=';
///         step_length(from, to) * if is_road { 0.5 } else { 1.0 }
///     }
///     fn cheapest_step(&self) -> CheapestStep { CheapestStep::per_length(0.5) }
/// }
///
/// let level = Level([b".#...", b"====="]);
/// assert_eq!(find_path(&level, ivec2(0, 0), ivec2(4, 1))?.cost(), Some(2.5));
/// # Ok::<(), npcraft_pathfinding::Error>(())
/// ```
pub trait Grid {
    /// The width and the height, in cells.
    fn size(&self) -> IVec2;

    /// Whether a walker can stand in `cell`. Searches ask only about cells on the map.
    fn is_open(&self, cell: IVec2) -> bool;

    /// The cost of one step between two open neighbours. The default is its length, 1 or √2.
    ///
    /// It may depend on the direction. `f64::INFINITY` forbids the step, which makes a one-way
    /// ledge or a thin wall. A search that meets a negative or NaN cost returns an error.
    ///
    /// If a step can cost less than its length, say so in [`cheapest_step`](Self::cheapest_step).
    fn step_cost(&self, from: IVec2, to: IVec2) -> f64 {
        step_length(from, to)
    }

    /// Which neighbours a walker can step to. The default is [`Moves::Eight`].
    fn moves(&self) -> Moves {
        self.as_bit_grid().map_or(Moves::Eight, BitGrid::moves)
    }

    /// The least that any step costs. The default is the step's length, 1 or √2.
    ///
    /// The heuristic is built on this. A bound that is lower than need be makes searches slower.
    /// One that is too high makes them miss the best path. A search that comes upon a cheaper step
    /// returns an error, but it cannot notice one that lies off its way.
    fn cheapest_step(&self) -> CheapestStep {
        CheapestStep::per_length(1.0)
    }

    /// The heuristic: a lower bound on the cost of any route between two cells.
    ///
    /// The default is the cost over open ground where every step is the cheapest, which is the
    /// tightest bound that the other methods allow. It comes to the Manhattan, the octile or the
    /// Chebyshev distance. A replacement must be [consistent](crate::heuristic); give any other
    /// to [`Graph::with_heuristic`](crate::Graph::with_heuristic).
    #[inline]
    fn estimate(&self, from: IVec2, to: IVec2) -> f64 {
        self.cheapest_step().over_open_ground(self.moves(), from, to)
    }

    /// A number that changes whenever the grid does, so that whatever was derived from the grid
    /// can tell that it is stale. The default never changes.
    ///
    /// The ready-made grids keep a fingerprint of their contents here, so it also tells one map
    /// from another, and an edit that is undone leaves nothing stale.
    fn revision(&self) -> u64 {
        self.as_bit_grid().map_or(0, BitGrid::revision)
    }

    /// The packed grid that this one equals, in its cells, its moves and its costs.
    ///
    /// A type that only wraps a [`BitGrid`] returns it here, to get jump point search. That
    /// grid's [`moves`](Self::moves) and [`revision`](Self::revision) then become the defaults.
    fn as_bit_grid(&self) -> Option<&BitGrid> {
        None
    }

    /// An index of this grid's [`as_bit_grid`](Self::as_bit_grid), which searches use while it is
    /// current. A type that keeps one returns it here.
    fn path_index(&self) -> Option<&PathIndex> {
        None
    }

    /// This grid's regions, which searches use while they are current.
    fn regions(&self) -> Option<&Regions> {
        None
    }

    /// The side of the square of map cells that each of this grid's cells stands for, from there to
    /// the right and down. It is 1, except for a large unit's view of a map and whatever wraps one.
    /// Repairs use it to find all cells that an edit of the map has changed.
    fn footprint(&self) -> u8 {
        1
    }

    /// Whether `cell` is on the map.
    #[inline]
    fn contains(&self, cell: IVec2) -> bool {
        index_of(self.size(), cell).is_some()
    }
}
