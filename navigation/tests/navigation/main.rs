//! All tests of the crate, in one binary.

mod bad_input;
mod bodies;
mod claims;
mod damaged_saves;
mod game;
mod generated;
mod generator;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod grids;
mod judge;
mod levels;
mod links;
mod maps;
mod marches;
mod memory;
mod meshes;
mod oracle;
mod orders;
mod random_play;
mod reference_data;
mod same_bits;
mod saves;
mod scale;
mod statuses;
mod traffic;
