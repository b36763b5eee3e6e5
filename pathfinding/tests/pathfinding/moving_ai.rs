//! The Moving AI parsers, on files as editors save them and on broken ones.

use npcraft_pathfinding::moving_ai::{parse_map, parse_scenario};
use npcraft_pathfinding::{BitGrid, ivec2};

use crate::bad_input::assert_says;

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
const SCENARIO: &str = "version 1\n3\tden.map\t4\t2\t0\t1\t3\t0\t3.41\n";

/// The same text, as other editors and systems save it.
fn resaved(text: &str) -> [String; 9] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace('\n', " \t\n"),
        text.replace('\n', "\n\n"),
        text.trim_end().to_owned(),
        text.to_uppercase(),
        text.to_lowercase(),
        format!("Map of the first level\n\n{text}"),
    ]
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let reordered =
        MAP.replace("type octile\nheight 2\nwidth 4", "Width\t4\nTYPE Octile\nheight  2");
    for text in resaved(MAP).into_iter().chain([reordered, MAP.replace("type octile\n", "")]) {
        assert_eq!(
            parse_map(&text).unwrap(),
            BitGrid::from_ascii("...#\n###.").unwrap(),
            "{text:?}"
        );
    }
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let edited = [
        SCENARIO.replace('\t', " ").replace("version 1", "version 1.0"),
        SCENARIO.replace('\t', ",").replace("version 1", "version 1,,,,,,,,\n,,,,,,,,"),
        SCENARIO.replace('\t', " ; ").replace("3.41", "3,41"),
        SCENARIO.replace('\t', "\",\"").replace("\n3", "\n\"3").replace("41", "41\""),
        SCENARIO.replace("den.map", "my maps/den, 2.map"),
        SCENARIO.replace("den.map", "level 2"),
        SCENARIO.replace('\t', ",").replace("3.41", "\"3,41\""),
        SCENARIO.replace('\t', "  ").replace("den.map", "\"level 2\""),
        SCENARIO.replace("version 1\n", ""),
    ];
    for text in resaved(SCENARIO).into_iter().chain(edited) {
        let queries = parse_scenario(&text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let read: Vec<_> =
            queries.iter().map(|q| (q.bucket, q.map_size, q.start, q.goal, q.length)).collect();
        assert_eq!(read, [(3, ivec2(4, 2), ivec2(0, 1), ivec2(3, 0), 3.41)], "{text:?}");
    }
}

#[test]
fn a_broken_map_is_refused_with_its_line_and_cause() {
    for (from, to, words) in [
        ("OTW.", "OTW", "line 6: this row has 3 cells, but the map is 4 wide"),
        (".GS@", ".GS@.", "line 5: this row has 5 cells"),
        ("OTW.\n", "", "line 5: the map has 1 rows, but its header says 2"),
        ("OTW.\n", "OTW.\n....\n....", "line 7: the map has 4 rows"),
        ("OTW", "OéW", "line 6: 'é', at place 2"),
        ("width 4", "width 4000000000", "line 3: a map cannot be 4000000000 × 2"),
        ("height 2\nwidth 4", "height 60000\nwidth 60000", "line 3: a map cannot be"),
        ("width 4", "width -4", "line 3: expected a whole number"),
        ("width 4", "width 4\nwidth 5", "line 4: expected one value for each side"),
        ("width 4\n", "", "line 3: the header has no `width` line"),
        ("map\n", "", "line 4: expected a `type`, `height`, `width` or `map` line"),
        ("octile", "hex", "line 1: expected `type octile`"),
        (MAP, "", "line 1: the header has no `type octile` line"),
    ] {
        assert_says(parse_map(&MAP.replace(from, to)), words);
    }
}

#[test]
fn a_broken_scenario_is_refused_with_its_line_and_cause() {
    for (from, to, words) in [
        ("version 1", "version 2", "line 1: expected version 1"),
        ("\t3.41", "", "line 2: expected nine fields"),
        ("3.41", "3.41\t7", "line 2: expected nine fields"),
        ("den.map\t4\t2\t0\t1\t3", "level 9\t4\t2\t0\t1\t", "line 2: expected nine fields"),
        ("3.41", "NaN", "line 2: expected a length"),
        ("\t0\t1", "\tx\t1", "line 2: expected a whole number, but found \"x\""),
        ("\t3\t0", "\t4\t0", "line 2: the point [4, 0] is off the 4 × 2 map"),
        (SCENARIO, "\n", "line 1: the header has no `version` line"),
    ] {
        assert_says(parse_scenario(&SCENARIO.replace(from, to)), words);
    }
}

#[test]
fn a_cost_agrees_with_a_length_that_was_rounded_to_two_decimals() {
    let queries =
        npcraft_pathfinding::moving_ai::parse_scenario("version 1\n0 a.map 9 9 0 0 4 1 4.41")
            .unwrap();
    assert_eq!(
        [4.404, 4.406, 4.414, 4.416].map(|cost| queries[0].agrees_with(cost)),
        [false, true, true, false]
    );
}
