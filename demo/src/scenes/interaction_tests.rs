//! Every scene under a mouse that does anything at all.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

use crate::files::InputFile;
use crate::picture::Shape;
use crate::runner::{Command, Input, Overrides, Registration, Selection, Setup, Simulation};

fn open(scene: &Registration) -> Box<dyn Simulation> {
    let small = match scene.about.name {
        "flock" | "battle" => vec!["count=120".to_owned()],
        _ => Vec::new(),
    };
    let setup = Setup { overrides: Overrides::new(None, &small).unwrap(), ..Setup::default() };
    (scene.open)(&setup).unwrap()
}

fn run(simulation: &mut dyn Simulation, steps: u32) {
    for _ in 0..steps {
        if !simulation.is_over() {
            simulation.step(&mut |_| {}).unwrap();
        }
    }
}

fn meddle(simulation: &mut dyn Simulation, size: Vec2, random: &mut Pcg64) {
    let point = size * vec2(random.random_range(-0.1..1.1), random.random_range(-0.1..1.1));
    let ids: Vec<u64> = simulation.agents().map(|agent| agent.id).collect();
    let selected = ids.get(random.random_range(0..=ids.len())).copied();
    simulation.watch(selected);
    let (dials, handles) = (simulation.dials(), simulation.handles(selected));
    match random.random_range(0..5) {
        0 if !dials.is_empty() => {
            let dial = &dials[random.random_range(0..dials.len())];
            let value =
                [*dial.range.start(), *dial.range.end(), random.random_range(dial.range.clone())];
            simulation.slide(dial.name, value[random.random_range(0..3)]).unwrap();
        }
        1 if !handles.is_empty() => {
            let handle = handles[random.random_range(0..handles.len())];
            simulation.drag(selected, handle, point).unwrap();
        }
        2 => simulation.click(point).unwrap(),
        3 if simulation.takes_commands() => {
            let commands =
                [Command::GoTo(point), Command::Queue(point), Command::Stop, Command::Hold];
            let some: Vec<u64> = ids.into_iter().filter(|_| random.random_bool(0.2)).collect();
            simulation.command(&some, commands[random.random_range(0..4)]).unwrap();
        }
        _ => {
            let cells: Vec<IVec2> =
                (0..60).map(|n| point.as_ivec2() + ivec2(n % 3, n / 3)).collect();
            simulation.paint(&cells, random.random_bool(0.7)).unwrap();
        }
    }
}

#[test]
fn after_any_meddling_a_scene_goes_on_as_its_save_does() {
    let folder = tempfile::tempdir().unwrap();
    for scene in super::ALL {
        let (mut simulation, mut random) = (open(scene), Pcg64::seed_from_u64(7));
        let size = simulation.draw().panels[0].world_size;
        for _ in 0..30 {
            meddle(simulation.as_mut(), size, &mut random);
            run(simulation.as_mut(), 2);
        }
        meddle(simulation.as_mut(), size, &mut random);
        let path = folder.path().join(scene.about.name);
        simulation
            .save(&mut std::fs::File::create(&path).map(std::io::BufWriter::new).unwrap())
            .unwrap();
        let setup = Setup { save: Some(InputFile::read(&path).unwrap()), ..Setup::default() };
        let mut loaded = (scene.open)(&setup).unwrap();
        [&mut simulation, &mut loaded].into_iter().for_each(|either| run(either.as_mut(), 10));
        assert_eq!(simulation.hash().unwrap(), loaded.hash().unwrap(), "{}", scene.about.name);
    }
}

#[test]
fn every_kind_of_agent_can_be_inspected_and_that_changes_nothing() {
    for scene in super::ALL {
        let (mut watched, mut alone) = (open(scene), open(scene));
        let mut kinds = BTreeSet::new();
        let agents: Vec<_> = watched.agents().filter(|agent| kinds.insert(agent.kind)).collect();
        for agent in agents {
            watched.watch(Some(agent.id));
            [&mut watched, &mut alone].into_iter().for_each(|either| run(either.as_mut(), 2));
            let lines = watched.inspect(agent.id).unwrap_or_default().lines;
            assert!(!lines.is_empty(), "{} in {}", agent.kind, scene.about.name);
        }
        assert_eq!(watched.hash().unwrap(), alone.hash().unwrap(), "{}", scene.about.name);
    }
}

#[test]
fn every_slider_and_handle_moves_and_paint_sticks() {
    for scene in super::ALL {
        let (mut simulation, name) = (open(scene), scene.about.name);
        for (index, dial) in simulation.dials().into_iter().enumerate() {
            for end in [*dial.range.start(), *dial.range.end()] {
                simulation.slide(dial.name, end).unwrap();
                assert_eq!(simulation.dials()[index].value, end, "{} in {name}", dial.name);
            }
        }
        let selected = simulation.agents().next().map(|agent| agent.id);
        for handle in simulation.handles(selected) {
            let is_moved = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().any(|way| {
                simulation.drag(selected, handle, handle.position + way).unwrap() != Some(handle)
            });
            assert!(is_moved, "{} in {name}", handle.name);
        }
        let before = simulation.hash().unwrap();
        simulation.paint(&(0..40).step_by(3).map(IVec2::splat).collect::<Vec<_>>(), true).unwrap();
        assert_eq!(simulation.hash().unwrap() != before, simulation.can_paint(), "{name}");
    }
}

