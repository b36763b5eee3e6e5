//! The crate's tests, through its public API.

mod bad_input;
mod baking;
mod costs;
mod edits;
mod files;
mod gltf;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod levels;
mod links;
mod maps;
mod memory;
mod oracle;
mod polygons;
mod queries;
mod reference_data;
mod same_bits;
mod saves;
mod shortest;
