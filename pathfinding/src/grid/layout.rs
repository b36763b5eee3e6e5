//! Where a grid lies in the world.

use glam::{IVec2, Vec2, ivec2, vec2};

use crate::{Error, Grid};

/// Converts between world positions and cells.
///
/// A cell holds its lower edges and not its upper ones, so every position is in exactly one.
///
/// ```
/// use npcraft_pathfinding::{Layout, ivec2, vec2};
///
/// let layout = Layout::new(vec2(-10.0, -10.0), 2.0)?;
/// assert_eq!(layout.cell_at(vec2(-7.0, 0.0)), Some(ivec2(1, 5)));
/// assert_eq!(layout.centre(ivec2(1, 5)), vec2(-7.0, 1.0));
/// // Just outside the origin is cell −1. A cast to an integer would say 0.
/// assert_eq!(layout.cell_at(vec2(-10.5, -10.0)), Some(ivec2(-1, 0)));
/// # Ok::<(), npcraft_pathfinding::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Saved"))]
pub struct Layout {
    origin: Vec2,
    cell_size: f32,
}

/// Cells one unit wide, with the cell (0, 0) beginning at the world's origin.
impl Default for Layout {
    fn default() -> Self {
        Self { origin: Vec2::ZERO, cell_size: 1.0 }
    }
}

impl Layout {
    /// A layout whose cell (0, 0) has its lowest corner at `origin`. Both are in world units.
    ///
    /// # Errors
    /// [`Error::BadLayout`], unless both are finite and the cell size is above zero.
    pub fn new(origin: Vec2, cell_size: f32) -> Result<Self, Error> {
        if origin.is_finite() && cell_size.is_finite() && cell_size > 0.0 {
            Ok(Self { origin, cell_size })
        } else {
            Err(Error::BadLayout { origin, cell_size })
        }
    }

    /// The lowest corner of the cell (0, 0).
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The side of a cell, in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The cell that holds a position, on any map or off it. `None` if the position is not finite,
    /// or is so far off that an `i32` cannot number its cell.
    pub fn cell_at(&self, position: Vec2) -> Option<IVec2> {
        let cell = self.cells_to(position).map(|cells| {
            (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&cells).then_some(cells as i32)
        });
        Some(ivec2(cell[0]?, cell[1]?))
    }

    /// The cell of `grid` that holds a position or, for one off the map, is nearest to it. So the
    /// map's far edges belong to its last cells. `None` for a NaN position or an empty grid.
    pub fn nearest_cell(&self, grid: &(impl Grid + ?Sized), position: Vec2) -> Option<IVec2> {
        let [x, y] = self.cells_to(position);
        (!position.is_nan() && grid.size().min_element() > 0)
            .then(|| ivec2(x as i32, y as i32).clamp(IVec2::ZERO, grid.size() - 1))
    }

    /// The middle of a cell: where a walker should aim.
    #[doc(alias = "center")]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        let [x, y] = cell.to_array().map(|cells| f64::from(cells) + 0.5);
        vec2(self.world(0, x), self.world(1, y))
    }

    /// The lowest corner of a cell, which belongs to that cell.
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        vec2(self.world(0, cell.x.into()), self.world(1, cell.y.into()))
    }

    /// The world coordinate that lies this many cells from the origin along an axis.
    fn world(&self, axis: usize, cells: f64) -> f32 {
        (f64::from(self.origin[axis]) + cells * f64::from(self.cell_size)) as f32
    }

    /// The whole number of cells from the origin to a position, along each axis.
    fn cells_to(&self, position: Vec2) -> [f64; 2] {
        [0, 1].map(|axis| {
            // Divide first, and round down last. Rounding toward zero would make cell 0 twice as
            // wide as the others.
            let offset = f64::from(position[axis]) - f64::from(self.origin[axis]);
            let cells = libm::floor(offset / f64::from(self.cell_size));
            // An edge such as 0.7 is no `f32`, and the nearest one may fall just short of it.
            if self.world(axis, cells + 1.0) <= position[axis] { cells + 1.0 } else { cells }
        })
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Layout")]
struct Saved {
    origin: Vec2,
    cell_size: f32,
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for Layout {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        Self::new(saved.origin, saved.cell_size)
    }
}