#[test]
fn a_click_plays_a_stone_and_the_computer_answers_once() {
    let mut duel = open(super::named("connect4").unwrap());
    run(duel.as_mut(), 12);
    let moves = |duel: &dyn Simulation| duel.metrics()["moves"].as_str().unwrap().to_owned();
    duel.click(vec2(2.5, 4.0)).unwrap();
    duel.click(vec2(5.5, 4.0)).unwrap();
    assert_eq!(moves(duel.as_ref()), "3", "the second click came out of turn");
    run(duel.as_mut(), 40);
    assert_eq!(moves(duel.as_ref()).len(), 2);
}

/// Three idle agents in a row, at x = 0, 3 and 6, and one at (6, 20).
fn idle_crowd() -> Box<dyn Simulation> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("agents.csv");
    std::fs::write(&path, "x,y,goal_x,goal_y\n0,0\n3,0\n6,0\n6,20\n").unwrap();
    let overrides = Overrides::new(None, &[format!("agents={}", path.display())]).unwrap();
    (super::named("crowd").unwrap().open)(&Setup { overrides, ..Setup::default() }).unwrap()
}

fn click_on(id: u64, is_shifted: bool) -> Input {
    Input::Click { point: Vec2::ZERO, agent: Some(id), is_shifted }
}

fn click_at(point: Vec2, is_shifted: bool) -> Input {
    Input::Click { point, agent: None, is_shifted }
}

#[test]
fn clicks_and_boxes_select_and_shift_adds() {
    let (mut crowd, mut selection) = (idle_crowd(), Selection::default());
    let drag = |from, to, is_shifted| Input::Box { corners: [from, to], is_shifted };
    for (input, expected) in [
        (click_on(2, false), &[2][..]),
        (click_on(0, true), &[0, 2]),
        (click_on(2, true), &[0]),
        (drag(vec2(7.0, -1.0), vec2(2.0, 1.0), false), &[1, 2]),
        (drag(vec2(5.0, -1.0), vec2(7.0, 21.0), true), &[1, 2, 3]),
        (click_on(1, false), &[1]),
        (Input::Deselect, &[]),
    ] {
        selection.apply(input, crowd.as_mut()).unwrap();
        let ids: Vec<u64> = selection.agents(crowd.as_ref()).iter().map(|agent| agent.id).collect();
        assert_eq!(ids, expected);
    }
}

#[test]
fn a_scene_without_commands_selects_one_agent_and_a_click_on_the_ground_lets_it_go() {
    let (mut flock, mut selection) = (open(super::named("flock").unwrap()), Selection::default());
    for (input, expected) in [
        (click_on(2, false), Some(2)),
        (click_on(5, true), Some(5)),
        (click_at(Vec2::ONE, false), None),
    ] {
        selection.apply(input, flock.as_mut()).unwrap();
        assert_eq!(selection.single(), expected);
    }
}

#[test]
fn a_click_sends_the_selection_by_its_queued_waypoints() {
    let (mut crowd, mut selection) = (idle_crowd(), Selection::default());
    assert!(crowd.is_over());
    // The way ends where agent 0 stands, which must not count as its arrival.
    let (waypoint, goal) = (vec2(0.0, 12.0), Vec2::ZERO);
    for input in
        [click_on(0, false), click_on(1, true), click_at(waypoint, false), click_at(goal, true)]
    {
        selection.apply(input, crowd.as_mut()).unwrap();
    }
    run(crowd.as_mut(), 1);
    assert_eq!(crowd.metrics()["statuses"], json!(["moving", "moving", "idle", "idle"]));
    let (heading, seen) = selection.inspect(crowd.as_ref()).unwrap();
    assert_eq!((heading.as_str(), seen.lines[1].0.trim()), ("2 agents", "1  moving"));
    let is_route = |shape: &&Shape| matches!(shape, Shape::Line { points, .. } if points.ends_with(&[waypoint, goal]));
    assert_eq!(seen.shapes.iter().filter(is_route).count(), 2);

    let mut nearest = [f32::MAX; 2];
    for _ in 0..400 {
        run(crowd.as_mut(), 1);
        for (least, agent) in nearest.iter_mut().zip(crowd.agents()) {
            *least = least.min(agent.position.distance(waypoint));
        }
    }
    assert!(nearest.iter().all(|&least| least < 2.0), "{nearest:?}");
    assert!(
        crowd.is_over() && crowd.agents().take(2).all(|agent| agent.position.distance(goal) < 2.0)
    );
    assert_eq!(crowd.metrics()["statuses"], json!(["arrived", "arrived", "idle", "idle"]));
}

#[test]
fn stop_and_hold_end_a_trip() {
    for (command, line) in [(Command::Stop, "idle"), (Command::Hold, "idle, holds its ground")] {
        let (mut crowd, mut selection) = (idle_crowd(), Selection::default());
        for input in [click_on(0, false), click_at(vec2(0.0, 18.0), false), Input::Command(command)]
        {
            selection.apply(input, crowd.as_mut()).unwrap();
            run(crowd.as_mut(), 20);
        }
        assert!(crowd.is_over() && (2.0..4.0).contains(&crowd.agents().next().unwrap().position.y));
        assert_eq!(selection.inspect(crowd.as_ref()).unwrap().1.lines[0].0, line);
    }
}
