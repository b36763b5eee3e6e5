//! Determinism: every scene ends on its golden hash with any threads or SIMD level, and across a save.
//! `.ci/same-bits` repeats these tests in a release build.
//!
//! After a change that is meant to change results: `NPCRAFT_RENEW=1 cargo test golden`.

use std::{env, fs};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::program::{Folder, SCENES};

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/hashes.json");

#[derive(Serialize, Deserialize)]
struct Run {
    scene: String,
    set: Vec<String>,
    seconds: u32,
    hash: String,
}

impl Run {
    fn report_with(&self, folder: &Folder, seconds: u32, flags: &str) -> Value {
        let Self { scene, set, .. } = self;
        let set: String = set.iter().map(|setting| format!(" --set {setting}")).collect();
        folder.json(&format!("run {scene}{set} --seconds {seconds} {flags}"))
    }

    fn hash_with(&self, folder: &Folder, seconds: u32, flags: &str) -> String {
        self.report_with(folder, seconds, flags)["hash"].as_str().unwrap().to_owned()
    }

    /// The hash of a run, and its outcome: the agents' final positions, or the metrics of a scene
    /// without agents.
    ///
    /// The hash covers the step count and the seed, so it differs between two runs even if the
    /// scene ignores both. The outcome does not.
    fn hash_and_outcome(&self, folder: &Folder, seconds: u32, flags: &str) -> (Value, Value) {
        let mut report = self.report_with(folder, seconds, &format!("{flags} --trace trace.csv"));
        let trace = folder.read("trace.csv");
        let rows = trace.lines().rev().map(|row| row.split_once(',').unwrap());
        let last_step =
            rows.take_while(|(time, _)| time.parse().ok() == report["seconds"].as_f64());
        let agents: Vec<&str> = last_step.map(|(_, agent)| agent).collect();
        let has_agents = trace.lines().nth(1).is_some();
        assert_eq!(has_agents, !agents.is_empty(), "{}", self.scene);
        (report["hash"].take(), if has_agents { agents.into() } else { report["metrics"].take() })
    }
}

fn runs() -> Vec<Run> {
    let runs: Vec<Run> = serde_json::from_str(&fs::read_to_string(GOLDEN).unwrap()).unwrap();
    assert!(runs.iter().map(|run| &run.scene).eq(SCENES), "each scene needs a line in {GOLDEN}");
    runs
}

#[test]
fn one_thread_ends_on_the_golden_hashes() {
    let (folder, mut lines) = (Folder::new(), Vec::new());
    let is_renewing = env::var_os("NPCRAFT_RENEW").is_some();
    for run in runs() {
        let hash = run.hash_with(&folder, run.seconds, "--threads 1");
        assert!(is_renewing || hash == run.hash, "{} does not end on its golden hash", run.scene);
        lines.push(serde_json::to_string(&Run { hash, ..run }).unwrap());
    }
    if is_renewing {
        fs::write(GOLDEN, format!("[\n{}\n]\n", lines.join(",\n"))).unwrap();
    }
}

#[test]
fn two_threads_and_baseline_simd_end_on_the_same_hashes() {
    let folder = Folder::new();
    for run in runs() {
        let hash = run.hash_with(&folder, run.seconds, "--threads 2 --baseline-simd");
        assert_eq!(hash, run.hash, "{}", run.scene);
    }
}

#[test]
fn a_save_and_a_picture_in_the_middle_change_nothing() {
    let folder = Folder::new();
    for run in runs() {
        let half = run.seconds / 2;
        let (_, halfway) =
            run.hash_and_outcome(&folder, half, "--threads 2 --save half.json --png half.png");
        let (hash, outcome) =
            run.hash_and_outcome(&folder, run.seconds - half, "--threads 2 --load half.json");
        assert_eq!(hash, run.hash, "{}", run.scene);
        assert!(halfway != outcome, "{} does nothing after the save", run.scene);
    }
}

#[test]
fn another_seed_gives_another_outcome() {
    let folder = Folder::new();
    for run in runs() {
        let [one, other] = ["--seed 1", "--seed 2"]
            .map(|flags| run.hash_and_outcome(&folder, run.seconds, flags).1);
        assert!(one != other, "{} ignores the seed", run.scene);
    }
}
