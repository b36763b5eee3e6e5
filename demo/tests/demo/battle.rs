//! The battle, as its trace and its save show it.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::program::Folder;

/// Two fields of 14 by 20 cells, and between them a wall with one door at the top.
fn walled_map() -> String {
    let row = |y| format!("{0}{1}{0}\n", ".".repeat(14), if y == 0 { ".." } else { "@@" });
    format!("type octile\nheight 20\nwidth 30\nmap\n{}", (0..20).map(row).collect::<String>())
}

/// The places of each soldier, step by step.
fn tracks(folder: &Folder) -> BTreeMap<u64, Vec<[f32; 2]>> {
    let mut tracks = BTreeMap::<_, Vec<_>>::new();
    for row in csv::Reader::from_path(folder.path("trace.csv")).unwrap().deserialize() {
        let (_, id, _, x, y): (f64, u64, String, f32, f32) = row.unwrap();
        tracks.entry(id).or_default().push([x, y]);
    }
    tracks
}

#[test]
fn a_battle_ends_and_nobody_ever_enters_a_wall_or_jumps() {
    let folder = Folder::new();
    folder.write("walled.map", walled_map());
    let flags = "--map walled.map --set count=60 --set squad_size=6 --set breach_seconds=0";
    for seed in 1..=3 {
        let run = format!("run battle {flags} --seed {seed} --seconds 1000 --trace trace.csv");
        let metrics = folder.json(&run)["metrics"].take();
        assert!(metrics["winner"].is_string() && metrics["fallen_walls"] == 0, "{metrics}");
        for track in tracks(&folder).values() {
            for &[x, y] in track {
                let is_on_the_map = (0.37..29.63).contains(&x) && (0.37..19.63).contains(&y);
                assert!(is_on_the_map && !((14.0..16.0).contains(&x) && y >= 1.0), "{x}, {y}");
            }
            let strides =
                track.windows(2).map(|pair| glam::Vec2::from(pair[0]).distance(pair[1].into()));
            assert!(strides.fold(0.0, f32::max) <= 3.001 / 20.0);
        }
    }
}

#[test]
fn walls_fall_and_soldiers_go_through_the_gaps() {
    let folder = Folder::new();
    folder.write("walled.map", walled_map());
    let flags = "--map walled.map --set count=120 --set breach_seconds=3 --set index_budget=300";
    let metrics =
        folder.json(&format!("run battle {flags} --seconds 60 --trace trace.csv"))["metrics"]
            .take();
    assert!(metrics["fallen_walls"].as_u64() > Some(10), "{metrics}");
    let in_the_old_wall = |&[x, y]: &[f32; 2]| (14.0..16.0).contains(&x) && y >= 1.0;
    assert!(
        tracks(&folder).values().filter(|track| track.iter().any(in_the_old_wall)).count() > 10
    );

    // While the index is rebuilt after a breach, routes are found without it.
    let [routes, indexed] = ["routes", "indexed_routes"].map(|key| metrics[key].as_u64().unwrap());
    assert!(0 < indexed && indexed <= routes, "{metrics}");
}

#[test]
fn every_library_has_its_share_of_the_step() {
    let report = Folder::new().json("run battle --set count=100 --seconds 1");
    let stages = report["stage_ms"].as_object().unwrap();
    let names = [
        "behavior-tree",
        "formations",
        "influence-map",
        "pathfinding",
        "scene",
        "steering",
        "utility-ai",
    ];
    assert!(stages.keys().eq(names), "{stages:?}");
    let sum: f64 = stages.values().filter_map(Value::as_f64).sum();
    assert!(0.0 < sum && sum <= report["step_ms"].as_f64().unwrap());
}

#[test]
fn too_many_for_the_map_are_refused() {
    Folder::new()
        .fails("run battle --map yard.map --set count=50", &["yard.map", "15 open cells", "50"]);
}
