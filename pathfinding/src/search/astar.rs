//! A*: Dijkstra's search, ordered by the cost so far plus an estimate of the rest.
//!
//! If the estimate never exceeds the truth, a node's priority is a lower bound on any route
//! through it. When a goal comes first in the queue, no open node can lead to anything cheaper.
//!
//! With a consistent estimate each node is expanded once, at its final cost. With one that is only
//! admissible, a cheaper route to a closed node can turn up later. Many versions of A* pass over
//! closed nodes, and then return a path that is not the best. This one asks only whether the route
//! is cheaper, so such a node is opened again.
//!
//! A* expands every node whose priority is below the cost of the best path. Where those are too
//! many, see `weighted.rs`, `bidirectional.rs` and `jump_point.rs`. On the grids that suit jump
//! point search, the tuned A* of `canonical.rs` runs in place of this one.

use super::{Search, Stage, checked};
use crate::{Error, Graph};

/// Expands at most `budget` nodes.
pub(super) fn advance<G: Graph + ?Sized>(
    search: &mut Search,
    graph: &G,
    budget: u64,
) -> Result<Stage, Error> {
    let Search { forward: tree, goals, expanded, .. } = search;
    let estimate = goals.estimator(graph);
    for _ in 0..budget {
        let Some((current, _)) = tree.close_next() else { return Ok(Stage::Exhausted) };
        *expanded += 1;
        if goals.arrive_at(graph, current) {
            return Ok(Stage::Reached(current.index));
        }
        let node = graph.node_at(current.index as usize);
        for step in checked::steps_from(graph, node, current.cost_so_far) {
            let step = step?;
            if tree.is_improved_by(step.index, step.cost_so_far) {
                let priority = step.cost_so_far + estimate.remaining(step.node, goals)?;
                tree.open(step.index, step.cost_so_far, current.index, priority);
            }
        }
    }
    Ok(Stage::Searching)
}
