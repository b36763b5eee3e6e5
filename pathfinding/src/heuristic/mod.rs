//! Estimates of the cost that remains, which steer A* toward its goal.
//!
//! An estimate is **admissible** if it never exceeds the true cost. That is all that the searches
//! here need to return the best path. It is also **consistent** if one step never lowers it by
//! more than the step costs, and then no node is expanded twice. Of two safe estimates the larger,
//! or tighter, expands fewer nodes.
//!
//! A grid picks the tightest safe one by itself ([`Grid::estimate`](crate::Grid::estimate)). To
//! use another, see [`Graph::with_heuristic`](crate::Graph::with_heuristic).
//!
//! | heuristic | admissible and consistent on | exact on |
//! |---|---|---|
//! | [`manhattan`] | four neighbours, steps of 1 or more | open ground with four neighbours |
//! | [`octile`] | any moves, steps of their length or more | open ground with eight neighbours |
//! | [`euclidean`] | any moves, steps of their length or more | straight and diagonal lines |
//! | [`chebyshev`] | any moves, steps of 1 or more | open ground where a diagonal costs 1 |
//! | [`terrain`] | a [`HeightMap`](crate::HeightMap), which feeds it steps and climb by itself | an even, gentle slope |
//!
//! ```
//! use npcraft_pathfinding::{heuristic, ivec2};
//!
//! let (from, to) = (ivec2(0, 0), ivec2(4, 3));
//! assert_eq!(heuristic::manhattan(from, to), 7.0);
//! assert_eq!(heuristic::euclidean(from, to), 5.0);
//! assert_eq!(heuristic::chebyshev(from, to), 4.0);
//! ```

mod terrain;

use core::f64::consts::SQRT_2;

use glam::IVec2;

pub use terrain::terrain;

/// Estimates the cost of the best route between two nodes. Any `Fn(Node, Node) -> f64` is one.
pub trait Heuristic<Node> {
    /// The estimate: finite, and zero or more. If it can exceed the true cost, a search still
    /// finds a path, but perhaps not the best.
    fn estimate(&self, from: Node, to: Node) -> f64;

    /// Whether moving either end by one step changes the estimate by at most that step's cost.
    ///
    /// That must hold between any two nodes, so a function that knows only one goal is not
    /// consistent. `false`, the default, is always safe. `true` lets weighted and bidirectional A*
    /// skip the work that guards against inconsistency.
    fn is_consistent(&self) -> bool {
        false
    }
}

impl<Node, F: Fn(Node, Node) -> f64> Heuristic<Node> for F {
    #[inline]
    fn estimate(&self, from: Node, to: Node) -> f64 {
        self(from, to)
    }
}

/// A function with your promise that it [is consistent](Heuristic::is_consistent).
#[derive(Debug, Clone, Copy)]
pub struct Consistent<F>(pub F);

impl<Node, F: Fn(Node, Node) -> f64> Heuristic<Node> for Consistent<F> {
    #[inline]
    fn estimate(&self, from: Node, to: Node) -> f64 {
        (self.0)(from, to)
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// The number of steps with four neighbours: across, and then down.
#[inline]
pub fn manhattan(from: IVec2, to: IVec2) -> f64 {
    let (long, short) = sides(from, to);
    long + short
}

/// The number of steps with eight neighbours: a king's moves on a chessboard.
#[inline]
pub fn chebyshev(from: IVec2, to: IVec2) -> f64 {
    sides(from, to).0
}

/// The length of the walk with eight neighbours: diagonally until in line, and then straight.
#[inline]
pub fn octile(from: IVec2, to: IVec2) -> f64 {
    let (long, short) = sides(from, to);
    (long - short) + short * SQRT_2
}

/// The length of the straight line.
#[inline]
pub fn euclidean(from: IVec2, to: IVec2) -> f64 {
    let (long, short) = sides(from, to);
    libm::sqrt(long * long + short * short)
}

/// The longer and the shorter side of the box that two cells span.
#[inline]
pub(crate) fn sides(from: IVec2, to: IVec2) -> (f64, f64) {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    (f64::from(across.max(down)), f64::from(across.min(down)))
}
