//! Tests through the public API.

mod bad_input;
mod cases;
mod checks;
mod decisions;
mod dithering;
mod evolution;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod guards;
mod hearing;
mod large;
mod memory;
mod names;
mod noise_queue;
mod perception;
mod ranges;
mod same_bits;
mod saving;
mod scores;
mod seeded;
mod selector;
mod senses;
mod shooter;
mod stored;
mod suspicion;
mod task_file;
mod teams;
mod xml;
