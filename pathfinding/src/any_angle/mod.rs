//! Paths that are not bound to the eight directions of a grid.
//!
//! `line` says which cells a straight line crosses. `smooth` straightens a path that is already
//! found, `search/theta_star.rs` does so while it searches, and `nudge` improves both.
//! `taut` pulls a path tight.

mod line;
mod nudge;
mod smooth;
mod taut;

pub use line::line_of_sight;
pub(crate) use line::{line_cost, line_steps};
pub(crate) use nudge::nudge;
