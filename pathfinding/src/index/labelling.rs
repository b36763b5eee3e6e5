//! Makes the labels, by pruned landmark labelling.
//!
//! Take the corners one by one as hubs. From each, run Dijkstra's search, and add the hub to the
//! label of every corner that the search closes. That alone would store all pairs. But where the
//! labels so far already give as short a route to a corner, an earlier hub covers that corner, and
//! all that lies beyond it: so the search is **pruned** there. The first searches cover the map,
//! and the later ones hardly leave their street. `order.rs` chooses which hubs come first.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::edges::Edges;
use super::labels::{Entry, Labels, Link, TOO_FAR};

/// A corner that a pruned search has closed, and has not pruned.
#[derive(Debug, Clone, Copy)]
pub(super) struct Branch {
    pub corner: u32,
    pub distance: u32,
    /// The place of the branch before this one. A root is its own parent.
    pub parent: u32,
}

/// A distance or a label has outgrown the bits that hold it.
#[derive(Debug)]
pub(super) struct Overflow;

/// The labels while they grow, and the search that grows them.
#[derive(Clone)]
pub(super) struct Labelling {
    labels: Vec<Vec<Entry>>,
    /// For each entry in the order of its making: its own name, and where it links to.
    links: Vec<[Link; 2]>,
    hub_count: u32,

    /// What the search has closed so far, parents before children.
    pub tree: Vec<Branch>,
    root: u32,
    /// The root's label, spread out by hub.
    from_root: Vec<u32>,
    /// For each corner, the best distance so far and the branch that it comes from.
    best: Vec<(u32, u32)>,
    seen: Vec<u32>,
    /// The distance in the high half, and the corner in the low.
    queue: BinaryHeap<Reverse<u64>>,
}

const UNSEEN: (u32, u32) = (u32::MAX, 0);

impl Labelling {
    pub fn new(corner_count: usize) -> Self {
        Self {
            labels: vec![Vec::new(); corner_count],
            links: Vec::new(),
            hub_count: 0,
            tree: Vec::new(),
            root: 0,
            from_root: vec![TOO_FAR; corner_count],
            best: vec![UNSEEN; corner_count],
            seen: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// What the labels so far would take, once they are packed.
    pub fn bytes(&self) -> usize {
        Labels::bytes_for(self.labels.len(), self.links.len())
    }

    /// Begins a search, in place of the last one.
    pub fn plant(&mut self, root: u32) {
        for entry in &self.labels[self.root as usize] {
            self.from_root[entry.hub as usize] = TOO_FAR;
        }
        for entry in &self.labels[root as usize] {
            self.from_root[entry.hub as usize] = entry.distance;
        }
        self.seen.drain(..).for_each(|corner| self.best[corner as usize] = UNSEEN);
        self.tree.clear();
        (self.root, self.best[root as usize]) = (root, (0, 0));
        self.seen.push(root);
        self.queue.push(Reverse(root.into()));
    }

    pub fn is_searching(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Takes one corner from the queue.
    #[inline]
    pub fn expand(&mut self, edges: &Edges) -> Result<(), Overflow> {
        let Some(Reverse(key)) = self.queue.pop() else { return Ok(()) };
        let (distance, corner) = ((key >> 32) as u32, key as u32);
        let (best, parent) = self.best[corner as usize];
        if distance >= TOO_FAR {
            return Err(Overflow);
        }
        if distance > best || self.is_covered(corner, distance) {
            return Ok(());
        }
        let place = self.tree.len() as u32;
        self.tree.push(Branch { corner, distance, parent });
        for edge in edges.from(corner) {
            let (best, further) = (&mut self.best[edge.to as usize], distance + edge.length);
            if further < best.0 {
                if *best == UNSEEN {
                    self.seen.push(edge.to);
                }
                *best = (further, place);
                self.queue.push(Reverse(u64::from(further) << 32 | u64::from(edge.to)));
            }
        }
        Ok(())
    }

    /// Whether the labels already join the root to a corner within `distance`.
    #[inline]
    fn is_covered(&self, corner: u32, distance: u32) -> bool {
        // The latest hubs are the nearest, and so the likeliest to lie between the two.
        let mut entries = self.labels[corner as usize].iter().rev();
        entries.any(|entry| self.from_root[entry.hub as usize] + entry.distance <= distance)
    }

    /// Makes the root of a finished search a hub of every corner in its tree.
    pub fn add_hub(&mut self) -> Result<(), Overflow> {
        for &Branch { corner, distance, parent } in &self.tree {
            let label = &mut self.labels[corner as usize];
            if label.len() == Link::MOST_PLACES {
                return Err(Overflow);
            }
            label.push(Entry { hub: self.hub_count, distance });
            let last_of = |corner: u32| Link::new(corner, self.labels[corner as usize].len() - 1);
            self.links.push([last_of(corner), last_of(self.tree[parent as usize].corner)]);
        }
        self.hub_count += 1;
        Ok(())
    }

    pub fn pack(&self) -> Labels {
        let mut labels = Labels {
            entries: Vec::with_capacity(self.links.len()),
            onward: vec![Link(0); self.links.len()],
            starts: Vec::with_capacity(self.labels.len() + 1),
        };
        for label in &self.labels {
            labels.starts.push(labels.entries.len() as u32);
            labels.entries.extend(label);
        }
        labels.starts.push(labels.entries.len() as u32);
        for &[own, onward] in &self.links {
            labels.onward[labels.starts[own.corner() as usize] as usize + own.place()] = onward;
        }
        labels
    }
}
