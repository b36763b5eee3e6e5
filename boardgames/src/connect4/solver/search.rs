//! The null-window search: is this position's score at least some target?
//!
//! That is a far cheaper question than what the score is. Any move that reaches the target settles it, and
//! the cheap ways to find one come first: a fork, parity, and then the table.

use fearless_simd::Simd;

use super::children::{Children, LANES, Node};
use super::table::{Place, Table};
use super::{Bounds, win_with};
use crate::connect4::bits::Bits;

/// The caller is asked whether to go on after this many nodes.
const SLICE: u64 = 1 << 12;

/// From this many stones on, a position so seldom meets its mirror image that looking does not pay.
const MIRRORED_BELOW: i64 = 14;

/// A position with at most this many empty cells is soon solved and seldom met again. It goes to the small
/// table, which spares a wait for memory that would take longer than the node itself.
const LATE: i64 = 22;

/// Stands for the result of a search that was stopped.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stopped;

pub(super) struct Search<'a, const W: usize, const H: usize> {
    /// For positions with many empty cells, and with few.
    pub tables: [&'a Table; 2],
    pub nodes: u64,
    /// Takes the nodes so far.
    pub should_stop: &'a mut dyn FnMut(u64) -> bool,
    /// Not zero for a helper on another thread. It then shuffles the moves that are not the first.
    pub shuffle: u64,
}

impl<'a, const W: usize, const H: usize> Search<'a, W, H> {
    /// A score of at least `target` is a lower bound on the true one, and any other an upper bound.
    pub fn probe<S: Simd>(&mut self, simd: S, node: &Node, target: i32) -> Result<i32, Stopped> {
        simd.vectorize(
            #[inline(always)]
            || match W <= LANES {
                true => self.probe_with::<S, LANES>(simd, node, target),
                false => self.probe_with::<S, { 2 * LANES }>(simd, node, target),
            },
        )
    }

    #[inline(always)]
    fn probe_with<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        node: &Node,
        target: i32,
    ) -> Result<i32, Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(SLICE) && (self.should_stop)(self.nodes) {
            return Err(Stopped);
        }
        // Neither side wins with its next stone. On a board that is nearly full, both bounds are a draw.
        let win_in = |moves: i64| win_with::<W, H>(node.stones + moves) as i32;
        if target <= -win_in(4) {
            return Ok(-win_in(4));
        } else if target > win_in(3) {
            return Ok(win_in(3));
        }

        let mut children = Children::<N>::of::<W, H>(node);
        if children.has_fork {
            return Ok(win_in(3));
        } else if target > win_in(5) {
            return Ok(win_in(5));
        } else if children.assured as i32 >= target {
            return Ok(children.assured as i32);
        }

        // All the children's entries are read before any is used, so the waits for memory overlap.
        let (mut best, mut assured) = (-win_in(4), i32::MIN);
        let mut cells = node.safe;
        while cells != 0 {
            let (cell, column) =
                (cells & cells.wrapping_neg(), cells.trailing_zeros() as usize / (H + 1) % N);
            cells ^= cell;
            let Bounds { lowest, highest } =
                self.place(node.own ^ node.taken, node.taken | cell, node.stones + 1).bounds();
            assured = assured.max(-highest);
            let is_hopeless = -lowest < target;
            best = best.max(if is_hopeless { -lowest } else { best });
            children.promises[column] &= u64::from(is_hopeless).wrapping_sub(1);
        }

        let before = self.nodes;
        best = if assured >= target { assured } else { best };
        while best < target
            && let Some(column) = take_highest(&mut children.promises)
        {
            let child = children.node(node, column);
            let is_early = (W * H) as i64 - child.stones > LATE;
            // Another thread may have settled it since.
            let known = is_early.then(|| self.place(child.own, child.taken, child.stones).bounds());
            let score = match known {
                Some(Bounds { highest, .. }) if -highest >= target => highest,
                Some(Bounds { lowest, .. }) if -lowest < target => lowest,
                _ => self.probe(simd, &child, 1 - target)?,
            };
            best = best.max(-score);
            if self.shuffle != 0 && is_early {
                self.shuffle_rest(&mut children.promises);
            }
        }

        let place = self.place(node.own, node.taken, node.stones);
        let known = place.bounds();
        let bounds = if best >= target {
            Bounds { lowest: best, ..known }
        } else {
            Bounds { highest: best, ..known }
        };
        place.store(bounds, self.nodes - before);
        Ok(best)
    }

    /// Once the first move has failed, probably all will. So threads share them out, through the table.
    fn shuffle_rest(&mut self, promises: &mut [u64]) {
        for promise in promises.iter_mut().filter(|promise| **promise != 0) {
            self.shuffle = self.shuffle.wrapping_mul(0x5851_f42d_4c95_7f2d) | 1;
            *promise = (*promise & 0xff) | (self.shuffle >> 56) << 8;
        }
    }

    #[inline(always)]
    fn place(&self, own: u64, taken: u64, stones: i64) -> Place<'a> {
        let key = own + taken;
        let key = if stones < MIRRORED_BELOW { key.min(Bits::<W, H>::mirrored(key)) } else { key };
        self.tables[usize::from((W * H) as i64 - stones <= LATE)].place(key)
    }
}

/// Strikes out the highest promise, and returns its column. Most searches end after one, so sorting
/// would be wasted.
#[inline(always)]
fn take_highest<const N: usize>(promises: &mut [u64; N]) -> Option<usize> {
    let highest = promises.iter().copied().fold(0, u64::max);
    promises
        .iter_mut()
        .for_each(|promise| *promise = if *promise == highest { 0 } else { *promise });
    (highest != 0).then_some(highest as usize % N)
}
