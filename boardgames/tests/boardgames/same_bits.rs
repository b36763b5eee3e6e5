//! Golden hashes of each search's answer, and of its count of nodes or playouts.

use npcraft_boardgames::connect4::{self, Board, ConnectFour, Solver, Thinker};
use npcraft_boardgames::othello::{self, Othello};
use npcraft_boardgames::pig::Pig;
use npcraft_boardgames::race::{self, Race};
use npcraft_boardgames::whist::{Seat, Whist, rule_based};
use npcraft_boardgames::*;

use crate::golden::Golden;

/// The position after up to `count` random moves, short of the end of the game.
fn after_moves<G: Game>(mut position: G, count: usize, random: &mut Random) -> G {
    for _ in 0..count {
        let (mut moves, mut next) = (Vec::new(), position.clone());
        position.moves(&mut moves);
        next.play(moves[random.below(moves.len())]);
        position = if next.outcome().is_none() { next } else { position };
    }
    position
}

/// A decision after about `count` random actions, short of the end of the game.
fn after_actions<G: ExtensiveGame>(
    mut position: G,
    count: usize,
    random: &mut Random,
) -> (G, usize) {
    let mut decision = None;
    for step in 0.. {
        let (mut actions, mut outcomes) = (Vec::new(), Vec::new());
        match position.turn() {
            Turn::Over => break,
            Turn::Chance => position.chance_outcomes(&mut outcomes),
            Turn::Player(player) => {
                decision = Some((position.clone(), player));
                if step >= count {
                    break;
                }
                position.actions(&mut actions);
            }
        }
        actions.extend(outcomes.into_iter().map(|(action, _)| action));
        position.apply(actions[random.below(actions.len())]);
    }
    decision.unwrap()
}

fn add_two_player_searches<G: Game>(
    golden: &mut Golden,
    position: &G,
    evaluator: &impl Guide<G>,
    depth: u32,
) {
    golden.add("plain", (alpha_beta(position, evaluator, 3), best_by_playouts(position, 40, 1)));
    let mut engine = Engine::new(1 << 12).unwrap();
    engine.start(position.clone(), depth);
    while engine.resume(evaluator, 700) == Progress::Paused {
        golden.add("engine", engine.analysis());
    }
    golden.add("engine", (engine.analysis(), engine.analyze_moves(position, evaluator, 3)));

    let mut search = TreeSearch::new(position.clone(), depth.into());
    golden.add("tree search", search.resume(3000));
    golden.add(
        "tree search",
        (
            search.statistics(),
            search.line(),
            search.nodes(),
            search.playouts(),
            search.proven_outcome(),
        ),
    );
}

#[test]
fn two_player_searches_end_on_their_golden_hashes() {
    let (mut golden, random) = (Golden::default(), &mut Random::new(1));
    for count in (0..60).step_by(4) {
        let board = after_moves(ConnectFour::new(), count, random);
        golden.add("evaluations", (connect4::evaluate(&board), connect4::evaluate_threats(&board)));
        add_two_player_searches(&mut golden, &board, &connect4::evaluate_threats, 7);
        add_two_player_searches(
            &mut golden,
            &after_moves(Othello::new(), count, random),
            &othello::evaluate,
            4,
        );
        for player in ["random", "playouts:30", "mcts:60", "alpha-beta:3", "strength:5", "easy"] {
            golden.add(
                "players",
                Thinker::new(player.parse().unwrap()).unwrap().choose(&board, count as u64),
            );
        }
    }
    golden.check("two-players");
}

fn add_solutions<const W: usize, const H: usize>(golden: &mut Golden, stones: usize) {
    let (mut solver, random) = (Solver::<W, H>::new(1 << 16).unwrap(), &mut Random::new(2));
    for _ in 0..40 {
        let board = after_moves(Board::<W, H>::new(), stones, random);
        golden.add("bounds", solver.solve_until(&board, |nodes| nodes > 20_000));
        golden.add("nodes", solver.nodes());
    }
}

#[test]
fn the_solver_ends_on_its_golden_hashes() {
    let mut golden = Golden::default();
    add_solutions::<7, 6>(&mut golden, 14);
    add_solutions::<5, 4>(&mut golden, 3);
    golden.check("solver");
}

