//! The tests of the public API. Those in `reference_data` need the folder `NPCRAFT_DATA`.

mod any_angle;
mod bad_input;
mod damaged_saves;
mod edits;
mod fences;
mod field_oracle;
mod fields_on_any_map;
mod flow_fields;
#[path = "../../../.ci/golden.rs"]
mod golden;
mod graph_index;
mod graphs;
mod grids;
mod heuristics;
mod hexagons;
mod index;
mod map_files;
mod memory;
mod moving_ai;
mod oracle;
mod outcomes;
mod own_grids;
mod pictures;
mod reference_data;
mod regions;
mod requests;
mod same_bits;
mod saving;
mod searches;
mod stored;
mod tmx;
mod units;
mod views;
mod worlds;
