//! Reading a layer between the middles of its cells.
//!
//! A point lies among the middles of four cells, and takes from each by its nearness. Two things
//! would go wrong at a wall: its zero would drag the value down, and a cell behind it would leak
//! through. So only those of the four count that are joined to the point's own cell.

use core::ops::{Add, Div, Mul};

use crate::error::require;
use crate::way::{DOWN, LEFT, RIGHT, STEPS, UP};
use crate::{Error, IVec2, Layer, Terrain, Vec2, vec2};

impl Layer {
    /// The value at a point, which changes smoothly as the point moves. At the middle of a cell it
    /// is that cell's, and in a wall or off the map it is zero.
    ///
    /// The point is in cells: the cell (x, y) covers [x, x + 1) × [y, y + 1).
    ///
    /// # Errors
    /// [`Error::UnequalSizes`]; [`Error::BadValue`] for a point that is not finite.
    #[inline]
    pub fn sample(&self, terrain: &Terrain, point: Vec2) -> Result<f32, Error> {
        self.check_fits(terrain)?;
        interpolate(terrain, point, |cell| self.get(cell))
    }

    /// The way uphill at a point, with a length that is the rise for each cell of distance. It is
    /// as smooth as a [`sample`](Self::sample), and a wall does not count as a slope.
    ///
    /// Far from a source the slope is tiny, so normalize it before steering by it.
    ///
    /// # Errors
    /// As for [`sample`](Self::sample).
    #[inline]
    pub fn gradient(&self, terrain: &Terrain, point: Vec2) -> Result<Vec2, Error> {
        self.check_fits(terrain)?;
        interpolate(terrain, point, |cell| {
            vec2(self.slope(terrain, cell, [LEFT, RIGHT]), self.slope(terrain, cell, [UP, DOWN]))
        })
    }

    /// From the neighbour on one side to that on the other. The cell stands in for one that is cut off.
    #[inline]
    fn slope(&self, terrain: &Terrain, cell: IVec2, ways: [usize; 2]) -> f32 {
        let [from, to] =
            ways.map(|way| cell + STEPS[way] * i32::from(terrain.is_joined(cell, way)));
        (self.get(to) - self.get(from)) / (to - from).element_sum().max(1) as f32
    }
}

#[inline]
fn interpolate<T>(terrain: &Terrain, point: Vec2, value: impl Fn(IVec2) -> T) -> Result<T, Error>
where
    T: Default + Add<Output = T> + Mul<f32, Output = T> + Div<f32, Output = T>,
{
    let own = cell_of(point)?;
    if !terrain.is_open(own) {
        return Ok(T::default());
    }
    let offset = point - (own.as_vec2() + 0.5);
    let across = if offset.x < 0.0 { LEFT } else { RIGHT };
    let along = if offset.y < 0.0 { UP } else { DOWN };
    let (beside, beyond) = (own + STEPS[across], own + STEPS[along]);

    // The four form a ring, and each may be reached either way round it.
    let joins = [(own, across), (beside, along), (beyond, across), (own, along)];
    let [first, second, third, fourth] = joins.map(|(cell, way)| terrain.is_joined(cell, way));
    let (far, near) = (offset.abs(), 1.0 - offset.abs());
    let others = [
        (beside, far.x * near.y, first || fourth && third && second),
        (beyond, near.x * far.y, fourth || first && second && third),
        (beside + STEPS[along], far.x * far.y, first && second || fourth && third),
    ];
    let (mut sum, mut weights) = (value(own) * (near.x * near.y), near.x * near.y);
    for (cell, weight, _) in others.into_iter().filter(|&(_, _, is_joined)| is_joined) {
        (sum, weights) = (sum + value(cell) * weight, weights + weight);
    }
    Ok(sum / weights)
}

#[inline]
pub(crate) fn cell_of(point: Vec2) -> Result<IVec2, Error> {
    for part in point.to_array() {
        require(part.is_finite(), "point", part, "finite")?;
    }
    Ok(point.floor().as_ivec2())
}
