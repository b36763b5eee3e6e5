//! A plan for a goal, as a node of a behavior tree.

use npcraft_planning::Status::{Failure, Success};
use npcraft_planning::behavior_tree::reactive_selector;
use npcraft_planning::*;
use npcraft_utility_ai::{Reasoner, Task, utility_selector};

use crate::soldier::{ACTIONS, Game, World, builder, logged};

#[test]
fn a_plan_runs_step_by_step_from_one_search_and_writes_its_effects() {
    let mut game = Game::soldier();
    assert_eq!([game.tick(), game.tick_with(Success)], ["reload, Running"; 2]);
    assert_eq!([game.get("loaded"), game.get("magazines")], [Some(true.into()), Some(0.into())]);
    assert_eq!([game.tick(), game.tick_with(Success)], ["shoot, Running", "shoot, Success"]);
    assert_eq!((game.tick(), game.counts()), ("Success".into(), [1, 0, 0]));
}

#[test]
fn an_effect_that_the_game_applies_early_neither_breaks_the_plan_nor_counts_twice() {
    let mut game = Game::soldier();
    game.set("magazines", 2);
    game.tick();
    game.set("magazines", 1);
    game.set("loaded", true);
    assert_eq!([game.tick(), game.tick_with(Success)], ["reload, Running"; 2]);
    assert_eq!(
        (game.tick(), game.get("magazines"), game.counts()),
        ("shoot, Running".into(), Some(1.into()), [1, 0, 0])
    );
}

#[test]
fn a_pickup_during_an_action_does_not_swallow_its_effect() {
    let mut game = Game::soldier();
    game.tick();
    game.set("magazines", 3);
    game.tick_with(Success);
    assert_eq!(game.get("magazines"), Some(2.into()));
}

#[test]
fn a_sensed_variable_is_left_to_the_game() {
    let mut game = Game::new(builder().sensed(["dead"]), |domain, _| {
        Planner::new(domain).with_children(ACTIONS.map(logged))
    });
    game.set("loaded", true);
    assert_eq!([game.tick_with(Success), game.tick()], ["shoot, Running"; 2]);
    game.set("dead", true);
    assert_eq!(game.tick(), "halt shoot, Success");
}

#[test]
fn a_broken_plan_halts_its_action_once_before_the_next_starts() {
    let mut game = Game::soldier();
    game.set("loaded", true);
    assert_eq!(game.tick(), "shoot, Running");
    game.set("loaded", false);
    assert_eq!([game.tick(), game.tick()], ["halt shoot, reload, Running", "reload, Running"]);
    assert_eq!(game.counts(), [2, 1, 0]);
}

#[test]
fn a_plan_is_beaten_only_by_the_margin() {
    let mut game = Game::soldier();
    game.set("distance", 9.0);
    game.tick();
    for (distance, log) in [(3.1, "reload, Running"), (1.9, "halt reload, approach, Running")] {
        game.set("distance", distance);
        game.set("raining", distance > 2.0);
        assert_eq!(game.tick(), log);
    }
    assert_eq!(game.counts()[1..], [0, 1]);
}

#[test]
fn a_cost_that_wavers_starts_no_search() {
    let mut game = Game::soldier();
    for tick in 0..100 {
        game.set("distance", 4.1 - 0.3 * f64::from(tick % 2));
        assert_eq!(game.tick(), "reload, Running");
    }
    assert_eq!(game.counts(), [1, 0, 0]);
}

#[test]
fn a_failed_action_is_left_out_until_nothing_else_is_left() {
    let mut game = Game::soldier();
    game.set("distance", 50.0);
    assert_eq!(game.tick_with(Failure), "reload, approach, Running");
    game.set("raining", true);
    assert_eq!(game.tick(), "approach, Running");
    assert_eq!([game.tick_with(Failure), game.tick()], ["approach, Failure", "reload, Running"]);
}

