//! What each slot costs each member, and who holds it.
//!
//! Half the squared distance from a member at p to a slot at q is p²/2 − p·q + q²/2. The first term
//! is the same for all of that member's slots, and is dropped. The last is the same for all members,
//! and goes into the slot's price. That leaves two products, so no table of costs is needed.

use alloc::vec::Vec;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::{Candidate, Need, Slot, Vec2};

pub(super) const LANES: usize = 8;
pub(super) const NOBODY: usize = usize::MAX;
pub(super) type Lanes = [f64; LANES];

#[derive(Debug, Clone, Default)]
pub(super) struct Market {
    pub members: Vec<Point>,
    /// The slots, eight to a block. Those beyond the last have an infinite price.
    pub blocks: Vec<Block>,
    pub slot_of: Vec<usize>,
    pub holder: Vec<usize>,
    /// What an unmet preference costs. It is zero if no slot has a need.
    pub penalty: f64,
    /// No swap of two members changes the distances by more than this.
    largest_swap: f64,
    /// Costs that differ by less are equal, but for rounding.
    pub tolerance: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
    role: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Block {
    pub x: Lanes,
    pub y: Lanes,
    pub price: Lanes,
    /// The role that a slot needs, and what any other pays for it.
    role: Lanes,
    penalty: Lanes,
}

impl Market {
    pub fn open(&mut self, members: &[Candidate], slots: &[Slot]) {
        let [members_width, members_reach] = size_of(members.iter().map(|member| member.position));
        let [slots_width, slots_reach] = size_of(slots.iter().map(|slot| slot.offset));
        self.largest_swap = members_width * slots_width;
        // One swap can meet one more preference, so this penalty outweighs any distance. As a power
        // of two it stays the same when a member leaves, and so do the prices.
        let has_needs = slots.iter().any(|slot| slot.need != Need::Anyone);
        let scale = if self.largest_swap > 0.0 {
            self.largest_swap
        } else {
            slots_reach * slots_reach + 1.0
        };
        self.penalty = if has_needs { libm::ldexp(2.0, libm::frexp(scale).1) } else { 0.0 };
        self.tolerance = 1e-13 * ((members_reach + slots_reach) * slots_reach + self.penalty);

        self.members.clear();
        self.members.extend(members.iter().map(|member| Point {
            x: member.position.x.into(),
            y: member.position.y.into(),
            role: member.role.into(),
        }));
        self.blocks.clear();
        let unused = Block { price: [f64::INFINITY; LANES], ..Block::default() };
        self.blocks.resize(slots.len().div_ceil(LANES), unused);
        for (index, slot) in slots.iter().enumerate() {
            let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
            (block.x[lane], block.y[lane]) = (slot.offset.x.into(), slot.offset.y.into());
            (block.role[lane], block.penalty[lane]) = match slot.need {
                Need::Anyone => (0.0, 0.0),
                Need::Prefers(role) => (role.into(), self.penalty),
                Need::Demands(role) => (role.into(), 4.0 * self.penalty),
            };
        }
        self.read_tolls(&[]);
        self.unseat_all();
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// Whether every assignment is as good as any other.
    pub fn is_all_the_same(&self) -> bool {
        self.largest_swap == 0.0 && self.penalty == 0.0
    }

    /// Above this, a toll is from some other problem, and would only swamp the costs.
    pub fn largest_toll(&self) -> f64 {
        self.tolerance * 1e15
    }

    #[inline(always)]
    pub fn slot(&self, slot: usize) -> (f64, f64) {
        (self.blocks[slot / LANES].x[slot % LANES], self.blocks[slot / LANES].y[slot % LANES])
    }

    #[inline(always)]
    pub fn price_mut(&mut self, slot: usize) -> &mut f64 {
        &mut self.blocks[slot / LANES].price[slot % LANES]
    }

    /// What one slot costs one member, with its price.
    #[inline(always)]
    pub fn cost(&self, member: usize, slot: usize) -> f64 {
        let (member, block, lane) =
            (self.members[member], &self.blocks[slot / LANES], slot % LANES);
        let penalty = if block.role[lane] == member.role { 0.0 } else { block.penalty[lane] };
        block.price[lane] - (block.x[lane] * member.x + block.y[lane] * member.y) + penalty
    }

    /// The same for a block of slots.
    #[inline(always)]
    pub fn costs<S: Simd>(&self, simd: S, member: Point, block: &Block) -> f64x8<S> {
        let (x, y) = (f64x8::load_array_ref(simd, &block.x), f64x8::load_array_ref(simd, &block.y));
        let costs = f64x8::load_array_ref(simd, &block.price) - (x * member.x + y * member.y);
        if self.penalty == 0.0 {
            return costs;
        }
        let suits = f64x8::load_array_ref(simd, &block.role).simd_eq(member.role);
        costs + suits.select(f64x8::splat(simd, 0.0), f64x8::load_array_ref(simd, &block.penalty))
    }

    /// A member's cheapest slot, its cost, and the cost of the next.
    #[inline(always)]
    pub fn two_cheapest<S: Simd>(&self, simd: S, member: usize) -> (usize, f64, f64) {
        let (member, mut least) = (self.members[member], Least::new(simd));
        let mut second = f64x8::splat(simd, f64::INFINITY);
        for block in &self.blocks {
            let costs = self.costs(simd, member, block);
            second = second.min(costs.max(least.values));
            least.offer(costs);
        }
        let (slot, cost) = least.finish();
        let others = (0..LANES)
            .map(|lane| if lane == slot % LANES { second[lane] } else { least.values[lane] });
        (slot, cost, others.fold(f64::INFINITY, |one, other| if other < one { other } else { one }))
    }

    /// Seats each member whose cheapest slot is free, in its present one if that is as cheap. It gives
    /// up, and returns false, when more than `most_left` are left over.
    #[inline(always)]
    pub fn seat_the_content<S: Simd>(
        &mut self,
        simd: S,
        members: &[Candidate],
        most_left: usize,
    ) -> bool {
        self.unseat_all();
        let mut left = 0;
        for (member, Candidate { slot: present, .. }) in members.iter().enumerate() {
            let mut least = Least::new(simd);
            for block in &self.blocks {
                least.offer(self.costs(simd, self.members[member], block));
            }
            let (cheapest, cost) = least.finish();
            let is_as_cheap = |&slot: &usize| {
                slot < members.len() && self.cost(member, slot) <= cost + self.tolerance
            };
            let present = present.filter(is_as_cheap);
            let slot = present.unwrap_or(cheapest);
            left += usize::from(self.holder[slot] != NOBODY);
            if left > most_left {
                return false;
            }
            if present.is_some() || self.holder[slot] == NOBODY {
                self.seat(member, slot);
            }
        }
        true
    }

    /// Returns the member that has lost the slot, or [`NOBODY`].
    #[inline(always)]
    pub fn seat(&mut self, member: usize, slot: usize) -> usize {
        let ousted = core::mem::replace(&mut self.holder[slot], member);
        if ousted != NOBODY {
            self.slot_of[ousted] = NOBODY;
        }
        self.slot_of[member] = slot;
        ousted
    }

    pub fn seat_in_order(&mut self) {
        (0..self.count()).for_each(|member| _ = self.seat(member, member));
    }

    pub fn unseat_all(&mut self) {
        for list in [&mut self.slot_of, &mut self.holder] {
            list.clear();
            list.resize(self.members.len(), NOBODY);
        }
    }

    /// A toll is a price without its q²/2. Slots beyond the list have none.
    pub fn read_tolls(&mut self, tolls: &[f64]) {
        for slot in 0..self.count() {
            let (x, y) = self.slot(slot);
            *self.price_mut(slot) = (x * x + y * y) / 2.0 + tolls.get(slot).unwrap_or(&0.0);
        }
    }

    /// Only their differences matter, so the first is made zero.
    pub fn write_tolls(&mut self, tolls: &mut Vec<f64>) {
        tolls.clear();
        for slot in 0..self.count() {
            let (x, y) = self.slot(slot);
            tolls.push(*self.price_mut(slot) - (x * x + y * y) / 2.0);
        }
        let first = tolls.first().copied().unwrap_or(0.0);
        tolls.iter_mut().for_each(|toll| *toll -= first);
    }
}

/// The diagonal of the box around some points, and how far from the origin that box reaches.
fn size_of(points: impl Iterator<Item = Vec2> + Clone) -> [f64; 2] {
    let [low, high] =
        [Vec2::min, Vec2::max].map(|pick| points.clone().reduce(pick).unwrap_or_default());
    [high - low, low.abs().max(high.abs())].map(|size| libm::hypot(size.x.into(), size.y.into()))
}

/// The least of a run of blocks, and where it was. NaN is passed over.
pub(super) struct Least<S: Simd> {
    values: f64x8<S>,
    /// The number of the block that each value came from, and that of the next block.
    numbers: f64x8<S>,
    next: f64x8<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = f64x8::splat(simd, 0.0);
        Self { values: f64x8::splat(simd, f64::INFINITY), numbers: zero, next: zero }
    }

    #[inline(always)]
    pub fn offer(&mut self, values: f64x8<S>) {
        let is_less = values.simd_lt(self.values);
        self.values = is_less.select(values, self.values);
        self.numbers = is_less.select(self.next, self.numbers);
        self.next += 1.0;
    }

    /// A tie goes to the lowest lane, and then to the first block.
    #[inline(always)]
    pub fn finish(&self) -> (usize, f64) {
        let least = self.values.reduce_min();
        let lane = self.values.simd_eq(least).to_bitmask().trailing_zeros() as usize % LANES;
        (self.numbers[lane] as usize * LANES + lane, self.values[lane])
    }
}
