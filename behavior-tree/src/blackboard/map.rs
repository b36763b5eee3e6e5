//! The ready-made blackboard.

use alloc::vec;
use alloc::vec::Vec;

use super::{Blackboard, Key, Keys, Refused, Value};
use crate::Context;

/// A blackboard that takes any value under any key. It can be a tree's whole world.
///
/// Keys are small numbers, so the map is an array, of 32 bytes for each key in the table. To save
/// one, take a [`snapshot`](Self::snapshot).
#[derive(Debug, Clone, Default)]
pub struct MapBlackboard {
    /// By index.
    pub(super) slots: Vec<Slot>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Slot {
    pub value: Option<Value>,
    /// It outlives the value, or an entry that is removed and written again could look untouched.
    pub revision: u64,
}

impl MapBlackboard {
    /// A board with the table's [initial values](Keys::initial_values), and with room for all its
    /// keys, so that no write allocates. Make it once the trees are built.
    pub fn new(keys: &Keys) -> Self {
        let mut board = Self { slots: vec![Slot::default(); keys.iter().len()] };
        for (key, value) in keys.initial_values() {
            board.insert(key, value.clone());
        }
        board
    }

    /// Creates the entry, or replaces its value with one of any kind.
    #[inline]
    pub fn insert(&mut self, key: Key, value: impl Into<Value>) {
        if key.index() >= self.slots.len() {
            self.slots.resize(key.index() + 1, Slot::default());
        }
        self.slots[key.index()].write(Some(value.into()));
    }

    /// The entries that are present, in the order of their keys.
    pub fn entries(&self) -> impl Iterator<Item = (Key, &Value)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((Key(index), slot.value.as_ref()?)))
    }

    /// The slots that have ever been written.
    pub(super) fn used_slots(&self) -> impl Iterator<Item = (Key, &Slot)> {
        (0..).map(Key).zip(&self.slots).filter(|(_, slot)| **slot != Slot::default())
    }
}

impl Slot {
    #[inline]
    fn write(&mut self, value: Option<Value>) {
        *self = Self { value, revision: self.revision.wrapping_add(1) };
    }
}

impl Blackboard for MapBlackboard {
    #[inline]
    fn get(&self, key: Key) -> Option<Value> {
        self.slots.get(key.index())?.value.clone()
    }

    #[inline]
    fn set(&mut self, key: Key, value: Value) -> Result<(), Refused> {
        self.insert(key, value);
        Ok(())
    }

    #[inline]
    fn remove(&mut self, key: Key) -> Result<(), Refused> {
        if let Some(slot) = self.slots.get_mut(key.index()).filter(|slot| slot.value.is_some()) {
            slot.write(None);
        }
        Ok(())
    }

    #[inline]
    fn revision(&self, key: Key) -> Option<u64> {
        Some(self.slots.get(key.index()).map_or(0, |slot| slot.revision))
    }
}

impl Context for MapBlackboard {
    type Of<'a> = Self;
}

/// Boards are equal if their values and revisions are, however much room each has.
impl PartialEq for MapBlackboard {
    fn eq(&self, other: &Self) -> bool {
        self.used_slots().eq(other.used_slots())
    }
}
