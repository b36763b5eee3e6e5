//! A field of view: far ahead, less far to the sides, and a little behind.

use glam::{Vec2, Vec3};

use crate::Error;
use crate::error::within;

/// A position or a direction: a `Vec3`, or a `Vec2`, whose z is then 0.
pub trait Vector: sealed::Sealed + Copy {
    /// The same in three dimensions.
    fn to_vec3(self) -> Vec3;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for glam::Vec2 {}
    impl Sealed for glam::Vec3 {}
}

impl Vector for Vec2 {
    fn to_vec3(self) -> Vec3 {
        self.extend(0.0)
    }
}

impl Vector for Vec3 {
    fn to_vec3(self) -> Vec3 {
        self
    }
}

/// The largest coordinate or distance. Its square must fit an `f32`.
pub(super) const FAR: f32 = 1e9;

/// Where an agent looks from, and which way.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Eye {
    /// Where it is.
    pub position: Vec3,
    /// Of any length. With zero, everything counts as behind.
    pub heading: Vec3,
}

impl Eye {
    /// An eye on a plane, or in space.
    pub fn new<V: Vector>(position: V, heading: V) -> Self {
        Self { position: position.to_vec3(), heading: heading.to_vec3() }
    }
}

/// How far an agent sees in each direction.
///
/// ```
/// use npcraft_utility_ai::senses::Sight;
///
/// let sight = Sight::new(20.0, 3.0, 0.1);
/// assert_eq!([0.0, -60.0, 90.0, 91.0].map(|degrees| sight.reach(degrees)), [20.0, 14.0, 11.0, 3.0]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Sight {
    /// The reach straight ahead, above 0. The default is 20.
    pub max_distance: f32,
    /// The reach behind, and the least anywhere: from 0 to `max_distance`. The default is 3.
    pub min_distance: f32,
    /// The reach that is lost for each degree from straight ahead. The default is 0.15. More gives
    /// tunnel vision.
    pub angle_weight: f32,
}

impl Default for Sight {
    fn default() -> Self {
        Self::new(20.0, 3.0, 0.15)
    }
}

impl Sight {
    /// A field of view. [`Senses::new`](super::Senses::new) checks it.
    pub const fn new(max_distance: f32, min_distance: f32, angle_weight: f32) -> Self {
        Self { max_distance, min_distance, angle_weight }
    }

    /// Sets the reach [straight ahead](Self::max_distance).
    #[must_use]
    pub const fn with_max_distance(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    /// Sets the reach [behind](Self::min_distance).
    #[must_use]
    pub const fn with_min_distance(self, min_distance: f32) -> Self {
        Self { min_distance, ..self }
    }

    /// Sets the reach that is [lost for each degree](Self::angle_weight).
    #[must_use]
    pub const fn with_angle_weight(self, angle_weight: f32) -> Self {
        Self { angle_weight, ..self }
    }

    /// How far it reaches at this many degrees from straight ahead, from −180 to 180.
    pub fn reach(&self, degrees: f32) -> f32 {
        if degrees.abs() <= 90.0 {
            (self.max_distance - degrees.abs() * self.angle_weight).max(self.min_distance)
        } else {
            self.min_distance
        }
    }

    /// Whether a place is in the field of view. Walls are not its concern.
    pub fn covers(&self, eye: Eye, place: impl Vector) -> bool {
        let offset = place.to_vec3() - eye.position;
        let distance = offset.length();
        // Most places are settled with no angle.
        if distance <= self.min_distance || distance > self.max_distance {
            return distance <= self.min_distance;
        }
        eye.heading.try_normalize().is_some_and(|heading| {
            let (aside, ahead) = (heading.cross(offset).length(), heading.dot(offset));
            ahead >= 0.0
                && distance <= self.reach(libm::atan2f(aside, ahead).to_degrees().min(90.0))
        })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        within("max_distance", self.max_distance, 1e-9..=FAR)
            .and(within("min_distance", self.min_distance, 0.0..=self.max_distance))
            .and(within("angle_weight", self.angle_weight, 0.0..=FAR))
    }
}
