//! Saves: the fixtures of earlier releases must load, and damaged saves must be refused.

use std::fs;
use std::path::PathBuf;

use glam::Vec2;
use serde_json::{Value, json};

use crate::old_saves::flat_bodies;
use crate::program::{Folder, SCENES, YARD};

/// The scenes whose state has changed its fields since the fixtures were saved. Each has a test of
/// what its migration keeps.
const MIGRATED: [&str; 6] = ["ants", "arena", "battle", "city", "crowd", "sheep"];

/// A small save that every later release must load. It is never regenerated.
fn fixture(scene: &str) -> Value {
    fixture_text(&format!("saves/format-1/{scene}.json")).parse().unwrap()
}

fn fixture_text(name: &str) -> String {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    fs::read_to_string(folder.join(name)).unwrap()
}

/// The JSON pointer of the first value in `original` that `saved` lacks or has changed. `saved` may
/// have more fields.
fn first_difference(original: &Value, saved: &Value) -> Option<String> {
    let inside = |key: String, original, saved| {
        Some(format!("/{key}{}", first_difference(original, saved)?))
    };
    match (original, saved) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().find_map(|(key, value)| inside(key.clone(), value, &saved[key]))
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            (0..items.len()).find_map(|at| inside(at.to_string(), &items[at], &others[at]))
        }
        _ => (original != saved).then(String::new),
    }
}

#[test]
fn saves_of_earlier_releases_load_without_loss_and_resume() {
    let folder = Folder::new();
    // These are from the middle of a run, on a map or in another mode.
    let later = ["arena", "connect4", "crowd", "forage", "formations", "sheep"]
        .map(|scene| (scene, fixture_text(&format!("0.1.0/saves/{scene}.json")).parse().unwrap()));
    for (scene, original) in SCENES.map(|scene| (scene, fixture(scene))).into_iter().chain(later) {
        folder.write("kept.json", original.to_string());
        folder.run(&format!("run {scene} --load kept.json --seconds 0 --save again.json"));
        let saved: Value = folder.read("again.json").parse().unwrap();
        let mut unchanged = original.clone();
        if MIGRATED.contains(&scene) {
            unchanged["state"] = json!({});
        }
        assert_eq!(first_difference(&unchanged, &saved), None, "{scene}");
        let report = folder.json(&format!("run {scene} --load kept.json --seconds 1"));
        assert!(report["steps"].as_u64() > original["steps"].as_u64(), "{scene}");
    }
}

/// What the program saves after it has loaded `original`.
fn saved_again(original: &Value) -> Value {
    let folder = Folder::new();
    folder.write("kept.json", original.to_string());
    let scene = original["scene"].as_str().unwrap();
    folder.run(&format!("run {scene} --load kept.json --seconds 0 --save again.json"));
    folder.read("again.json").parse().unwrap()
}

/// These fields of each object in a list.
fn fields_of(list: &Value, fields: &[&str]) -> Vec<Vec<Value>> {
    let pick = |item: &Value| fields.iter().map(|field| item.get(field).unwrap().clone()).collect();
    list.as_array().unwrap().iter().map(pick).collect()
}

#[test]
fn an_old_crowd_keeps_its_agents_and_counts_and_then_arrives() {
    let on_map: Value = fixture_text("0.1.0/saves/crowd.json").parse().unwrap();
    // On the open plane, after agent 0 has left, and with one pushed far beyond the bounds.
    let mut odd = fixture("crowd");
    for (pointer, value) in [
        ("/settings/leave", json!(true)),
        ("/state/ground", Value::Null),
        ("/state/departed", json!(1)),
        ("/state/worst_overlap", json!(0.125)),
        ("/state/trips/0/id", json!(1)),
        ("/state/trips/1/id", json!(2)),
        ("/state/trips/1/has_arrived", json!(true)),
        ("/state/bodies/0/position", json!([-60.0, 2.5])),
    ] {
        *odd.pointer_mut(pointer).unwrap() = value;
    }
    for (original, count) in [(fixture("crowd"), 2), (on_map, 4), (odd, 3)] {
        let (old, new) = (&original["state"], &saved_again(&original)["state"]);
        for field in ["bounds", "departed", "steps", "worst_overlap"] {
            assert_eq!(old[field], new[field], "{field}");
        }
        assert!(old["ground"] == new["grid"] || old["ground"].is_null() && new["has_map"] == false);
        let trip = ["id", "start", "goal", "has_arrived"];
        assert_eq!(fields_of(&old["trips"], &trip), fields_of(&new["trips"], &trip));
        let (units, body) =
            (flat_bodies(&new["navigator"]), ["position", "velocity", "radius", "max_speed"]);
        assert_eq!(fields_of(&old["bodies"], &body), fields_of(&units, &body));

        let folder = Folder::new();
        folder.write("kept.json", original.to_string());
        assert_eq!(folder.json("run crowd --load kept.json")["metrics"]["arrived"], count);
    }
}

