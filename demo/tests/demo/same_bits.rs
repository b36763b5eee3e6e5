//! Every scene ends on its golden hash, however it is run. `.ci/run` repeats this in a release build.
//!
//! After a change that is meant to change results: `NPCRAFT_RENEW=1 cargo test golden`.

use std::{env, fs};

use serde::{Deserialize, Serialize};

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
    fn hash_with(&self, folder: &Folder, seconds: u32, flags: &str) -> String {
        let Self { scene, set, .. } = self;
        let set: String = set.iter().map(|setting| format!(" --set {setting}")).collect();
        let report = folder.json(&format!("run {scene}{set} --seconds {seconds} {flags}"));
        report["hash"].as_str().unwrap().to_owned()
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
        assert!(is_renewing || hash == run.hash, "{} has other results", run.scene);
        lines.push(serde_json::to_string(&Run { hash, ..run }).unwrap());
    }
    if is_renewing {
        fs::write(GOLDEN, format!("[\n{}\n]\n", lines.join(",\n"))).unwrap();
    }
}

#[test]
fn two_threads_and_baseline_instructions_end_on_the_same() {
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
        let before = run.hash_with(&folder, half, "--threads 2 --save half.json --png half.png");
        let after = run.hash_with(&folder, run.seconds - half, "--threads 2 --load half.json");
        assert!(after == run.hash && before != after, "{}", run.scene);
    }
}

#[test]
fn another_seed_gives_another_hash_and_another_picture() {
    let folder = Folder::new();
    for run in runs() {
        let [one, other] = [1, 2].map(|seed| {
            let hash =
                run.hash_with(&folder, run.seconds, &format!("--seed {seed} --png last.png"));
            (hash, folder.picture("last.png"))
        });
        assert_ne!(one.0, other.0, "{}", run.scene);
        // The hash covers the seed itself, so only the picture shows that the seed is used.
        let has_no_chance = ["crowd"].contains(&&*run.scene);
        assert!(has_no_chance || one.1 != other.1, "{}", run.scene);
    }
}
