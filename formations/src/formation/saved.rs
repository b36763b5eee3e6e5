//! Loading checks all that a step relies on.

use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Formation;
use crate::Error;
use crate::error::{check_amount, check_point};

impl Serialize for Formation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Formation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let formation = Self::deserialize(deserializer)?;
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
        self.track
            .check()
            .and(check_amount("along", self.along))
            .and(check_amount("speed", self.speed))?;
        let on_track = self.walkers.iter().map(|walker| &walker.on_track);
        let mut points = self.order.iter().flatten().chain(&self.parked).chain(on_track);
        points.try_for_each(|&point| check_point("a place", point / 4.0))
    }
}
