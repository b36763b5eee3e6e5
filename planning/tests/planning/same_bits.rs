//! Golden hashes of plans, of the work that finding them takes, and of their execution in a world that changes.

use npcraft_planning::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::generated::{Network, networks, problems, workshops};
use crate::golden::Golden;

fn cases<S: Strategy>(strategy: S, count: usize) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

/// Adds a search in slices: its progress after each, its plan, and its explanation.
fn add_search(golden: &mut Golden, domain: &Domain, goal: &Goal, start: &WorldState) {
    let mut search = Search::new();
    search.start(goal, start);
    let plan = loop {
        match search.resume(domain, 1 + search.spent() / 2).unwrap() {
            Outcome::Paused => golden.add("best so far", search.best_so_far()),
            outcome => break outcome.into_plan(),
        }
    };
    golden.add("work", search.spent());
    golden.add("obstacles", domain.obstacle(goal, start).unwrap().map(|it| it.to_string()));
    let Some(plan) = plan else { return };
    let explanation = domain.explain(goal, &plan).unwrap();
    golden.add("plans", (plan.steps(), plan.decompositions(), plan.is_partial()));
    golden.add("explanations", (explanation.to_string(), explanation.links()));
}

#[test]
fn searches_for_goals_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for problem in cases(problems(9), 300).chain(cases(workshops(), 60)) {
        let domain = problem.builder().build(&mut Keys::new()).unwrap();
        add_search(
            &mut golden,
            &domain,
            &domain.goals()[0],
            &problem.state(&domain, &problem.start),
        );
    }
    golden.check("goals");
}

#[test]
fn decompositions_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for network in cases(networks(), 400) {
        let domain = network.builder().build(&mut Keys::new()).unwrap();
        let start = network.problem.state(&domain, &network.problem.start);
        add_search(&mut golden, &domain, domain.goal("T0").unwrap(), &start);
    }
    golden.check("tasks");
}

/// A variable to disturb, its new value, the running action's result, and the seed of the actions' extra costs.
type Event = (usize, i64, u8, usize);

fn add_execution(
    golden: &mut Golden,
    network: &Network,
    goal: &str,
    policy: Policy,
    events: &[Event],
) {
    let (problem, mut keys) = (&network.problem, Keys::new());
    let domain = network.builder().build(&mut keys).unwrap();
    let keys_of_variables = Vec::from_iter(problem.keys.iter().map(|key| keys.key(key)));
    let (mut board, mut execution) = (MapBlackboard::new(&keys), Execution::new());
    keys_of_variables
        .iter()
        .zip(&problem.start)
        .for_each(|(&key, &value)| board.insert(key, value));
    for &(disturbed, value, result, seed) in events {
        if let Some(&key) = keys_of_variables.get(disturbed) {
            let (min, max) = problem.limits[disturbed].unwrap_or((0, 1));
            board.insert(key, value.clamp(min, max));
        }
        let mut state = domain.read(&board).unwrap();
        let extra = |action: &Action| {
            (seed * (3 + action.name()[1..].parse::<usize>().unwrap()) % 7) as f64
        };
        state.add_costs(&domain, extra).unwrap();
        let directive =
            execution.update(&domain, domain.goal(goal).unwrap(), &state, &policy).unwrap();
        golden.add(
            goal,
            (directive, execution.counts(), execution.position(), execution.running_action()),
        );
        match result {
            0 => execution.fail(),
            1..5 => execution.succeed(&domain, &mut board).unwrap(),
            _ => {}
        }
    }
}

#[test]
fn executions_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    let events = vec((0..14usize, -2..7i64, 0..24u8, 0..4usize), 40);
    let policies = (
        prop_oneof![1..6u64, Just(1000)],
        prop_oneof![1 => 4..40u64, 4 => Just(9999)],
        0.0..0.6f32,
    );
    for (network, events, (budget, work, margin)) in cases((networks(), events, policies), 500) {
        let policy = Policy::default().with_budget(budget).with_max_work(work).with_margin(margin);
        for goal in ["goal", "T0"] {
            add_execution(&mut golden, &network, goal, policy, &events);
        }
    }
    golden.check("executions");
}
