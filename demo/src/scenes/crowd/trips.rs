//! Where the agents start, and where they are going.

use std::f32::consts::TAU;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, vec2};
use npcraft_pathfinding::Search;
use rand::RngExt;
use rand_pcg::Pcg64;

use super::MAX_AGENTS;
use crate::files::table::{self, Row};
use crate::files::{InputFile, MapFile};
use crate::picture::map_shapes::centre;
use crate::scenes::ground::{Ground, random_open_cell};

/// Further out, an `f32` is too coarse for a step of 0.15.
const MAX_COORDINATE: f32 = 1e5;

pub fn read(file: &InputFile, ground: Option<&Ground>) -> Result<Vec<[Vec2; 2]>> {
    let mut search = Search::new();
    let mut check = |[start, goal]: [Vec2; 2]| {
        for (name, point) in [("start", start), ("goal", goal)] {
            let is_near = point.abs().max_element() <= MAX_COORDINATE;
            ensure!(is_near, "the {name} {point} is more than {MAX_COORDINATE} from the origin");
            let is_open = ground.is_none_or(|ground| ground.is_open(point));
            ensure!(is_open, "the {name} {point} is in a wall, or off the map");
        }
        let is_joined =
            ground.is_none_or(|ground| ground.route(&mut search, start, goal).is_some());
        ensure!(is_joined, "no path leads from {start} to {goal}");
        Ok([start, goal])
    };
    let trip = |Row { line, values: [x, y, goal_x, goal_y] }| {
        check([vec2(x, y), vec2(goal_x, goal_y)])
            .with_context(|| format!("{}: line {line}", file.name()))
    };
    table::read(file, ["x", "y", "goal_x", "goal_y"], MAX_AGENTS as usize)?
        .into_iter()
        .map(trip)
        .collect()
}

/// Evenly round a circle, each bound for the far side. Chance only turns the circle.
pub fn circle(count: u32, random: &mut Pcg64) -> Vec<[Vec2; 2]> {
    let (radius, turn) = ((0.256 * count as f32).max(5.0), random.random_range(0.0..TAU));
    let trip = |index: u32| {
        let (sine, cosine) = libm::sincosf(turn + TAU * index as f32 / count as f32);
        [radius, -radius].map(|length| vec2(cosine, sine) * length)
    };
    (0..count).map(trip).collect()
}

/// Between random cells of one part of a map.
pub fn scattered(
    count: u32,
    ground: &Ground,
    file: &MapFile,
    random: &mut Pcg64,
) -> Result<Vec<[Vec2; 2]>> {
    let home = random_open_cell(&ground.grid, None, random)
        .with_context(|| format!("{}: the map has no open cell to walk on", file.name()))?;
    let mut search = Search::new();
    let mut place = || ground.place_joined_to(centre(home), &mut search, random);
    Ok((0..count).map(|_| [place(), place()]).collect())
}
