//! What one agent has found.

use alloc::vec::Vec;

use glam::Vec3;

use super::{Object, Vector};

/// The objects that an agent knows of. [`Senses::new_knowledge`](super::Senses::new_knowledge) makes
/// one. It allocates only when it holds more objects than ever before.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Knowledge {
    pub(super) fingerprint: u64,
    /// In the order of their tags, and then of their ids.
    pub(super) found: Vec<Found>,
    /// By tag.
    pub(super) last_places: Vec<Option<Vec3>>,
}

/// An object that has been seen, and is not yet forgotten.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Found {
    /// As it was last seen.
    pub object: Object,
    /// Whether the latest look saw it.
    pub is_in_sight: bool,
    /// The time since a look did.
    pub unseen_seconds: f64,
}

impl Knowledge {
    /// All found objects, in the order of their tags, and then of their ids.
    pub fn found(&self) -> &[Found] {
        &self.found
    }

    /// The found object with this tag that is nearest to a place. In a tie the lowest id wins.
    pub fn nearest(&self, tag: usize, to: impl Vector) -> Option<Found> {
        let distance = |found: &&Found| found.object.position.distance_squared(to.to_vec3());
        let first = self.found.partition_point(|found| found.object.tag < tag);
        let tagged = self.found[first..].iter().take_while(|found| found.object.tag == tag);
        tagged.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
    }

    /// Where the nearest object with this tag was, at the last look that left one found.
    pub fn last_place(&self, tag: usize) -> Option<Vec3> {
        *self.last_places.get(tag)?
    }

    /// Forgets an object at once, as when the agent has killed it. Says whether it was found.
    pub fn forget(&mut self, tag: usize, id: u64) -> bool {
        self.place_of(tag, id).map(|index| self.found.remove(index)).is_ok()
    }

    pub(super) fn note(&mut self, object: Object, is_in_sight: bool) {
        let found = Found { object, is_in_sight, unseen_seconds: 0.0 };
        match self.place_of(object.tag, object.id) {
            Ok(index) => self.found[index] = found,
            Err(index) => self.found.insert(index, found),
        }
    }

    fn place_of(&self, tag: usize, id: u64) -> Result<usize, usize> {
        self.found.binary_search_by_key(&(tag, id), |found| (found.object.tag, found.object.id))
    }
}
