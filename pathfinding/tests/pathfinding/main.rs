//! The tests of the public API. Those in `reference_data` need the folder `NPCRAFT_DATA`.

mod bad_input;
mod graphs;
mod grids;
mod heuristics;
mod memory;
mod moving_ai;
mod oracle;
mod outcomes;
mod reference_data;
mod saving;
mod searches;
mod worlds;
