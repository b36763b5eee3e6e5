//! The Hungarian method, by shortest augmenting paths.
//!
//! Every seated member is in its cheapest slot. A newcomer takes some slot, whose holder moves to
//! another, and so on, until one moves into a free slot. Dijkstra's algorithm finds the chain that
//! adds the least cost. The slots that it has looked at then become dearer, by just so much that
//! everyone is again in its cheapest.

use alloc::vec::Vec;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::market::{LANES, Lanes, Least, Market, NOBODY};

/// Scratch space for the search.
#[derive(Debug, Clone, Default)]
pub(super) struct Paths {
    blocks: Vec<Reached>,
    /// The slots whose distance is final, each with that distance.
    settled: Vec<(usize, f64)>,
    /// For the members of one ring of swaps.
    pub ring: Vec<usize>,
}

#[derive(Debug, Clone)]
struct Reached {
    /// The cost of the best chain to each slot. Once that is final it is NaN, which no comparison
    /// prefers or improves on.
    distance: Lanes,
    /// The member that moves into the slot, in that chain.
    mover: Lanes,
}

impl Paths {
    #[inline(always)]
    pub fn seat<S: Simd>(&mut self, simd: S, market: &mut Market, newcomer: usize) {
        self.settled.clear();
        self.blocks.clear();
        self.blocks.resize(
            market.blocks.len(),
            Reached { distance: [f64::INFINITY; LANES], mover: [0.0; LANES] },
        );

        let (mut slot, mut distance) = self.look_from(simd, market, newcomer, 0.0);
        while market.holder[slot] != NOBODY {
            self.blocks[slot / LANES].distance[slot % LANES] = f64::NAN;
            self.settled.push((slot, distance));
            let holder = market.holder[slot];
            (slot, distance) =
                self.look_from(simd, market, holder, distance - market.cost(holder, slot));
        }
        for &(settled, its_distance) in &self.settled {
            *market.price_mut(settled) += distance - its_distance;
        }
        // From the free slot back to the newcomer, who leaves none.
        while slot != NOBODY {
            let mover = self.blocks[slot / LANES].mover[slot % LANES] as usize;
            market.holder[slot] = mover;
            slot = core::mem::replace(&mut market.slot_of[mover], slot);
        }
    }

    /// Tries moving a member into each slot, at `so_far` plus its cost there. Returns the nearest
    /// slot that is not settled, and its distance.
    #[inline(always)]
    fn look_from<S: Simd>(
        &mut self,
        simd: S,
        market: &Market,
        member: usize,
        so_far: f64,
    ) -> (usize, f64) {
        let (point, mover) = (market.members[member], f64x8::splat(simd, member as f64));
        let mut nearest = Least::new(simd);
        for (block, reached) in market.blocks.iter().zip(&mut self.blocks) {
            let (new, old) = (
                market.costs(simd, point, block) + so_far,
                f64x8::load_array_ref(simd, &reached.distance),
            );
            let is_better = new.simd_lt(old);
            let distance = is_better.select(new, old);
            distance.store_array(&mut reached.distance);
            is_better
                .select(mover, f64x8::load_array_ref(simd, &reached.mover))
                .store_array(&mut reached.mover);
            nearest.offer(distance);
        }
        nearest.finish()
    }
}
