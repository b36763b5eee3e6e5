//! Nearly right prices for a ring of slots that have all slid a little, as a circle's do when it respaces.
//!
//! Seen as a landscape over the slots, prices slope at each slot by the position p of its member:
//! that is what makes the slot its cheapest. Suppose that the members keep their order, and each
//! follows its slot by a slide d. For the slopes to follow too, a price must rise by p·d, less the
//! sum of d·Δp over the members before it. Once round the ring that sum must come to zero, so the
//! members also turn together, by the share of a slot that makes it so.

use alloc::vec::Vec;

use super::market::Market;
use crate::{Candidate, Vec2};

/// A slot that has moved by more than this many gaps between neighbours has not merely slid.
const FARTHEST: f32 = 2.5;

/// Scratch space: the members, in the order of their last slots.
#[derive(Debug, Clone, Default)]
pub(super) struct Respacing(Vec<Follower>);

#[derive(Debug, Clone, Copy)]
struct Follower {
    position: Vec2,
    last_slot: usize,
}

impl Respacing {
    /// Sets the prices, and returns true, if the slots are those of the last answer, slid a little.
    pub fn guess_prices(
        &mut self,
        market: &mut Market,
        members: &[Candidate],
        (last_offsets, last_tolls): (&[Vec2], &[f64]),
    ) -> bool {
        let known = last_offsets.len().min(last_tolls.len());
        self.0.clear();
        self.0.extend(members.iter().filter_map(|&Candidate { position, slot, .. }| {
            Some(Follower { position, last_slot: slot.filter(|&slot| slot < known)? })
        }));
        self.0.sort_unstable_by_key(|follower| follower.last_slot);
        let (ring, count) = (&self.0, market.count());
        if ring.len() < count {
            return false;
        }
        let offset = |market: &Market, slot: usize| {
            let (x, y) = market.slot(slot % count);
            Vec2::new(x as f32, y as f32)
        };
        // From one slot to the next: the slide half way, the gap between them, and Δp.
        let link = |market: &Market, slot: usize| {
            let [(here, own), (next, others)] =
                [slot, slot + 1].map(|slot| (offset(market, slot), ring[slot % count]));
            let slide = here + next - last_offsets[own.last_slot] - last_offsets[others.last_slot];
            (slide / 2.0, next - here, others.position - own.position)
        };
        let (mut by_slides, mut by_gaps) = (0.0, 0.0);
        for slot in 0..count {
            let (slide, gap, step) = link(market, slot);
            let has_slid = slide.length() <= FARTHEST * gap.length();
            if !has_slid {
                return false;
            }
            (by_slides, by_gaps) = (by_slides + dot(slide, step), by_gaps + dot(gap, step));
        }
        if by_gaps.abs() * f64::from(FARTHEST) <= by_slides.abs() {
            return false;
        }
        let (turn, mut sum) = (-by_slides / by_gaps, 0.0);
        for (slot, &Follower { position, last_slot }) in ring.iter().enumerate() {
            let last = last_offsets[last_slot];
            let last_price = last_tolls[last_slot] + dot(last, last) / 2.0;
            *market.price_mut(slot) = last_price + dot(position, offset(market, slot) - last) - sum;
            let (slide, gap, step) = link(market, slot);
            sum += dot(slide, step) + turn * dot(gap, step);
        }
        true
    }
}

fn dot(one: Vec2, other: Vec2) -> f64 {
    f64::from(one.x) * f64::from(other.x) + f64::from(one.y) * f64::from(other.y)
}
