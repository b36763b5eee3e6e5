//! Everything that touches the disk.

mod height_picture;
mod input;
mod map_flags;
pub mod maps;
mod output;
mod pgm;
pub mod table;
pub mod tasks;
mod tmx;
mod wall_picture;

pub use input::InputFile;
pub use map_flags::MapFlags;
pub use maps::MapFile;
pub use output::{PendingFile, check_apart, commit_all};
