//! The `stealth` scene. Each test follows runs of several seeds, through their metrics.

use std::sync::LazyLock;

use glam::Vec2;
use serde::Deserialize;
use serde_json::Value;

use crate::program::Folder;

const WALLS: &str = include_str!("../../src/scenes/stealth/yard.txt");
const GUARD_CODE: &str = include_str!("../../src/scenes/stealth/guard.rs");
const SAMPLES_PER_SECOND: usize = 4;

#[derive(Deserialize)]
struct Sample {
    guards: Vec<Guard>,
    phase: String,
    stones: u32,
    shots_from_cover: u32,
    shots_from_flanks: u32,
    shots_in_the_open: u32,
    intruder_shots: u32,
    catches: u32,
    /// The scene's state, from its save.
    #[serde(skip)]
    state: Value,
}

#[derive(Deserialize)]
struct Guard {
    position: Vec2,
    alertness: String,
    sees_intruder: bool,
    plan: Vec<String>,
    claim: Option<Vec2>,
}

impl Sample {
    fn count(&self, alertness: &str) -> usize {
        self.guards.iter().filter(|guard| guard.alertness == alertness).count()
    }

    fn point(&self, pointer: &str) -> Option<Vec2> {
        serde_json::from_value(self.state.pointer(pointer)?.clone()).ok()
    }
}

impl Guard {
    fn is_doing(&self, action: &str) -> bool {
        self.plan.first().is_some_and(|first| first == action)
    }
}

/// Samples a run, by saving and loading it between samples. That must not change its result.
fn follow(flags: &str, seconds: usize) -> Vec<Sample> {
    let (folder, mut hash) = (Folder::new(), Value::Null);
    folder.run(&format!("run stealth {flags} --seconds 0 --save run.json"));
    let step = 1.0 / SAMPLES_PER_SECOND as f32;
    let samples = Vec::from_iter((0..seconds * SAMPLES_PER_SECOND).map(|_| {
        let mut report =
            folder.json(&format!("run stealth --load run.json --seconds {step} --save run.json"));
        hash = report["hash"].take();
        let state = folder.read("run.json").parse::<Value>().unwrap()["state"].take();
        Sample { state, ..serde_json::from_value(report["metrics"].take()).unwrap() }
    }));
    let unbroken = folder.json(&format!("run stealth {flags} --seconds {seconds}"));
    assert_eq!(hash, unbroken["hash"], "{flags}");
    samples
}

/// The default run, for the seeds 0 to 5.
fn runs<'a>() -> impl Iterator<Item = (usize, &'a [Sample])> {
    static RUNS: LazyLock<Vec<Vec<Sample>>> =
        LazyLock::new(|| (0..6).map(|seed| follow(&format!("--seed {seed}"), 60)).collect());
    RUNS.iter().map(Vec::as_slice).enumerate()
}

/// Line of sight, by sampling the map's text.
fn is_clear(from: Vec2, to: Vec2) -> bool {
    let rows = Vec::from_iter(WALLS.lines().map(str::as_bytes));
    let mut points = (0..=1000).map(|index| from.lerp(to, index as f32 / 1000.0));
    points.all(|point| rows[point.y as usize][point.x as usize] == b'.')
}

#[test]
fn a_stone_draws_a_guard_who_has_no_line_of_sight_and_it_later_calms_down() {
    for seed in 0..6 {
        let run = follow(&format!("--seed {seed} --set guards=3 --set lure_seconds=100"), 45);
        let at = run.iter().position(|sample| sample.count("suspicious") > 0).unwrap();
        let stone = run[at].point("/missiles/0/to").expect("a stone has just landed");
        let is_drawn = |(index, guard): (usize, &Guard)| {
            let later = run[at..].iter().map(|sample| &sample.guards[index]);
            let mut searching = later.take_while(|guard| guard.alertness == "suspicious");
            !is_clear(guard.position, stone)
                && searching.any(|it| {
                    let distance = it.position.distance(stone);
                    is_clear(it.position, stone)
                        && distance < guard.position.distance(stone).min(5.0)
                })
        };
        assert!(run[at].guards.iter().enumerate().any(is_drawn), "seed {seed}");
        let is_patrolling = |it: &Guard| it.plan.last().is_some_and(|last| last == "look_around");
        let is_calm = |sample: &Sample| sample.guards.iter().all(is_patrolling);
        assert!(run[at + 4..].iter().any(is_calm), "seed {seed}");
    }
}

#[test]
fn a_witness_alerts_the_others_after_a_delay() {
    for (seed, run) in runs() {
        let at = run.iter().position(|sample| sample.count("alert") > 0).unwrap();
        let is_told = |index: usize| {
            let guard = |later: usize| &run[at + later].guards[index];
            // The call takes a second, and the witness became alert up to a sample before `at`.
            guard(2).alertness != "alert"
                && guard(6).alertness == "alert"
                && (0..=6).all(|later| !guard(later).sees_intruder)
        };
        assert!((0..5).any(is_told), "seed {seed}");
        assert_eq!(run[at + 7].count("alert"), 5, "seed {seed}");
    }
}

