//! Loading checks all that a step relies on.

use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::{Formation, Scratch, Walker};
use crate::error::{check_amount, check_point};
use crate::track::Track;
use crate::{Anchor, Error, Roster, Shortage, Vec2};

/// A formation's fields, before they are checked. The compiler holds the two lists together.
#[derive(Deserialize)]
#[serde(remote = "Formation")]
struct Unchecked {
    roster: Roster,
    walkers: Vec<Walker>,
    anchor: Anchor,
    track: Track,
    along: f32,
    speed: f32,
    order: Option<Vec<Vec2>>,
    is_turning_about: bool,
    pattern: usize,
    in_zones: Vec<bool>,
    seated_for: Option<f32>,
    rightful_leader: Option<u64>,
    shortage: Option<Shortage>,
    parked: Vec<Vec2>,
    parked_mark: u64,
    #[serde(skip)]
    scratch: Scratch,
}

impl<'de> Deserialize<'de> for Formation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let formation = Unchecked::deserialize(deserializer)?;
        formation.check().map(|()| formation).map_err(D::Error::custom)
    }
}

impl Formation {
    fn check(&self) -> Result<(), Error> {
        let (members, count) = (self.roster.members(), self.walkers.len());
        let mut slots: Vec<_> = members.iter().map(|member| member.slot).collect();
        slots.sort_unstable();
        if !members.iter().map(|member| member.id).eq(self.walkers.iter().map(|walker| walker.id)) {
            return Err(Error::BadSave("formation does not match its roster"));
        }
        if self.seated_for.is_some() && !slots.into_iter().eq((0..count).map(Some)) {
            return Err(Error::BadSave("members do not have one slot each"));
        }
        if !self.parked.is_empty() && self.parked.len() != count {
            return Err(Error::BadSave("formation does not have one place for each slot"));
        }
        self.roster.check_leader(self.rightful_leader)?;
        self.track
            .check()
            .and(check_amount("along", self.along))
            .and(check_amount("speed", self.speed))?;
        let on_track = self.walkers.iter().map(|walker| &walker.on_track);
        let mut points = self.order.iter().flatten().chain(&self.parked).chain(on_track);
        points.try_for_each(|&point| check_point("a place", point / 4.0))
    }
}
