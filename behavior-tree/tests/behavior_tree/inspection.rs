//! What a tool can read: clocks, places in files, keys, a machine's diagram and a dry run's entries.

use std::collections::HashSet;
use std::path::Path;

use npcraft_behavior_tree::blackboard::{Blackboard, Key, Keys, MapBlackboard};
use npcraft_behavior_tree::machine::{Machine, Transition, state};
use npcraft_behavior_tree::messages::Dispatcher;
use npcraft_behavior_tree::scheduler::Scheduler;
use npcraft_behavior_tree::xml::Document;
use npcraft_behavior_tree::xml::dry_run::DryRun;

#[test]
fn the_clocks_are_the_sums_of_their_time_steps() {
    let (mut dispatcher, mut scheduler) = (Dispatcher::<()>::new(), Scheduler::new());
    for dt in [0.5, 2.0] {
        dispatcher.advance(dt).unwrap();
        scheduler.advance(dt, 1, &mut Vec::new()).unwrap();
    }
    assert_eq!([dispatcher.time(), scheduler.time()], [2.5; 2]);
    dispatcher.add(7).unwrap();
    assert_eq!(dispatcher.mailbox(7).agent(), 7);
}

#[test]
fn a_key_by_name_equals_that_of_any_table() {
    let mut keys = Keys::from_iter(["first", "second"]);
    let (first, second) = (keys.key("first"), keys.key("second"));
    assert_eq!(Key::named("second"), second);
    assert_eq!(first.partial_cmp(&second), Some(first.cmp(&second)));
    assert_eq!(HashSet::from([first, second, Key::named("second")]).len(), 2);
}

#[test]
fn a_machines_diagram_has_each_transition_with_its_name_and_its_delay() {
    let transitions = [
        Transition::new('a', 'b').after(2.0).named("rest"),
        Transition::from_any('c').when(|_: &MapBlackboard, _| false).named("hit"),
        Transition::back_from('c').after(0.5),
    ];
    let machine =
        Machine::<MapBlackboard, char>::new(['a', 'b', 'c'].map(state), transitions).unwrap();
    let dot = machine.dot().with_state(&machine.new_state()).to_string();
    for line in [
        r#"s0 -> s1 [label="rest after 2 s"];"#,
        r#"any -> s2 [label="hit"];"#,
        r#"s2 -> previous [label="after 0.5 s"];"#,
        "any [shape=plaintext];",
        "previous [shape=plaintext];",
    ] {
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
}

#[test]
fn a_document_that_is_read_in_part_has_its_trees_and_the_place_of_each_problem() {
    let text = "<root BTCPP_format='4'>\n\n<include path='lost.xml'/><BehaviorTree ID='Kept'><AlwaysSuccess/></BehaviorTree></root>";
    let read = |path: &Path| {
        (path == Path::new("main.xml")).then(|| text.to_owned()).ok_or("it is missing")
    };
    let (document, problems) = Document::read_partly("main.xml", read);
    assert!(document.to_xml().contains("Kept"));
    let places =
        Vec::from_iter(problems.iter().map(|problem| (problem.place.file(), problem.place.line())));
    assert_eq!(places, [(Path::new("main.xml"), Some(3))]);
}

#[test]
fn a_dry_run_keeps_entries_as_a_map_does() {
    let keys = Keys::from_iter(["arrows"]);
    let (mut run, mut plain, key) =
        (DryRun::new(&keys), MapBlackboard::new(&keys), Key::named("arrows"));
    for value in [Some(1), Some(2), None] {
        for board in [&mut run as &mut dyn Blackboard, &mut plain] {
            match value {
                Some(value) => board.set(key, value.into()).unwrap(),
                None => board.remove(key).unwrap(),
            }
        }
        assert_eq!((run.get(key), run.revision(key)), (plain.get(key), plain.revision(key)));
    }
}

#[test]
fn debug_texts_name_their_subjects() {
    let leaf = npcraft_behavior_tree::condition(|_: &MapBlackboard| true).named("awake");
    let machine = Machine::<MapBlackboard, char>::new([state('a')], []).unwrap();
    let mut texts = vec![(format!("{leaf:?}"), "awake")];
    let tree = npcraft_behavior_tree::Tree::<MapBlackboard>::new(leaf).unwrap();
    texts.extend([
        (format!("{tree:?}"), "awake"),
        (format!("{:?}", tree.new_state(0)), "fingerprint"),
        (format!("{machine:?}"), "'a'"),
        (format!("{:?}", machine.new_state()), "fingerprint"),
        (format!("{:?}", Transition::<MapBlackboard, char>::new('a', 'b')), "'b'"),
        (format!("{:?}", npcraft_behavior_tree::xml::Registry::<MapBlackboard>::new()), "Sequence"),
    ]);
    texts.iter().for_each(|(text, part)| assert!(text.contains(part), "{text}"));
}
