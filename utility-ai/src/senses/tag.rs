//! The things that can be seen, and their kinds.

use alloc::string::String;

use glam::Vec3;

use super::Vector;

/// A kind of object, such as `HealthPack`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Tag {
    /// The start of the names of its entries.
    pub name: String,
    /// For objects that move: after how many seconds unseen one is forgotten. Without it, an object is
    /// forgotten only when its place is seen to be empty.
    pub forget_seconds: Option<f32>,
    /// Whether `Explore` counts it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_key: bool,
}

impl Tag {
    /// A kind of object that stays where it is.
    pub fn fixed(name: impl Into<String>) -> Self {
        Self { name: name.into(), forget_seconds: None, is_key: false }
    }

    /// A kind of object that moves, and is forgotten after this long unseen.
    pub fn moving(name: impl Into<String>, forget_seconds: f32) -> Self {
        Self { forget_seconds: Some(forget_seconds), ..Self::fixed(name) }
    }

    /// Sets whether it is one of the tags that an agent explores for.
    #[must_use]
    pub fn with_key(self, is_key: bool) -> Self {
        Self { is_key, ..self }
    }
}

/// Something in the world. Give one with several tags once for each.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Object {
    /// The index of its tag, among those of the [`Senses`](super::Senses).
    pub tag: usize,
    /// It tells the object from others with that tag, from frame to frame.
    pub id: u64,
    /// Where it is, or where it was last seen.
    pub position: Vec3,
}

impl Object {
    /// An object on a plane, or in space.
    pub fn new(tag: usize, id: u64, position: impl Vector) -> Self {
        Self { tag, id, position: position.to_vec3() }
    }
}
