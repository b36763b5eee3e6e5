//! Jump point search: A* that queues only the cells where a best path may have to turn.
//!
//! A canonical path (`canonical.rs`) goes diagonally, then straight, and turns again only where a
//! wall beside it ends. Such a cell is a **jump point**. The cells in between offer no choice, so
//! there is no need to queue them: the search can run along until it meets the next.
//!
//! ```text
//! . . . . # # . .      From S, the diagonal run scans straight ahead from each of its
//! . . ↗ → → → J .      cells. One scan finds J, where the wall above ends, and only J
//! . ↗ → → → → → →      is queued. From J the search goes on ahead, and also up and
//! S → → → → → → →      diagonally up, around the wall.
//! ```
//!
//! The path is as short as that of A*, and the grid needs no preparation. Scans still pass over
//! every cell, but a word at a time (`grid/scan.rs`). The idea holds only where all steps cost their
//! length; on other grids, use A*.
//!
//! **Reach.** Left alone, the first expansion would scan a whole open map for the sake of a goal
//! three cells away. So a run that passes its reach is cut off, and its last cell is queued like a
//! jump point, to go on from there if it ever matters. That also bounds the work that one unit of
//! budget stands for.

use glam::IVec2;

use super::canonical::directions_onward;
use super::tree::{Record, Tree};
use super::{Search, Stage};
use crate::grid::{Direction, cell_at, scan};
use crate::heuristic::octile;
use crate::{BitGrid, Grid};

/// The most cells that one run passes before it is cut off.
const LONGEST_REACH: f64 = 1024.0;

/// Expands at most `budget` jump points.
pub(super) fn advance(search: &mut Search, grid: &BitGrid, budget: u64) -> Stage {
    let Search { forward: tree, goals, expanded, .. } = search;
    let goal_index = goals.targets[0];
    let goal = cell_at(grid.size(), goal_index as usize);
    for _ in 0..budget {
        let Some((current, priority)) = tree.close_next() else { return Stage::Exhausted };
        *expanded += 1;
        if current.index == goal_index {
            return Stage::Reached(goal_index);
        }
        let cell = cell_at(grid.size(), current.index as usize);
        let parent = cell_at(grid.size(), current.parent as usize);
        // No run of a best path is longer than the whole path, which the priority estimates.
        let reach = priority.clamp(1.0, LONGEST_REACH) as i32;
        let mut expansion = Expansion { grid, tree, goal, current, origin: cell, reach };
        let corner = bend(parent, cell);
        let last_step = (cell - if corner == cell { parent } else { corner }).signum();
        for direction in directions_onward(grid, cell, last_step).iter() {
            if direction.is_straight() {
                expansion.run_straight(cell, direction);
            } else {
                expansion.run_diagonally(direction);
            }
        }
    }
    Stage::Searching
}

/// Where the route between a jump point and its child changes from diagonal to straight.
pub(super) fn bend(parent: IVec2, child: IVec2) -> IVec2 {
    parent + (child - parent).signum() * (child - parent).abs().min_element()
}

/// The runs that leave one jump point.
struct Expansion<'a> {
    grid: &'a BitGrid,
    tree: &'a mut Tree,
    goal: IVec2,
    current: Record,
    origin: IVec2,
    reach: i32,
}

impl Expansion<'_> {
    /// Scans straight ahead, and says whether the first step was possible.
    #[inline(always)]
    fn run_straight(&mut self, from: IVec2, direction: Direction) -> bool {
        let (rows, step) = (self.grid.facing(direction), direction.step());
        let run = scan(rows, rows.position(from), self.reach);
        let to_goal = self.goal - from;
        if to_goal.perp_dot(step) == 0 && (0..=run.length).contains(&to_goal.dot(step)) {
            self.queue(self.goal);
        } else if run.leads_on {
            self.queue(from + step * run.length);
        }
        run.length > 0
    }

    /// Walks a diagonal whose first step is known to be allowed, and scans from each of its cells.
    fn run_diagonally(&mut self, direction: Direction) {
        let (rows, mut cell) = (self.grid.facing(Direction::RIGHT), self.origin);
        for _ in 0..self.reach {
            cell += direction.step();
            // The scans begin with the two cells that the next diagonal step passes between.
            let are_sides_open = self.run_straight(cell, direction.turned(-1))
                & self.run_straight(cell, direction.turned(1));
            if !(are_sides_open && rows.get(rows.position(cell + direction.step()))) {
                return;
            }
        }
        self.queue(cell);
    }

    fn queue(&mut self, cell: IVec2) {
        let index = (cell.y * self.grid.size().x + cell.x) as u32;
        let cost_so_far = self.current.cost_so_far + octile(self.origin, cell);
        if self.tree.is_improved_by(index, cost_so_far) {
            let priority = cost_so_far + octile(cell, self.goal);
            self.tree.open(index, cost_so_far, self.current.index, priority);
        }
    }
}
