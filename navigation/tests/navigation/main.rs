//! All tests of the crate, in one binary.

mod generator;
mod judge;
mod maps;
mod oracle;
mod reference_data;