#[test]
fn an_old_city_keeps_its_map_counts_places_and_goals() {
    let original = fixture("city");
    let (old, new) = (&original["state"], &saved_again(&original)["state"]);
    for field in ["grid", "maze_from", "fair", "closures", "beat", "tally", "chance"] {
        assert_eq!(old[field], new[field], "{field}");
    }
    // The second truck is 0.3 of the way from the cell (0, 1) to (0, 0), by its top left quarter.
    let positions = json!([[6.5, 0.5], [1.0, 1.0], [1.0, 1.7], old["crowd"][0], old["crowd"][1]]);
    let found = json!(fields_of(&flat_bodies(&new["navigator"]), &["position"]).concat());
    let [positions, found] =
        [positions, found].map(|it| serde_json::from_value::<[Vec2; 5]>(it).unwrap());
    assert!(
        positions.iter().zip(found).all(|(one, other)| one.distance(other) < 1e-6),
        "{found:?}"
    );
    assert_eq!(json!(fields_of(&new["walkers"], &["goal"])), json!([[[4.5, 0.5]]]));
    assert_eq!(json!(fields_of(&new["trucks"], &["goal"])), json!([[null], [[1.0, 1.0]]]));
}

#[test]
fn settings_and_a_tuning_of_the_first_release_load_without_loss() {
    let folder = Folder::new();
    let parse = |text: &str| toml::from_str::<Value>(text).unwrap();
    for scene in
        SCENES.into_iter().filter(|scene| !["rooms", "floors", "stealth", "dice"].contains(scene))
    {
        let original = fixture_text(&format!("0.1.0/settings/{scene}.toml"));
        folder.write("kept.toml", &original);
        let printed = folder.run(&format!("run {scene} --config kept.toml --print-config"));
        assert_eq!(first_difference(&parse(&original), &parse(&printed)), None, "{scene}");
    }
    folder.write("tuning.json", fixture_text("0.1.0/tuning.json"));
    let tune = "tune arena --population 3 --matches 2 --trial 2 --generations 2 --load tuning.json";
    let (_, progress) = folder.outputs(tune);
    assert!(
        progress.contains("generation 2:") && !progress.contains("generation 1:"),
        "{progress}"
    );
}