fn add_monte_carlo<G: ExtensiveGame>(golden: &mut Golden, position: &G, seed: u64) {
    let mut search =
        MonteCarlo::new(seed).with_max_nodes(if seed.is_multiple_of(4) { 60 } else { 9000 });
    search.start(position).unwrap();
    golden.add(
        "monte carlo",
        (search.resume(250), search.statistics(), search.hint(), search.playouts()),
    );
    let action = search.best_action().unwrap();
    let mut next = position.clone();
    next.apply(action);
    search.observe(action);
    golden.add("reuse", (search.start(&next), search.resume(20), search.statistics()));
    for strength in [0.0, 0.3, 0.7] {
        golden.add("bots", Bot::new(strength, seed, 80).unwrap().choose(position));
    }
}

#[test]
fn searches_with_dice_and_cards_end_on_their_golden_hashes() {
    let (mut golden, random) = (Golden::default(), &mut Random::new(3));
    let lead = |pig: &Pig, player: usize| {
        0.5 + (f64::from(pig.scores[player]) - f64::from(pig.scores[1 - player])) / 50.0
    };
    for seed in 0..18 {
        let (race, player) =
            after_actions(Race::new(2 + seed as u8 % 3).unwrap(), 12 * seed, random);
        golden.add(
            "expectimax",
            Expectimax::new(1 << 12).unwrap().analyze(&race, player, &race::evaluate, 6),
        );
        golden.add(
            "plain",
            (expectimax(&race, player, &race::evaluate, 3), max_n(&race, &race::evaluate, 3)),
        );
        add_monte_carlo(&mut golden, &race, seed as u64);
        let mut bot = Bot::new(0.6, seed as u64, 300).unwrap().with_evaluator(race::evaluate);
        golden.add("bots", (bot.choose(&race), bot.hint(&race)));

        let (pig, player) = after_actions(Pig::new(20), 2 * seed, random);
        golden.add("expectimax", Expectimax::new(1 << 12).unwrap().analyze(&pig, player, &lead, 9));
        add_monte_carlo(&mut golden, &pig, seed as u64);

        let (whist, player) = after_actions(Whist::new(random), 3 * seed, random);
        golden.add("rule-based whist", rule_based(&Seat::of(&whist, player)));
        add_monte_carlo(&mut golden, &whist, seed as u64);
        add_monte_carlo(
            &mut golden,
            &after_moves(ConnectFour::new(), 3 * seed, random),
            seed as u64,
        );
    }
    golden.check("dice-and-cards");
}

#[test]
fn whole_games_end_on_their_golden_hashes() {
    let (mut golden, random) = (Golden::default(), &mut Random::new(4));
    for seed in 0..60 {
        let (mut whist, mut bot) = (Whist::new(random), Bot::new(1.0, seed, 30).unwrap());
        while let Turn::Player(player) = whist.turn() {
            let by_rule = rule_based(&Seat::of(&whist, player)).unwrap();
            let card = if player == 0 && seed < 4 { bot.choose(&whist).unwrap() } else { by_rule };
            whist.apply(card);
            bot.observe(card);
            golden.add(
                "whist",
                (
                    card,
                    whist.tricks_won(),
                    whist.position_key().map(PositionKey::bits),
                    bot.search().playouts(),
                ),
            );
        }
    }
    for seed in 0..6 {
        let (pig, _) = after_actions(Pig::new(12), seed, random);
        add_monte_carlo(&mut golden, &FaceUp(pig), seed as u64);
        golden.add(
            "face up",
            [0, 1].map(|player| {
                (FaceUp(pig).team_of(player), FaceUp(pig).position_key().map(PositionKey::bits))
            }),
        );

        let board = after_moves(ConnectFour::new(), 24 + seed, random);
        for player in ["hard", "perfect"] {
            let mut counts = Vec::new();
            let should_stop = |nodes| {
                counts.push(nodes);
                false
            };
            golden.add(
                "solving players",
                Thinker::new(player.parse().unwrap()).unwrap().choose_until(
                    &board,
                    seed as u64,
                    should_stop,
                ),
            );
            golden.add("solving players", counts);
        }
    }
    let mut series = Series::new(1);
    for _ in 0..6 {
        let choose = |_, pig: &Pig, seed| Bot::new(0.5, seed, 10)?.choose(pig);
        golden.add(
            "series",
            (
                series.play_extensive(|_| Pig::new(10), choose),
                series.distinct_games(),
                series.interval(),
            ),
        );
    }
    golden.check("games");
}
