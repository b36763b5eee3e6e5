//! The built-in map: city blocks on the left, and a maze on the right.
//!
//! It starts as solid wall, and is carved. Every street and passage lies on odd rows and columns,
//! so those of the two halves line up, and every open cell can be reached from every other.

use anyhow::Result;
use glam::{IVec2, ivec2};
use npcraft_pathfinding::{BitGrid, Grid};
use rand::RngExt;
use rand_pcg::Pcg64;

/// From street to street, a block is at least this long, and is cut in two from `LONGEST_BLOCK`.
const SHORTEST_BLOCK: i32 = 4;
const LONGEST_BLOCK: i32 = 12;

/// The streets of this many rounds of cuts get a second lane, for the trucks.
const AVENUE_DEPTH: u32 = 3;

/// The share of blocks that are open squares.
const SQUARES: f64 = 0.1;

/// The share of the maze's inner walls that get a gap. A perfect maze has one route between two
/// cells, and a barrier would leave nothing to choose.
const GAPS: f64 = 0.16;

/// Rows from one gate of the maze to the next.
const GATE_SPACING: usize = 10;

/// Generates a map, and returns it with the column where the maze begins.
pub fn generate(size: IVec2, random: &mut Pcg64) -> Result<(BitGrid, i32)> {
    let size = (size - 1) | 1;
    let last = size - 2;
    let last_street = (size.x * 3 / 5) | 1;

    let mut grid = BitGrid::from_fn(size, |_| false)?;
    carve_blocks(&mut grid, IVec2::ONE, ivec2(last_street, last.y), 0, random)?;
    carve_maze(&mut grid, ivec2(last_street + 2, 1), last, random)?;
    for y in (3..last.y).step_by(GATE_SPACING) {
        grid.set_open(ivec2(last_street + 1, y), true)?;
    }
    Ok((grid, last_street + 1))
}

/// Cuts the district between two corners in two, again and again, and rings each piece with streets.
fn carve_blocks(
    grid: &mut BitGrid,
    first: IVec2,
    last: IVec2,
    depth: u32,
    random: &mut Pcg64,
) -> Result<()> {
    let span = last - first;
    if depth <= AVENUE_DEPTH {
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let is_second_lane = x == first.x + 1 || y == first.y + 1;
                if is_second_lane || depth == 0 && (x == last.x - 1 || y == last.y - 1) {
                    grid.set_open(ivec2(x, y), true)?;
                }
            }
        }
    }
    if span.max_element() >= LONGEST_BLOCK {
        let axis = span.max_position();
        let cut =
            random.random_range(first[axis] + SHORTEST_BLOCK..=last[axis] - SHORTEST_BLOCK) | 1;
        let (mut first_half_end, mut second_half_start) = (last, first);
        (first_half_end[axis], second_half_start[axis]) = (cut, cut);
        carve_blocks(grid, first, first_half_end, depth + 1, random)?;
        return carve_blocks(grid, second_half_start, last, depth + 1, random);
    }
    let is_square = random.random_bool(SQUARES);
    for y in first.y..=last.y {
        for x in first.x..=last.x {
            if is_square || x == first.x || x == last.x || y == first.y || y == last.y {
                grid.set_open(ivec2(x, y), true)?;
            }
        }
    }
    Ok(())
}

/// Digs at random into untouched ground, and backs up when there is none beside it.
fn carve_maze(grid: &mut BitGrid, first: IVec2, last: IVec2, random: &mut Pcg64) -> Result<()> {
    let is_inside = |cell: IVec2| cell.clamp(first, last) == cell;
    grid.set_open(first, true)?;
    let mut trail = vec![first];
    while let Some(&here) = trail.last() {
        let mut ways = vec![IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        ways.retain(|&way| is_inside(here + 2 * way) && !grid.is_open(here + 2 * way));
        if ways.is_empty() {
            trail.pop();
            continue;
        }
        let way = ways[random.random_range(0..ways.len() as u32) as usize];
        grid.set_open(here + way, true)?;
        grid.set_open(here + 2 * way, true)?;
        trail.push(here + 2 * way);
    }

    // A cell with one odd and one even coordinate lies between two passages.
    for y in first.y..=last.y {
        for x in first.x..=last.x {
            if (x + y) % 2 == 1 && random.random_bool(GAPS) {
                grid.set_open(ivec2(x, y), true)?;
            }
        }
    }
    Ok(())
}
