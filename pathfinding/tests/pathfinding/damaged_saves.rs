//! Which damaged saves are refused.

use npcraft_pathfinding::*;

use crate::golden::Golden;

#[test]
fn the_verdicts_on_damaged_saves_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    golden.add_stored::<Search>(&[
        "search_astar",
        "search_bidirectional",
        "search_jump_point",
        "search_indexed",
    ]);
    golden.add_stored::<FlowField>(&["flow_field_away", "flow_field_paused"]);
    golden.add_stored::<Requests>(&["requests"]);
    golden.add_stored::<IndexBuilder>(&["index_builder"]);
    golden.add_stored::<LiveMap>(&["live_map"]);
    golden.add_stored::<CostGrid>(&["cost_grid"]);
    golden.add_stored::<HeightMap>(&["height_map"]);
    golden.add_stored::<Path>(&["path"]);
    let swamp = CostGrid::from_ascii("..9.\n.#3.\n....").unwrap();
    golden.add_saved("hierarchy", &GraphIndex::new(&swamp).unwrap());
    golden.add_saved(
        "hub labels",
        &GraphIndex::new(&BitGrid::from_ascii("....\n.#..\n....").unwrap()).unwrap(),
    );
    golden.check("damaged-saves");
}
