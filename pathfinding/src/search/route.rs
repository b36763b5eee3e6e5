//! Turns the parents in a search's trees into a path.

use alloc::vec::Vec;

use super::{Algorithm, Search, checked, jump_point, jumpable};
use crate::{Error, Graph, Grid, Path};

impl Search {
    /// The path from the start to a node, and on to the goal if the backward tree holds that node.
    pub(super) fn path_through<G: Graph + ?Sized>(
        &self,
        graph: &G,
        index: u32,
    ) -> Result<Path<G::Node>, Error> {
        let node_at = |index: u32| graph.node_at(index as usize);
        if self.algorithm == Algorithm::JumpPoint {
            let size = jumpable(graph).ok_or(Error::MapChanged)?.size();
            return Ok(jump_point::path_to(&self.forward, size, index, node_at));
        }

        let back_to_start = self.forward.route_back_from(index);
        let on_to_goal = (self.backward.get(index).into_iter())
            .flat_map(|meeting| self.backward.route_back_from(meeting.index).skip(1));
        let mut points =
            Vec::with_capacity(back_to_start.clone().count() + on_to_goal.clone().count());
        points.extend(back_to_start.map(node_at));
        points.reverse();
        points.extend(on_to_goal.map(node_at));

        // The cost in the tree can be too high, if a node on the way has since been reached more
        // cheaply. Adding the steps up afresh also catches a map that changed without saying so.
        let cost = (points.windows(2))
            .try_fold(0.0, |cost, step| add_step(graph, cost, step[0], step[1]))?;
        Ok(Path::new(points, cost))
    }
}

/// Adds the cheapest of the steps that lead directly from one node to the other.
fn add_step<G: Graph + ?Sized>(
    graph: &G,
    cost_so_far: f64,
    from: G::Node,
    to: G::Node,
) -> Result<f64, Error> {
    let to = checked::index_of(graph, "neighbour", to)?;
    let mut least = f64::INFINITY;
    for step in checked::steps_from(graph, from, cost_so_far) {
        let step = step?;
        if step.index == to {
            least = least.min(step.cost_so_far);
        }
    }
    if least.is_finite() { Ok(least) } else { Err(Error::MapChanged) }
}
