#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod error;
mod graph;
mod grid;
pub mod heuristic;
mod index;
#[cfg(feature = "moving-ai")]
pub mod moving_ai;
mod outcome;
mod path;
mod queue;
mod regions;
mod search;

pub use error::{Error, ParseError, ParseErrorKind};
pub use glam;
pub use glam::{IVec2, Vec2, ivec2, vec2};
pub use graph::{Graph, MAX_NODES, WithHeuristic};
pub use grid::{
    BitGrid, CheapestStep, CostGrid, Grid, HeightMap, Layout, MAX_SIDE, Moves, Prepared, outline,
    step_length,
};
pub use heuristic::Heuristic;
pub use index::{IndexBuilder, IndexMethod, IndexSettings, PathIndex};
pub use outcome::{End, Outcome, Progress};
pub use path::Path;
pub use regions::{Region, Regions};
pub use search::{Algorithm, Query, Search, Visit, find_path};
