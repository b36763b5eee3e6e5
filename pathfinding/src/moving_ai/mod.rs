//! Reads the `.map` and `.scen` files of the Moving AI benchmarks (feature `moving-ai`).
//!
//! ```
//! use npcraft_pathfinding::{find_path, moving_ai};
//!
//! let grid = moving_ai::parse_map("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")?;
//! let queries = moving_ai::parse_scenario("version 1\n0 tiny.map 3 2 0 0 2 0 4.0\n")?;
//! for query in queries {
//!     let cost = find_path(&grid, query.start, query.goal)?.cost().unwrap();
//!     assert!(query.agrees_with(cost));
//! }
//! # Ok::<(), npcraft_pathfinding::Error>(())
//! ```
//!
//! Both readers take a file as people save it: with any line ending, a byte-order mark, blank
//! lines, blanks around a line, either letter case, and a title above the header.

mod map;
mod scenario;

use alloc::string::String;

pub use map::parse_map;
pub use scenario::{ScenarioQuery, parse_scenario};

use crate::ParseErrorKind;

/// Quotes only the beginning of what was found, since that may be a whole row of a map.
fn unexpected(expected: &'static str, found: &str) -> ParseErrorKind {
    ParseErrorKind::Unexpected { expected, found: found.chars().take(60).collect::<String>() }
}
