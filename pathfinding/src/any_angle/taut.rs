//! Pulls a path tight, like a string, until it bends only at the corners of walls.
//!
//! A path of cells turns at their centres, half a cell wide of each corner. To tighten one turn,
//! look at the triangle that it makes with the points before and after. With no wall inside, the
//! turn goes. Otherwise the string catches on the convex hull of the walls' corners there. Each
//! change shortens the string, so repeating this comes to an end.
//!
//! Coordinates are doubled here, which makes both centres and corners whole numbers.

use alloc::vec;
use alloc::vec::Vec;

use glam::{IVec2, Vec2, ivec2};

use crate::{Grid, Path};

impl Path<IVec2> {
    /// The shortest line that passes every wall on the same side as this path, from the centre of
    /// its first cell to that of its last. `None` if the path [is not clear](Self::is_clear).
    ///
    /// It touches the corners of walls and ignores costs, so it suits a point, or a unit whose size
    /// is already in the grid.
    ///
    /// ```
    /// use npcraft_pathfinding::{BitGrid, find_path, ivec2, vec2};
    ///
    /// let grid = BitGrid::from_ascii(".#.\n...")?;
    /// let path = find_path(&grid, ivec2(0, 0), ivec2(2, 0))?.into_path().unwrap();
    /// let string = [vec2(0.5, 0.5), vec2(1.0, 1.0), vec2(2.0, 1.0), vec2(2.5, 0.5)];
    /// assert_eq!(path.pulled_tight(&grid).unwrap(), string);
    /// # Ok::<(), npcraft_pathfinding::Error>(())
    /// ```
    pub fn pulled_tight(&self, grid: &(impl Grid + ?Sized)) -> Option<Vec<Vec2>> {
        if !self.is_clear(grid) {
            return None;
        }
        // The string so far is tight. The points still ahead are on a stack, with the next on top.
        let mut ahead: Vec<IVec2> = self.points().iter().rev().map(|&cell| cell * 2 + 1).collect();
        let mut string: Vec<IVec2> = Vec::new();
        while let Some(next) = ahead.pop() {
            if let [.., before, turn] = string[..]
                && let hull = catch(grid, before, turn, next)
                && hull != [turn]
            {
                string.pop();
                ahead.push(next);
                ahead.extend(hull.into_iter().rev());
            } else {
                string.push(next);
            }
        }
        Some(string.into_iter().map(|point| point.as_vec2() / 2.0).collect())
    }
}

/// Twice the area of a triangle, which is positive if it turns one way and negative if the other.
fn area(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    let (to_b, to_c) = (b - a, c - a);
    i64::from(to_b.x) * i64::from(to_c.y) - i64::from(to_b.y) * i64::from(to_c.x)
}

/// The corners that the string from `before` to `after` catches on, when `turn` lets go of it.
fn catch(grid: &(impl Grid + ?Sized), before: IVec2, turn: IVec2, after: IVec2) -> Vec<IVec2> {
    let way = area(before, turn, after).signum();
    if way == 0 {
        return Vec::new();
    }
    let mut corners = corners_inside(grid, [before, turn, after], way);
    corners.retain(|&corner| area(before, corner, after) != 0);
    // Graham's scan: sweep the corners by their angle from `before`, and keep those that bulge.
    let from_before = |corner: IVec2| corner.manhattan_distance(before);
    corners.sort_unstable_by(|&a, &b| {
        0.cmp(&(way * area(before, a, b))).then(from_before(a).cmp(&from_before(b)))
    });
    let mut hull = vec![before];
    for corner in corners.into_iter().chain([after]) {
        while let [.., a, b] = hull[..]
            && way * area(a, b, corner) <= 0
        {
            hull.pop();
        }
        hull.push(corner);
    }
    hull[1..hull.len() - 1].to_vec()
}

/// The corners in a triangle, or on its edge, of the walls that reach into it.
fn corners_inside(grid: &(impl Grid + ?Sized), [a, b, c]: [IVec2; 3], way: i64) -> Vec<IVec2> {
    let depths = |point| [(a, b), (b, c), (c, a)].map(|(from, to)| way * area(from, to, point));
    let (first, last) = (a.min(b).min(c) / 2, (a.max(b).max(c) - 1) / 2);
    let mut found = Vec::new();
    for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
        if grid.is_open(cell) {
            continue;
        }
        let corners = [ivec2(0, 0), ivec2(2, 0), ivec2(0, 2), ivec2(2, 2)].map(|at| cell * 2 + at);
        // A wall that only touches the triangle lies wholly behind one of its edges.
        if (0..3).all(|edge| corners.iter().any(|&corner| depths(corner)[edge] > 0)) {
            found.extend(
                corners.into_iter().filter(|&at| depths(at).iter().all(|&depth| depth >= 0)),
            );
        }
    }
    found
}
