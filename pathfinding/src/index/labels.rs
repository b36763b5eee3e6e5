//! The second layer: hub labels, which give the distance between two corners without a search.
//!
//! Each corner has a **label**: a short list of other corners, its **hubs**, with the distance to
//! each. Any two corners that are joined share a hub that lies on a shortest route between them.
//! So their distance is the least sum over the hubs that they share. `labelling.rs` makes them so.
//!
//! ```text
//! label of a:   bridge 30   gate 12   a 0
//! label of b:   bridge 25   gate 50   well 4   b 0       a to b: 30 + 25, by the bridge
//! ```

use alloc::vec::Vec;
use core::iter;
use core::ops::Range;

/// Every distance is below this, so that the sum of two fits in 32 bits.
pub(super) const TOO_FAR: u32 = 1 << 30;

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    /// Hubs are numbered in the order in which they were chosen.
    pub hub: u32,
    pub distance: u32,
}

/// Names an entry: a corner, and a place in its label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(pub u32);

impl Link {
    const PLACE_BITS: u32 = 10;
    pub const MOST_PLACES: usize = 1 << Self::PLACE_BITS;
    pub const MOST_CORNERS: usize = 1 << (u32::BITS - Self::PLACE_BITS);

    #[inline]
    pub fn new(corner: u32, place: usize) -> Self {
        Self(corner << Self::PLACE_BITS | place as u32)
    }

    #[inline]
    pub fn corner(self) -> u32 {
        self.0 >> Self::PLACE_BITS
    }

    #[inline]
    pub fn place(self) -> usize {
        self.0 as usize % Self::MOST_PLACES
    }
}

/// All labels in one list, corner by corner.
#[derive(Clone)]
pub(crate) struct Labels {
    pub(super) entries: Vec<Entry>,
    /// For each entry, the same hub's entry one corner nearer to it. A hub's own links to itself.
    pub(super) onward: Vec<Link>,
    /// Where each corner's label begins, and where the last one ends.
    pub(super) starts: Vec<u32>,
}

impl Labels {
    /// What labels of this many corners and entries take.
    pub(super) fn bytes_for(corners: usize, entries: usize) -> usize {
        (corners + 1) * size_of::<u32>() + entries * (size_of::<Entry>() + size_of::<Link>())
    }

    pub(super) fn bytes(&self) -> usize {
        Self::bytes_for(self.starts.len() - 1, self.entries.len())
    }

    #[inline]
    pub(super) fn span(&self, corner: u32) -> Range<usize> {
        self.starts[corner as usize] as usize..self.starts[corner as usize + 1] as usize
    }

    #[inline]
    pub(super) fn of(&self, corner: u32) -> &[Entry] {
        &self.entries[self.span(corner)]
    }

    /// The corners from that of `first` to its hub, both included.
    #[inline]
    pub(super) fn route_to_hub(&self, first: Link) -> impl Iterator<Item = u32> {
        let onward = |&link: &Link| {
            let next = self.onward[self.starts[link.corner() as usize] as usize + link.place()];
            (next != link).then_some(next)
        };
        iter::successors(Some(first), onward).map(Link::corner)
    }
}
