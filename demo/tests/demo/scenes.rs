//! The `city`, `floors` and `terrain` scenes.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use serde_json::Value;

use crate::crowds::{clearance, frames};
use crate::program::{Folder, YARD, assert_near};

#[test]
fn walkers_keep_to_open_cells_and_their_speed() {
    let folder = Folder::new();
    let report = folder.json(
        "run city --map yard.map --set walkers=5 --set crowd=0 --set trucks=0 --set speed=4 --seconds 10 --trace trace.csv",
    );
    assert!(report["metrics"]["arrivals"].as_u64().unwrap() > 10, "{report}");

    let rows: Vec<&[u8]> = YARD.lines().skip(4).map(str::as_bytes).collect();
    let mut positions = BTreeMap::<u64, Vec2>::new();
    let mut trace = csv::Reader::from_path(folder.path("trace.csv")).unwrap();
    assert_eq!(trace.headers().unwrap(), vec!["time", "id", "kind", "x", "y"]);
    let mut count = 0;
    for row in trace.deserialize() {
        let (time, id, kind, x, y): (f64, u64, String, f32, f32) = row.unwrap();
        assert_eq!((time, id, kind.as_str()), ((count / 5 + 1) as f64 / 20.0, count % 5, "walker"));
        assert_eq!(rows[y as usize][x as usize], b'.', "{id} is in a wall at {time}");
        assert!(clearance(vec2(x, y), YARD) > 0.9 * 0.35, "{id} scrapes a wall at {time}");
        if let Some(before) = positions.insert(id, vec2(x, y)) {
            assert!(before.distance(vec2(x, y)) <= 4.0 / 20.0 + 1e-4, "{id} jumps at {time}");
        }
        count += 1;
    }
    assert_eq!(count, 5 * 200);
}

#[test]
fn the_generated_city_is_all_connected_and_everyone_gets_orders_at_the_set_rate() {
    let folder = Folder::new();
    for (seed, size) in ["[15,15]", "[16,40]", "[83,47]", "[200,18]"].iter().enumerate() {
        let flags =
            "--set barriers=0 --set doors=0 --set walkers=50 --set plans_per_second=3 --seconds 2";
        let report = folder.json(&format!("run city --seed {seed} --set size={size} {flags}"));
        assert_eq!(report["metrics"]["unreachable"], 0);
        assert_eq!(report["metrics"]["plans"], 50 * (1 + 3 * 2));
    }
}

#[test]
fn the_crowd_and_the_trucks_keep_out_of_walls_and_arrive_while_doors_open_and_shut() {
    let folder = Folder::new();
    let rows = [
        "......@@@......",
        "...............",
        "...............",
        "......@@@......",
        "...............",
    ];
    let map = format!("type octile\nheight 5\nwidth 15\nmap\n{}", rows.join("\n"));
    folder.write("town.map", &map);
    let flags = "--set walkers=0 --set crowd=8 --set barriers=0 --seconds 60 --trace trace.csv";
    let metrics = &folder.json(&format!("run city --map town.map {flags}"))["metrics"];
    assert!(
        ["fairs", "deliveries", "edits"].iter().all(|key| metrics[key].as_u64() > Some(5)),
        "{metrics}"
    );
    for row in csv::Reader::from_path(folder.path("trace.csv")).unwrap().deserialize() {
        let (time, id, kind, x, y): (f64, u64, String, f32, f32) = row.unwrap();
        let radius = if kind == "truck" { 0.95 } else { 0.2 };
        assert!(clearance(vec2(x, y), &map) > 0.9 * radius, "{kind} {id} is in a wall at {time}");
    }
}

