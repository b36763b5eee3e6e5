//! Helpers for the scenes that move their agents with a [`Navigator`].

use anyhow::{Result, ensure};
use glam::Vec2;
use npcraft_navigation::{Navigator, UnitId};
use npcraft_pathfinding::Grid;

use super::world_map::cell_at;

/// A unit's position, followed by the rest of its route. The list is empty if there is no such
/// unit.
pub fn route_ahead(navigator: &Navigator, unit: Option<UnitId>) -> Vec<Vec2> {
    let points = |id| {
        let (unit, route) = navigator.unit(id).ok().zip(navigator.route(id).ok())?;
        Some([unit.position].into_iter().chain(route).collect())
    };
    unit.and_then(points).unwrap_or_default()
}

/// Cuts a route short of the first wall on it. A navigator learns of a wall only in its next step,
/// which does not come while the scene is paused.
pub fn up_to_wall(route: Vec<Vec2>, grid: &impl Grid) -> Vec<Vec2> {
    between_walls(&route, grid).swap_remove(0)
}

/// Splits a line wherever it passes through a wall. The first part begins where the line does.
pub fn between_walls(line: &[Vec2], grid: &impl Grid) -> Vec<Vec<Vec2>> {
    const SAMPLES_PER_CELL: f32 = 4.0;
    let (mut parts, mut part) = (Vec::new(), Vec::from_iter(line.first().copied()));
    for &[from, to] in line.array_windows() {
        let samples = (SAMPLES_PER_CELL * from.distance(to)).ceil() as u32;
        let point = |sample: u32| from.lerp(to, sample as f32 / samples as f32);
        for sample in 1..=samples {
            let is_open = grid.is_open(cell_at(point(sample)));
            if is_open && (part.is_empty() || sample == samples) {
                part.push(point(sample));
            } else if !is_open && !part.is_empty() {
                part.push(point(sample - 1));
                parts.push(std::mem::take(&mut part));
            }
        }
    }
    parts.push(part);
    parts
}

/// Checks that `held`, the unit ids in a loaded scene, are exactly those of its navigator.
pub fn check_handles(navigator: &Navigator, held: impl Iterator<Item = UnitId>) -> Result<()> {
    let mut lists: [Vec<_>; 2] = [held.collect(), navigator.units().map(|(id, _)| id).collect()];
    lists.iter_mut().for_each(|list| list.sort_unstable());
    ensure!(lists[0] == lists[1], "its navigator has lost or gained units");
    Ok(())
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use npcraft_pathfinding::BitGrid;

    use super::*;

    #[test]
    fn a_route_ends_before_the_first_wall_on_it() {
        let grid = BitGrid::from_ascii("...#..").unwrap();
        let route = [0.5, 2.5, 4.5, 5.5].map(|x| vec2(x, 0.5));
        assert_eq!(up_to_wall(route[..2].to_vec(), &grid), route[..2]);
        assert_eq!(up_to_wall(route.to_vec(), &grid), [route[0], route[1], vec2(2.75, 0.5)]);
        let beyond = [4.0, 4.5, 5.5].map(|x| vec2(x, 0.5));
        assert_eq!(between_walls(&route, &grid)[1..], [beyond]);
    }
}
