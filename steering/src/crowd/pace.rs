//! An agent's time scale, and the times that follow from it.
//!
//! The **time scale** is radius / top speed: the time in which the agent travels its own radius, 1/3 s for
//! the default body. Every time constant of a crowd is a multiple of it, and so is written as a number of
//! radii. Crowds that differ only in their units of length and time then take the same paths.

use crate::scale;

/// The default time horizon, in radii.
const HORIZON_RADII: f64 = 2.25;
/// The [`easing`](Pace::easing) time, in radii.
const EASING_RADII: f64 = 0.3;
/// The fewest steps in the default horizon, and in the time scale of an agent's memory. Without this bound,
/// an agent that moves a radius or more in a step would see others too late, and forget a jam at once.
const LEAST_STEPS: f32 = 3.0;

/// The times that all agents share in a step, in seconds.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Timing {
    /// As in [`Avoidance`](super::Avoidance), so it may be the marker of the default.
    pub horizon: f32,
    pub dt: f32,
}

/// One agent's times in a step, in seconds.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pace {
    pub horizon: f32,
    /// The least time in which an overlap is undone, and in which a gap to a wall is closed.
    pub easing: f32,
    pub dt: f32,
    /// In `f64`, so that each multiple of it is rounded only once.
    time_scale: f64,
}

impl Pace {
    #[inline]
    pub fn new(Timing { horizon, dt }: Timing, radius: f32, max_speed: f32) -> Self {
        let (time_scale, least) = (scale::time(radius, max_speed), LEAST_STEPS * dt);
        let default_horizon = larger((HORIZON_RADII * time_scale) as f32, least);
        Self {
            horizon: if horizon == scale::HORIZON { default_horizon } else { horizon },
            easing: larger((EASING_RADII * time_scale) as f32, dt),
            dt,
            time_scale: larger(time_scale, least.into()),
        }
    }

    /// The time constant that is written as `radii`.
    #[inline]
    pub fn seconds(self, radii: f64) -> f32 {
        (radii * self.time_scale) as f32
    }
}

/// One instruction, where `max` takes several to handle NaN.
#[inline]
fn larger<T: PartialOrd>(one: T, other: T) -> T {
    if one > other { one } else { other }
}
