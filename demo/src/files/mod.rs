//! Everything that touches the disk.

mod height_picture;
mod input;
pub mod maps;
mod output;
mod pgm;
pub mod table;
pub mod tasks;

pub use input::InputFile;
pub use output::{PendingFile, check_apart, commit_all};
