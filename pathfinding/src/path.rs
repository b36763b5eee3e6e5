//! A route and its cost.

use alloc::vec::Vec;
use core::iter;

use glam::IVec2;

/// A route that holds both its ends. Where the start is the goal, it is that one point.
///
/// On a grid, each point is joined to the next by a straight or a diagonal run. Jump point search
/// lists only the turns, and the other searches list every cell. [`cells`](Self::cells) gives
/// every cell in either case.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Saved<Node>"))]
pub struct Path<Node = IVec2> {
    /// Never empty.
    points: Vec<Node>,
    cost: f64,
}

impl<Node> Path<Node> {
    pub(crate) fn new(points: Vec<Node>, cost: f64) -> Self {
        Self { points, cost }
    }

    /// The points, from the start to the end.
    pub fn points(&self) -> &[Node] {
        &self.points
    }

    /// Takes the points.
    pub fn into_points(self) -> Vec<Node> {
        self.points
    }

    /// The sum of the costs of all steps.
    pub fn cost(&self) -> f64 {
        self.cost
    }
}

impl<Node: Copy> Path<Node> {
    /// The first point.
    pub fn start(&self) -> Node {
        self.points[0]
    }

    /// The last point. With several goals, this tells which was the nearest.
    pub fn end(&self) -> Node {
        self.points[self.points.len() - 1]
    }
}

impl Path<IVec2> {
    /// Every cell on the way, both ends included.
    ///
    /// ```
    /// use npcraft_pathfinding::{BitGrid, find_path, ivec2};
    ///
    /// let corridor = BitGrid::from_ascii("....")?;
    /// let path = find_path(&corridor, ivec2(0, 0), ivec2(3, 0))?.into_path().unwrap();
    /// assert_eq!(path.points(), [ivec2(0, 0), ivec2(3, 0)]);
    /// assert_eq!(path.cells().map(|cell| cell.x).collect::<Vec<_>>(), [0, 1, 2, 3]);
    /// # Ok::<(), npcraft_pathfinding::Error>(())
    /// ```
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + '_ {
        let runs = self.points.windows(2).flat_map(|run| {
            let (from, to) = (run[0], run[1]);
            let step =
                move |&cell: &IVec2| (cell != to).then(|| cell + to.saturating_sub(cell).signum());
            iter::successors(step(&from), step)
        });
        iter::once(self.start()).chain(runs)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Path")]
struct Saved<Node> {
    points: Vec<Node>,
    cost: f64,
}

#[cfg(feature = "serde")]
impl<Node> TryFrom<Saved<Node>> for Path<Node> {
    type Error = &'static str;

    fn try_from(Saved { points, cost }: Saved<Node>) -> Result<Self, Self::Error> {
        if points.is_empty() || !(0.0..f64::INFINITY).contains(&cost) {
            return Err("a path needs at least one point, and a finite cost of zero or more");
        }
        Ok(Self { points, cost })
    }
}
