//! Dijkstra's search: always expand the open node that is the cheapest to reach.
//!
//! No step has a negative cost, so any other route to that node, which would have to pass through
//! a dearer open node, can only cost more. Its cost is therefore final, and the first goal that is
//! expanded is the nearest.
//!
//! The search spreads evenly, and expands every node that is nearer than the goal. That is the
//! best that can be done when nothing is known of where the goal lies. Otherwise, read on in
//! `astar.rs`.

use super::{Search, Stage, checked};
use crate::{Error, Graph};

/// Expands at most `budget` nodes.
pub(super) fn advance<G: Graph + ?Sized>(
    search: &mut Search,
    graph: &G,
    budget: u64,
) -> Result<Stage, Error> {
    let Search { forward: tree, goals, expanded, .. } = search;
    for _ in 0..budget {
        let Some((current, _)) = tree.close_next() else { return Ok(Stage::Exhausted) };
        *expanded += 1;
        // Stop when a goal is expanded, and not when it is first seen: until now, a cheaper route
        // to it could still have turned up.
        if goals.arrive_at(graph, current) {
            return Ok(Stage::Reached(current.index));
        }
        let node = graph.node_at(current.index as usize);
        for step in checked::steps_from(graph, node, current.cost_so_far) {
            let step = step?;
            if tree.is_improved_by(step.index, step.cost_so_far) {
                tree.open(step.index, step.cost_so_far, current.index, step.cost_so_far);
            }
        }
    }
    Ok(Stage::Searching)
}
