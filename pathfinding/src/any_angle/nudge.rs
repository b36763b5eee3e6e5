//! Moves the turns of an any-angle path to better cells nearby.
//!
//! The cell beside a wall's corner is not always the best place to turn: one a little further out
//! may see past two corners at once. So list the cells around each turn, in the order of the path,
//! and find the cheapest chain of clear lines through that list. The old path is one such chain,
//! so the new one is no dearer.

use alloc::vec;
use alloc::vec::Vec;
use core::iter;

use glam::IVec2;

use super::line_cost;
use crate::Grid;
use crate::grid::cells;
use crate::heuristic::euclidean;

/// A line may lead this many places on in the list, which lets it leave out one turn.
const LONGEST_HOP: usize = 27;
/// Each round can move a turn by one cell.
const ROUNDS: usize = 3;
/// A gain of less than this share is rounding.
const ROUNDING: f64 = 1.0 - 1e-12;

/// Improves a path whose lines are all clear.
pub(crate) fn nudge(grid: &(impl Grid + ?Sized), points: &mut Vec<IVec2>) {
    let rate = grid.cheapest_step().rate();
    for _ in 0..ROUNDS {
        let [start, ref turns @ .., goal] = points[..] else { return };
        let around =
            turns.iter().flat_map(|&turn| cells(IVec2::splat(3)).map(move |at| turn + at - 1));
        let list: Vec<IVec2> = iter::once(start).chain(around).chain([goal]).collect();
        // For each place in the list, the cost of the best chain to it, and the place before.
        let mut best = vec![(f64::INFINITY, 0); list.len()];
        best[0].0 = 0.0;
        for to in 1..list.len() {
            for from in to.saturating_sub(LONGEST_HOP)..to {
                let (before, to_beat) = (best[from].0, best[to].0 * ROUNDING);
                if before + rate * euclidean(list[from], list[to]) < to_beat
                    && let cost = before + line_cost(grid, list[from], list[to])
                    && cost < to_beat
                {
                    best[to] = (cost, from);
                }
            }
        }
        let chain = iter::successors(Some(list.len() - 1), |&to| (to > 0).then_some(best[to].1));
        let mut better: Vec<IVec2> = chain.map(|place| list[place]).collect();
        better.reverse();
        better.dedup();
        if better == *points || best[list.len() - 1].0 == f64::INFINITY {
            return;
        }
        *points = better;
    }
}
