//! `npcraft tune`: tunes the weights of the arena's utility tasks with a genetic algorithm.
//!
//! The algorithm and the encoding of weights as genes are in `npcraft_utility_ai::evolution`. A
//! genome's fitness is its mean lead in a few matches (`matches.rs`). The final weights are judged
//! in a *trial* on held-out seeds.

mod matches;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use npcraft_utility_ai::evolution::{Breeding, Evolution, WeightEncoding};
use serde::{Deserialize, Serialize};

use crate::console::{print_aside, print_line, progress_bar};
use crate::files::{InputFile, MapFile, MapFlags, PendingFile, check_no_overwrite, commit_all};
use crate::runner::{Overrides, Settings, Setup, with_threads};
use crate::scenes::arena::{ArenaSettings, Rival};
use matches::Record;

/// The version of the save format.
const FORMAT: u32 = 1;

/// How far the first generation is spread from the given weights toward random ones, from 0 to 1.
const SPREAD: f32 = 0.35;

/// Tuning uses only seeds from this one up, and the trial only lower ones, so the trial cannot be
/// overfitted.
const TUNING_SEEDS: u64 = 1 << 63;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene; only the arena has weights to tune
    #[arg(value_parser = ["arena"])]
    scene: String,
    /// The world, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The settings and the tasks to start from, as TOML
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// One setting, such as rival=random; may be repeated, and wins over --config
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The seed of the search, and of its matches
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Generations in all; with 0, the tasks go to the trial as they are
    #[arg(long, value_name = "N", default_value_t = 50)]
    generations: u32,
    /// Candidates in a generation, from 2 to 10,000
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u32).range(2..=10_000))]
    population: u32,
    /// Matches that test a candidate; half of them with the sides swapped
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    matches: u32,
    /// Matches that judge the winner, on seeds that tuning never plays
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    trial: u32,
    /// Threads to work on; the result is the same [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Write the search after each generation
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a save that was made with the same arguments, but for --generations
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    #[command(flatten)]
    map_flags: MapFlags,
}

/// The save file: a run of the genetic algorithm, with the arguments that a resumed run must
/// repeat.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tuning {
    format: u32,
    seed: u64,
    population: u32,
    matches: u32,
    map_hash: Option<u64>,
    settings: ArenaSettings,
    evolution: Evolution,
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    let read = |path: &Option<PathBuf>| path.as_deref().map(InputFile::read).transpose();
    let overrides = Overrides::new(read(&arguments.config)?, &arguments.set)?;
    let map =
        arguments.map.as_deref().map(|path| MapFile::read_for_scene(path, &arguments.map_flags));
    let setup = Setup { overrides, map: map.transpose()?, ..Setup::default() };
    let mut tuning = Tuning::new(arguments, &setup)?;
    if let Some(save) = read(&arguments.load)? {
        tuning = tuning.resumed(&save).with_context(|| save.name())?;
    }
    // Fail before the long search if the save cannot be written, or would replace an input.
    let probe = arguments.save.as_deref().map(PendingFile::create).transpose()?;
    check_no_overwrite(&probe, setup.map_sources().chain(&arguments.config))?;
    drop(probe);

    with_threads(arguments.threads, || {
        tuning.search(arguments, setup.map.as_ref())?;
        let best = tuning.evolution.consensus().map(|genes| tuning.with_genes(&genes));
        let best = best.transpose()?.unwrap_or_else(|| tuning.settings.clone());
        let record = Record::play(&best, setup.map.as_ref(), 1, arguments.trial)?;
        print_line(&format!(
            "# On seeds that tuning never plays, these tasks {record}.\n\n{}",
            best.to_toml()?.trim_end()
        ))
    })
    .map(drop)
}

