//! The arena's settings, which are mostly the blue team's utility tasks, and its fixed time step.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use npcraft_utility_ai::task_file::{self, TaskFile};
use npcraft_utility_ai::{Concern, Error, Policy, Task};
use serde::{Deserialize, Serialize};

use super::ai::TeamAi;
use crate::console::print_aside;
use crate::files::InputFile;
use crate::runner::{BadSetting, settings};

pub const STEPS_PER_SECOND: u32 = 10;
pub const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;

settings! {
    pub struct ArenaSettings {
        /// Bots on both sides together. The built-in map has a hall for every two.
        pub count: u32 = 2 => 2..=10_000,
        /// Red's tasks: `default`, `tuned`, the `same` as blue's, or `random`, which takes any default task
        /// that is not ruled out, for two seconds.
        pub rival: Rival = Rival::Default,
        /// Whether blue and red swap their starting positions.
        pub swap: bool = false,
        /// Blue's selection policy, as in a task file. It replaces the default as a whole.
        pub policy: Policy = DEFAULT.policy(),
        /// Blue's tasks, as in a task file. They replace the default ones as a whole.
        pub task: Vec<Task> = DEFAULT.tasks().to_vec(),
    }

    impl Settings {
        fn check_rest(&self) -> Result<(), BadSetting> {
            TeamAi::check(&self.task, self.policy).map(drop).map_err(|error| {
                let key = if matches!(error, Error::BadValue { .. } | Error::BadSetting { .. }) {
                    "policy"
                } else {
                    "task"
                };
                BadSetting { key, reason: format!("is invalid: {error}") }
            })
        }

        fn check_file(input: &InputFile) -> Result<()> {
            let file = TaskFile::parse_embedded(input.toml_text()?).with_context(|| input.name())?;
            let warnings = TeamAi::check(file.tasks(), file.policy())
                .map_err(|error| file.locate(&error))
                .with_context(|| input.name())?;
            for warning in warnings {
                // Tuned weights match no priority, and a file with no tasks uses the default ones.
                if warning.concern != Concern::NoPriority && !file.tasks().is_empty() {
                    print_aside(&format!("warning: {}: {}", input.name(), file.describe(&warning)));
                }
            }
            Ok(())
        }

        fn to_toml(&self) -> Result<String> {
            // A task file with no `[[task]]` would be read back as the default tasks.
            if self.task.is_empty() {
                return Ok(toml::to_string(self)?);
            }
            let mut others = toml::Table::try_from(self)?;
            others.retain(|key, _| key != "task" && key != "policy");
            Ok(format!("{others}\n{}", task_file::to_toml(&self.task, self.policy)?))
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rival {
    /// With the tasks of `default.toml`.
    Default,
    /// With the tasks of `tuned.toml`, which `npcraft tune arena` made from the default ones.
    Tuned,
    /// At random, among the default tasks that are not ruled out.
    Random,
    /// With the blue team's tasks.
    Same,
}

static DEFAULT: LazyLock<TaskFile> = LazyLock::new(|| built_in(include_str!("default.toml")));
static TUNED: LazyLock<TaskFile> = LazyLock::new(|| built_in(include_str!("tuned.toml")));

fn built_in(text: &str) -> TaskFile {
    TaskFile::parse(text).expect("the built-in tasks are well formed")
}

impl ArenaSettings {
    /// The tasks and the policy of blue, and then of red.
    pub fn teams(&self) -> [(&[Task], Policy); 2] {
        let blue = (&self.task[..], self.policy);
        let red = match self.rival {
            Rival::Default | Rival::Random => (DEFAULT.tasks(), DEFAULT.policy()),
            Rival::Tuned => (TUNED.tasks(), TUNED.policy()),
            Rival::Same => blue,
        };
        [blue, red]
    }
}
