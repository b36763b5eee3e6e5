//! The solver's table: both bounds of a position in 8 bytes.
//!
//! A key is scrambled in a way that can be undone. Its first bits choose a bucket, and the entry keeps all
//! the others. So no entry can be taken for that of another position. And since an entry is one word,
//! threads share the table with no locks.

use alloc::vec::Vec;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use super::Bounds;
use crate::Error;
use crate::error::reserve;

/// An entry's last bits hold three fields of six: the work that it took, and the two bounds.
const PAYLOAD: u32 = 18;
const FIELD: u64 = 63;

/// The first keeps the entry that took more work, and the second always the newer one.
#[derive(Debug, Default)]
#[repr(align(16))]
pub(super) struct Bucket([AtomicU64; 2]);

#[derive(Debug)]
pub(super) struct Table {
    buckets: Vec<Bucket>,
    /// How many bits a key has.
    key_bits: u32,
}

/// Where a position belongs.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    bucket: &'a Bucket,
    /// The rest of its key, above the payload.
    mark: u64,
}

impl Table {
    /// The bucket's index must take those bits of a key that an entry has no room for.
    pub fn least_bytes(key_bits: u32) -> usize {
        size_of::<Bucket>() << key_bits.saturating_sub(64 - PAYLOAD).max(1)
    }

    pub fn new(bytes: usize, key_bits: u32) -> Result<Self, Error> {
        let count = bytes / size_of::<Bucket>();
        let mut buckets = reserve(count, bytes, Self::least_bytes(key_bits))?;
        buckets.resize_with(count, Bucket::default);
        Ok(Self { buckets, key_bits })
    }

    #[cfg(feature = "rayon")]
    pub fn empty_twin(&self) -> Self {
        Self { buckets: self.buckets.iter().map(|_| Bucket::default()).collect(), ..*self }
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
    }

    #[inline(always)]
    pub fn place(&self, key: u64) -> Place<'_> {
        // Multiplying by an odd number only shuffles the numbers of this many bits.
        let unused = 64 - self.key_bits;
        let scrambled = (key << unused).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let index = (u128::from(scrambled) * self.buckets.len() as u128) >> 64;
        Place { bucket: &self.buckets[index as usize], mark: (scrambled >> unused) << PAYLOAD }
    }
}

impl Place<'_> {
    /// With no entry, they are beyond any score.
    #[inline(always)]
    pub fn bounds(self) -> Bounds {
        // Threads may leave a position in both slots. Either is true.
        let payload = self.payload(0).max(self.payload(1));
        // Both are stored as a distance from "unknown", so an empty entry says nothing.
        Bounds {
            lowest: (payload >> 6 & FIELD) as i32 - 32,
            highest: 32 - (payload & FIELD) as i32,
        }
    }

    #[inline(always)]
    pub fn store(self, Bounds { lowest, highest }: Bounds, nodes: u64) {
        let work = u64::from((nodes | 1).ilog2());
        let entry = self.mark | work << 12 | ((lowest + 32) as u64) << 6 | (32 - highest) as u64;
        let [first, second] = &self.bucket.0;
        let kept = first.load(Relaxed);
        if self.is_own(kept) {
            first.store(entry, Relaxed);
        } else if work >= kept >> 12 & FIELD {
            second.store(kept, Relaxed);
            first.store(entry, Relaxed);
        } else {
            second.store(entry, Relaxed);
        }
    }

    #[inline(always)]
    fn payload(self, slot: usize) -> u64 {
        let entry = self.bucket.0[slot].load(Relaxed);
        if self.is_own(entry) { entry } else { 0 }
    }

    #[inline(always)]
    fn is_own(self, entry: u64) -> bool {
        (entry ^ self.mark) >> PAYLOAD == 0
    }
}
