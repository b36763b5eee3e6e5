//! The tests of the public API.

mod avoidance;
mod bad_input;
mod behaviors;
mod bodies;
mod crowd;
mod flock;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod heaps;
mod journeys;
mod legs;
mod long_runs;
mod long_steps;
mod maps;
mod memory;
mod mixing;
mod neighbours;
mod properties;
mod routes;
mod same_bits;
mod scenes;
mod seeded;
mod stored;
mod units;
mod walls;
