//! The transposition table: what is known of positions that can be reached in several ways.

use alloc::vec::Vec;

use crate::error::reserve;
use crate::{Error, Value};

/// Most entries are of searches this shallow, which take about as long as a wait for memory. They keep to the
/// first `NEAR` entries, which stay in the processor's cache, and so never push out a deep one either.
const SHALLOW: u32 = 4;
const NEAR: usize = 1 << 14;

/// A fixed number of entries. A new one replaces whatever was in its place.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Table(Vec<Entry>);

#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Entry {
    pub key: u64,
    /// A win or a loss counts its moves from this position, which may come up at any ply.
    pub value: Value,
    /// The index of the best move, among those that the game gives. So it can never be an illegal one.
    /// Past 255 it wraps round, and is then only a poor hint.
    pub best: u8,
    /// Zero in an empty entry.
    pub depth: u8,
    pub bound: Bound,
    pub is_guess: bool,
}

/// What a value says of the true one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Bound {
    #[default]
    AtMost,
    AtLeast,
    Exactly,
}

impl Table {
    pub fn new(bytes: usize) -> Result<Self, Error> {
        let count = bytes / size_of::<Entry>();
        let mut entries = reserve(count, bytes, 0)?;
        entries.resize(count, Entry::default());
        Ok(Self(entries))
    }

    pub fn clear(&mut self) {
        self.0.fill(Entry::default());
    }

    /// What is known of a position that is now searched to this depth. It may be from a shallower search.
    #[inline(always)]
    pub fn get(&self, key: u64, depth: u32) -> Option<Entry> {
        let at = |is_shallow| {
            self.0
                .get(self.index(key, is_shallow))
                .filter(|entry| entry.key == key && entry.depth > 0)
        };
        let deep = if depth > SHALLOW { at(false) } else { None };
        deep.or_else(|| at(true)).copied()
    }

    #[inline(always)]
    pub fn put(&mut self, entry: Entry) {
        let index = self.index(entry.key, u32::from(entry.depth) <= SHALLOW);
        if let Some(place) = self.0.get_mut(index) {
            *place = entry;
        }
    }

    /// Scrambles the key, and scales it to the length of its part of the table.
    #[inline(always)]
    fn index(&self, key: u64, is_shallow: bool) -> usize {
        let scrambled = (key ^ (key >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let near = NEAR.min(self.0.len().div_ceil(2));
        let (start, length) = if is_shallow { (0, near) } else { (near, self.0.len() - near) };
        start + ((u128::from(scrambled) * length as u128) >> 64) as usize
    }
}
