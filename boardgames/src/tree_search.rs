//! Monte Carlo tree search (UCT), for games that have no evaluation.
//!
//! Each round goes down a tree of the moves tried so far, adds to it, plays the game out at random,
//! and credits the result to every move on the way. Going down, it takes the move with the highest UCB1,
//!
//! share of points + exploration × √(ln(the parent's visits) ÷ its visits)
//!
//! so good moves get most of the rounds, and none is neglected for ever. With enough rounds it plays
//! as minimax does. It is weak where one forced line decides the game: prefer the engine there.

use alloc::vec::Vec;
use core::ops::Range;

use crate::error::reserve;
use crate::playout::{generator, half_points, play_out};
use crate::{Error, Game, Outcome, Progress, Side};

/// A search from one position, which can be resumed at any time.
///
/// ```
/// use npcraft_boardgames::TreeSearch;
/// use npcraft_boardgames::connect4::ConnectFour;
///
/// let mut search = TreeSearch::new("4455".parse::<ConnectFour>()?, 7);
/// for _frame in 0..20 {
///     search.resume(20_000);
/// }
/// assert!(matches!(search.best_move(), Some(2 | 5))); // Three in a row, open at both ends.
/// # Ok::<(), npcraft_boardgames::Error>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TreeSearch<G: Game> {
    root: G,
    /// The root is the first. The children of a node lie side by side, in the order of its moves.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "checked_tree"))]
    tree: Vec<Node>,
    /// The most nodes in the tree.
    capacity: u32,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "checked_exploration"))]
    exploration: f32,
    seed: u64,
    /// The positions visited, and how many all budgets so far allow.
    nodes: u64,
    allowance: u64,
    #[cfg_attr(feature = "serde", serde(skip, default = "Scratch::default"))]
    scratch: Scratch<G>,
}

#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Node {
    children: Range<u32>,
    visits: u64,
    /// For the side that moved to get here.
    half_points: u64,
}

#[derive(Debug, Clone)]
struct Scratch<G: Game> {
    position: Option<G>,
    moves: Vec<G::Move>,
    /// The nodes of this round, each with the side that chose it.
    path: Vec<(usize, Side)>,
}

impl<G: Game> Default for Scratch<G> {
    fn default() -> Self {
        Self { position: None, moves: Vec::new(), path: Vec::new() }
    }
}

/// How one of the root's moves has done.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MoveStatistics<Move> {
    /// The move.
    pub chosen: Move,
    /// The playouts that began with it.
    pub playouts: u64,
    /// Its share of their points, from 0 to 1, where a draw counts half. With no playouts, 0.
    pub score: f64,
}

impl<G: Game> TreeSearch<G> {
    /// A search that has not begun, with a tree of at most 16 MiB.
    pub fn new(root: G, seed: u64) -> Self {
        let (tree, capacity) =
            (Vec::from([Node::default()]), ((16 << 20) / size_of::<Node>()) as u32);
        Self {
            root,
            tree,
            capacity,
            exploration: 1.0,
            seed,
            nodes: 0,
            allowance: 0,
            scratch: Scratch::default(),
        }
    }

    /// Caps the tree, and reserves it. A full tree stops growing, and the search goes on within it.
    /// The root's own moves always get their nodes, of 24 bytes each.
    ///
    /// # Errors
    /// [`Error::BadSize`].
    pub fn with_max_bytes(mut self, bytes: usize) -> Result<Self, Error> {
        self.capacity = u32::try_from(bytes / size_of::<Node>()).unwrap_or(u32::MAX);
        let mut tree = reserve(self.capacity as usize, bytes, size_of::<Node>())?;
        tree.append(&mut self.tree);
        Ok(Self { tree, ..self })
    }

    /// Sets how much a move gains from being seldom tried, from 0 to 100. The default is 1. Less looks
    /// deeper into the favourite, and may miss a better one.
    ///
    /// # Errors
    /// [`Error::BadValue`].
    pub fn with_exploration(self, exploration: f32) -> Result<Self, Error> {
        Ok(Self { exploration: check_exploration(exploration)?, ..self })
    }

    /// Starts again from another position, with the same settings and memory.
    pub fn start(&mut self, root: G, seed: u64) {
        (self.root, self.seed, self.nodes, self.allowance) = (root, seed, 0, 0);
        self.tree.clear();
        self.tree.push(Node::default());
    }

    /// Visits about `budget` more positions, those of playouts included. A round is never cut short;
    /// what it overspends comes off the next budget, so slices give the same result as their sum.
    /// It is finished only if the game is.
    pub fn resume(&mut self, budget: u64) -> Progress {
        self.resume_until(budget, || false)
    }

    /// Like [`resume`](Self::resume), but asks `should_stop` before each round. That can read a clock,
    /// or a flag that another thread sets.
    pub fn resume_until(&mut self, budget: u64, mut should_stop: impl FnMut() -> bool) -> Progress {
        self.scratch.moves.clear();
        if self.root.outcome().is_none() {
            self.root.moves(&mut self.scratch.moves);
        }
        if self.scratch.moves.is_empty() {
            return Progress::Finished;
        }
        // Only a debt is carried over, whatever a save claims.
        self.allowance = self.allowance.min(self.nodes).saturating_add(budget);
        while self.nodes < self.allowance && !should_stop() {
            self.round();
        }
        self.allowance = self.allowance.min(self.nodes);
        Progress::Paused
    }

    /// Does this many more rounds, whatever their nodes.
    pub fn play_rounds(&mut self, rounds: u64) {
        (0..rounds).for_each(|_| self.round());
        self.allowance = self.nodes;
    }

