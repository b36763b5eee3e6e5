//! Everything that touches the disk.

mod height_picture;
mod input;
pub mod maps;
mod output;

pub use input::InputFile;
pub use output::{PendingFile, commit_all};