#[test]
fn a_planner_with_no_plan_does_not_disturb_its_fallback_even_while_it_searches() {
    let builder = Domain::builder()
        .integer("gold", 0..=40)
        .integer("time", 0..=99)
        .actions([Action::new("dig").add("gold", 2)])
        .goal("Odd", [is("gold", 39)]);
    let mut game = Game::new(builder, |domain, _| {
        let planner = Planner::new(domain).with_policy(Policy::default().with_budget(4));
        reactive_selector([planner.with_children([logged("dig")]), logged("idle").1])
    });
    while game.tick() == "Running" {}
    for time in 1..40 {
        game.set("time", time);
        assert_eq!(game.tick(), "idle, Running");
    }
    game.set("gold", 1);
    let logs: Vec<String> =
        (0..30).map(|_| game.tick()).filter(|log| log != "idle, Running").collect();
    assert_eq!(logs[..2], ["halt idle, dig, Running", "dig, Running"]);
}

#[test]
fn a_hopeless_goal_is_searched_again_only_after_a_change() {
    let mut game = Game::soldier();
    game.set("magazines", 0);
    assert_eq!([game.tick(), game.tick(), game.tick()], ["Failure"; 3]);
    assert_eq!(game.counts()[0], 1);
    game.set("distance", 3.0);
    assert_eq!(game.tick(), "approach, Running");
}

#[test]
fn halting_the_tree_halts_the_action_once_and_drops_the_plan() {
    let mut game = Game::soldier();
    game.tick();
    game.tree.halt(&mut game.state, &mut game.world).unwrap();
    assert!(game.world.board.plans.current().is_none());
    assert_eq!(game.tick(), "halt reload, reload, Running");
}

#[test]
fn actions_with_arguments_share_a_child_and_take_costs_from_a_closure() {
    let attack =
        |target: i64| Action::new("attack").with_argument("target", target).set("won", true);
    let builder = Domain::builder()
        .flags(["won"])
        .actions([attack(1), attack(2)])
        .goal("Win", [is("won", true)]);
    let mut game = Game::new(builder, |domain, keys| {
        let position = keys.entry("position");
        let distance = move |world: &World, action: &Action| {
            let target = action.argument("target").and_then(Value::as_real).unwrap();
            10.0 * (target - position.read::<f64>(world).unwrap()).abs()
        };
        Planner::new(domain).with_costs(distance).with_children([logged("attack")])
    });
    game.set("position", 1.2);
    assert_eq!((game.tick(), game.get("target")), ("attack, Running".into(), Some(1.into())));
    game.set("position", 1.9);
    assert_eq!(
        (game.tick(), game.get("target")),
        ("halt attack, attack, Running".into(), Some(2.into()))
    );
}

#[test]
fn a_new_goal_keeps_the_running_action_if_its_plan_starts_with_it() {
    let goals = builder().goal("Load", [is("loaded", true)]).goal("Close in", [is("near", true)]);
    let mut game = Game::new(goals, |domain, keys| {
        Planner::new(domain).with_goal_from(keys.entry("order")).with_children(ACTIONS.map(logged))
    });
    assert_eq!(game.tick(), "Failure");
    game.set("magazines", 1);
    game.set("distance", 20.0);
    for (order, log) in
        [("Kill", "reload"), ("Load", "reload"), ("Close in", "halt reload, approach")]
    {
        game.set("order", order);
        assert_eq!(game.tick(), format!("{log}, Running"));
    }
}

#[test]
fn a_reasoner_chooses_the_goal_and_falls_back_if_it_has_no_plan() {
    let mut game = Game::new(builder().goal("Close in", [is("near", true)]), |domain, keys| {
        let tasks = [Task::new("Kill", [("anger", 1.0)]), Task::new("Close in", [("anger", -1.0)])];
        let planner = |goal| {
            (goal, Planner::new(domain.clone()).with_goal(goal).with_children(ACTIONS.map(logged)))
        };
        utility_selector(
            Reasoner::new(tasks, keys).unwrap(),
            [planner("Kill"), planner("Close in")],
        )
    });
    game.set("magazines", 1);
    game.set("anger", 0);
    assert_eq!(game.tick(), "reload, Running");
    let mut game = Game { state: game.tree.new_state(0), ..game };
    game.set("distance", 20.0);
    assert_eq!(game.tick(), "approach, Running");
    game.set("anger", 100);
    assert_eq!(game.tick(), "halt approach, reload, Running");
}

