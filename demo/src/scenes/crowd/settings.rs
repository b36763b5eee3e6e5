//! The settings of the `crowd` scene.

use std::path::PathBuf;

use crate::runner::settings;

pub const DEFAULT_RATE: u32 = 10;

settings! {
    pub struct CrowdSettings {
        /// A CSV file of starts and goals.
        pub agents: Option<PathBuf> = None,
        /// Without `agents`: how many cross a circle, or walk between random cells of the map.
        pub count: u32 = 80 => 0..=100_000,
        /// Without `agents` and `--map`: whether two squads swap rooms through one narrow door, in place
        /// of the circle.
        pub door: bool = false,
        /// Whether an agent leaves on arrival.
        pub leave: bool = false,
        /// Steps in a second.
        pub rate: u32 = DEFAULT_RATE => 1..=1000,
        /// A CSV file of cells that open or shut. It needs `--map`.
        pub edits: Option<PathBuf> = None,
        /// Whether the scene runs for all of `--seconds`, even after all agents have arrived.
        pub linger: bool = false,
    }

    impl Settings {
        fn input_files(&self) -> Vec<&PathBuf> {
            self.agents.iter().chain(&self.edits).collect()
        }
    }
}
