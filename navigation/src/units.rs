//! All units, in dense arrays behind handles that last.

use alloc::vec::Vec;
use core::fmt;

use npcraft_pathfinding::Vec2;

use crate::course::{Carried, Course};
use crate::presence::Presence;
use crate::state::UnitState;
use crate::{Error, Unit};

/// The most units of one navigator.
pub const MAX_UNITS: usize = 1 << 24;

/// A unit's handle. It stays valid until the unit is removed, also in a saved navigator, and it is never
/// given to another unit of the same navigator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct UnitId {
    slot: u32,
    generation: u32,
}

impl UnitId {
    /// The handle as a number, for a game's own tables.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }
}

impl fmt::Display for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unit {}v{}", self.slot, self.generation)
    }
}

/// The four lists have an item for each unit, at the unit's **index**. A removal
/// moves the last unit into the gap, so whatever outlasts a step refers to a unit by its handle.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Units {
    pub bodies: Vec<Unit>,
    pub states: Vec<UnitState>,
    /// These two follow from the first two, by [`refresh`](Self::refresh).
    pub courses: Vec<Course>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub presences: Vec<Presence>,
    pub handles: Handles,
}

/// A generational index.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Handles {
    /// For each slot, the generation of its handle and its unit's index.
    slots: Vec<(u32, Option<u32>)>,
    free: Vec<u32>,
}

impl Handles {
    #[inline]
    pub fn index(&self, id: UnitId) -> Option<usize> {
        let &(generation, index) = self.slots.get(id.slot as usize)?;
        index.filter(|_| generation == id.generation).map(|index| index as usize)
    }
}

impl Units {
    pub fn index(&self, id: UnitId) -> Result<usize, Error> {
        self.handles.index(id).ok_or(Error::UnknownUnit(id))
    }

    pub fn add(&mut self, body: Unit) -> Result<UnitId, Error> {
        if self.bodies.len() >= MAX_UNITS {
            return Err(Error::TooMany { things: "units", max: MAX_UNITS });
        }
        let Handles { slots, free } = &mut self.handles;
        let slot = free.pop().unwrap_or_else(|| {
            slots.push((0, None));
            slots.len() as u32 - 1
        });
        slots[slot as usize].1 = Some(self.bodies.len() as u32);
        let id = UnitId { slot, generation: slots[slot as usize].0 };
        let state = UnitState::new(id, body.position);
        let course = Course::of(&body, &state, &self.handles, Carried::default());
        self.presences.push(Presence::of(&body, &state, &course));
        self.courses.push(course);
        self.bodies.push(body);
        self.states.push(state);
        Ok(id)
    }

    pub fn remove(&mut self, index: usize) -> Unit {
        let Handles { slots, free } = &mut self.handles;
        let id = self.states.swap_remove(index).id;
        slots[id.slot as usize] = (id.generation.saturating_add(1), None);
        // A slot that has run out of generations is retired.
        free.extend((id.generation < u32::MAX).then_some(id.slot));
        if let Some(moved) = self.states.get(index) {
            slots[moved.id.slot as usize].1 = Some(index as u32);
        }
        self.presences.swap_remove(index);
        self.courses.swap_remove(index);
        self.bodies.swap_remove(index)
    }

    /// Derives a unit's course and presence anew, after its body or its state has changed. Returns whether it
    /// has left a place at which it stood.
    pub fn refresh(&mut self, index: usize) -> bool {
        let (body, state, course) =
            (&self.bodies[index], &mut self.states[index], &mut self.courses[index]);
        let mut carried = course.carried;
        carried.is_overlapping |= core::mem::take(&mut state.needs_contacts);
        *course = Course::of(body, state, &self.handles, carried);
        let presence = Presence::of(body, state, course);
        core::mem::replace(&mut self.presences[index], presence).stance > presence.stance
    }

    pub fn set_velocity(&mut self, index: usize, velocity: Vec2) {
        self.bodies[index].velocity = velocity;
        self.presences[index].follow(&self.bodies[index], &self.courses[index]);
    }

    /// Checks loaded arrays against the handles, and derives the presences.
    #[cfg(feature = "serde")]
    pub fn restore(&mut self) -> Result<(), Error> {
        use crate::error::check_saved;

        let (count, Handles { slots, free }) = (self.bodies.len(), &self.handles);
        check_saved(
            self.states.len() == count && self.courses.len() == count && count <= MAX_UNITS,
            "a unit lacks a part",
        )?;
        let is_indexed = |(index, state): (usize, &UnitState)| self.index(state.id) == Ok(index);
        let used = slots.iter().filter(|slot| slot.1.is_some()).count();
        check_saved(self.states.iter().enumerate().all(is_indexed) && used == count, "a handle")?;
        let mut free = free.clone();
        free.sort_unstable();
        let is_free = |&slot: &u32| slots.get(slot as usize).is_some_and(|slot| slot.1.is_none());
        check_saved(free.iter().all(is_free) && free.is_sorted_by(|a, b| a < b), "a free handle")?;
        self.courses.iter().try_for_each(Course::check)?;
        let presence =
            |unit: usize| Presence::of(&self.bodies[unit], &self.states[unit], &self.courses[unit]);
        self.presences = (0..count).map(presence).collect();
        Ok(())
    }
}
