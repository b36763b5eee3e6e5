//! The table that turns names into numbers.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Entry, Value};

/// The number of an entry, from a table of [`Keys`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub(super) u32);

impl Key {
    /// How many keys its table had handed out before this one.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Whose an entry is: `None` for the root's, or else the identity of one instance of a subtree.
pub(super) type Owner = Option<u64>;

/// The names of all entries. Build every tree and reasoner that shares a board from one table.
///
/// It only grows, so a key stays valid. Besides the root's entries, which anyone can name, it holds
/// those that are private to a [`Scope`](super::Scope).
#[derive(Debug, Clone, Default)]
pub struct Keys {
    /// By index.
    names: Vec<(Owner, Arc<str>)>,
    by_owner: BTreeMap<Owner, BTreeMap<Arc<str>, Key>>,
    pub(super) initial_values: BTreeMap<Key, Value>,
    /// How many trees of each name have been given scopes.
    pub(super) trees: BTreeMap<String, usize>,
}

impl Keys {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// The key of the root's entry of this name, which is added if it is new.
    pub fn key(&mut self, name: &str) -> Key {
        self.key_of(None, name)
    }

    /// Like [`key`](Self::key), but with the name attached, as nodes need it for their errors.
    pub fn entry(&mut self, name: &str) -> Entry {
        Entry::new(self.key(name), name)
    }

    /// The key of the root's entry of this name, if anything has asked for it.
    pub fn find(&self, name: &str) -> Option<Key> {
        self.find_of(None, name)
    }

    /// A key's name. That of a private entry is the one it has within its subtree.
    ///
    /// # Panics
    /// If the key is of another, larger table.
    pub fn name(&self, key: Key) -> &str {
        &self.names[key.index()].1
    }

    /// Whether the key is of one of the root's entries, and not private to a subtree.
    pub fn is_root(&self, key: Key) -> bool {
        matches!(self.names.get(key.index()), Some((None, _)))
    }

    /// All keys, in the order of their indices.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Key> + use<> {
        (0..self.names.len() as u32).map(Key)
    }

    /// What a new board must hold: the [literals](super::Remap::Literal) given to subtrees.
    /// [`MapBlackboard::new`](super::MapBlackboard::new) writes them.
    pub fn initial_values(&self) -> impl Iterator<Item = (Key, &Value)> {
        self.initial_values.iter().map(|(&key, value)| (key, value))
    }

    pub(super) fn key_of(&mut self, owner: Owner, name: &str) -> Key {
        self.find_of(owner, name).unwrap_or_else(|| {
            let (key, name) = (Key(self.names.len() as u32), Arc::<str>::from(name));
            self.names.push((owner, name.clone()));
            self.by_owner.entry(owner).or_default().insert(name, key);
            key
        })
    }

    pub(super) fn find_of(&self, owner: Owner, name: &str) -> Option<Key> {
        self.by_owner.get(&owner)?.get(name).copied()
    }

    pub(super) fn full_name(&self, key: Key) -> (Owner, Arc<str>) {
        self.names[key.index()].clone()
    }
}

/// A table whose first keys have these names, in this order.
impl<S: AsRef<str>> FromIterator<S> for Keys {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut keys = Self::new();
        for name in names {
            keys.key(name.as_ref());
        }
        keys
    }
}