#[test]
fn each_kind_keeps_apart_in_the_city_unless_it_has_no_room() {
    let folder = Folder::new();
    let least_distance = |flags: &str| {
        folder.run(&format!("run city --set trucks=0 {flags} --seconds 4 --trace trace.csv"));
        let least_in = |frame: &BTreeMap<usize, Vec2>| {
            let pairs = (0..frame.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
            pairs.map(|(one, other)| frame[&one].distance(frame[&other])).fold(f32::MAX, f32::min)
        };
        frames(&folder)[40..].iter().map(least_in).fold(f32::MAX, f32::min)
    };
    assert!(least_distance("--set crowd=0 --set walkers=60") > 0.85 * 0.7);
    assert!(least_distance("--set crowd=60 --set walkers=0") > 0.85 * 0.4);
    let packed = folder.json("run city --map yard.map --set walkers=100 --set crowd=0 --seconds 5");
    assert!(packed["metrics"]["arrivals"].as_u64() > Some(100), "{packed}");
}

#[test]
fn at_a_speed_of_zero_the_fair_stays() {
    let report = Folder::new().json("run city --set speed=0 --set crowd=9 --seconds 1");
    assert_eq!(report["metrics"]["fairs"], 0);
}

#[test]
fn a_barrier_in_the_only_passage_makes_goals_unreachable() {
    let folder = Folder::new();
    folder.write(
        "lane.map",
        "type octile\nheight 1\nwidth 30\nmap\n..............................\n",
    );
    let report = folder
        .json("run city --map lane.map --set walkers=2 --set crowd=0 --set barriers=3 --seconds 5");
    assert!(report["metrics"]["unreachable"].as_u64().unwrap() > 0, "{report}");
}

#[test]
fn every_walker_keeps_travelling_between_floors_by_the_ladder_and_the_drops_too() {
    let folder = Folder::new();
    let metrics = &folder.json("run floors --seconds 60 --trace trace.csv")["metrics"];
    for (key, least) in [("arrivals", 60), ("climbs", 5), ("drops", 20)] {
        assert!(metrics[key].as_u64() > Some(least), "{metrics}");
    }
    let frames = frames(&folder);
    for walker in 0..18 {
        // In the projection a floor is 7.2 deep, so a greater span takes two floors.
        let heights = || frames[600..].iter().map(|frame| frame[&walker].y);
        let span = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
        assert!(span > 7.2, "walker {walker} stays on one floor");
        let stride = |pair: &[BTreeMap<usize, Vec2>]| pair[0][&walker].distance(pair[1][&walker]);
        assert!(frames.windows(2).map(stride).all(|it| it < 1.5), "walker {walker} jumps");
    }
    folder.fails("run floors --map yard.map", &["yard.map", "takes no map"]);
}

#[test]
fn three_searches_find_the_optimal_cost_and_weighted_astar_expands_less() {
    let report = Folder::new().json("run terrain --seconds 1000");
    let metrics = &report["metrics"];
    assert!(metrics["finished"] == true && report["steps"].as_u64().unwrap() < 500);
    let number = |name: &str, key: &str| metrics[name][key].as_f64().unwrap();
    let best = number("dijkstra", "cost");
    for exact in [&metrics["astar"], &metrics["bidirectional"], &metrics["weights"][0]] {
        assert_near(&exact["cost"], best);
    }
    assert!((best..=1.5 * best).contains(&number("weighted", "cost")));
    assert!(number("weighted", "expanded") < number("astar", "expanded"));
    assert!(number("astar", "expanded") < number("dijkstra", "expanded"));
}

#[test]
fn terrain_takes_a_height_map_and_its_ends() {
    let folder = Folder::new();
    let race = "run terrain --map hill.pgm --set from=[0,0] --set to=[2,0]";
    assert_near(&folder.json(race)["metrics"]["astar"]["cost"], 2.0);
    assert_eq!(
        folder.json(&format!("{race} --seconds 0"))["metrics"]["astar"]["cost"],
        Value::Null
    );
}

#[test]
fn the_smallest_worlds_run_and_draw() {
    let folder = Folder::new();
    folder.write("cell.map", "type octile\nheight 1\nwidth 1\nmap\n.\n");
    folder.write("cell.pgm", "P2 1 1 9 4\n");
    for scene in ["city --map cell.map", "city --set walkers=0", "terrain --map cell.pgm"] {
        folder.run(&format!("run {scene} --seconds 1 --png last.png --save last.json"));
    }
}

#[test]
fn a_map_that_does_not_suit_the_scene_is_refused() {
    let folder = Folder::new();
    folder.write("solid.map", YARD.replace('.', "@"));
    folder.fails("run city --map solid.map", &["solid.map", "no open cell"]);
    folder.fails("run city --map hill.pgm", &["hill.pgm", "this is a height map"]);
    folder.fails("run terrain --map yard.map", &["yard.map", "this is a map of walls"]);
}

#[test]
fn in_the_rooms_jumps_save_expansions_and_straight_lines_save_length() {
    let folder = Folder::new();
    for seed in 1..=5 {
        let metrics = folder.json(&format!("run rooms --seed {seed}"))["metrics"].take();
        let of = |search: &str, key: &str| metrics[search][key].as_f64().unwrap();
        assert!((of("jps", "cost") - of("astar", "cost")).abs() < 1e-9, "{metrics}");
        assert!(5.0 * of("jps", "expanded") < of("astar", "expanded"), "{metrics}");
        assert!(of("any-angle", "cost") < of("astar", "cost"), "{metrics}");
        assert!(metrics["smoothed"].as_f64().unwrap() < of("astar", "cost"), "{metrics}");
    }
    folder.fails("run rooms --set to=[15,12]", &["`to`", "in a wall"]);
}

#[test]
fn the_rooms_end_with_no_path_where_none_exists() {
    let folder = Folder::new();
    folder.write("split.map", "type octile\nheight 1\nwidth 3\nmap\n.@.\n");
    let report = folder.json("run rooms --map split.map --set from=[0,0] --set to=[2,0]");
    assert!(report["metrics"]["finished"] == true && report["metrics"]["jps"]["cost"].is_null());
}

#[test]
fn expectimax_wins_most_races_against_the_weakest_bot() {
    let folder = Folder::new();
    let winner = |seed| {
        let flags = format!("--seed {seed} --seconds 600 --set strength=0 --set depth=3");
        folder.json(&format!("run dice {flags}"))["metrics"]["winner"].take()
    };
    let winners = Vec::from_iter((1..=20).map(winner));
    assert!(winners.iter().all(|winner| winner.is_string()), "{winners:?}");
    assert!(winners.iter().filter(|&winner| winner == "yellow").count() >= 14, "{winners:?}");
}

#[test]
fn two_squads_swap_rooms_through_the_door() {
    let folder = Folder::new();
    for count in [0, 1, 7, 40] {
        let report = folder.json(&format!("run crowd --set door=true --set count={count}"));
        assert_eq!(report["metrics"]["arrived"], count);
    }
    folder.fails("run crowd --set door=true --map yard.map", &["--set door=true", "takes neither"]);
}
