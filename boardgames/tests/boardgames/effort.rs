//! How many positions a search visits. A slip in its pruning, its order of moves or its table changes no
//! value, so only these counts show it. After a change that lowers them, write the new ones here.

use npcraft_boardgames::connect4::*;
use npcraft_boardgames::othello::{self, Othello};
use npcraft_boardgames::*;

use crate::solver::late;

#[test]
fn the_solver_visits_exactly_this_many_positions() {
    // The small table is crowded, so it also shows which entries are kept.
    let counts =
        [(1 << 12, false), (1 << 20, false), (1 << 20, true)].map(|(bytes, is_baseline)| {
            let mut solver = Solver::new(bytes).unwrap().with_baseline_simd(is_baseline);
            (0..12).for_each(|seed| _ = solver.solve(&late::<7, 6>(seed, 27).0));
            solver.nodes()
        });
    assert_eq!(counts, [763_305, 314_451, 314_451]);

    // These positions are from earlier in a game.
    let mut solver = Solver::new(1 << 20).unwrap();
    (0..3).for_each(|seed| _ = solver.solve(&late::<7, 6>(seed, 32).0));
    assert_eq!(solver.nodes(), 3_303_544);
}

#[test]
fn the_engine_visits_exactly_this_many_positions() {
    let counts = [1 << 12, 1 << 20].map(|bytes| {
        let guide = Hashed(evaluate_threats, ConnectFour::key);
        let mut engine = Engine::new(bytes).unwrap();
        let four = (0..6).map(|seed| engine.analyze(&late(seed, 34).0, &guide, 8).nodes).sum();
        let guide = Hashed(othello::evaluate, Othello::key);
        [four, Engine::new(bytes).unwrap().analyze(&Othello::new(), &guide, 7).nodes]
    });
    assert_eq!(counts, [[71_177, 3356], [48_361, 3258]]);
}

#[test]
fn an_engine_profits_from_its_table_until_that_is_cleared() {
    let (guide, mut engine) = (Hashed(evaluate, ConnectFour::key), Engine::new(1 << 20).unwrap());
    let nodes = |engine: &mut Engine<_>| engine.analyze(&ConnectFour::new(), &guide, 6).nodes;
    let [first, second] = [(); 2].map(|()| nodes(&mut engine));
    engine.clear();
    assert!(second < first && nodes(&mut engine) == first);
}
