//! A map for agents that steer: its cells for planning, and its walls for moving.

use glam::{IVec2, Vec2};
use npcraft_pathfinding::{BitGrid, Grid, Query, Search, outline};
use npcraft_steering::{Body, GoTo, Journey, Steering, Walls};
use rand::RngExt;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize, Serializer};

use crate::picture::map_shapes::centre;

/// Random cells to try, when looking for one of some kind.
pub const TRIES: usize = 64;

/// An agent looks this far along its route, in cells. A longer look tests more walls.
const SIGHT: f32 = 24.0;

/// Only the grid is saved.
#[derive(Deserialize)]
#[serde(try_from = "BitGrid")]
pub struct Ground {
    pub grid: BitGrid,
    pub walls: Walls,
}

impl TryFrom<BitGrid> for Ground {
    type Error = npcraft_steering::Error;

    fn try_from(grid: BitGrid) -> Result<Self, Self::Error> {
        Ok(Self { walls: Walls::new(outline(&grid))?, grid })
    }
}

impl Serialize for Ground {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.grid.serialize(serializer)
    }
}

impl Ground {
    pub fn is_open(&self, point: Vec2) -> bool {
        self.grid.contains(cell_at(point)) && self.grid.is_open(cell_at(point))
    }

    /// The middles of the cells on the best path, and then `to` itself.
    pub fn route(&self, search: &mut Search, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let outcome = search.find(&self.grid, Query::new(cell_at(from), cell_at(to))).ok()?;
        Some(outcome.path()?.cells().map(centre).chain([to]).collect())
    }

    /// Goes to `goal` by a route that `pathfinding` plans.
    pub fn go_to(
        &self,
        body: &Body,
        goal: Vec2,
        journey: &mut Journey,
        search: &mut Search,
        dt: f32,
    ) -> Steering {
        let plan = |from, to| self.route(search, from, to);
        let is_clear = |from: Vec2, to, radius| {
            from.distance(to) < SIGHT && self.walls.is_clear(from, to, radius)
        };
        GoTo::default().steer_by_sight(body, goal, journey, dt, plan, is_clear)
    }

    /// The middle of a random cell from which a path leads to `home`, or else `home` itself.
    pub fn place_joined_to(&self, home: Vec2, search: &mut Search, random: &mut Pcg64) -> Vec2 {
        let mut guesses = (0..TRIES).map(|_| centre(random_cell(&self.grid, random)));
        guesses.find(|&place| self.route(search, place, home).is_some()).unwrap_or(home)
    }
}

fn cell_at(point: Vec2) -> IVec2 {
    point.floor().as_ivec2()
}

pub fn random_cell(grid: &BitGrid, random: &mut Pcg64) -> IVec2 {
    IVec2::new(random.random_range(0..grid.size().x), random.random_range(0..grid.size().y))
}

/// An open cell other than `except`, if there is one.
pub fn random_open_cell(
    grid: &BitGrid,
    except: Option<IVec2>,
    random: &mut Pcg64,
) -> Option<IVec2> {
    // On a map that is nearly all wall the guesses may fail, and a scan from a random cell follows.
    let (width, count) = (grid.size().x, grid.size().element_product());
    let first = random.random_range(0..count);
    let scan = (first..count).chain(0..first).map(|index| IVec2::new(index % width, index / width));
    let guesses = (0..TRIES).map(|_| random_cell(grid, random));
    guesses.chain(scan).find(|&cell| grid.is_open(cell) && Some(cell) != except)
}
