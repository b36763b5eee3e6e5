//! Who belongs to a group, who leads it, and who has which slot.

use alloc::vec::Vec;

use crate::assignment::shortage;
use crate::error::{check_count, check_point};
use crate::{Assigner, Candidate, Error, Need, Slot, Vec2};

/// How members are matched with slots. Either way roles come first, and the leader has slot 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Matching {
    /// In the order in which they joined. They may have to run across each other.
    ByOrder,
    /// At the least total squared distance, by an [`Assigner`].
    #[default]
    Nearest,
}

/// One entry of a [`Roster`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Member {
    /// Yours to choose, such as the bits of an entity.
    pub id: u64,
    /// For slots with a [`Need`].
    pub role: u32,
    /// That of the last assignment. One who has joined since has none.
    pub slot: Option<usize>,
    /// How many joined before it.
    joined: u64,
}

/// The members of a group. The first to join leads, until it leaves or another is named.
///
/// A [`Formation`](crate::Formation) keeps one. It also works alone:
///
/// ```
/// use npcraft_formations::{Matching, Pattern, Roster, SingleFile, vec2};
///
/// let mut roster = Roster::new();
/// for id in [10, 11, 12] {
///     roster.join(id, 0)?;
/// }
/// roster.leave(10);
/// let slots = SingleFile::default().slots(2, 2.0)?;
/// roster.assign(Matching::Nearest, &slots, |id| vec2(0.0, id as f32))?;
/// assert_eq!(roster.leader(), Some(12)); // It was in front.
/// assert_eq!(roster.slot_of(11), Some(1));
/// # Ok::<(), npcraft_formations::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Roster {
    members: Vec<Member>,
    leader: Option<u64>,
    pub(crate) assigner: Assigner,
    #[cfg_attr(feature = "serde", serde(skip))]
    candidates: Vec<Candidate>,
    #[cfg_attr(feature = "serde", serde(skip))]
    order: Vec<usize>,
}

impl Roster {
    /// A roster with nobody on it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a member. Give the role 0 if you use no roles.
    ///
    /// # Errors
    /// [`Error::AlreadyMember`] or [`Error::TooMany`].
    pub fn join(&mut self, id: u64, role: u32) -> Result<(), Error> {
        check_count(self.members.len() + 1)?;
        let index = self.find(id).err().ok_or(Error::AlreadyMember { id })?;
        let joined = self.members.iter().map(|member| member.joined.saturating_add(1)).max();
        self.leader = if joined.is_none() { Some(id) } else { self.leader };
        self.members.insert(index, Member { id, role, slot: None, joined: joined.unwrap_or(0) });
        Ok(())
    }

    /// Removes a member, and says whether there was one. If it led, then whoever gets slot 0 in the
    /// next assignment leads.
    pub fn leave(&mut self, id: u64) -> bool {
        self.leader.take_if(|leader| *leader == id);
        self.find(id).map(|index| self.members.remove(index)).is_ok()
    }

    /// Pins this member to slot 0, from the next assignment on.
    ///
    /// # Errors
    /// [`Error::NoMember`].
    pub fn set_leader(&mut self, id: u64) -> Result<(), Error> {
        self.find(id).map(|_| self.leader = Some(id)).map_err(|_| Error::NoMember { id })
    }

    /// Lets whoever gets slot 0 in the next assignment lead. Returns who did.
    pub(crate) fn unpin_leader(&mut self) -> Option<u64> {
        self.leader.take()
    }

    /// There is none in an empty roster, or between a leader's leaving and the next assignment.
    pub fn leader(&self) -> Option<u64> {
        self.leader
    }

    /// All members, in the order of their ids.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// A member's slot in the last assignment.
    pub fn slot_of(&self, id: u64) -> Option<usize> {
        self.members[self.find(id).ok()?].slot
    }

