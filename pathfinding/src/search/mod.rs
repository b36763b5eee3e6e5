//! The search object: it checks a query, hands the budget to an algorithm, and gives the outcome.
//!
//! Each algorithm has a file. Read them in this order: `dijkstra`, `astar`, `weighted`,
//! `bidirectional`, `canonical`, `jump_point`.

mod astar;
mod bidirectional;
mod canonical;
mod checked;
mod dijkstra;
mod goals;
mod inspect;
mod jump_point;
mod query;
mod queue;
mod route;
#[cfg(feature = "serde")]
mod saved;
mod scan;
mod tree;
mod weighted;

use core::fmt;

use bidirectional::Meeting;
use goals::Goals;
pub use inspect::Visit;
pub use query::{Algorithm, Query};
use tree::Tree;

use crate::{BitGrid, End, Error, Graph, Grid, MAX_NODES, Moves, Outcome};

/// Finds a cheapest path, by the fastest search that suits the graph.
///
/// This sets up a new [`Search`] each time. For many queries, keep one and call
/// [`find`](Search::find).
///
/// # Errors
/// As for [`Search::find`].
pub fn find_path<G: Graph + ?Sized>(
    graph: &G,
    start: G::Node,
    goal: G::Node,
) -> Result<Outcome<G::Node>, Error> {
    Search::new().find(graph, Query::new(start, goal))
}

/// A search that can be used again, paused, inspected and saved.
///
/// It borrows the graph for one call at a time, and may serve any number of graphs in turn. It
/// holds 16 bytes for each node of the largest (32 once it has searched from both ends), beside its
/// queue. Once those have grown, a query allocates nothing but its path.
///
/// ```
/// use npcraft_pathfinding::{CostGrid, Outcome, Query, Search, ivec2};
///
/// let grid = CostGrid::from_fn(ivec2(64, 64), |cell| f64::from(1 + cell.x % 3))?;
/// let mut search = Search::new();
/// search.start(&grid, Query::new(ivec2(0, 0), ivec2(63, 63)))?;
///
/// // Once a frame:
/// while search.resume(&grid, 100)? == Outcome::OutOfBudget {
///     let head_start = search.best_so_far(&grid).unwrap();
///     assert_eq!(head_start.start(), ivec2(0, 0));
/// }
/// assert!(search.expanded() > 100);
/// # Ok::<(), npcraft_pathfinding::Error>(())
/// ```
///
/// # Ties and rounding
///
/// Costs that agree to about twelve digits count as equal, since the same steps added in another
/// order round differently. Of nodes with equal priority, the one queued last is expanded first,
/// except that one reached by a free step waits its turn. Of equally cheap routes to a node, the one
/// found first stays. A grid lists its diagonal steps and then its straight ones, each clockwise
/// from the top left.
#[derive(Clone, Default)]
pub struct Search {
    forward: Tree,
    /// Empty, unless the search is bidirectional.
    backward: Tree,
    meeting: Meeting,
    goals: Goals,
    start: u32,
    /// Never `Auto` once a query has started.
    algorithm: Algorithm,
    progress: Progress,
    expanded: u64,
    /// The graph that the query began on.
    node_count: usize,
    edition: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Progress {
    #[default]
    Idle,
    Blocked(End),
    Searching,
    /// The best route passes through this node, which for a one-way search is its end.
    Reached(u32),
    /// Everything that can be reached has been tried.
    Exhausted,
}

impl Search {
    /// A search that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers a query, however long it takes.
    ///
    /// # Errors
    /// As for [`start`](Self::start) and [`resume`](Self::resume).
    pub fn find<G: Graph + ?Sized>(
        &mut self,
        graph: &G,
        query: Query<'_, G::Node>,
    ) -> Result<Outcome<G::Node>, Error> {
        self.start(graph, query)?;
        self.resume(graph, u64::MAX)
    }

    /// Takes up a query, in place of any earlier one. [`resume`](Self::resume) does the work.
    ///
    /// # Errors
    /// [`Error::OffMap`], [`Error::NoGoal`], [`Error::BadWeight`], [`Error::TooManyNodes`] or
    /// [`Error::BadEstimate`]; and [`Error::Unsuited`] if the chosen algorithm does not apply.
    pub fn start<G: Graph + ?Sized>(
        &mut self,
        graph: &G,
        query: Query<'_, G::Node>,
    ) -> Result<(), Error> {
        self.cancel();
        if graph.node_count() > MAX_NODES {
            return Err(Error::TooManyNodes { count: graph.node_count() });
        }
        self.start = checked::index_of(graph, "start", query.start)?;
        self.goals.reset(graph, query.goals(), query.or_closest)?;
        self.algorithm = self.choose_algorithm(graph, query)?;
        (self.node_count, self.edition) = (graph.node_count(), graph.edition());

        self.progress = if graph.is_blocked(query.start) {
            Progress::Blocked(End::Start)
        } else if self.goals.targets.is_empty() && !query.or_closest {
            Progress::Blocked(End::Goal)
        } else {
            self.plant_roots(graph)?;
            Progress::Searching
        };
        Ok(())
    }

