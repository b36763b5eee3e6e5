//! Which damaged saves are refused.

use npcraft_navigation::*;

use crate::game::{Game, soldier};
use crate::golden::Golden;
use crate::saves::busy_game;

#[test]
fn the_verdicts_on_damaged_saves_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    let mut small = Game::new(CostGrid::from_ascii(".3\n#.").unwrap());
    golden.add_saved("a map", &small.navigator);
    small.send(soldier(0.5, 0.5), 1.5, 1.5);
    small.step();
    golden.add_saved("a unit", &small.navigator);
    let mut busy = busy_game();
    busy.run(2.0);
    golden.add_saved("a busy game", &busy.navigator);
    golden.check("damaged-saves");
}
