//! Traces that BehaviorTree.CPP recorded, and the files of real projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use npcraft_behavior_tree::blackboard::{Blackboard, Keys, MapBlackboard, Value};
use npcraft_behavior_tree::xml::{Document, Registry};
use npcraft_behavior_tree::{Behavior, Fault, Node, Status, Tick};
use serde_json::{Value as Json, json};

use super::letter;
use crate::world::STATUSES;

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("NPCRAFT_DATA").expect("NPCRAFT_DATA names the data")).join(name)
}

struct Leaf {
    name: String,
    script: Vec<u8>,
    events: Arc<Mutex<Vec<Json>>>,
}

type Board = MapBlackboard;

impl Node<Board> for Leaf {
    type Memory = u32;
    const KEEPS_MEMORY: bool = true;

    fn tick(
        &self,
        ticks: &mut u32,
        _: &mut Board,
        tick: &mut Tick<Board>,
    ) -> Result<Status, Fault> {
        let next = char::from(self.script[*ticks as usize % self.script.len()]);
        *ticks += 1;
        let verb = if tick.is_resumed() { "resume" } else { "start" };
        self.events.lock().unwrap().push(json!([self.name, verb, next]));
        Ok(STATUSES["SFRK".find(next).unwrap()])
    }

    fn halt(&self, _: &mut u32, _: &mut Board, _: &mut Tick<Board>) -> Result<(), Fault> {
        self.events.lock().unwrap().push(json!([self.name, "halt"]));
        Ok(())
    }
}

fn value(json: &Json) -> Value {
    json.as_i64().map_or_else(|| json.as_str().unwrap().into(), Value::Int)
}

#[test]
#[ignore = "needs NPCRAFT_DATA"]
fn the_recorded_traces_match() {
    let cases = fs::read_to_string(data("trees/traces.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 200);
    for case in cases.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()) {
        let (mut registry, mut keys, events) = (Registry::new(), Keys::new(), Arc::default());
        let (scripts, log) = (case["leaves"].clone(), Arc::clone(&events));
        registry.register("Leaf", move |spec| {
            let script = scripts[spec.name()].as_str().unwrap().into();
            Behavior::leaf(
                "Leaf",
                Leaf { name: spec.name().into(), script, events: Arc::clone(&log) },
            )
        });
        let document = Document::parse(case["xml"].as_str().unwrap()).unwrap();
        let tree = registry.load(&document, None, &mut keys).unwrap();
        let (mut state, mut board) = (tree.new_state(0), Board::new(&keys));
        for (name, json) in case["blackboard"].as_object().into_iter().flatten() {
            board.insert(keys.key(name), value(json));
        }
        for expected in case["ticks"].as_array().unwrap() {
            let status = letter(tree.tick(&mut state, &mut board, 0.1).unwrap());
            let found = json!([status, std::mem::take(&mut *events.lock().unwrap())]);
            assert_eq!(found, json!([expected["status"], expected["events"]]), "{}", case["seed"]);
            for (name, json) in expected["blackboard"].as_object().into_iter().flatten() {
                assert_eq!(board.get(keys.key(name)), Some(value(json)), "{}", case["seed"]);
            }
        }
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    (paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }))
        .filter(|path| path.extension().is_some_and(|kind| kind == "xml" || kind == "btproj"))
        .collect()
}

#[test]
#[ignore = "needs NPCRAFT_DATA"]
fn real_files_are_sound_but_for_undefined_subtrees_and_write_back_the_same() {
    let files = files_in(&data("trees/xml"));
    assert_eq!(files.len(), 30);
    for path in files {
        let document = Document::read(&path, |path| fs::read_to_string(path)).unwrap();
        let problems = Registry::<Board>::new().check(&document, None).problems;
        assert_eq!(
            !problems.is_empty(),
            path.parent().unwrap().ends_with("moveit_pro"),
            "{problems:?}"
        );
        assert!(problems.iter().all(|problem| problem.message.contains("is not defined")));
        assert_eq!(Document::parse(&document.to_xml()).unwrap(), document, "{}", path.display());
    }
}
