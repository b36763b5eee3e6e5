//! Every scene under a mouse that does anything at all.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::files::InputFile;
use crate::runner::{Overrides, Registration, Setup, Simulation};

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
    match random.random_range(0..4) {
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
