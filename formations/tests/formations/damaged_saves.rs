//! Which damaged saves are refused.

use npcraft_formations::*;

use crate::golden::Golden;

#[test]
fn the_verdicts_on_damaged_saves_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    golden.add_stored::<Troop>(&["troop_in_the_gap", "troop_scalable"]);
    golden.add_stored::<Formation>(&["formation"]);
    golden.add_stored::<Roster>(&["roster"]);
    golden.add_stored::<Assigner>(&["assigner"]);
    golden.check("damaged-saves");
}
