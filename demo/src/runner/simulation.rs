//! Type erasure for scenes: a [`Registration`] starts or loads a scene as a `dyn` [`Simulation`].

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use npcraft_pathfinding::map_file::Map;

use super::hash::hash_of;
use super::save::Run;
use super::{
    About, Agent, Field, Hooks, Interactive, Overrides, RngSource, Scene, Settings, Stages,
};
use crate::files::{InputFile, MapFile};
use crate::picture::DrawList;

/// The seed when `--seed` is not given.
pub const DEFAULT_SEED: u64 = 1;

/// The command-line choices for a run. The default gives the built-in scene.
#[derive(Clone, Default)]
pub struct Setup {
    pub seed: Option<u64>,
    pub overrides: Overrides,
    pub map: Option<MapFile>,
    /// A save to resume. The other fields must then be unset, or agree with the save.
    pub save: Option<InputFile>,
}

impl Setup {
    /// The hash of the map's walls or heights, independent of the file format. Saves store it, so
    /// it must not change between releases. A leading 1 tags heights, and a 0 tags walls.
    pub fn map_hash(&self) -> Result<Option<u64>> {
        let Some(map) = &self.map else { return Ok(None) };
        Ok(Some(match &map.contents {
            Map::Heights(heights) => hash_of(&(1_u32, (heights.size(), heights.samples())))?,
            _ => hash_of(&(0_u32, map.walls()?))?,
        }))
    }

    /// Every file that the map was read from.
    pub fn map_sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.map.iter().flat_map(MapFile::sources)
    }
}

/// A scene's entry in the list of scenes.
pub struct Registration {
    pub about: &'static About,
    /// Starts the scene, or loads it.
    pub open: fn(&Setup) -> Result<Box<dyn Simulation>>,
    /// The settings in force, as TOML.
    pub config: fn(&Setup) -> Result<String>,
    pub fields: fn() -> Vec<Field>,
}

impl Registration {
    pub const fn of<S: Interactive>() -> Self {
        Self { about: &S::ABOUT, open: open::<S>, config: config::<S>, fields: S::Settings::fields }
    }
}

fn open<S: Interactive>(setup: &Setup) -> Result<Box<dyn Simulation>> {
    if let Some(save) = &setup.save {
        return Ok(Box::new(load::<S>(save, setup)?));
    }
    let settings = setup.overrides.apply(&S::Settings::default())?;
    let seed = setup.seed.unwrap_or(DEFAULT_SEED);
    let state = S::new(&settings, RngSource::new(seed), setup.map.as_ref())
        .map_err(|error| setup.overrides.locate(error))?;
    Ok(Box::new(Run::new(seed, setup.map_hash()?, settings, state)))
}

fn config<S: Scene>(setup: &Setup) -> Result<String> {
    let settings = match &setup.save {
        Some(save) => load::<S>(save, setup)?.settings,
        None => setup.overrides.apply(&S::Settings::default())?,
    };
    settings.to_toml()
}

fn load<S: Scene>(save: &InputFile, setup: &Setup) -> Result<Run<S>> {
    let run = Run::<S>::read(save)?;
    let agreements = [
        ("another seed", setup.seed.is_none_or(|seed| seed == run.seed)),
        ("another map", setup.map.is_none() || setup.map_hash()? == run.map_hash),
        ("other settings", setup.overrides.apply(&run.settings)? == run.settings),
    ];
    for (difference, agrees) in agreements {
        ensure!(agrees, "{}: the save was made with {difference}, which --load keeps", save.name());
    }
    Ok(run)
}

/// A running scene of any type. Most methods are those of [`Scene`], with the settings filled in.
pub trait Simulation: Hooks + Send {
    fn about(&self) -> &'static About;
    fn seed(&self) -> u64;
    /// The step count, including the steps before a save.
    fn steps(&self) -> u64;
    fn steps_per_second(&self) -> u32;
    fn default_seconds(&self) -> f64;
    fn input_files(&self) -> Vec<&PathBuf>;
    fn use_baseline_simd(&mut self);
    /// Reports to `stages`, if the scene has any.
    fn step(&mut self, stages: &Stages) -> Result<()>;
    fn is_over(&self) -> bool;
    fn metrics(&self) -> serde_json::Value;
    fn summary(&self) -> String;
    fn agents(&self) -> Box<dyn Iterator<Item = Agent> + '_>;
    /// The scene's drawing, with its title and the time. The subtitle defaults to the summary.
    fn draw(&self) -> DrawList;
    /// The hash of the whole state, as 16 hexadecimal digits.
    fn hash(&self) -> Result<String>;
    fn save(&self, writer: &mut dyn Write) -> Result<()>;

    /// The simulated time, including the time before a save.
    fn seconds(&self) -> f64 {
        self.steps() as f64 / f64::from(self.steps_per_second())
    }
}

impl<S: Interactive> Simulation for Run<S> {
    fn about(&self) -> &'static About {
        &S::ABOUT
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn steps_per_second(&self) -> u32 {
        S::steps_per_second(&self.settings)
    }

    fn default_seconds(&self) -> f64 {
        S::default_seconds(&self.settings)
    }

    fn input_files(&self) -> Vec<&PathBuf> {
        self.settings.input_files()
    }

    fn use_baseline_simd(&mut self) {
        self.state.use_baseline_simd();
    }

    fn step(&mut self, stages: &Stages) -> Result<()> {
        self.steps += 1;
        self.state
            .step_in_stages(&self.settings, stages)
            .with_context(|| format!("step {}", self.steps))
    }

    fn is_over(&self) -> bool {
        !S::continues_after_end(&self.settings) && self.state.is_over()
    }

    fn metrics(&self) -> serde_json::Value {
        self.state.metrics(&self.settings)
    }

    fn summary(&self) -> String {
        self.state.summary(&self.settings)
    }

    fn agents(&self) -> Box<dyn Iterator<Item = Agent> + '_> {
        Box::new(self.state.agents())
    }

    fn draw(&self) -> DrawList {
        let mut list = self.state.draw(&self.settings);
        if list.subtitle.is_empty() {
            list.subtitle = self.summary();
        }
        debug_assert!(list.layer_names().all(|name| S::ABOUT.layers.contains(&name)));
        DrawList {
            title: S::ABOUT.title.to_owned(),
            corner: format!("{:.1} s", self.seconds()),
            ..list
        }
    }

    fn hash(&self) -> Result<String> {
        let hash = self.state_hash().context("the state cannot be hashed")?;
        Ok(format!("{hash:016x}"))
    }

    fn save(&self, writer: &mut dyn Write) -> Result<()> {
        self.write(writer)
    }
}