#[test]
fn two_guards_never_hold_one_position() {
    let crowded = follow("--set guards=16 --set turns=8 --set health=1000", 40);
    for (seed, run) in runs().chain([(99, &crowded[..])]) {
        let mut most_in_cover = 0;
        for sample in run {
            let claims = Vec::from_iter(sample.guards.iter().filter_map(|guard| guard.claim));
            for (index, claim) in claims.iter().enumerate() {
                let is_apart = claims[..index].iter().all(|other| other.distance(*claim) >= 1.5);
                assert!(is_apart, "seed {seed}: {claims:?}");
            }
            let is_in_cover = |it: &&Guard| it.is_doing("peek_and_fire") || it.is_doing("reload");
            most_in_cover = most_in_cover.max(sample.guards.iter().filter(is_in_cover).count());
        }
        assert!(most_in_cover >= 2, "seed {seed}");
    }
}

#[test]
fn guards_fire_and_reload_by_plans_from_cover_that_hides_them() {
    for (seed, run) in runs() {
        let mut reloads = 0;
        for sample in run {
            for (index, guard) in sample.guards.iter().enumerate() {
                if guard.is_doing("peek_and_fire") || guard.is_doing("reload") {
                    let target = sample.point(&format!("/guards/{index}/target")).unwrap();
                    let Some(cover) = guard.claim else {
                        // The intruder has moved. The planner notices before this step starts.
                        assert_eq!(sample.state["guards"][index]["body"]["is_firing"], false);
                        continue;
                    };
                    assert!(!is_clear(cover, target), "seed {seed}: {cover} from {target}");
                    assert!(cover.distance(guard.position) < 2.0, "seed {seed}");
                    reloads += usize::from(guard.plan == ["reload", "peek_and_fire"]);
                }
            }
        }
        let end = run.last().unwrap();
        let shots = [end.shots_from_cover, end.shots_from_flanks, end.shots_in_the_open];
        assert!(reloads > 0 && shots[0] >= 6 && shots[1] > 0, "seed {seed}: {shots:?}");
        assert!(shots[2] < shots[0], "seed {seed}: {shots:?}");
    }
}

#[test]
fn the_script_sneaks_throws_fights_and_hides_and_the_guards_search() {
    for (seed, run) in runs() {
        let mut phases = Vec::from_iter(run.iter().map(|sample| sample.phase.as_str()));
        phases.dedup();
        assert!(phases.starts_with(&["sneak", "lure", "fight", "hide"]), "seed {seed}: {phases:?}");
        let end = run.last().unwrap();
        assert!(end.stones >= 2 && end.intruder_shots > 3 && end.catches == 0, "seed {seed}");
        let is_searching = |guard: &Guard| guard.plan.is_empty() && guard.claim.is_some();
        let mut hiding = run.iter().filter(|sample| sample.phase == "hide");
        assert!(hiding.any(|sample| sample.guards.iter().all(is_searching)), "seed {seed}");
    }
}

#[test]
fn nobody_gets_stuck_or_enters_a_wall() {
    let folder = Folder::new();
    for (seed, guards, turns) in [(0, 5, 2), (1, 1, 1), (2, 5, 1), (3, 12, 3), (4, 40, 10)] {
        let flags = format!("--seed {seed} --set guards={guards} --set turns={turns}");
        folder.run(&format!("run stealth {flags} --seconds 240 --trace trace.csv"));
        let frames = crate::crowds::frames(&folder);
        let map = format!("\n\n\n\n{WALLS}");
        for frame in frames.iter().step_by(10) {
            let is_in_wall = |&at: &Vec2| crate::crowds::clearance(at, &map) < 0.35;
            assert!(!frame.values().any(is_in_wall), "{flags}");
        }
        // The intruder, whose id is the last, may lie low for long.
        for (id, seconds) in (0..guards).map(|id| (id, 30)).chain([(guards, 120)]) {
            for period in frames.chunks(20 * seconds) {
                let has_moved = period.iter().any(|it| it[&id].distance(period[0][&id]) > 2.0);
                assert!(has_moved, "{flags}: agent {id} stays at {}", period[0][&id]);
            }
        }
    }
}

#[test]
fn an_intruder_who_stays_at_the_entrance_is_never_noticed() {
    let run = follow("--set script=false", 20);
    assert!(run.iter().all(|sample| sample.count("unaware") == 5 && sample.phase == "user"));
}

#[test]
fn a_catch_sends_the_intruder_back_and_calms_the_guards() {
    let run = follow("--set health=1", 35);
    let at = run.iter().position(|sample| sample.catches == 1).unwrap();
    assert!(run[at - 1].count("alert") > 0);
    assert!(run[at..at + 8].iter().all(|it| it.count("unaware") == 5 && it.phase == "sneak"));
}

#[test]
fn the_scene_runs_with_no_guards_and_takes_no_map() {
    let folder = Folder::new();
    folder.run("run stealth --set guards=0 --png last.png");
    folder.fails("run stealth --map yard.map", &["yard.map", "takes no map"]);
    folder.fails("run stealth --set guards=41", &["`guards`"]);
}

#[test]
fn the_guard_is_under_150_lines() {
    assert!(GUARD_CODE.lines().count() < 150);
}
