//! The flags that set up a scene, shared by `run` and `view`.

use std::path::PathBuf;

use anyhow::Result;

use crate::files::{InputFile, MapFile, MapFlags};
use crate::runner::{Overrides, Setup};

#[derive(clap::Args)]
pub struct SetupFlags {
    /// The map, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The scene's settings, as TOML; an unknown key is an error
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// One setting; may be repeated, and wins over --config. A value that is not TOML is a string
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The random seed [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Resume from a save. It holds the seed, the settings and the map; flags that give others are an error
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    #[command(flatten)]
    map_flags: MapFlags,
}

impl SetupFlags {
    /// Reads the files that the flags name.
    pub fn read(&self) -> Result<Setup> {
        let read = |path: &Option<PathBuf>| path.as_deref().map(InputFile::read).transpose();
        let overrides = Overrides::new(read(&self.config)?, &self.set)?;
        let map = self
            .map
            .as_deref()
            .map(|path| MapFile::read_for_scene(path, &self.map_flags))
            .transpose()?;
        Ok(Setup { seed: self.seed, overrides, map, save: read(&self.load)? })
    }
}
