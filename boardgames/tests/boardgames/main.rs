//! Tests through the public API.

mod boards;
mod games;
mod memory;
mod naive;
mod players;
mod reference_data;
mod searches;
mod seeded;
mod solver;
mod tree_search;
