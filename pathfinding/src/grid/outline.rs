//! The edges between open and blocked cells, for whatever moves in continuous space.

use alloc::vec::Vec;

use glam::{IVec2, Vec2};

use super::{BitGrid, Grid};

/// The walls of a grid as segments, in cells, with the edge of the map as a wall. Each is as long as
/// it can be with open ground on the same side throughout.
///
/// ```
/// use npcraft_pathfinding::{BitGrid, outline, vec2};
///
/// let walls = outline(&BitGrid::from_ascii("..#")?);
/// assert_eq!(walls.len(), 4);
/// assert!(walls.contains(&[vec2(0.0, 0.0), vec2(2.0, 0.0)]));
/// # Ok::<(), npcraft_pathfinding::Error>(())
/// ```
pub fn outline(grid: &(impl Grid + ?Sized)) -> Vec<[Vec2; 2]> {
    let is_open = |cell: IVec2| grid.contains(cell) && grid.is_open(cell);
    let mut walls = Vec::new();
    for (along, across) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
        for line in 0..=grid.size().dot(across) {
            let (mut start, mut sides) = (across * line, [false; 2]);
            // One step past the end, where both sides are off the map, ends the last wall.
            let mut step = 0;
            while step <= grid.size().dot(along) {
                let corner = across * line + along * step;
                let here = [is_open(corner - across), is_open(corner)];
                if here != sides {
                    if sides[0] != sides[1] {
                        walls.push([start.as_vec2(), corner.as_vec2()]);
                    }
                    (start, sides) = (corner, here);
                }
                // Packed bits show at once how far both sides stay as they are.
                let alike = |bits: &BitGrid| {
                    bits.alike_ahead(corner, along).min(bits.alike_ahead(corner - across, along))
                };
                step += grid.as_bit_grid().map_or(1, alike);
            }
        }
    }
    walls
}
