//! How a node is known to people.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

/// A node's number in its tree. The root is 0, and the others follow level by level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The root of any tree.
    pub const ROOT: Self = Self(0);

    /// The number, for keeping a list of your own with an entry for each node.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a printed tree shows of a node. It displays on one line, as `Kind "name" (detail)`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The type of node, such as `Sequence`.
    pub kind: String,
    /// The name that the user gave it, or nothing.
    pub name: String,
    /// Its settings, or nothing.
    pub detail: String,
    /// The file and line that it came from, or nothing. Only errors show it.
    pub origin: String,
}

impl Label {
    pub(crate) fn of_kind(kind: String) -> Self {
        Self { kind, name: String::new(), detail: String::new(), origin: String::new() }
    }

    /// How an error names the node. A node from a file is better found by its line than by its
    /// settings, which may be long scripts.
    pub(crate) fn for_error(&self) -> String {
        if self.origin.is_empty() {
            return self.to_string();
        }
        format!("{}: {}", self.origin, Self { detail: String::new(), ..self.clone() })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (before, text, after) in
            [("", &self.kind, ""), (" \"", &self.name, "\""), (" (", &self.detail, ")")]
        {
            if !text.is_empty() {
                write!(f, "{before}{}{after}", text.replace(char::is_control, " "))?;
            }
        }
        Ok(())
    }
}
