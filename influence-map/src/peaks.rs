//! Where to go: the best neighbour, and the best cell within a radius.

use crate::error::require;
use crate::reach::distance;
use crate::sample::cell_of;
use crate::{Error, IVec2, Layer, Reach, Terrain, Vec2};

/// A cell, with its value or its score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    /// Where it is.
    pub cell: IVec2,
    /// What it holds.
    pub value: f32,
}

impl Layer {
    /// The strongest of the cells that are one step from `cell`, even if `cell` itself is stronger.
    /// A tie goes to the first in [`Terrain::neighbours`]. `None` if no step leads out.
    ///
    /// # Errors
    /// [`Error::UnequalSizes`].
    #[inline]
    pub fn strongest_neighbour(
        &self,
        terrain: &Terrain,
        cell: IVec2,
    ) -> Result<Option<Spot>, Error> {
        self.check_fits(terrain)?;
        let spots = terrain.neighbours(cell).map(|cell| Spot { cell, value: self.get(cell) });
        Ok(spots.reduce(|best, spot| if spot.value > best.value { spot } else { best }))
    }

    /// Where to walk in order to climb: the highest cell within [`Reach`] whose middle a straight
    /// line leads to. `None` if none is higher than the point's own cell, as on a peak. A tie goes
    /// to the last in [`Reach::cells`].
    ///
    /// With a radius of 2 or 3 an agent cuts corners, and steps over a dent in a trail.
    ///
    /// # Errors
    /// [`Error::UnequalSizes`]; [`Error::BadValue`] for the radius, or a point that is not finite.
    pub fn uphill(
        &self,
        terrain: &Terrain,
        point: Vec2,
        radius: f32,
        reach: &mut Reach,
    ) -> Result<Option<Spot>, Error> {
        self.best_in_sight(terrain, point, radius, reach, |value, best| value > best)
    }

    /// Where to walk in order to get away: as [`uphill`](Self::uphill), but the lowest.
    ///
    /// # Errors
    /// As for [`uphill`](Self::uphill).
    pub fn downhill(
        &self,
        terrain: &Terrain,
        point: Vec2,
        radius: f32,
        reach: &mut Reach,
    ) -> Result<Option<Spot>, Error> {
        self.best_in_sight(terrain, point, radius, reach, |value, best| value < best)
    }

    fn best_in_sight(
        &self,
        terrain: &Terrain,
        point: Vec2,
        radius: f32,
        reach: &mut Reach,
        beats: impl Fn(f32, f32) -> bool,
    ) -> Result<Option<Spot>, Error> {
        self.check_fits(terrain)?;
        let own = cell_of(point)?;
        let mut best = Spot { cell: own, value: self.get(own) };
        // The best is usually far out and in sight. From there inward, few lines need testing.
        for &cell in reach.cells(terrain, own, radius)?.iter().rev() {
            let value = self.get(cell);
            if beats(value, best.value) && terrain.is_clear(point, cell.as_vec2() + 0.5) {
                best = Spot { cell, value };
            }
        }
        Ok(Some(best).filter(|best| best.cell != own))
    }

    /// The highest cell that is within [`Reach`] of `centre`. Ties are as in [`Reach::best`].
    ///
    /// # Errors
    /// [`Error::UnequalSizes`]; [`Error::BadValue`] for the radius.
    pub fn highest_within(
        &self,
        terrain: &Terrain,
        centre: IVec2,
        radius: f32,
        reach: &mut Reach,
    ) -> Result<Option<Spot>, Error> {
        self.check_fits(terrain)?;
        reach.best(terrain, centre, radius, |cell| self.get(cell))
    }

    /// The lowest cell that is within [`Reach`] of `centre`. It is never a wall, although walls hold
    /// zero. Ties are as in [`Reach::best`].
    ///
    /// # Errors
    /// [`Error::UnequalSizes`]; [`Error::BadValue`] for the radius.
    pub fn lowest_within(
        &self,
        terrain: &Terrain,
        centre: IVec2,
        radius: f32,
        reach: &mut Reach,
    ) -> Result<Option<Spot>, Error> {
        self.check_fits(terrain)?;
        let lowest = reach.best(terrain, centre, radius, |cell| -self.get(cell))?;
        Ok(lowest.map(|spot| Spot { value: -spot.value, ..spot }))
    }
}

impl Reach {
    /// The one of [`cells`](Self::cells) with the highest score. A tie goes to the nearest, so that
    /// an agent on level ground stays put, and then to the first. `None` if `centre` is not open.
    ///
    /// # Errors
    /// [`Error::BadValue`], for the radius or for a score that is NaN.
    pub fn best(
        &mut self,
        terrain: &Terrain,
        centre: IVec2,
        radius: f32,
        mut score: impl FnMut(IVec2) -> f32,
    ) -> Result<Option<Spot>, Error> {
        let rank = |spot: Spot| (spot.value, -distance(centre, spot.cell));
        let mut best: Option<Spot> = None;
        for &cell in self.cells(terrain, centre, radius)? {
            let spot = Spot { cell, value: score(cell) };
            require(!spot.value.is_nan(), "score", spot.value, "a number")?;
            if best.is_none_or(|best| rank(spot) > rank(best)) {
                best = Some(spot);
            }
        }
        Ok(best)
    }
}
