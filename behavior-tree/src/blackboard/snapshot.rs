//! Saving a blackboard by name.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::keys::Owner;
use super::map::Slot;
use super::{Keys, MapBlackboard, Value};

/// The entries of a [`MapBlackboard`] under their names. With the feature `serde`, it is what you
/// save.
///
/// The board itself knows only keys. A later run may build its trees in another order, and the same
/// key would then be another entry. So a save holds names, and the only way back to a board leads
/// through the new table.
///
/// ```
/// use npcraft_behavior_tree::blackboard::{Keys, MapBlackboard};
///
/// let mut keys = Keys::from_iter(["health", "ammo"]);
/// let mut board = MapBlackboard::new(&keys);
/// board.insert(keys.key("ammo"), 6);
/// let snapshot = board.snapshot(&keys);
///
/// let mut later_keys = Keys::from_iter(["ammo", "armour", "health"]);
/// let board = snapshot.restore(&later_keys)?;
/// assert_eq!(later_keys.entry("ammo").read(&board), Ok(6));
/// # Ok::<(), npcraft_behavior_tree::blackboard::RestoreError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Snapshot {
    /// Sorted, so that the order of the table leaves no trace in a save.
    entries: Vec<SavedEntry>,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedEntry {
    scope: Owner,
    name: Arc<str>,
    value: Option<Value>,
    /// The tree's state remembers which revisions it has seen.
    revision: u64,
}

impl MapBlackboard {
    /// All entries, under the names that `keys` has for them.
    ///
    /// # Panics
    /// If the board has been written with keys of another, larger table.
    pub fn snapshot(&self, keys: &Keys) -> Snapshot {
        let save = |(key, slot): (_, &Slot)| {
            let (scope, name) = keys.full_name(key);
            SavedEntry { scope, name, value: slot.value.clone(), revision: slot.revision }
        };
        let mut entries: Vec<_> = self.used_slots().map(save).collect();
        entries.sort_by(|a, b| (a.scope, &a.name).cmp(&(b.scope, &b.name)));
        Snapshot { entries }
    }
}

impl Snapshot {
    /// A [new](MapBlackboard::new) board for `keys`, with the saved entries. Its size comes from the
    /// table, so nothing in a save can make it reserve more.
    ///
    /// # Errors
    /// If the table lacks one of the names, or the save has one twice.
    pub fn restore(&self, keys: &Keys) -> Result<MapBlackboard, RestoreError> {
        let (mut board, mut seen) = (MapBlackboard::new(keys), BTreeSet::new());
        for SavedEntry { scope, name, value, revision } in &self.entries {
            let Some(key) = keys.find_of(*scope, name) else {
                return Err(RestoreError::Unknown { name: (**name).into() });
            };
            if !seen.insert(key) {
                return Err(RestoreError::Repeated { name: (**name).into() });
            }
            board.slots[key.index()] = Slot { value: value.clone(), revision: *revision };
        }
        Ok(board)
    }

    /// Drops the entries that `keys` lacks, as when a new release has stopped using some.
    pub fn retain_known(&mut self, keys: &Keys) {
        self.entries.retain(|entry| keys.find_of(entry.scope, &entry.name).is_some());
    }
}

/// Why a [`Snapshot`] does not fit a table.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum RestoreError {
    /// Build the trees first, or call [`Snapshot::retain_known`].
    #[error("the save has an entry `{name}`, which the table of keys lacks")]
    Unknown { name: String },
    /// The save is damaged.
    #[error("the save has the entry `{name}` twice")]
    Repeated { name: String },
}
