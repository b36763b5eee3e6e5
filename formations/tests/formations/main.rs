//! Tests through the public API.

mod assignments;
mod avoided;
mod bad_input;
mod damaged_saves;
mod doors;
mod field;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod large_groups;
mod maps;
mod marching;
mod memory;
mod mishaps;
mod outcomes;
mod patterns;
mod rooms;
mod rosters;
mod same_bits;
mod saves;
mod seeded;
mod shapes;
mod stored;
mod tunnels;
