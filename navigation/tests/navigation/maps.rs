//! Generated maps: rooms, corridors and caves.

use std::ops::RangeInclusive;

use npcraft_navigation::*;
use rand::RngExt;
use rand_pcg::Pcg64;

pub fn cells(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| ivec2(x, y)))
}

fn carve(grid: &mut BitGrid, low: IVec2, high: IVec2) {
    let high = high.min(grid.size() - 1);
    cells(low.max(IVec2::ZERO), high).for_each(|cell| grid.set_open(cell, true).unwrap());
}

/// Square rooms in a grid, with a door in every wall between two.
pub fn rooms(
    random: &mut Pcg64,
    count: IVec2,
    side: i32,
    door_widths: RangeInclusive<i32>,
) -> BitGrid {
    let thickness = random.random_range(1..=2);
    let pitch = side + thickness;
    let mut grid =
        BitGrid::from_fn(count * pitch - thickness, |cell| (cell % pitch).max_element() < side)
            .unwrap();
    for room in cells(IVec2::ZERO, count - 1) {
        for (across, along) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
            let width = random.random_range(door_widths.clone());
            let low = room * pitch + across * side + along * random.random_range(0..=side - width);
            carve(&mut grid, low, low + across * (thickness - 1) + along * (width - 1));
        }
    }
    grid
}

/// Halls that are joined by bent corridors of one to three cells, with some dead ends.
pub fn corridors(random: &mut Pcg64) -> BitGrid {
    let size = ivec2(random.random_range(36..=60), random.random_range(28..=48));
    let mut grid = BitGrid::from_fn(size, |_| false).unwrap();
    let mut joined: Vec<IVec2> = Vec::new();
    let halls = random.random_range(3..=5);
    for number in 0..halls + random.random_range(0..=3) {
        let middle = ivec2(random.random_range(4..size.x - 4), random.random_range(4..size.y - 4));
        if number < halls {
            let half = ivec2(random.random_range(3..=7), random.random_range(3..=7));
            carve(&mut grid, middle - half, middle + half);
        }
        for _ in 0..number.min(1) * random.random_range(1..=2) {
            let (other, width) =
                (joined[random.random_range(0..joined.len())], random.random_range(1..=3));
            let bend = ivec2(other.x, middle.y);
            for end in [middle, other] {
                carve(&mut grid, end.min(bend), end.max(bend) + width - 1);
            }
        }
        joined.extend((number < halls).then_some(middle));
    }
    grid
}

/// Noise, smoothed by a cellular automaton.
pub fn caves(random: &mut Pcg64) -> BitGrid {
    let size = ivec2(random.random_range(36..=60), random.random_range(28..=48));
    let share = random.random_range(0.52..0.6);
    let noise: Vec<bool> = (0..size.x * size.y).map(|_| random.random_bool(share)).collect();
    let mut grid =
        BitGrid::from_fn(size, |cell| noise[(cell.y * size.x + cell.x) as usize]).unwrap();
    for _ in 0..random.random_range(2..=4) {
        let open_around =
            |cell: IVec2| cells(cell - 1, cell + 1).filter(|&near| grid.is_open(near)).count();
        grid = BitGrid::from_fn(size, |cell| open_around(cell) >= 5).unwrap();
    }
    grid
}
