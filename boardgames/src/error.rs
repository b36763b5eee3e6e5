//! What can be wrong.

use alloc::string::String;
use alloc::vec::Vec;

/// The largest table or tree: 64 GiB.
pub const MAX_BYTES: u64 = 1 << 36;

/// Bad input. A `place` counts the characters of a string of moves, from 1.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// A move names no column of the board.
    #[error("move {place}: {found:?} is no column; they are 1 to {width}")]
    NoColumn { place: usize, found: char, width: usize },
    /// A stone does not fit. `column` counts from 1.
    #[error("move {place}: column {column} is full")]
    FullColumn { place: usize, column: usize },
    /// A move comes after the end.
    #[error("move {place}: the game is already over")]
    GameOver { place: usize },
    /// A table or a tree is too small to work, over [`MAX_BYTES`], or more than the machine has.
    #[error(
        "a table or a tree cannot have {bytes} bytes: {}", if bytes < least { alloc::format!("it needs {least}") } else { "that is too much".into() }
    )]
    BadSize { bytes: usize, least: usize },
    /// A setting or an argument is out of its range, or NaN.
    #[error("`{name}` is {value:?}, but must be {expected}")]
    BadValue { name: &'static str, value: f32, expected: &'static str },
    /// A player or a position makes no sense.
    #[error("{reason}")]
    BadSetting { reason: String },
}

/// An empty list with room for so many items, if their bytes are from `least` to the limit.
pub(crate) fn reserve<T>(count: usize, bytes: usize, least: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    let fits =
        bytes >= least && bytes as u64 <= MAX_BYTES && items.try_reserve_exact(count).is_ok();
    if fits { Ok(items) } else { Err(Error::BadSize { bytes, least }) }
}

impl Error {
    pub(crate) fn no_position() -> Self {
        Self::BadSetting { reason: "these stones are no position of the game".into() }
    }
}
