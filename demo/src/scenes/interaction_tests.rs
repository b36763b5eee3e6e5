//! Tests of the scenes' window interaction, without a window: random input, inspection, selection
//! and commands.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

use crate::files::InputFile;
use crate::picture::Shape;
use crate::runner::{
    Command, Input, Overrides, Registration, Scale, Selection, Setup, Simulation, Stages,
};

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
            simulation.step(&Stages::default()).unwrap();
        }
    }
}

fn random_input(simulation: &mut dyn Simulation, size: Vec2, random: &mut Pcg64) {
    let point = size * vec2(random.random_range(-0.1..1.1), random.random_range(-0.1..1.1));
    let ids: Vec<u64> = simulation.agents().map(|agent| agent.id).collect();
    let selected = ids.get(random.random_range(0..=ids.len())).copied();
    simulation.watch(selected);
    let (sliders, handles) = (simulation.sliders(), simulation.handles(selected));
    match random.random_range(0..5) {
        0 if !sliders.is_empty() => {
            let slider = &sliders[random.random_range(0..sliders.len())];
            let value = [
                *slider.range.start(),
                *slider.range.end(),
                random.random_range(slider.range.clone()),
            ];
            simulation.slide(slider.name, value[random.random_range(0..3)]).unwrap();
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
fn after_random_input_a_scene_and_its_save_give_the_same_hash() {
    let folder = tempfile::tempdir().unwrap();
    for scene in super::ALL {
        let (mut simulation, mut random) = (open(scene), Pcg64::seed_from_u64(7));
        let size = simulation.draw().panels[0].world_size;
        for _ in 0..30 {
            random_input(simulation.as_mut(), size, &mut random);
            run(simulation.as_mut(), 2);
        }
        random_input(simulation.as_mut(), size, &mut random);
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
        let (mut watched, mut unwatched) = (open(scene), open(scene));
        let mut kinds = BTreeSet::new();
        let agents: Vec<_> = watched.agents().filter(|agent| kinds.insert(agent.kind)).collect();
        for agent in agents {
            watched.watch(Some(agent.id));
            [&mut watched, &mut unwatched].into_iter().for_each(|either| run(either.as_mut(), 2));
            let lines = watched.inspect(agent.id).unwrap_or_default().lines;
            assert!(!lines.is_empty(), "{} in {}", agent.kind, scene.about.name);
        }
        assert_eq!(watched.hash().unwrap(), unwatched.hash().unwrap(), "{}", scene.about.name);
    }
}

#[test]
fn every_slider_and_handle_moves_and_paint_sticks() {
    for scene in super::ALL {
        let (mut simulation, name) = (open(scene), scene.about.name);
        for (index, slider) in simulation.sliders().into_iter().enumerate() {
            for end in [*slider.range.start(), *slider.range.end()] {
                simulation.slide(slider.name, end).unwrap();
                assert_eq!(simulation.sliders()[index].value, end, "{} in {name}", slider.name);
            }
        }
        let selected = simulation.agents().next().map(|agent| agent.id);
        for handle in simulation.handles(selected) {
            let is_moved =
                [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().any(|direction| {
                    let dragged =
                        simulation.drag(selected, handle, handle.position + direction).unwrap();
                    dragged.is_some_and(|dragged| dragged.position != handle.position)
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
    let mut game = open(super::named("connect4").unwrap());
    run(game.as_mut(), 12);
    let moves = |game: &dyn Simulation| game.metrics()["moves"].as_str().unwrap().to_owned();
    game.click(vec2(2.5, 4.0)).unwrap();
    game.click(vec2(5.5, 4.0)).unwrap();
    assert_eq!(moves(game.as_ref()), "3", "the second click came out of turn");
    run(game.as_mut(), 40);
    assert_eq!(moves(game.as_ref()).len(), 2);
}

/// Three idle agents in a row, at x = 0, 3 and 6, and one at (6, 20).
fn idle_crowd() -> Box<dyn Simulation> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("agents.csv");
    std::fs::write(&path, "x,y,goal_x,goal_y\n0,0\n3,0\n6,0\n6,20\n").unwrap();
    let overrides = Overrides::new(None, &[format!("agents={}", path.display())]).unwrap();
    (super::named("crowd").unwrap().open)(&Setup { overrides, ..Setup::default() }).unwrap()
}

fn click_on(id: u64, with_shift: bool) -> Input {
    Input::Click { point: Vec2::ZERO, agent: Some(id), with_shift }
}

fn click_at(point: Vec2, with_shift: bool) -> Input {
    Input::Click { point, agent: None, with_shift }
}

#[test]
fn clicks_and_boxes_select_and_shift_adds() {
    let (mut crowd, mut selection) = (idle_crowd(), Selection::default());
    let drag = |from, to, with_shift| Input::Box { corners: [from, to], with_shift };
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
fn a_scene_without_commands_selects_one_agent_and_a_click_elsewhere_deselects_it() {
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
    // The route ends where agent 0 stands, which must not count as its arrival.
    let (waypoint, goal) = (vec2(0.0, 12.0), Vec2::ZERO);
    for input in
        [click_on(0, false), click_on(1, true), click_at(waypoint, false), click_at(goal, true)]
    {
        selection.apply(input, crowd.as_mut()).unwrap();
    }
    run(crowd.as_mut(), 1);
    assert_eq!(crowd.metrics()["statuses"], json!(["moving", "moving", "idle", "idle"]));
    let (heading, inspection) = selection.inspect(crowd.as_ref()).unwrap();
    assert_eq!((heading.as_str(), inspection.lines[1].0.trim()), ("2 agents", "1  moving"));
    let is_route = |shape: &&Shape| matches!(shape, Shape::Line { points, .. } if points.ends_with(&[waypoint, goal]));
    assert_eq!(inspection.shapes.iter().filter(is_route).count(), 2);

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

#[test]
fn every_slider_has_a_label_of_its_own_a_unit_and_an_explanation() {
    for scene in super::ALL {
        let mut labels = BTreeSet::from(["playback".to_owned()]);
        for slider in open(scene).sliders() {
            let (text, place) = (slider.text, format!("{} in {}", slider.name, scene.about.name));
            assert!(text.label.starts_with(char::is_uppercase), "{place}");
            assert!(
                !text.label.contains('_') && labels.insert(text.label.to_lowercase()),
                "{place}"
            );
            assert_eq!(text.unit.is_empty(), matches!(slider.scale, Scale::Named(_)), "{place}");
            assert!(text.help.ends_with('.'), "{place}");
        }
    }
}

fn open_with(name: &str, settings: &[&str]) -> Box<dyn Simulation> {
    let settings: Vec<String> = settings.iter().map(|&setting| setting.to_owned()).collect();
    let setup = Setup { overrides: Overrides::new(None, &settings).unwrap(), ..Setup::default() };
    (super::named(name).unwrap().open)(&setup).unwrap()
}

#[test]
fn a_click_after_the_winning_move_keeps_the_win() {
    let mut game = open_with("connect4", &["moves=121212"]);
    for x in [0.5, 0.5, 4.5] {
        game.click(vec2(x, 4.0)).unwrap();
        assert_eq!(game.metrics()["moves"], "1212121");
    }
}

#[test]
fn the_inspector_says_when_its_agent_has_died() {
    let mut battle = open_with("battle", &["count=120", "damage=30"]);
    let mut selections: Vec<(u64, Selection)> =
        battle.agents().map(|agent| (agent.id, Selection::default())).collect();
    for (id, selection) in &mut selections {
        selection.apply(click_on(*id, false), battle.as_mut()).unwrap();
    }
    run(battle.as_mut(), 1200);
    let living: BTreeSet<u64> = battle.agents().map(|agent| agent.id).collect();
    assert!(living.len() < selections.len());
    for (id, selection) in selections {
        let (_, inspection) = selection.inspect(battle.as_ref()).unwrap();
        assert_eq!(inspection.lines[0].0.contains("died"), !living.contains(&id));
    }
}

#[test]
fn a_squads_chosen_task_is_pinned_and_has_the_best_score_shown() {
    let mut battle = open(super::named("battle").unwrap());
    for _ in 0..20 {
        run(battle.as_mut(), 47);
        for agent in battle.agents().step_by(10) {
            let inspection = battle.inspect(agent.id).unwrap();
            let chosen = inspection.pinned.iter().find_map(|line| line.strip_prefix("task: "));
            let scores: Vec<(&str, f32)> = (inspection.lines.iter())
                .filter_map(|(line, _)| line.split_once(": "))
                .filter_map(|(task, score)| Some((task, score.parse().ok()?)))
                .collect();
            assert_eq!(chosen, Some(scores[0].0));
            assert!(scores.iter().all(|&(_, score)| score <= scores[0].1 + 0.011), "{scores:?}");
        }
    }
}

#[test]
fn a_refused_wall_gives_a_reason() {
    for scene in super::ALL {
        let (mut simulation, name) = (open(scene), scene.about.name);
        if simulation.can_paint() {
            let agent = simulation.agents().next().map(|agent| agent.position);
            let cell = agent.unwrap_or_else(|| simulation.handles(None)[0].position).as_ivec2();
            assert!(simulation.paint(&[cell], true).unwrap().is_some(), "{name}");
            assert_eq!(simulation.paint(&[IVec2::splat(-5)], true).unwrap(), None, "{name}");
        }
    }
}

/// A city with walls on every cell that takes one, so that no route leads anywhere.
fn walled_city(population: [&str; 2]) -> Box<dyn Simulation> {
    let mut city =
        open_with("city", &[population[0], population[1], "trucks=0", "barriers=0", "doors=0"]);
    let cells: Vec<IVec2> = (0..83 * 47).map(|cell| ivec2(cell % 83, cell / 83)).collect();
    city.paint(&cells, true).unwrap();
    city
}

#[test]
fn a_goal_that_is_cut_off_is_swapped_with_a_notice() {
    let mut city = walled_city(["walkers=1", "crowd=0"]);
    city.watch(Some(0));
    assert_eq!(city.take_notice(), None);
    run(city.as_mut(), 40);
    assert!(city.take_notice().unwrap().contains("selected agent's goal"));
    assert_eq!(city.take_notice(), None);
}

#[test]
fn the_clock_of_terrain_restarts_with_its_searches() {
    let mut terrain = open_with("terrain", &[]);
    run(terrain.as_mut(), 3);
    terrain.slide("sweep_seconds", 20.0).unwrap();
    assert_eq!(terrain.steps(), 3);
    terrain.slide("weight", 2.0).unwrap();
    assert_eq!(terrain.steps(), 0);
    run(terrain.as_mut(), 3);
    let start = terrain.handles(None)[0];
    terrain.drag(None, start, start.position + Vec2::X).unwrap();
    assert_eq!(terrain.steps(), 0);
}

#[test]
fn a_wall_restarts_the_searches_and_the_clock_of_rooms() {
    let mut rooms = open_with("rooms", &[]);
    run(rooms.as_mut(), 3);
    assert!(rooms.paint(&[ivec2(3, 3)], true).unwrap().unwrap().contains("the start"));
    assert_eq!(rooms.steps(), 3);
    assert_eq!(rooms.paint(&[ivec2(5, 5)], true).unwrap(), None);
    assert_eq!((rooms.steps(), &rooms.metrics()["astar"]["expanded"]), (0, &json!(0)));
}

#[test]
fn the_fair_waits_for_a_crowd_that_is_cut_off() {
    let mut city = walled_city(["walkers=0", "crowd=9"]);
    run(city.as_mut(), 40);
    assert_eq!(city.metrics()["fairs"], 0);
    assert!(city.take_notice().unwrap().contains("fair"));
}

#[test]
fn the_user_can_be_the_intruder_again_after_a_reset() {
    let [mut played, mut reset] = [(); 2].map(|()| open_with("stealth", &[]));
    assert!(!played.has_player());
    played.press('S', Vec2::ZERO);
    assert!(played.has_player());
    reset.join();
    run(reset.as_mut(), 5);
    assert_eq!(reset.metrics()["phase"], "user");
}
