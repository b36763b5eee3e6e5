//! `npcraft run`: runs one scene, and writes its pictures, trace, save and results.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::setup_flags::SetupFlags;
use crate::console::print_line;
use crate::files::{PendingFile, check_no_overwrite, commit_all};
use crate::picture::write_png;
use crate::runner::{Recorders, Registration, Setup, Timing, gif_seconds, play, with_threads};
use crate::scenes;
use crate::wording::counted;

/// About eleven and a half simulated days.
const MAX_SECONDS: f64 = 1e6;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to run
    #[arg(value_parser = scenes::parser())]
    scene: &'static Registration,
    /// Print the effective settings, as TOML that --config accepts, and run nothing
    #[arg(long, conflicts_with_all = ["png", "gif", "trace", "save", "json"])]
    print_config: bool,
    /// Simulated time, rounded to whole steps; a scene with an end may stop sooner [default: the scene's own]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Threads to work on; the result is the same [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Use only the baseline SIMD instructions; the result is the same
    #[arg(long)]
    baseline_simd: bool,
    /// Draw the last frame
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Draw the whole run, in real time at 10 frames a second; a run of over 30 s is sped up to fit 30 s
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// The layers to draw [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = trimmed)]
    layers: Vec<String>,
    /// Write every living agent's position after every step, as CSV
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the whole state at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupFlags,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report {
    scene: &'static str,
    seed: u64,
    steps: u64,
    seconds: f64,
    hash: String,
    #[serde(flatten)]
    timing: Timing,
    threads: usize,
    baseline_simd: bool,
    metrics: serde_json::Value,
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    arguments.check()?;
    let setup = arguments.setup.read()?;
    if arguments.print_config {
        print_line((arguments.scene.config)(&setup)?.trim_end())?;
        return Ok(());
    }
    with_threads(arguments.threads, || run(arguments, &setup))
}

fn run(arguments: &Arguments, setup: &Setup) -> Result<()> {
    let create = |path: &Option<PathBuf>| path.as_deref().map(PendingFile::create).transpose();
    let (mut png, mut gif) = (create(&arguments.png)?, create(&arguments.gif)?);
    let (mut trace, mut save) = (create(&arguments.trace)?, create(&arguments.save)?);
    let mut simulation = (arguments.scene.open)(setup)?;
    check_no_overwrite(
        [&png, &gif, &trace, &save].into_iter().flatten(),
        setup.map_sources().chain(&arguments.setup.config).chain(simulation.input_files()),
    )?;
    // Only a new save may replace the one that was loaded.
    check_no_overwrite([&png, &gif, &trace].into_iter().flatten(), &arguments.setup.load)?;

    if arguments.baseline_simd {
        simulation.use_baseline_simd();
    }
    let mut seconds = arguments.seconds.unwrap_or_else(|| simulation.default_seconds());
    if gif.is_some() {
        seconds = gif_seconds(arguments.scene, setup, seconds)?;
    }
    let recorders = Recorders {
        gif: gif.as_mut().map(|file| file as &mut dyn Write),
        layers: &arguments.layers,
        trace: trace.as_mut().map(|file| file as &mut dyn Write),
    };
    let timing = play(simulation.as_mut(), seconds, recorders)?;
    let report = Report {
        scene: simulation.about().name,
        seed: simulation.seed(),
        steps: simulation.steps(),
        seconds: simulation.seconds(),
        hash: simulation.hash()?,
        timing,
        threads: rayon::current_num_threads(),
        baseline_simd: arguments.baseline_simd,
        metrics: simulation.metrics(),
    };

    if let Some(png) = &mut png {
        write_png(&simulation.draw().only(&arguments.layers), png)?;
    }
    if let Some(save) = &mut save {
        simulation.save(save)?;
    }
    let results = if arguments.json {
        serde_json::to_string(&report)?
    } else {
        let Report { scene, seed, steps, seconds, hash, timing: Timing { step_ms, .. }, .. } =
            report;
        let (summary, steps) = (simulation.summary(), counted(steps, "step"));
        format!(
            "{scene}: {summary}\nseed {seed}, {seconds} s in {steps}, {step_ms:.3} ms a step, hash {hash}"
        )
    };
    let files = [png, gif, trace, save].into_iter().flatten().collect();
    commit_all(files, || print_line(&results).map(drop))
}

impl Arguments {
    fn check(&self) -> Result<()> {
        if let Some(seconds) = self.seconds {
            let is_allowed = (0.0..=MAX_SECONDS).contains(&seconds);
            ensure!(is_allowed, "--seconds must be from 0 to {MAX_SECONDS}, not {seconds:?}");
        }
        let about = self.scene.about;
        for layer in &self.layers {
            ensure!(
                about.layers.contains(&layer.as_str()),
                "--layers: `{}` has no layer `{layer}`; it has {}",
                about.name,
                about.layers.join(", ")
            );
        }
        Ok(())
    }
}

fn trimmed(text: &str) -> Result<String> {
    Ok(text.trim().to_owned())
}