#[test]
fn every_scene_refuses_a_save_that_is_short_foreign_or_newer() {
    let folder = Folder::new();
    for (scene, other) in SCENES.into_iter().zip(SCENES.into_iter().cycle().skip(1)) {
        let refuses = |save: &str, cause: &str| {
            folder.write("bad.json", save);
            folder.fails(&format!("run {scene} --load bad.json"), &["bad.json", cause]);
        };
        let valid = fixture(scene).to_string();
        refuses(&valid[..valid.len() / 2], "cut short");
        refuses(&fixture(other).to_string(), &format!("a save of `{other}`"));
        refuses(&valid.replace(r#""format":1"#, r#""format":2"#), "format 2");
        refuses(&valid.replace(r#""state":{"#, r#""state":{"nonsense":0,"#), "nonsense");
    }
}

/// The file size limit kills the program while it writes.
#[cfg(unix)]
#[test]
fn an_interrupted_save_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.run("run flock --seconds 0 --save flock.json");
    let before = folder.read("flock.json");
    let script = r#"ulimit -c 0; ulimit -f 8; exec "$0" run flock --load flock.json --seconds 0.1 --save flock.json"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_npcraft")]).current_dir(folder.path(""));
    let output = shell.output().unwrap();
    // Where the signal is ignored, the write fails instead.
    let has_failed_to_write = String::from_utf8_lossy(&output.stderr).contains("cannot write");
    assert!(output.status.code().is_none() || has_failed_to_write, "{output:?}");
    assert!(before.len() > 8 * 1024 && folder.read("flock.json") == before);
}

#[test]
fn flags_beside_a_load_may_only_repeat_the_save() {
    let folder = Folder::new();
    let flags = "run city --map yard.map --seed 4 --set walkers=2 --seconds 1";
    folder.run(&format!("{flags} --save city.json"));
    assert_eq!(folder.json(&format!("{flags} --load city.json"))["steps"], 40);
    folder.fails("run city --load city.json --seed 5", &["city.json", "another seed"]);
    folder.fails("run city --load city.json --set walkers=3", &["other settings"]);
    folder.fails("run city --load city.json --map hill.pgm", &["another map"]);
    folder.write("shut.map", YARD.replace(".......", "......@"));
    folder.fails("run city --load city.json --map shut.map", &["another map"]);
    folder.write("windows.map", YARD.replace('\n', "\r\n"));
    folder.run("run city --load city.json --map windows.map --seconds 0");
}

/// A save of the first release must still recognise its map beside `--load`.
#[test]
fn a_map_has_the_hash_that_the_first_release_gave_it() {
    let folder = Folder::new();
    for (scene, hash) in [
        ("city --map yard.map", 6_098_308_587_214_365_333_u64),
        ("terrain --map hill.pgm", 13_583_874_939_596_337_234),
    ] {
        folder.run(&format!("run {scene} --seconds 0 --save run.json"));
        assert_eq!(folder.read("run.json").parse::<Value>().unwrap()["map_hash"], hash, "{scene}");
    }
}

#[test]
fn a_save_that_cannot_be_used_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.run("run city --map yard.map --seconds 1 --save city.json");
    let text = folder.read("city.json");
    folder.fails("run city --load yard.map", &["yard.map", "no valid save", "line 1"]);

    let old = fixture("city").to_string();
    for (text, pointer, value, cause) in [
        (&text, "/settings/plans_per_second", json!(0), "`plans_per_second` must be"),
        (&text, "/state/walkers/3/unit/generation", json!(7), "lost or gained units"),
        (&text, "/state/fair", json!([7, 0]), "the fair is off the map"),
        (&old, "/state/walkers/0/cell", json!([2, 0]), "walker 0"),
        (&old, "/state/walkers/0/progress", json!(1e300), "out of range"),
    ] {
        let mut save: Value = text.parse().unwrap();
        *save.pointer_mut(pointer).unwrap() = value;
        folder.write("altered.json", save.to_string());
        folder.fails("run city --load altered.json", &["altered.json", cause]);
    }
}

#[test]
fn a_save_whose_two_counts_of_steps_differ_is_refused() {
    let folder = Folder::new();
    let mut tried = 0;
    for scene in SCENES {
        for pointer in ["/state/steps", "/state/tally/steps"] {
            let mut save = fixture(scene);
            let Some(steps) = save.pointer_mut(pointer) else { continue };
            *steps = json!(999);
            folder.write("altered.json", save.to_string());
            folder.fails(&format!("run {scene} --load altered.json"), &["its state 999"]);
            tried += 1;
        }
    }
    assert_eq!(tried, 7);
}

/// The JSON pointers of the numbers in a save. Only the first item of each list is visited.
fn number_pointers(value: &Value, pointer: String) -> Vec<String> {
    let inside = |(key, item): (String, &Value)| number_pointers(item, format!("{pointer}/{key}"));
    match value {
        Value::Number(_) => vec![pointer],
        Value::Array(items) => {
            items.first().map_or_else(Vec::new, |item| inside(("0".to_owned(), item)))
        }
        Value::Object(fields) => {
            fields.keys().cloned().zip(fields.values()).flat_map(inside).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn no_altered_number_causes_a_panic() {
    let folder = Folder::new();
    // The scenes that migrate are also tried in the current format, saved a second later.
    let current = MIGRATED.map(|scene| {
        folder.write("kept.json", fixture(scene).to_string());
        folder.run(&format!("run {scene} --load kept.json --seconds 1 --save later.json"));
        (scene, folder.read("later.json").parse().unwrap())
    });
    for (scene, valid) in SCENES.map(|scene| (scene, fixture(scene))).into_iter().chain(current) {
        for pointer in number_pointers(&valid, String::new()) {
            for bad_value in [json!(0), json!(i32::MIN), json!(i32::MAX), json!(u64::MAX)] {
                let mut save = valid.clone();
                *save.pointer_mut(&pointer).unwrap() = bad_value.clone();
                if pointer.ends_with("/steps") {
                    // The two step counts must agree, or loading would fail before the scene saw
                    // the value.
                    save["steps"] = bad_value.clone();
                }
                folder.write("altered.json", save.to_string());
                let arguments = format!("run {scene} --load altered.json --seconds 0.5");
                let output = folder.command(&arguments).output().unwrap();
                assert!(
                    matches!(output.status.code(), Some(0 | 1)),
                    "{pointer} = {bad_value}: {output:?}"
                );
            }
        }
    }
}
