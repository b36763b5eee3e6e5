//! `forage`, judged by its traces.

use std::fs;

use glam::{Vec2, vec2};

use crate::crowds::{clearance, frames};
use crate::program::Folder;
use crate::reference_data::data;

/// Runs 50 ants for 600 s. For each delivery of the last 200 s, returns the largest y of its way home.
/// `moved` is where the food is from 200 s on.
fn late_trips(map: &str, [nest, food, moved]: [Vec2; 3], flags: &str) -> Vec<f32> {
    let folder = Folder::new();
    folder.write("field.map", map);
    let places =
        format!("--set nest={nest} --set food={food} --set moved_food={moved}").replace(", ", ",");
    let report = folder.json(&format!(
        "run forage --map field.map {places} {flags} --seconds 600 --trace trace.csv"
    ));
    let frames = frames(&folder);
    let mut trips = Vec::new();
    for ant in 0..50 {
        let (mut before, mut lowest_with_food) = (nest, None::<f32>);
        for (step, here) in frames.iter().map(|frame| frame[&ant]).enumerate() {
            assert!(here.distance(before) <= 0.2501, "ant {ant} runs in step {step}");
            assert!(step % 16 != 0 || clearance(here, map) > 0.0, "ant {ant} is in a wall");
            let is_at_food = here.distance(if step < 2000 { food } else { moved }) <= 2.5;
            lowest_with_food =
                lowest_with_food.map(|y| y.max(here.y)).or(is_at_food.then_some(here.y));
            if here.distance(nest) <= 2.5 {
                trips.extend(lowest_with_food.take().filter(|_| step >= 4000));
            }
            before = here;
        }
    }
    assert_eq!(report["metrics"]["recent_deliveries"], trips.len());
    trips
}

fn share(trips: usize, bound: f32) -> f32 {
    trips as f32 / (50.0 * bound / 3.0)
}

/// The deliveries that one ant could make in 600 s, where the way between the middles is this long.
fn bound(length: f32) -> f32 {
    600.0 * 2.5 / (2.0 * (length - 5.0))
}

#[test]
fn trails_that_slope_find_the_way_round_a_wall_and_constant_ones_do_not() {
    let row = |y| format!("{0}{1}{0}\n", ".".repeat(20), if y < 22 { '@' } else { '.' });
    let map =
        format!("type octile\nheight 30\nwidth 41\nmap\n{}", (0..30).map(row).collect::<String>());
    let places = [vec2(5.5, 8.0), vec2(35.5, 8.0), vec2(35.5, 8.0)];
    let bound = bound(2.0 * vec2(14.5, 14.0).length() + 1.0);
    assert!((0.85..1.1).contains(&share(late_trips(&map, places, "").len(), bound)));
    assert!(share(late_trips(&map, places, "--set naive=true").len(), bound) < 0.05);
}

#[test]
fn places_in_walls_are_refused() {
    let folder = Folder::new();
    folder.fails("run forage --map yard.map --set food=[2.5,0.5]", &["`food`", "in a wall"]);
    folder.fails("run forage --set nest=[nan,1]", &["`nest`"]);
    folder.fails("run forage --set momentum=1.5", &["`momentum` must be from 0.0 to 1.0"]);
}

/// Ten seeds with `NPCRAFT_WHOLE`, and otherwise two.
pub fn seeds() -> std::ops::RangeInclusive<u32> {
    1..=if std::env::var_os("NPCRAFT_WHOLE").is_some() { 10 } else { 2 }
}

fn runs(name: &str, places: [Vec2; 3]) -> Vec<Vec<f32>> {
    let map = fs::read_to_string(data(&format!("forage/{name}.map"))).unwrap();
    seeds().map(|seed| late_trips(&map, places, &format!("--seed {seed}"))).collect()
}

#[test]
#[ignore = "needs NPCRAFT_DATA"]
fn deliveries_come_near_the_bound() {
    let (nest, moved) = (vec2(12.5, 27.5), vec2(28.75, 43.75));
    for (name, places, bound, least) in [
        ("open", [nest, vec2(38.75, 17.5), vec2(38.75, 17.5)], 32.5, 0.9),
        ("obstacles", [vec2(8.75, 25.0), vec2(43.125, 25.0), vec2(43.125, 25.0)], 18.3, 0.9),
        ("maze", [vec2(7.5, 12.5), vec2(42.5, 37.5), vec2(42.5, 37.5)], 9.9, 0.9),
        ("open", [nest, vec2(38.75, 17.5), moved], bound(nest.distance(moved)), 0.85),
    ] {
        let shares: Vec<f32> =
            runs(name, places).iter().map(|trips| share(trips.len(), bound)).collect();
        let mean = shares.iter().sum::<f32>() / shares.len() as f32;
        println!("{name}, with the food at {}: a mean of {mean:.3} in {shares:.2?}", places[2]);
        assert!(mean >= least);
    }
}

#[test]
#[ignore = "needs NPCRAFT_DATA"]
fn late_trips_take_the_short_branch_of_the_bridge() {
    for trips in runs("bridge", [vec2(4.5, 12.5), vec2(45.5, 12.5), vec2(45.5, 12.5)]) {
        let short = trips.iter().filter(|&&lowest| lowest < 30.0).count();
        println!("bridge: {short} of {} take the short branch", trips.len());
        assert!(2 * short > trips.len());
    }
}

#[test]
fn nothing_is_taken_through_a_wall() {
    let folder = Folder::new();
    folder.write(
        "sealed.map",
        format!("type octile\nheight 4\nwidth 9\nmap\n{}", "....@....\n".repeat(4)),
    );
    let report = folder
        .json("run forage --map sealed.map --set nest=[0.5,2] --set food=[5.5,2] --seconds 20");
    assert!(report["metrics"]["deliveries"] == 0 && report["metrics"]["carrying"] == 0);
}
