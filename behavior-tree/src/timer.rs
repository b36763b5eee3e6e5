//! An agent's time, which is the sum of its ticks' time steps.
//!
//! It is kept in whole nanoseconds. A sum of floats would lose precision as a game goes on, until
//! a short step added nothing at all.

use crate::{Context, Memory, Tick};

/// No `f32` is exactly 0.01, and a hundred of the nearest fall just short of a second. A duration is
/// cut by this factor, so that it does not last one tick too long.
const LENIENCY: f64 = 1.0 - 1e-6;

/// How long a time step lasts. Going through `i64` takes half the instructions, and still reaches to
/// 292 years.
#[inline]
pub(crate) fn step(dt: f32) -> u64 {
    (f64::from(dt) * 1e9 + 0.5) as i64 as u64
}

/// How long a wait of `seconds` lasts.
#[inline]
pub(crate) fn duration(seconds: f32) -> u64 {
    (f64::from(seconds) * LENIENCY * 1e9 + 0.5) as u64
}

/// A moment in an agent's future, for a node to keep as its [`Memory`].
///
/// It holds the deadline and not the time left, so it runs on while its node is not being ticked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Timer {
    /// One more than the deadline, which leaves zero for a timer that has not been started.
    after_deadline: u64,
}

impl Timer {
    /// A timer that is due once later ticks have added up to `seconds`.
    #[inline]
    pub fn start<C: Context>(tick: &Tick<'_, C>, seconds: f32) -> Self {
        let deadline = tick.clock().saturating_add(duration(seconds));
        Self { after_deadline: deadline.saturating_add(1) }
    }

    /// Whether it came from [`start`](Self::start). A fresh memory did not.
    #[inline]
    pub fn is_started(self) -> bool {
        self.after_deadline != 0
    }

    /// Whether the time has passed. A timer that was never started is due.
    #[inline]
    pub fn is_due<C: Context>(self, tick: &Tick<'_, C>) -> bool {
        self.after_deadline.saturating_sub(1) <= tick.clock()
    }
}

impl Memory for Timer {
    const SIZE: usize = u64::SIZE;

    #[inline]
    fn load(bytes: &[u8]) -> Self {
        Self { after_deadline: u64::load(bytes) }
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        self.after_deadline.store(bytes);
    }
}