    /// Goes on with the query, and expands at most `budget` nodes.
    ///
    /// However the budget is sliced, the outcome is the same. Once the search has ended, this
    /// returns its outcome again. Give it the graph, and the heuristic, that it began with.
    ///
    /// # Errors
    /// [`Error::NotStarted`] or [`Error::MapChanged`], which leave the search as it was. A fault in
    /// the graph cancels it: [`Error::BadStepCost`], [`Error::BelowCheapestStep`],
    /// [`Error::CostOverflow`], [`Error::BadEstimate`] or [`Error::OffMap`].
    pub fn resume<G: Graph + ?Sized>(
        &mut self,
        graph: &G,
        budget: u64,
    ) -> Result<Outcome<G::Node>, Error> {
        self.check_graph(graph)?;
        if self.progress == Progress::Searching {
            self.progress = self.advance(graph, budget).inspect_err(|_| self.cancel())?;
        }
        Ok(match (self.progress, self.goals.closest) {
            (Progress::Idle, _) => return Err(Error::NotStarted),
            (Progress::Blocked(end), _) => Outcome::Blocked(end),
            (Progress::Searching, _) => Outcome::OutOfBudget,
            (Progress::Exhausted, None) => Outcome::Unreachable,
            (Progress::Exhausted, Some(closest)) => {
                Outcome::Closest(self.path_through(graph, closest.index)?)
            }
            (Progress::Reached(index), _) => {
                let path = self.path_through(graph, index)?;
                let end = checked::index_of(graph, "goal", path.end())?;
                match self.goals.wanted.binary_search(&end) {
                    Ok(_) => Outcome::Found(path),
                    Err(_) => Outcome::Closest(path),
                }
            }
        })
    }

    /// Drops the query, and keeps the memory for the next.
    pub fn cancel(&mut self) {
        (self.progress, self.expanded, self.meeting) = (Progress::Idle, 0, Meeting::default());
        self.goals.closest = None;
        self.forward.reset(0);
        self.backward.reset(0);
    }

    fn choose_algorithm<G: Graph + ?Sized>(
        &self,
        graph: &G,
        query: Query<'_, G::Node>,
    ) -> Result<Algorithm, Error> {
        let unsuited = |algorithm, needs| Err(Error::Unsuited { algorithm, needs });
        let can_jump = jumpable(graph).is_some();
        match query.algorithm {
            Algorithm::Weighted(weight) if !(1.0..f64::INFINITY).contains(&weight) => {
                Err(Error::BadWeight { weight })
            }
            Algorithm::Bidirectional if graph.steps_into(query.start).is_none() => {
                unsuited("a bidirectional search", "a graph that implements `steps_into`")
            }
            Algorithm::JumpPoint if !can_jump => unsuited(
                "jump point search",
                "a BitGrid with eight neighbours, no corner cutting, and its own heuristic",
            ),
            Algorithm::JumpPoint if self.goals.wanted.len() > 1 => {
                unsuited("jump point search", "a single goal")
            }
            Algorithm::Auto | Algorithm::JumpPoint => {
                let jumps = can_jump && self.goals.targets.len() == 1;
                Ok(if jumps { Algorithm::JumpPoint } else { Algorithm::AStar })
            }
            algorithm => Ok(algorithm),
        }
    }

    fn plant_roots<G: Graph + ?Sized>(&mut self, graph: &G) -> Result<(), Error> {
        // The root comes out first whatever its priority, but jump point search reads its reach
        // from it.
        let priority = match self.algorithm {
            Algorithm::JumpPoint => self
                .goals
                .estimator(graph)
                .remaining(graph.node_at(self.start as usize), &self.goals)?,
            _ => 0.0,
        };
        self.forward.reset(self.node_count);
        self.forward.open(self.start, 0.0, self.start, priority);
        if self.algorithm == Algorithm::Bidirectional {
            self.backward.reset(self.node_count);
            bidirectional::begin(self, graph).inspect_err(|_| self.cancel())?;
        }
        Ok(())
    }

    fn advance<G: Graph + ?Sized>(&mut self, graph: &G, budget: u64) -> Result<Progress, Error> {
        match self.algorithm {
            Algorithm::Dijkstra => dijkstra::advance(self, graph, budget),
            Algorithm::AStar | Algorithm::Auto => match jumpable(graph) {
                Some(grid) => canonical::advance(self, grid, budget),
                None => astar::advance(self, graph, budget),
            },
            Algorithm::Weighted(weight) => weighted::advance(self, graph, budget, weight),
            Algorithm::Bidirectional => bidirectional::advance(self, graph, budget),
            Algorithm::JumpPoint => {
                let expanded_before = self.expanded;
                let grid = jumpable(graph).ok_or(Error::MapChanged)?;
                match jump_point::advance(self, grid, budget) {
                    // Jumps pass over the cell that is closest to an unreachable goal. To find
                    // it, begin again with a search that visits them all.
                    Progress::Exhausted if self.goals.or_closest => {
                        self.algorithm = Algorithm::AStar;
                        self.plant_roots(graph)?;
                        canonical::advance(self, grid, budget - (self.expanded - expanded_before))
                    }
                    progress => Ok(progress),
                }
            }
        }
    }

    fn check_graph<G: Graph + ?Sized>(&self, graph: &G) -> Result<(), Error> {
        if self.progress == Progress::Idle {
            Err(Error::NotStarted)
        } else if (graph.node_count(), graph.edition()) != (self.node_count, self.edition) {
            Err(Error::MapChanged)
        } else {
            Ok(())
        }
    }
}

/// The graph's packed bits, if jump point search applies to them.
fn jumpable<G: Graph + ?Sized>(graph: &G) -> Option<&BitGrid> {
    graph
        .packed_bits()
        .filter(|bits| bits.moves() == Moves::Eight && bits.node_count() == graph.node_count())
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("algorithm", &self.algorithm)
            .field("progress", &self.progress)
            .field("expanded", &self.expanded)
            .finish_non_exhaustive()
    }
}
