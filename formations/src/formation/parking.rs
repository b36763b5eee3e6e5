//! Free places for the slots of a group at rest.
//!
//! On the march a slot in a wall is just pulled in, and may then lie on another. At rest each needs a
//! place of its own. So those that fit stay, and the others go to the nearest free place beside them.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use super::Formation;
use crate::anchor::unit;
use crate::{Drill, Ground, Vec2};

/// The places that are tried around each slot.
const AROUND: usize = 12;

impl Formation {
    /// It does its work once, and again if the walls or the pattern change.
    pub(super) fn park(&mut self, drill: &Drill, ground: &Ground) {
        let radius = self.scratch.radius;
        let wanted_of = |number: usize| {
            let (frame, offset, along) =
                self.frame_of(drill, self.anchor, self.along, self.scratch.slots[number].offset);
            (self.track.lookout(along), frame.to_world(offset))
        };
        let count = self.walkers.len();
        let mark = (0..count).map(|number| wanted_of(number).1).enumerate().fold(
            0_u64,
            |mark, (number, place)| {
                let is_free = self
                    .parked
                    .get(number)
                    .is_some_and(|&place| ground.all.is_clear(place, place, radius));
                (mark.rotate_left(7) ^ u64::from(is_free)).wrapping_mul(31)
                    ^ (u64::from(place.x.to_bits()) << 32 | u64::from(place.y.to_bits()))
            },
        );
        if !self.parked.is_empty() && self.parked_mark == mark {
            return;
        }

        // Bodies a fifth apart, but never so far that slots at their own spacing count as crowded.
        let gap = (2.4 * radius).min(0.99 * drill.spacing);
        let mut lot =
            Lot { taken: Vec::new(), offers: Vec::new(), offered: 0, gap, drill, ground, radius };
        let mut places = Vec::new();
        for (base, wanted) in (0..count).map(wanted_of) {
            let is_crowded = self.bends(drill) && !lot.has_room(wanted, gap);
            let place =
                Some(wanted).filter(|_| ground.is_free(base, wanted, radius) && !is_crowded);
            lot.taken.extend(place);
            places.push(place);
        }
        let parked = places.into_iter().enumerate().map(|(number, place)| {
            place.unwrap_or_else(|| {
                let (base, wanted) = wanted_of(number);
                lot.take_near(ground.pulled_in(base, wanted, radius))
            })
        });
        (self.parked, self.parked_mark) = (parked.collect(), mark);
    }
}

/// The places that are taken, and the free ones beside them.
struct Lot<'a> {
    taken: Vec<Vec2>,
    offers: Vec<Vec2>,
    /// How many of those taken have offered the places around them.
    offered: usize,
    gap: f32,
    radius: f32,
    drill: &'a Drill,
    ground: &'a Ground,
}

impl Lot<'_> {
    fn has_room(&self, place: Vec2, gap: f32) -> bool {
        self.taken.iter().all(|other| other.distance_squared(place) >= gap * gap)
    }

    /// With no room anywhere, it is `wanted` all the same.
    fn take_near(&mut self, wanted: Vec2) -> Vec2 {
        let gap = self.gap.max(0.9 * self.drill.spacing);
        while let Some(&centre) = self.taken.get(self.offered) {
            self.offered += 1;
            self.offers.retain(|offer| offer.distance(centre) >= gap);
            for turn in 0..AROUND {
                let place = centre + unit(TAU * turn as f32 / AROUND as f32) * self.drill.spacing;
                if self.ground.all.is_clear(centre, place, self.radius) && self.has_room(place, gap)
                {
                    self.offers.push(place);
                }
            }
        }
        let is_free =
            self.has_room(wanted, gap) && self.ground.all.is_clear(wanted, wanted, self.radius);
        let offers = self.offers.iter().copied().chain(is_free.then_some(wanted));
        let nearest =
            offers.min_by(|one, other| one.distance(wanted).total_cmp(&other.distance(wanted)));
        self.taken.push(nearest.unwrap_or(wanted));
        nearest.unwrap_or(wanted)
    }
}
