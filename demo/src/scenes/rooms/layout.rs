//! The built-in map of `rooms`: a block of rooms, with a door at a random place in each inner wall.

use anyhow::Result;
use glam::{IVec2, ivec2};
use npcraft_pathfinding::BitGrid;
use rand::RngExt;
use rand_pcg::Pcg64;

/// A room with its left and top wall, in cells.
const ROOM: IVec2 = ivec2(15, 12);
const ROOMS: IVec2 = ivec2(4, 3);

/// A start and a goal, in opposite corner rooms.
pub const ENDS: [IVec2; 2] = [ivec2(3, 3), ivec2(57, 33)];

pub fn generate(random: &mut Pcg64) -> Result<BitGrid> {
    let mut grid = BitGrid::from_fn(ROOMS * ROOM + 1, |cell| (cell % ROOM).min_element() > 0)?;
    for room in (0..ROOMS.element_product()).map(|index| ivec2(index % ROOMS.x, index / ROOMS.x)) {
        // The top wall runs along x, and the left wall along y. An outer wall has no door.
        for along in [IVec2::X, IVec2::Y].into_iter().filter(|along| room.dot(along.perp()) != 0) {
            let door = room * ROOM + along * random.random_range(1..ROOM.dot(along) - 1);
            grid.set_open(door, true)?;
            grid.set_open(door + along, true)?;
        }
    }
    Ok(grid)
}
