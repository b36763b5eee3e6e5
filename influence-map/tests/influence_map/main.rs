//! Tests through the public API.

mod bad_input;
mod claims;
mod combining;
mod costs;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod memory;
mod occupancy;
mod oracles;
mod reading;
mod same_bits;
mod saving;
mod seeded;
mod small_changes;
mod spreading;
mod stale;
mod stored;
mod tactics;
mod tactics_bad_input;
mod trails;
mod tuned;
mod walls;
mod world_units;
mod worlds;
