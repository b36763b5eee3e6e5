//! The initial agents of the `crowd` scene: read from a CSV file, placed on a circle, drawn up in
//! two rooms, or scattered over a map.

use std::f32::consts::TAU;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, ivec2, vec2};
use npcraft_navigation::{MAX_RADIUS_IN_CELLS, Order, Unit};
use npcraft_pathfinding::{BitGrid, Grid, Regions};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::files::InputFile;
use crate::files::table::{self, Column, Field};
use crate::picture::map_shapes::centre;
use crate::scenes::world_map::{cell_at, random_joined_cell, random_open_cell};

pub const MAX_AGENTS: usize = 1_000_000;
/// Beyond this, an `f32` is too coarse for 0.15, the distance of one step at the default speed.
const MAX_COORDINATE: f32 = 1e5;
const DEFAULT_RADIUS: f32 = 0.5;
const DEFAULT_SPEED: f32 = 1.5;

const COLUMNS: [Column; 7] = [
    Column::number("x"),
    Column::number("y"),
    Column::number("goal_x"),
    Column::number("goal_y"),
    Column::number("radius").optional(),
    Column::number("speed").optional(),
    Column::flag("hold").optional(),
];

/// An agent and its first order.
pub struct Spawn {
    pub unit: Unit,
    pub order: Order,
}

impl Spawn {
    fn between(start: Vec2, goal: Vec2) -> Self {
        Self { unit: Unit::new(start, DEFAULT_RADIUS, DEFAULT_SPEED), order: Order::GoTo(goal) }
    }

    pub fn goal(&self) -> Option<Vec2> {
        if let Order::GoTo(goal) = self.order { Some(goal) } else { None }
    }
}

/// Reads an agent from each row. A row without a goal gives an idle agent.
pub fn read(file: &InputFile, map: Option<&BitGrid>) -> Result<Vec<Spawn>> {
    let max_radius = if map.is_some() { MAX_RADIUS_IN_CELLS } else { 1000.0 };
    table::read(file, COLUMNS, MAX_AGENTS, |[x, y, goal_x, goal_y, radius, speed, hold]| {
        let start = point("start", x, y)?;
        let is_open = map.is_none_or(|map| map.is_open(cell_at(start)));
        ensure!(is_open, "the start {start} is in a wall, or off the map");
        let goal = goal_x.filled().or(goal_y.filled()).map(|_| point("goal", goal_x, goal_y));
        let goal = goal.transpose()?;
        let radius =
            radius.filled().map_or(Ok(DEFAULT_RADIUS), |it| it.number_in(0.01..=max_radius))?;
        let speed = speed.filled().map_or(Ok(DEFAULT_SPEED), |it| it.number_in(0.0..=10_000.0))?;
        let holds = hold.filled().map_or(Ok(false), Field::flag)?;
        let order = if holds { Order::Hold } else { goal.map_or(Order::Stop, Order::GoTo) };
        Ok(Spawn { unit: Unit::new(start, radius, speed), order })
    })
}

fn point(name: &str, x: Field, y: Field) -> Result<Vec2> {
    let point = vec2(x.number()?, y.number()?);
    let is_near = point.abs().max_element() <= MAX_COORDINATE;
    ensure!(is_near, "the {name} {point} is more than {MAX_COORDINATE} from the origin");
    Ok(point)
}

/// The circle benchmark: evenly spaced agents, each with the opposite point as its goal. The seed
/// only rotates the circle.
pub fn circle(count: u32, random: &mut Pcg64) -> Vec<Spawn> {
    // A radius of 0.256 for each agent puts neighbours 2π × 0.256 ≈ 1.6 apart.
    let (radius, rotation) = ((0.256 * count as f32).max(5.0), random.random_range(0.0..TAU));
    let spawn = |index: u32| {
        let (sine, cosine) = libm::sincosf(rotation + TAU * index as f32 / count as f32);
        Spawn::between(vec2(cosine, sine) * radius, vec2(cosine, sine) * -radius)
    };
    (0..count).map(spawn).collect()
}

/// The agents in each row of a squad, which has half of `count`.
fn squad_width(count: u32) -> u32 {
    (count / 2).isqrt() + 1
}

/// Two square rooms for [`squads`]. The wall between them is three cells thick, and its door one cell wide.
pub fn two_rooms(count: u32) -> Result<BitGrid> {
    let side = 2 * squad_width(count) as i32 + 9;
    let is_in_wall = |x| (side..side + 3).contains(&x);
    Ok(BitGrid::from_fn(ivec2(2 * side + 3, side), |cell| {
        !is_in_wall(cell.x) || cell.y == side / 2
    })?)
}

/// Two loose squads, each with the middle of the other's room as its goal.
pub fn squads(count: u32, rooms: &BitGrid, random: &mut Pcg64) -> Vec<Spawn> {
    let (size, width) = (rooms.size().as_vec2(), squad_width(count));
    let middles = [Vec2::splat(size.y / 2.0), size - size.y / 2.0];
    let spawn = |index: u32| {
        let (side, rank) = (index as usize % 2, index / 2);
        let place = vec2((rank % width) as f32, (rank / width) as f32) - (width - 1) as f32 / 2.0;
        let jitter = Vec2::from([(); 2].map(|()| random.random_range(-0.25..0.25)));
        let unit = Unit::new(middles[side] + 1.5 * place + jitter, 0.45, 3.0);
        Spawn { unit, order: Order::GoTo(middles[1 - side]) }
    };
    (0..count).map(spawn).collect()
}

/// Agents with random starts and goals, all in one connected region of the map.
pub fn scattered(count: u32, map: &BitGrid, random: &mut Pcg64) -> Result<Vec<Spawn>> {
    let home =
        random_open_cell(map, None, random).context("the map has no open cell to walk on")?;
    let regions = Regions::new(map)?;
    let mut random_position =
        || centre(random_joined_cell(map, &regions, home, random).unwrap_or(home));
    Ok((0..count).map(|_| Spawn::between(random_position(), random_position())).collect())
}
