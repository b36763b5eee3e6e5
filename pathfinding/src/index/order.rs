//! Chooses the order of the hubs, which decides how large the labels are.
//!
//! A good hub lies on many shortest routes that no hub covers yet, as a bridge does. To count all
//! routes would take too long, so they are sampled: a pruned search from a random corner gives a
//! tree of uncovered routes, and a corner lies on as many of them as its subtree has corners.
//! Choose the corner with the most, cut its subtrees off, and go on.
//!
//! Once most of the sample is covered, the rest says little, and a new **round** takes a fresh one.
//! Its trees are smaller, since more is pruned, so the same effort buys many more of them.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;

use super::labelling::Branch;
use crate::grid::scramble;

/// A round samples until each corner that is left is in about this many trees.
const TREES_PER_CORNER: usize = 4;
/// A round ends when this share of its sample is still uncovered.
const LEFT_AT_END: usize = 4;
/// With trees this small on average the order matters little, and the round is the last.
const SMALL_TREE: usize = 16;

const NONE: u32 = u32::MAX;

/// The trees of one round.
#[derive(Clone, Default)]
pub(super) struct Sample {
    /// The corners that are no hubs yet, in a random order. The first are the trees' roots.
    candidates: Vec<u32>,
    trees: usize,
    planned: usize,
    /// Each tree in depth-first order, so a subtree is a run of nodes.
    nodes: Vec<Node>,
    /// For each corner, the last of its nodes.
    last_node: Vec<u32>,
    uncovered: usize,
    /// Each candidate with its score, which may have fallen since it was worked out.
    ranking: BinaryHeap<(u64, u32)>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Node {
    parent: u32,
    /// The size of its subtree, and how much of that is uncovered.
    size: u32,
    uncovered: u32,
    /// The same corner in an earlier tree.
    twin: u32,
}

impl Sample {
    /// Begins a round.
    pub fn new(mut candidates: Vec<u32>, corner_count: usize) -> Self {
        let round = (candidates.len() as u64) << 32;
        candidates.sort_by_cached_key(|&corner| scramble(round | u64::from(corner)));
        Self { candidates, last_node: vec![NONE; corner_count], ..Self::default() }
    }

    /// Where to grow the next tree, unless there are enough.
    pub fn next_root(&mut self) -> Option<u32> {
        let wanted = TREES_PER_CORNER * self.candidates.len();
        if self.trees == self.planned && self.nodes.len() < wanted {
            // Judge by the trees so far how many more it takes, and grow those row by row: each
            // then finds the labels of its neighbourhood in the cache.
            let missing = (wanted - self.nodes.len()) as u64;
            let more = (missing * self.trees as u64 / self.nodes.len().max(1) as u64) as usize;
            self.planned += more.min(16 * self.trees) + 1;
            self.planned = self.planned.min(self.candidates.len());
            self.candidates[self.trees..self.planned].sort_unstable();
        }
        self.candidates[..self.planned].get(self.trees).copied()
    }

    pub fn add_tree(&mut self, tree: &[Branch]) {
        let mut sizes = vec![1; tree.len()];
        for (place, branch) in tree.iter().enumerate().skip(1).rev() {
            sizes[branch.parent as usize] += sizes[place];
        }
        let first = self.nodes.len() as u32;
        self.nodes.resize(self.nodes.len() + tree.len(), Node::default());
        // For each branch: its node, and the first node that none of its children has taken.
        let mut placed: Vec<(u32, u32)> = Vec::with_capacity(tree.len());
        for (branch, size) in tree.iter().zip(sizes) {
            let (parent, node) = match placed.get_mut(branch.parent as usize) {
                Some((parent, free)) => (*parent, core::mem::replace(free, *free + size)),
                None => (NONE, first),
            };
            placed.push((node, node + 1));
            let twin = core::mem::replace(&mut self.last_node[branch.corner as usize], node);
            self.nodes[node as usize] = Node { parent, size, uncovered: size, twin };
        }
        (self.trees, self.uncovered) = (self.trees + 1, self.nodes.len());
    }

    /// Ends the sampling.
    pub fn rank(&mut self) {
        self.ranking = self.candidates.iter().map(|&corner| (self.score(corner), corner)).collect();
    }

    /// The best hub, unless the round is over. Of two as good, the later corner wins.
    pub fn next_hub(&mut self) -> Option<u32> {
        let is_last_round = self.nodes.len() <= SMALL_TREE * self.trees;
        if !is_last_round && self.uncovered * LEFT_AT_END < self.nodes.len() {
            return None;
        }
        // Scores only fall. So if the first is still right, it is the best.
        loop {
            let (old_score, corner) = self.ranking.pop()?;
            let score = self.score(corner);
            if score == old_score {
                self.cover(corner);
                return Some(corner);
            }
            self.ranking.push((score, corner));
        }
    }

    /// The candidates for the next round.
    pub fn corners_left(&self) -> Vec<u32> {
        self.ranking.iter().map(|&(_, corner)| corner).collect()
    }

    /// A corner near a root lies on most routes of that one tree, by luck. So its best tree counts
    /// for less than the others.
    fn score(&self, corner: u32) -> u64 {
        let (mut node, mut total, mut most) = (self.last_node[corner as usize], 0, 0);
        while let Some(&Node { uncovered, twin, .. }) = self.nodes.get(node as usize) {
            (node, total, most) = (twin, total + u64::from(uncovered), most.max(uncovered.into()));
        }
        8 * (total - most) + most
    }

    fn cover(&mut self, corner: u32) {
        let mut node = self.last_node[corner as usize];
        while let Some(&Node { mut parent, size, uncovered, twin }) = self.nodes.get(node as usize)
        {
            if uncovered > 0 {
                self.uncovered -= uncovered as usize;
                let subtree = &mut self.nodes[node as usize..][..size as usize];
                subtree.iter_mut().for_each(|below| below.uncovered = 0);
                while let Some(above) = self.nodes.get_mut(parent as usize) {
                    above.uncovered -= uncovered;
                    parent = above.parent;
                }
            }
            node = twin;
        }
    }
}
