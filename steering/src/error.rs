//! What can be wrong.

use alloc::string::String;

/// A number that is out of its range, or NaN.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("`{name}` is {value:?}, but must be {expected}")]
#[non_exhaustive]
pub struct BadValue {
    /// The argument, field or setting.
    pub name: &'static str,
    /// The number; of a vector, the part that is to blame.
    pub value: f32,
    /// Its range, in words.
    pub expected: &'static str,
}

/// Bad input.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// A setting, an argument, or the one agent of a call.
    #[error(transparent)]
    BadValue(#[from] BadValue),
    /// The first bad one of many agents. All such are left out, and the others have their results.
    #[error("agent {index}: {cause}")]
    BadAgent { index: usize, cause: BadValue },
    /// A behaviour was given bad input, or has a bad weight.
    #[error("the behaviour {behaviour}: {cause}")]
    BadBehaviour { behaviour: String, cause: BadValue },
    /// A wall's end is not finite, or too far out.
    #[error("wall {index}: {cause}")]
    BadWall { index: usize, cause: BadValue },
    /// A crowd needs one intent for each agent.
    #[error("there are {agents} agents, but {intents} intents")]
    UnequalLengths { agents: usize, intents: usize },
    /// Agents and walls are numbered in 32 bits.
    #[error("there are {count} agents or walls, and at most 2^30 are allowed")]
    TooMany { count: usize },
}
