//! One agent's progress through a tree.

use alloc::boxed::Box;
use alloc::vec;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// With the other fields, this many bytes fill a 64-byte cache line.
const INLINE_BYTES: usize = 39;

/// Where one agent stands in a [`Tree`](crate::Tree): each node's status and memory, the agent's
/// time, and its random numbers. [`Tree::new_state`](crate::Tree::new_state) makes one.
///
/// It takes 64 bytes, and allocates only if the nodes need more than 39 of them: a quarter of a byte
/// each, and their [`Memory`](crate::Memory). Sequences, selectors and parallels have none, a
/// counter takes 4 bytes, and a timer 8.
///
/// With the feature `serde` it can be saved between any two ticks. It carries its tree's
/// [fingerprint](crate::Tree::fingerprint), and another tree refuses it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "saved::State", try_from = "saved::State"))]
pub struct State {
    pub(crate) fingerprint: u64,
    /// In nanoseconds.
    pub(crate) clock: u64,
    /// The seed of the last random number. The next has the next seed.
    pub(crate) draws: u64,
    pub(crate) bytes: Bytes,
}

impl State {
    pub(crate) fn new(fingerprint: u64, size: usize, seed: u64) -> Self {
        // Agents are often seeded 0, 1, 2 and so on. Unscrambled, each would draw the numbers of the
        // next, one draw later.
        let draws = Pcg32::seed_from_u64(seed).next_u64();
        Self { fingerprint, clock: 0, draws, bytes: Bytes::zeroed(size) }
    }

    /// The sum of the agent's time steps, in seconds.
    pub fn time(&self) -> f64 {
        self.clock as f64 / 1e9
    }
}

/// The statuses, and then the memories.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Bytes {
    Inline([u8; INLINE_BYTES]),
    Heap(Box<[u8]>),
}

impl Bytes {
    fn zeroed(size: usize) -> Self {
        if size <= INLINE_BYTES { Self::Inline([0; _]) } else { Self::Heap(vec![0; size].into()) }
    }

    #[inline]
    pub fn as_slice(&self) -> &[u8] {
        match self {
            Self::Inline(bytes) => bytes,
            Self::Heap(bytes) => bytes,
        }
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        match self {
            Self::Inline(bytes) => bytes,
            Self::Heap(bytes) => bytes,
        }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use alloc::format;
    use alloc::string::String;
    use alloc::vec::Vec;

    use super::Bytes;

    /// Counts changes to the meaning of the bytes: the order of nodes, the packing of statuses, and
    /// the memories of the built-in nodes.
    const LAYOUT: u32 = 1;

    #[derive(Debug, serde::Serialize, serde::Deserialize)]
    pub struct State {
        layout: u32,
        fingerprint: u64,
        clock: u64,
        draws: u64,
        bytes: Vec<u8>,
    }

    impl From<super::State> for State {
        fn from(super::State { fingerprint, clock, draws, bytes }: super::State) -> Self {
            Self { layout: LAYOUT, fingerprint, clock, draws, bytes: bytes.as_slice().into() }
        }
    }

    impl TryFrom<State> for super::State {
        type Error = String;

        fn try_from(
            State { layout, fingerprint, clock, draws, bytes }: State,
        ) -> Result<Self, String> {
            if layout != LAYOUT {
                return Err(format!(
                    "the state has layout {layout}, and this release reads {LAYOUT}"
                ));
            }
            if bytes.len() < super::INLINE_BYTES {
                return Err(format!("the state is cut short, at {} bytes", bytes.len()));
            }
            let bytes = bytes
                .try_into()
                .map_or_else(|bytes: Vec<u8>| Bytes::Heap(bytes.into()), Bytes::Inline);
            Ok(Self { fingerprint, clock, draws, bytes })
        }
    }
}
