//! The tests of `npcraft-planning`.

mod bad_input;
mod explanations;
mod files;
mod generated;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod limits;
mod memory;
mod node;
mod problem;
mod properties;
mod reference_data;
mod same_bits;
mod seeded;
mod soldier;
mod tasks;
mod xml;
