//! What can be wrong with a tree, or go wrong in a tick.

use alloc::string::String;

use crate::{MAX_DEPTH, MAX_NODES, NodeId};

/// Bad input. A node that fails is no error, but a [`Status`](crate::Status).
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// A tree is nested too deeply to be ticked safely.
    #[error("the tree is more than {MAX_DEPTH} nodes deep")]
    TooDeep,
    /// A tree is too large.
    #[error("the tree has more than {MAX_NODES} nodes")]
    TooManyNodes,
    /// A node has the wrong number of children, or a setting that makes no sense.
    #[error("{label}: {reason}")]
    BadNode { node: NodeId, label: String, reason: String },
    /// A state was made by another tree, or by another version of this one.
    #[error("the state belongs to the tree {found:016x}, and this is the tree {expected:016x}")]
    WrongTree { expected: u64, found: u64 },
    /// A saved state is of this tree, but has lost some of its bytes.
    #[error("the state is cut short: it has {found} bytes, and the tree needs {expected}")]
    ShortState { expected: usize, found: usize },
    /// A state machine makes no sense.
    #[error("the state machine is wrong: {reason}")]
    BadMachine { reason: String },
    /// A state was made by another machine, or has been damaged.
    #[error("the state belongs to another machine, or is damaged")]
    WrongMachine,
    /// A time step is negative, infinite or NaN.
    #[error("the time step is {dt}, but it must be finite, zero or more")]
    BadTimeStep { dt: f32 },
    /// A node reported a [`Fault`](crate::Fault). Every running node has been halted, so the next
    /// tick starts from the root.
    #[error("{label}: {message}")]
    Fault { node: NodeId, label: String, message: String },
}
