//! The best assignment of members to slots.
//!
//! Give each slot a **price**. If every member stands in the slot that is cheapest for it, walk and
//! price together, then no other assignment has less walking: all pay the same prices in total. So
//! the task is to find such prices.
//!
//! | file | holds |
//! |---|---|
//! | `plain` | the whole idea on one screen |
//! | `market` | costs and prices, and the two loops over all slots, with vector instructions |
//! | `augment` | the Hungarian method, which is exact from any prices, and quick from good ones |
//! | `auction` | a quick way to good prices |
//! | `respacing` | a quicker one, when a circle has lost a member |

mod auction;
mod augment;
mod market;
pub mod plain;
mod respacing;

use alloc::vec::Vec;

use fearless_simd::{Level, Simd, dispatch};

use crate::error::{check_count, check_point};
use crate::{Error, Need, Shortage, Slot, Vec2};
use augment::Paths;
use market::{Market, NOBODY};
use respacing::Respacing;

/// A member, as an assignment sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// In the same axes as the slots' offsets.
    pub position: Vec2,
    /// For slots with a [`Need`]. It is 0 by default.
    pub role: u32,
    /// The slot that it has now, if any. It keeps that where a change would gain nothing.
    pub slot: Option<usize>,
}

impl Candidate {
    /// One of role 0, with no slot yet.
    pub const fn at(position: Vec2) -> Self {
        Self { position, role: 0, slot: None }
    }

    /// Sets [`role`](Self::role).
    #[must_use]
    pub const fn with_role(self, role: u32) -> Self {
        Self { role, ..self }
    }

    /// Sets [`slot`](Self::slot).
    #[must_use]
    pub const fn with_slot(self, slot: usize) -> Self {
        Self { slot: Some(slot), ..self }
    }
}

/// Finds who should take which slot, for the least sum of squared distances.
///
/// Squares share the walking out evenly, and members who set off together and arrive together then
/// never meet on the way. Demands for roles come first, then preferences, and then distance.
///
/// Memory grows with the number of members, and time usually with its square.
///
/// ```
/// use npcraft_formations::{Assigner, Candidate, Line, Pattern, vec2};
///
/// let members = [vec2(9.0, 5.0), vec2(-9.0, 5.0), vec2(1.0, 5.0)].map(Candidate::at);
/// let slots = Line.slots(3, 2.0)?; // Middle, left, right.
/// assert_eq!(Assigner::new().solve(&members, &slots)?, [2, 1, 0]);
/// # Ok::<(), npcraft_formations::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Assigner {
    /// The prices of the last answer, above what distance alone would give.
    tolls: Vec<f64>,
    /// Where its slots were.
    offsets: Vec<Vec2>,
    #[cfg_attr(feature = "serde", serde(skip))]
    respacing: Respacing,
    #[cfg_attr(feature = "serde", serde(skip))]
    market: Market,
    #[cfg_attr(feature = "serde", serde(skip))]
    paths: Paths,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) is_baseline: bool,
    /// Members keep their slots unless a swap saves more than this much squared distance.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) reluctance: f64,
}

impl Assigner {
    /// Keep it, and it allocates only when there are more members than ever before.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps to the processor's baseline vector instructions. The results are the same.
    #[must_use]
    pub fn with_baseline_simd(self, is_baseline: bool) -> Self {
        Self { is_baseline, ..self }
    }

    /// The slot of each member. Members that are all on one spot take the slots in order.
    ///
    /// # Errors
    /// [`Error::UnequalLengths`], [`Error::TooMany`] or [`Error::BadValue`]. After an
    /// [`Error::Shortage`], [`slots`](Self::slots) has the assignment that meets the most demands.
    pub fn solve(&mut self, members: &[Candidate], slots: &[Slot]) -> Result<&[usize], Error> {
        self.tolls.clear();
        self.repair(members, slots)
    }