    /// The move with the most playouts, or the first of those. Only a finished game has none.
    pub fn best_move(&self) -> Option<G::Move> {
        self.statistics()
            .into_iter()
            .rev()
            .max_by_key(|entry| entry.playouts)
            .map(|entry| entry.chosen)
    }

    /// One entry for each legal move.
    pub fn statistics(&self) -> Vec<MoveStatistics<G::Move>> {
        let mut children = self.children(0).iter();
        let entry = |chosen| {
            let Node { visits, half_points, .. } = children.next().cloned().unwrap_or_default();
            MoveStatistics {
                chosen,
                playouts: visits,
                score: half_points as f64 / 2.0 / visits.max(1) as f64,
            }
        };
        self.root.legal_moves().into_iter().map(entry).collect()
    }

    /// The most tried move, its most tried reply, and so on.
    pub fn line(&self) -> Vec<G::Move> {
        let (mut position, mut node, mut line) = (self.root.clone(), 0, Vec::new());
        while let Some((index, _)) = (self.children(node).iter().enumerate().rev())
            .filter(|(_, child)| child.visits > 0)
            .max_by_key(|(_, child)| child.visits)
            && let Some(&chosen) = position.legal_moves().get(index)
        {
            position.play(chosen);
            line.push(chosen);
            node = self.tree[node].children.start as usize + index;
        }
        line
    }

    /// The positions visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The rounds so far.
    pub fn playouts(&self) -> u64 {
        self.tree[0].visits
    }

    fn round(&mut self) {
        let mut position = self.scratch.position.take().unwrap_or_else(|| self.root.clone());
        position.clone_from(&self.root);
        self.descend(&mut position);
        let mut random = generator(self.seed, self.playouts());
        let (outcome, length) = play_out(&mut position, &mut random, &mut self.scratch.moves);
        self.credit(outcome);
        self.nodes = self.nodes.saturating_add(self.scratch.path.len() as u64 + length);
        self.scratch.position = Some(position);
    }

    /// Plays down the tree, as far as a node that has had no playout.
    fn descend(&mut self, position: &mut G) {
        let mut node = 0;
        self.scratch.path.clear();
        self.scratch.path.push((0, position.side_to_move()));
        while (node == 0 || self.tree[node].visits > 0) && position.outcome().is_none() {
            self.scratch.moves.clear();
            position.moves(&mut self.scratch.moves);
            if self.tree[node].children.is_empty() {
                self.expand(node, self.scratch.moves.len());
            }
            // A node holds no move, which keeps it small, and the moves of a damaged save legal.
            let Some(index) =
                self.most_promising(node).filter(|&index| index < self.scratch.moves.len())
            else {
                return;
            };
            node = self.tree[node].children.start as usize + index;
            self.scratch.path.push((node, position.side_to_move()));
            position.play(self.scratch.moves[index]);
        }
    }

    fn expand(&mut self, node: usize, count: usize) {
        let (start, end, capacity) =
            (self.tree.len(), self.tree.len() + count, self.capacity as usize);
        if end <= capacity || node == 0 {
            if end > self.tree.capacity() {
                // It doubles, but never past the cap.
                self.tree.reserve_exact((2 * end).min(capacity).max(end) - start);
            }
            self.tree.resize(end, Node::default());
            self.tree[node].children = start as u32..end as u32;
        }
    }

    /// The index among the children. One that is untried comes first.
    fn most_promising(&self, node: usize) -> Option<usize> {
        let log_visits = libm::logf(self.tree[node].visits as f32);
        let promise = |child: &Node| match child.visits as f32 {
            0.0 => f32::INFINITY,
            visits => {
                child.half_points as f32 / 2.0 / visits
                    + self.exploration * libm::sqrtf(log_visits / visits)
            }
        };
        let promises = self.children(node).iter().map(promise).enumerate();
        promises
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map(|(index, _)| index)
    }

    fn credit(&mut self, outcome: Outcome) {
        for &(node, side) in &self.scratch.path {
            let node = &mut self.tree[node];
            node.visits = node.visits.saturating_add(1);
            node.half_points = node.half_points.saturating_add(half_points(outcome, side));
        }
    }

    fn children(&self, node: usize) -> &[Node] {
        let Range { start, end } = self.tree[node].children;
        &self.tree[start as usize..end as usize]
    }
}

fn check_exploration(exploration: f32) -> Result<f32, Error> {
    let refusal =
        Error::BadValue { name: "exploration", value: exploration, expected: "from 0 to 100" };
    let is_sound = (0.0..=100.0).contains(&exploration);
    if is_sound { Ok(exploration) } else { Err(refusal) }
}

#[cfg(feature = "serde")]
fn checked_exploration<'de, D: serde::Deserializer<'de>>(saved: D) -> Result<f32, D::Error> {
    check_exploration(serde::Deserialize::deserialize(saved)?).map_err(serde::de::Error::custom)
}

/// Children must come after their parent, or a descent might never end.
#[cfg(feature = "serde")]
fn checked_tree<'de, D: serde::Deserializer<'de>>(saved: D) -> Result<Vec<Node>, D::Error> {
    let tree: Vec<Node> = serde::Deserialize::deserialize(saved)?;
    let is_sound = |(index, Node { children, .. }): (usize, &Node)| {
        (children.start as usize > index || children.end == 0)
            && tree.get(children.start as usize..children.end as usize).is_some()
    };
    let is_whole = !tree.is_empty() && tree.iter().enumerate().all(is_sound);
    if is_whole { Ok(tree) } else { Err(serde::de::Error::custom("the tree is damaged")) }
}
