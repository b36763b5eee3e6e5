//! The cross-sections of doors and corridors.
//!
//! A gate lies on a line of the grid or on a diagonal through its corners, from one wall to the next.
//! Every route through a door crosses the same gates, wherever in the door it runs. Gates are found when
//! they are crossed, so there is no table to repair after an edit.

use core::f32::consts::SQRT_2;

use npcraft_pathfinding::{IVec2, Vec2, ivec2};

use super::{GridMap, cell_at};
use crate::map::Gate;

/// The four families of lines `normal · point = k`, each with its normal and its direction.
const FAMILIES: [[IVec2; 2]; 4] = [
    [ivec2(1, 0), ivec2(0, 1)],
    [ivec2(0, 1), ivec2(1, 0)],
    [ivec2(1, 1), ivec2(1, -1)],
    [ivec2(1, -1), ivec2(1, 1)],
];

/// The least clearance at a gate's middle, as a share of its width. It is 0.5 for a true cross-section.
/// This leaves out the chords that run along a rough wall, or aslant across a corridor.
const SQUARENESS: f32 = 0.37;

impl GridMap {
    pub(super) fn gates_crossed(
        &self,
        from: Vec2,
        to: Vec2,
        max_width: f32,
        mut visit: impl FnMut(Gate),
    ) {
        let (length, size) = (from.distance(to), self.cells.size().as_vec2());
        let is_on_map = |point: Vec2| point.cmpge(Vec2::ZERO).all() && point.cmple(size).all();
        if !is_on_map(from)
            || !is_on_map(to)
            || self.clearance.is_far_from_walls(from.midpoint(to), (length + max_width) / 2.0)
        {
            return;
        }
        for (family, [normal, along]) in (0..).zip(FAMILIES) {
            let levels = Vec2::new(normal.as_vec2().dot(from), normal.as_vec2().dot(to));
            let lines = cell_at(levels);
            for line in lines.min_element() + 1..lines.max_element() + 1 {
                let share = (line as f32 - levels.x) / (levels.y - levels.x);
                let crossing = from.lerp(to, share);
                if self.clearance.is_far_from_walls(crossing, max_width / 2.0) {
                    continue;
                }
                // The last corner on the line before the crossing.
                let cell = cell_at(crossing);
                let corner = match family {
                    0 => ivec2(line, cell.y),
                    _ => ivec2(cell.x, (line - normal.x * cell.x) * normal.y),
                };
                if let Some(ends) = self.gate_through(corner, along, max_width) {
                    let id =
                        4 * (ends[0].y * (self.cells.size().x + 1) + ends[0].x) as u32 + family;
                    let (is_forward, distance) = (levels.y > levels.x, share * length);
                    visit(Gate { id, ends: ends.map(|end| end.as_vec2()), is_forward, distance });
                }
            }
        }
    }

    /// The ends of the gate that holds the segment from `corner` to `corner + along`.
    fn gate_through(&self, corner: IVec2, along: IVec2, max_width: f32) -> Option<[IVec2; 2]> {
        let spacing = if along.x != 0 && along.y != 0 { SQRT_2 } else { 1.0 };
        let most = (max_width / spacing) as i32;
        let is_wall = |count: i32| self.clearance.at(2 * (corner + along * count)) == 0;
        let before = (0..most).find(|&count| is_wall(-count))?;
        let after = (1..most - before + 1).find(|&count| is_wall(count))?;
        let ends = [corner - along * before, corner + along * after];
        let least = 2.0 * SQUARENESS * spacing * (before + after) as f32;
        (f32::from(self.clearance.at(ends[0] + ends[1])) >= least * least).then_some(ends)
    }
}