    /// As good an answer as [`solve`](Self::solve) gives, starting from the last one. That is far
    /// quicker when little has changed, as when one member and the last slot have gone. Give each
    /// member its present [slot](Candidate::slot).
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn repair(&mut self, members: &[Candidate], slots: &[Slot]) -> Result<&[usize], Error> {
        if members.len() != slots.len() {
            return Err(Error::UnequalLengths { members: members.len(), slots: slots.len() });
        }
        check_count(members.len())?;
        members.iter().try_for_each(|member| check_point("position", member.position))?;
        slots.iter().try_for_each(Slot::check)?;

        self.market.open(members, slots);
        let level = Level::try_detect().filter(|_| !self.is_baseline).unwrap_or(Level::baseline());
        dispatch!(level, simd => self.seat_everyone(simd, members));
        self.market.write_tolls(&mut self.tolls);
        self.offsets.clear();
        self.offsets.extend(slots.iter().map(|slot| slot.offset));
        self.undo_idle_swaps(members);

        let seated = members.iter().map(|member| member.role).zip(self.slots().iter().copied());
        shortage(seated, slots).map_or(Ok(self.slots()), |shortage| Err(shortage.into()))
    }

    /// The last answer.
    pub fn slots(&self) -> &[usize] {
        &self.market.slot_of
    }

    #[inline(always)]
    fn seat_everyone<S: Simd>(&mut self, simd: S, members: &[Candidate]) {
        let market = &mut self.market;
        if market.is_all_the_same() {
            return market.seat_in_order();
        }
        // The last prices, or none at all, may be good enough. Each member that they leave without
        // a slot needs a search, and many searches take longer than an auction.
        let few = 2 + members.len() / 64;
        let is_usable = self.tolls.iter().all(|toll| toll.abs() <= market.largest_toll());
        let mut are_good = false;
        for tolls in [&self.tolls[..], &[]]
            .into_iter()
            .skip(usize::from(!is_usable || self.tolls.is_empty()))
        {
            market.read_tolls(tolls);
            are_good = market.seat_the_content(simd, members, few);
            if are_good {
                break;
            }
        }
        if !are_good {
            let last = (&self.offsets[..], &self.tolls[..]);
            let has_slid = is_usable && self.offsets.len() > members.len();
            if !(has_slid && self.respacing.guess_prices(market, members, last)) {
                auction::run(simd, market);
            }
            market.seat_the_content(simd, members, usize::MAX);
        }
        for member in 0..members.len() {
            if market.slot_of[member] == NOBODY {
                self.paths.seat(simd, market, member);
            }
        }
    }

    /// Members who exchange slots form rings, where each takes the slot of the next. A ring that
    /// gains nothing is turned back, so that ties never make members swap.
    fn undo_idle_swaps(&mut self, members: &[Candidate]) {
        let market = &mut self.market;
        let old_slot = |member: usize| members[member].slot.filter(|&slot| slot < members.len());
        for first in 0..members.len() {
            let (mut member, mut gain) = (first, 0.0);
            // Each member is visited once, by clearing its entry among the holders.
            while let Some(slot) = old_slot(member).filter(|&slot| market.holder[slot] != NOBODY) {
                gain += market.cost(member, slot) - market.cost(member, market.slot_of[member]);
                member = core::mem::replace(&mut market.holder[slot], NOBODY);
                self.paths.ring.push(member);
                if member == first {
                    break;
                }
            }
            // A cost is half a squared distance.
            let is_idle = member == first && gain <= self.reluctance / 2.0 + market.tolerance;
            for member in self.paths.ring.drain(..).filter(|_| is_idle) {
                market.slot_of[member] = old_slot(member).unwrap_or(market.slot_of[member]);
            }
        }
    }
}

/// The first demand that is not met, where `seated` has each member's role and slot.
pub(crate) fn shortage(
    seated: impl Iterator<Item = (u32, usize)>,
    slots: &[Slot],
) -> Option<Shortage> {
    let unmet = seated.filter_map(|(own, slot)| match slots[slot].need {
        Need::Demands(role) if role != own => Some(Shortage { slot, role }),
        _ => None,
    });
    unmet.min_by_key(|shortage| shortage.slot)
}
