//! One agent's place in a machine.

use crate::Memory;

/// Where one agent stands in a [`Machine`](super::Machine), in 24 bytes.
///
/// With the feature `serde` it can be saved between any two ticks. It carries its machine's
/// [fingerprint](super::Machine::fingerprint), and another machine refuses it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MachineState {
    pub(super) fingerprint: u64,
    pub(super) progress: Progress,
}

impl MachineState {
    pub(super) fn new(fingerprint: u64) -> Self {
        Self { fingerprint, progress: Progress::default() }
    }

    /// The sum of the time steps since the tick that entered the current state, in seconds.
    pub fn time_in_state(&self) -> f64 {
        self.progress.clock as f64 / 1e9
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Progress {
    pub current: Option<u16>,
    pub previous: Option<u16>,
    /// The time in the current state, in nanoseconds.
    pub clock: u64,
}

impl Progress {
    /// Whether its states are among the first `count`, as they are unless a save was damaged.
    #[inline]
    pub fn fits(&self, count: usize) -> bool {
        self.current.max(self.previous).is_none_or(|index| usize::from(index) < count)
    }
}

impl Memory for Progress {
    const SIZE: usize = <(Option<u16>, Option<u16>, u64)>::SIZE;

    #[inline]
    fn load(bytes: &[u8]) -> Self {
        let (current, previous, clock) = Memory::load(bytes);
        Self { current, previous, clock }
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        (self.current, self.previous, self.clock).store(bytes);
    }
}
