//! What a tick returns.

use core::fmt;

/// The answer of a node, or of a whole tree, to one tick.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// The job is done, or the condition holds.
    Success,
    /// The job cannot be done, or the condition does not hold.
    Failure,
    /// The job needs more ticks.
    Running,
    /// The node does not apply just now. Its parent goes on as if it were not there.
    Skipped,
}

impl Status {
    /// Whether this is success or failure.
    #[inline]
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Success | Self::Failure)
    }

    /// Success for failure and failure for success. The others stay as they are.
    #[inline]
    #[must_use]
    pub fn inverted(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            other => other,
        }
    }
}

/// `true` is success, and `false` is failure.
impl From<bool> for Status {
    #[inline]
    fn from(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Running => "running",
            Self::Skipped => "skipped",
        })
    }
}
