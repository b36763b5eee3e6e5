//! Steps on a fixed beat of simulated time.

use core::ops::Range;

use crate::Error;
use crate::error::require;

/// A step is due this share of an interval early. Frames such as 1/144 s are no exact `f32`, and
/// their sum may fall just short of the beat.
const GRACE: f64 = 1e-3;

/// Turns frames of any length into steps at a fixed interval.
///
/// Influence moves one cell in a step, so a step in every frame would make it spread faster on a
/// faster machine. Write the sources inside the loop, so that a long frame changes nothing either.
///
/// ```
/// use npcraft_influence_map::Clock;
///
/// for frames in [4, 30, 144] {
///     let (mut clock, mut steps) = (Clock::new(0.1)?, 0);
///     for _ in 0..frames {
///         for _ in clock.advance(1.0 / frames as f32)? {
///             steps += 1; // Propagate, and write the sources.
///         }
///     }
///     assert_eq!(steps, 10);
/// }
/// # Ok::<(), npcraft_influence_map::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Saved"))]
pub struct Clock {
    interval: f32,
    max_steps: u32,
    /// How much of the present interval has passed, from 0 to 1.
    phase: f64,
}

impl Clock {
    /// A clock whose first step comes after `interval` seconds.
    ///
    /// # Errors
    /// [`Error::BadValue`], unless the interval is finite and above zero.
    pub fn new(interval: f32) -> Result<Self, Error> {
        let is_sound = interval > 0.0 && interval.is_finite();
        require(is_sound, "interval", interval, "finite and above zero")?;
        Ok(Self { interval, max_steps: 100, phase: GRACE })
    }

    /// Sets the most steps of one frame, 100 by default. The rest of a longer frame is dropped, so
    /// that a game does not hang after a pause.
    #[must_use]
    pub fn with_max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// The seconds between two steps.
    pub fn interval(&self) -> f32 {
        self.interval
    }

    /// Moves on by `dt` seconds, and returns one item for each step that is now due.
    ///
    /// # Errors
    /// [`Error::BadValue`], unless `dt` is finite and zero or more.
    pub fn advance(&mut self, dt: f32) -> Result<Range<u32>, Error> {
        require(dt >= 0.0 && dt.is_finite(), "dt", dt, "finite and zero or more")?;
        let intervals = self.phase + f64::from(dt) / f64::from(self.interval);
        let due = libm::floor(intervals);
        self.phase = intervals - due;
        Ok(0..(due as u32).min(self.max_steps))
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Clock")]
struct Saved {
    interval: f32,
    max_steps: u32,
    phase: f64,
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for Clock {
    type Error = Error;

    fn try_from(Saved { interval, max_steps, phase }: Saved) -> Result<Self, Error> {
        require((0.0..1.0).contains(&phase), "phase", phase as f32, "from 0 to below 1")?;
        Ok(Self { max_steps, phase, ..Self::new(interval)? })
    }
}
