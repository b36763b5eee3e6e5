//! Weighted A*: trust the estimate W times as much, and get a path within W times the best.
//!
//! With g for the cost so far and h for the estimate, a node's priority is g + W·h. The search
//! then prefers what looks near the goal to what was cheap to reach, and expands far fewer nodes.
//!
//! The bound: until the goal is expanded, some node on a best path is open at its true cost. Its
//! priority is at most W·(g + h), which is at most W times the best cost. The goal came before it
//! in the queue, with its own cost as its priority.
//!
//! The weight makes the estimate inconsistent, so cheaper routes to closed nodes turn up all the
//! time, and following each one up can take longer than plain A*. If the estimate itself is
//! consistent, the bound holds without them, by induction: each node is closed at no more than W
//! times its true cost. If it may not be, the node is opened again, but as late as the argument
//! above allows, at W·(g + h). The search is usually over by then.

use super::{Search, Stage, checked};
use crate::{Error, Graph, Heuristic};

/// Expands at most `budget` nodes.
pub(super) fn advance<G: Graph + ?Sized>(
    search: &mut Search,
    graph: &G,
    budget: u64,
    weight: f64,
) -> Result<Stage, Error> {
    let Search { forward: tree, goals, expanded, .. } = search;
    let estimate = goals.estimator(graph);
    let is_consistent = graph.heuristic().is_consistent();
    for _ in 0..budget {
        let Some((current, _)) = tree.close_next() else { return Ok(Stage::Exhausted) };
        *expanded += 1;
        if goals.arrive_at(graph, current) {
            return Ok(Stage::Reached(current.index));
        }
        let node = graph.node_at(current.index as usize);
        for step in checked::steps_from(graph, node, current.cost_so_far) {
            let step = step?;
            let is_closed = tree.is_closed(step.index);
            if tree.is_improved_by(step.index, step.cost_so_far) && !(is_closed && is_consistent) {
                let remaining = estimate.remaining(step.node, goals)?;
                let priority = if is_closed {
                    weight * (step.cost_so_far + remaining)
                } else {
                    step.cost_so_far + weight * remaining
                };
                tree.open(step.index, step.cost_so_far, current.index, priority);
            }
        }
    }
    Ok(Stage::Searching)
}