impl Tuning {
    fn new(arguments: &Arguments, setup: &Setup) -> Result<Self> {
        let &Arguments { seed, population, matches, .. } = arguments;
        let settings = setup.overrides.apply(&ArenaSettings::default())?;
        let can_learn = settings.rival != Rival::Same || arguments.generations == 0;
        ensure!(
            can_learn,
            "with `rival` as `same`, every candidate would play itself, and none could do better"
        );
        let encoding = WeightEncoding::new(settings.task.clone());
        let breeding = Breeding::default()
            .with_population(population as usize)
            .with_elite(1)
            .with_mutation(0.1)
            .with_mutation_size(0.4);
        let evolution = Evolution::new(encoding.ranges(), breeding, seed)?
            .near(encoding.genes(), SPREAD)?
            .with_candidate(encoding.genes())?;
        Ok(Self {
            format: FORMAT,
            seed,
            population,
            matches,
            map_hash: setup.map_hash()?,
            settings,
            evolution,
        })
    }

    /// Returns the saved run, after checking that it was made with the same arguments as this one.
    fn resumed(mut self, save: &InputFile) -> Result<Self> {
        let saved: Self =
            serde_json::from_str(save.text()?).context("this is no valid save of a tuning")?;
        ensure!(
            saved.format == FORMAT,
            "the save has format {}, and this program reads {FORMAT}",
            saved.format
        );
        for (flag, current, stored) in [
            ("seed", self.seed, saved.seed),
            ("population", self.population.into(), saved.population.into()),
            ("matches", self.matches.into(), saved.matches.into()),
        ] {
            ensure!(current == stored, "the save was made with --{flag} {stored}");
        }
        ensure!(self.map_hash == saved.map_hash, "the save was made with another map");
        // In release 0.1.0, a policy that stated no inertia had none, and a save holds that.
        if self.settings.policy.is_adaptive && saved.settings.policy.inertia == 0.0 {
            self.settings.policy = self.settings.policy.with_inertia(0.0);
        }
        ensure!(self.settings == saved.settings, "the save was made with other settings");
        let length = |tuning: &Self| tuning.evolution.untested()[0].len();
        ensure!(
            length(&self) == length(&saved),
            "the save is damaged: its genes do not fit the tasks"
        );
        Ok(saved)
    }

    /// Evaluates and breeds generations until there are `--generations` in all.
    fn search(&mut self, arguments: &Arguments, map: Option<&MapFile>) -> Result<()> {
        let left = u64::from(arguments.generations).saturating_sub(self.evolution.generation());
        let progress = progress_bar("generations", left);
        for _ in 0..left {
            // Each generation plays new seeds, so that the weights cannot overfit to particular
            // matches.
            // The shifts leave the low 19 bits free, to number the seeds of one generation.
            let first_seed =
                TUNING_SEEDS | (((self.seed << 40) ^ (self.evolution.generation() << 20)) >> 1);
            let evaluate = |genes: &Vec<f32>| {
                progress.tick();
                Ok(Record::play(&self.with_genes(genes)?, map, first_seed, self.matches)?.fitness())
            };
            let fitness: Vec<f64> =
                self.evolution.untested().iter().map(evaluate).collect::<Result<_>>()?;
            let best = self.evolution.rank(&fitness)?.fitness;
            let population = self.evolution.population();
            let mean = population.iter().map(|individual| individual.fitness).sum::<f64>()
                / population.len() as f64;
            let line = format!(
                "generation {}: best fitness {best:.3}, mean {mean:.3}",
                self.evolution.generation()
            );
            progress.suspend(|| print_aside(&line));
            progress.inc(1);
            arguments.save.iter().try_for_each(|path| self.save(path))?;
        }
        Ok(())
    }

    fn with_genes(&self, genes: &[f32]) -> Result<ArenaSettings> {
        let task = WeightEncoding::new(self.settings.task.clone()).decode(genes)?;
        Ok(ArenaSettings { task, ..self.settings.clone() })
    }

    fn save(&self, path: &Path) -> Result<()> {
        let mut file = PendingFile::create(path)?;
        serde_json::to_writer(&mut file, self)?;
        commit_all(vec![file], || Ok(()))
    }
}
