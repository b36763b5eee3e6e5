//! Tests through the public API.

mod boards;
mod damaged_saves;
mod effort;
mod extensive;
mod games;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod keys;
mod long_games;
mod memory;
mod naive;
mod players;
mod proofs;
mod reference_data;
mod reuse;
mod same_bits;
mod searches;
mod seeded;
mod series;
mod solver;
mod stored;
mod threats;
mod tree_search;
