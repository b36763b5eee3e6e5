//! How a reasoner gets from scores to a decision.

use alloc::format;

use crate::Error;
use crate::error::within;

/// The most tasks that a weighted choice is made among.
pub const MAX_FEW: usize = 8;

/// The settings that hold for all tasks. By default the highest score wins, however narrowly.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Policy {
    /// The points that the running task gains, from 0 to 100. The default is 0. Set it a little above
    /// the noise in the scores, and two tasks that nearly tie stop taking turns. Much more makes an
    /// agent stubborn.
    pub inertia: f32,
    /// A new task is drawn from this many of the best, with chances in proportion to their scores,
    /// and stays while it is among them. From 1, the default, to [`MAX_FEW`].
    pub few: usize,
    /// A task is among the few only within this many points of the best, from 0 to 100. The default
    /// is 10. More gives more variety, and more blunders.
    pub margin: f32,
}

impl Default for Policy {
    fn default() -> Self {
        Self { inertia: 0.0, few: 1, margin: 10.0 }
    }
}

impl Policy {
    /// Sets the [inertia](Self::inertia).
    #[must_use]
    pub fn with_inertia(self, inertia: f32) -> Self {
        Self { inertia, ..self }
    }

    /// Sets how [few](Self::few) of the best a task is drawn from.
    #[must_use]
    pub fn with_few(self, few: usize) -> Self {
        Self { few, ..self }
    }

    /// Sets the [margin](Self::margin).
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(1..=MAX_FEW).contains(&self.few) {
            return Err(Error::setting(format!(
                "`few` is {}, but must be from 1 to {MAX_FEW}",
                self.few
            )));
        }
        within("inertia", self.inertia, 0.0..=100.0)?;
        within("margin", self.margin, 0.0..=100.0)
    }
}
