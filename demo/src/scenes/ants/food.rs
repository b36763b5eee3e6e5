//! The food that lies about, and the books on all food.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// What a new heap holds.
pub const HEAP: u32 = 54_000;

#[derive(Serialize, Deserialize)]
pub struct Heap {
    pub position: Vec2,
    pub amount: u32,
}

/// What has been provided is always what has been used, plus what is in heaps and in ants.
#[derive(Default, Serialize, Deserialize)]
pub struct Food {
    pub heaps: Vec<Heap>,
    pub provided: u64,
    pub used: u64,
}

impl Food {
    pub fn in_heaps(&self) -> u64 {
        self.heaps.iter().map(|heap| u64::from(heap.amount)).sum()
    }

    /// Nothing grows while there is plenty.
    pub fn has_room(&self) -> bool {
        self.in_heaps() < 5 * u64::from(HEAP)
    }

    pub fn grow(&mut self, position: Vec2) {
        self.heaps.push(Heap { position, amount: HEAP });
        self.provided += u64::from(HEAP);
    }

    /// Takes up to `most` from a heap, and returns how much that was.
    pub fn take(&mut self, heap: usize, most: u32) -> u32 {
        let taken = most.min(self.heaps[heap].amount);
        self.heaps[heap].amount -= taken;
        self.heaps.retain(|heap| heap.amount > 0);
        taken
    }
}