    /// Gives each member one of the slots. `position` says where the one with an id is, in the same
    /// axes as the slots. After a small change this [repairs](Assigner::repair) the last answer.
    ///
    /// # Errors
    /// [`Error::UnequalLengths`] or [`Error::BadValue`], which change nothing. After an
    /// [`Error::Shortage`] everyone has a slot all the same.
    pub fn assign(
        &mut self,
        matching: Matching,
        slots: &[Slot],
        mut position: impl FnMut(u64) -> Vec2,
    ) -> Result<(), Error> {
        if self.members.len() != slots.len() {
            return Err(Error::UnequalLengths { members: self.members.len(), slots: slots.len() });
        }
        slots.iter().try_for_each(Slot::check)?;
        let leader = self.leader.and_then(|id| self.find(id).ok());
        let first = usize::from(leader.is_some());
        self.order.clear();
        self.order.extend((0..self.members.len()).filter(|&index| Some(index) != leader));
        self.order.sort_unstable_by_key(|&index| (self.members[index].joined, index));
        self.candidates.clear();
        for &Member { id, role, slot, .. } in self.order.iter().map(|&index| &self.members[index]) {
            let slot = slot.and_then(|slot| slot.checked_sub(first));
            let candidate = Candidate { position: position(id), role, slot };
            check_point("position", candidate.position)?;
            self.candidates.push(candidate);
        }

        if matching == Matching::ByOrder {
            self.assign_by_order(slots, first);
        } else {
            // All else has been checked, and a shortage is found again below, with the leader's.
            _ = self.assigner.repair(&self.candidates, &slots[first..]);
            for (&index, slot) in self.order.iter().zip(self.assigner.slots()) {
                self.members[index].slot = Some(first + slot);
            }
        }
        leader.into_iter().for_each(|index| self.members[index].slot = Some(0));
        self.leader =
            self.members.iter().find(|member| member.slot == Some(0)).map(|member| member.id);
        let seated = self.members.iter().filter_map(|member| Some((member.role, member.slot?)));
        shortage(seated, slots).map_or(Ok(()), |shortage| Err(shortage.into()))
    }

    /// Demands are served first, then preferences, then the rest: each by the longest-serving that suits.
    fn assign_by_order(&mut self, slots: &[Slot], first: usize) {
        // The candidates' list has done its work. Here it notes which slots are taken.
        let taken = &mut self.candidates;
        taken.iter_mut().for_each(|entry| entry.slot = None);
        for round in 0..3 {
            for (slot, entry) in
                (first..).zip(taken.iter_mut()).filter(|(_, entry)| entry.slot.is_none())
            {
                let suits = |&index: &usize| match (round, slots[slot].need) {
                    (0, Need::Demands(role)) | (1, Need::Prefers(role)) => {
                        self.members[index].role == role
                    }
                    _ => round == 2,
                };
                let is_served = round == 2 || slots[slot].need != Need::Anyone;
                if is_served && let Some(place) = self.order.iter().position(suits) {
                    entry.slot = Some(slot);
                    self.members[self.order.remove(place)].slot = entry.slot;
                }
            }
        }
    }

    /// Where a member is in the list, or else where it would go.
    pub(crate) fn find(&self, id: u64) -> Result<usize, usize> {
        self.members.binary_search_by_key(&id, |member| member.id)
    }
}

/// A roster's fields, before they are checked. The compiler holds the two lists together.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(remote = "Roster")]
struct Unchecked {
    members: Vec<Member>,
    leader: Option<u64>,
    assigner: Assigner,
    #[serde(skip)]
    candidates: Vec<Candidate>,
    #[serde(skip)]
    order: Vec<usize>,
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Roster {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let roster = Unchecked::deserialize(deserializer)?;
        roster.check().map(|()| roster).map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "serde")]
impl Roster {
    fn check(&self) -> Result<(), Error> {
        check_count(self.members.len())?;
        if !self.members.is_sorted_by(|one, next| one.id < next.id) {
            return Err(Error::BadSave("members are not in the order of their ids"));
        }
        self.check_leader(self.leader)
    }

    /// For a leader that was loaded from a file.
    pub(crate) fn check_leader(&self, leader: Option<u64>) -> Result<(), Error> {
        match leader.is_none_or(|id| self.find(id).is_ok()) {
            true => Ok(()),
            false => Err(Error::BadSave("leader is no member")),
        }
    }
}