#[test]
fn a_tree_that_is_saved_in_every_tick_does_what_one_that_is_not_does() {
    let new = || {
        let policy = Policy::default().with_budget(2);
        Game::new(builder(), |domain, _| {
            Planner::new(domain).with_policy(policy).with_children(ACTIONS.map(logged))
        })
    };
    let (mut kept, mut saved) = (new(), new());
    for tick in 0..200 {
        let logs = [&mut kept, &mut saved].map(|game| {
            match tick % 40 {
                0 => ["dead", "near", "loaded"].into_iter().for_each(|key| game.set(key, false)),
                1 => game.set("magazines", 1),
                turn => game.set("distance", f64::from((turn * 7 + tick / 40) % 13)),
            }
            game.tick_with(if tick % 11 == 0 { Success } else { Status::Running })
        });
        assert_eq!(logs[0], logs[1]);
        let bytes = postcard::to_allocvec(&(&saved.state, &saved.world.board.plans)).unwrap();
        (saved.state, saved.world.board.plans) = postcard::from_bytes(&bytes).unwrap();
    }
    assert!(kept.counts() == saved.counts() && kept.counts()[2] > 0, "{:?}", kept.counts());
}

#[test]
fn a_small_change_is_not_taken_for_a_sum_and_a_large_one_is() {
    for (changes, expected) in [([21, 22], 72), ([70, 70], 70), ([45, 60], 60), ([70, 10], 10)] {
        let drink = Action::new("drink").add("health", 50).set("done", true);
        let builder = Domain::builder()
            .flags(["done"])
            .integer("health", 0..=100)
            .actions([drink])
            .goal("Drink", [is("done", true)]);
        let mut game =
            Game::new(builder, |domain, _| Planner::new(domain).with_children([logged("drink")]));
        for health in [20].into_iter().chain(changes) {
            game.set("health", health);
            game.tick();
        }
        game.tick_with(Success);
        assert_eq!(game.get("health"), Some(expected.into()));
    }
}

#[test]
fn costs_that_swing_cannot_keep_every_action_from_finishing() {
    for (far, period) in [(9.0, 1), (f64::INFINITY, 1), (f64::INFINITY, 5)] {
        let mut game = Game::soldier();
        let halts = (0..200).filter(|tick| {
            game.set("distance", if tick / period % 2 == 0 { far } else { 0.0 });
            game.tick().contains("halt")
        });
        assert!(halts.last().is_some_and(|tick| tick < 10 * period));
    }
}

#[test]
fn a_search_that_is_given_up_is_counted() {
    let planner = |domain| Planner::new(domain).with_policy(Policy::default().with_max_work(2));
    let mut game =
        Game::new(builder(), |domain, _| planner(domain).with_children(ACTIONS.map(logged)));
    game.set("magazines", 1);
    assert_eq!(game.tick(), "Failure");
    assert_eq!(game.world.board.plans.executions().next().unwrap().counts().abandoned, 1);
}

#[test]
fn a_planning_board_keeps_entries_as_a_map_does() {
    let mut keys = Keys::new();
    let key = keys.key(is("loaded", true).key());
    assert_eq!(key, keys.key("loaded"));
    let (mut planning, mut plain) = (PlanningBoard::new(&keys), MapBlackboard::new(&keys));
    for value in [Some(1), Some(2), None] {
        for board in [&mut planning as &mut dyn Blackboard, &mut plain] {
            match value {
                Some(value) => board.set(key, value.into()).unwrap(),
                None => board.remove(key).unwrap(),
            }
        }
        assert_eq!(
            (planning.get(key), planning.revision(key)),
            (plain.get(key), plain.revision(key))
        );
    }
}
