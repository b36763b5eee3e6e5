//! The same inputs give the same state, and a save continues it.

use serde_json::{Value, json};

use crate::program::{Folder, SCENES, YARD};

#[test]
fn the_hash_follows_the_seed_and_the_time_and_nothing_else() {
    let folder = Folder::new();
    for scene in SCENES {
        let hash = |flags: &str| folder.json(&format!("run {scene} {flags}"))["hash"].take();
        let expected = hash("--seconds 1 --threads 1");
        assert_eq!(hash("--seconds 1 --threads 3 --baseline-simd --png last.png"), expected);
        assert_ne!(hash("--seconds 1 --seed 2"), expected);
        assert_ne!(hash("--seconds 1.05"), expected);
    }
}

#[test]
fn saving_and_loading_equals_not_stopping() {
    let folder = Folder::new();
    for scene in SCENES {
        folder.run(&format!("run {scene} --seed 7 --seconds 3 --save whole.json"));
        folder.run(&format!("run {scene} --seed 7 --seconds 0.6 --save parts.json"));
        let resumed =
            folder.json(&format!("run {scene} --load parts.json --seconds 2.4 --save parts.json"));
        assert!(folder.read("parts.json") == folder.read("whole.json"), "{scene}");
        let whole = folder.json(&format!("run {scene} --seed 7 --seconds 3"));
        for key in ["seed", "steps", "hash", "metrics"] {
            assert_eq!(resumed[key], whole[key], "{scene}: {key}");
        }
    }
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

#[test]
fn a_save_that_cannot_be_used_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.run("run city --map yard.map --seconds 1 --save city.json");
    let text = folder.read("city.json");
    folder.fails("run terrain --load city.json", &["city.json", "a save of `city`"]);
    folder.fails("run city --load yard.map", &["yard.map", "no valid save", "line 1"]);
    folder.write("short.json", &text[..text.len() / 2]);
    folder.fails("run city --load short.json", &["short.json", "cut short"]);

    for (place, value, cause) in [
        ("/format", json!(2), "format 2"),
        ("/settings/plans_per_second", json!(0), "`plans_per_second` must be"),
        ("/state/walkers/3/cell", json!([2, 0]), "walker 3"),
        ("/state/walkers/3/progress", json!(1e300), "out of range"),
    ] {
        let mut save: Value = text.parse().unwrap();
        *save.pointer_mut(place).unwrap() = value;
        folder.write("altered.json", save.to_string());
        folder.fails("run city --load altered.json", &["altered.json", cause]);
    }
}

/// The places of the numbers in a save. Of a list, only the first item is taken.
fn numbers(value: &Value, place: String) -> Vec<String> {
    let inside = |(key, item): (String, &Value)| numbers(item, format!("{place}/{key}"));
    match value {
        Value::Number(_) => vec![place],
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
    for (scene, setup) in [
        ("city", "--map yard.map --set walkers=1 --seconds 1"),
        ("terrain", "--map hill.pgm --seconds 0.05"),
        ("sheep", "--map yard.map --set count=1 --set pen=[0.5,0.5] --seconds 1"),
        ("flock", "--set count=2 --seconds 0.1"),
        ("crowd", "--map yard.map --set count=2 --seconds 0.1"),
        ("forage", "--map yard.map --set count=1 --seconds 1"),
        ("arena", "--map yard.map --set task=[{name='Explore'}] --set rival=same --seconds 0.5"),
        ("connect4", "--set depth=1 --set first=easy --seconds 2"),
        ("formations", "--map yard.map --set count=2 --set from=[0.5,0.5] --seconds 0.5"),
        (
            "ants",
            "--map yard.map --set workers=1 --set soldiers=0 --set wave_seconds=1 --seconds 1",
        ),
    ] {
        folder.run(&format!("run {scene} {setup} --save sound.json"));
        let sound: Value = folder.read("sound.json").parse().unwrap();
        for place in numbers(&sound, String::new()) {
            for nonsense in [json!(0), json!(i32::MIN), json!(i32::MAX), json!(u64::MAX)] {
                let mut save = sound.clone();
                *save.pointer_mut(&place).unwrap() = nonsense.clone();
                folder.write("altered.json", save.to_string());
                let arguments = format!("run {scene} --load altered.json --seconds 0.5");
                let output = folder.command(&arguments).output().unwrap();
                assert!(
                    matches!(output.status.code(), Some(0 | 1)),
                    "{place} = {nonsense}: {output:?}"
                );
            }
        }
    }
}
