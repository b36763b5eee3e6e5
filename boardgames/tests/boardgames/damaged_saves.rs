//! Which damaged saves are refused.

use npcraft_boardgames::connect4::ConnectFour;
use npcraft_boardgames::othello::Othello;
use npcraft_boardgames::race::{Action, Race, evaluate};
use npcraft_boardgames::*;

use crate::golden::Golden;

#[test]
fn the_verdicts_on_damaged_saves_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    golden.add_stored::<Engine<ConnectFour>>(&["engine_paused"]);
    golden.add_stored::<TreeSearch<ConnectFour>>(&["tree_search"]);
    golden.add_stored::<Othello>(&["othello"]);
    let mut race = Race::new(3).unwrap();
    race.apply(Action::Roll([5, 2]));
    let (mut search, mut bot) = (Expectimax::new(0).unwrap(), Bot::new(0.8, 1, 40).unwrap());
    search.start(&race, 0, 6).unwrap();
    bot.start(&race).unwrap();
    assert_eq!(
        [search.resume(&evaluate, 150), bot.resume(6)],
        [Ok(Progress::Paused), Ok(Progress::Paused)]
    );
    golden.add_saved("expectimax", &search);
    golden.add_saved("bot", &bot);
    golden.check("damaged-saves");
}
