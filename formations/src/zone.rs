//! Places that order a change of shape.

use crate::error::{check_amount, check_point};
use crate::{Error, Vec2};

/// An area that sets the pattern when the anchor enters it, once for each crossing.
///
/// The anchor has left only when it is half a spacing outside, so a route along the edge does not
/// enter again and again. A zone of no width is a tripwire, which no step can jump.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Zone {
    /// The area is all that lies within `radius` of the box between these.
    corners: [Vec2; 2],
    radius: f32,
    pub(crate) pattern: usize,
}

impl Zone {
    /// The rectangle between two opposite corners. `pattern` is a number in the [`Drill`](crate::Drill).
    pub const fn rectangle(corner: Vec2, opposite: Vec2, pattern: usize) -> Self {
        Self { corners: [corner, opposite], radius: 0.0, pattern }
    }

    /// A disc.
    pub const fn disc(centre: Vec2, radius: f32, pattern: usize) -> Self {
        Self { corners: [centre; 2], radius, pattern }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.corners.iter().try_for_each(|&corner| check_point("a zone's place", corner))?;
        check_amount("a zone's radius", self.radius)
    }

    /// How far outside a point is. Inside, it is zero or less.
    pub(crate) fn distance(&self, point: Vec2) -> f32 {
        let [one, other] = self.corners;
        point.distance(point.clamp(one.min(other), one.max(other))) - self.radius
    }

    /// Whether a straight step touches the zone.
    pub(crate) fn is_touched(&self, from: Vec2, to: Vec2) -> bool {
        let step = to - from;
        if self.distance(from) > step.length() {
            return false;
        }
        // The distance from a convex area has one valley along a line. Narrow down on it by thirds.
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..24 {
            let [one, other] = [low + (high - low) / 3.0, high - (high - low) / 3.0];
            let is_before = self.distance(from + step * one) < self.distance(from + step * other);
            (low, high) = if is_before { (low, other) } else { (one, high) };
        }
        self.distance(from + step * low) <= 1e-3 * step.length()
    }
}
