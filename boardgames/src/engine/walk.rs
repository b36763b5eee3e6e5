//! One search to one depth.
//!
//! It is the recursion of `alpha_beta.rs`, with each call's variables in a frame of our own. So it can
//! stop between any two nodes, and go on in the next frame of a game.

use alloc::vec::Vec;

use super::order::{Candidate, Order};
use super::table::{Bound, Entry, Table};
use crate::alpha_beta::extend_line;
use crate::guide::leaf_value;
use crate::{Game, Guide, Value};

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(
        serialize = "G: serde::Serialize, G::Move: serde::Serialize",
        deserialize = "G: serde::Deserialize<'de>, G::Move: serde::Deserialize<'de>"
    ))
)]
pub(super) struct Walk<G: Game> {
    /// From the root down. It is empty between two depths.
    pub frames: Vec<Frame>,
    /// By ply: the position, and its best line so far. Both outlast their frames, to be used again.
    pub positions: Vec<G>,
    pub lines: Vec<Vec<G::Move>>,
    pub order: Order<G::Move>,
    pub depth: u32,
    pub nodes: u64,
    /// Whether any value of this depth may rest on an evaluation.
    pub has_guessed: bool,
}

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Frame {
    alpha: Value,
    beta: Value,
    /// Its moves are the candidates from `first` on, and the one in hand is at `next`.
    pub first: usize,
    pub next: usize,
    best: Value,
    best_index: u16,
    bound: Bound,
    key: Option<u64>,
    /// Whether the move in hand has beaten alpha, and is now searched for its true value.
    is_measuring: bool,
}

impl Frame {
    /// The window for the move in hand. A null window is far cheaper, and tells only whether a move
    /// beats alpha. With good ordering, few do.
    #[inline]
    fn window(&self) -> (Value, Value) {
        let is_whole = self.next == self.first || self.is_measuring;
        (self.alpha, if is_whole { self.beta } else { Value(self.alpha.0 + 1) })
    }
}

impl<G: Game> Walk<G> {
    pub fn new() -> Self {
        let (frames, positions, lines) = Default::default();
        Self {
            frames,
            positions,
            lines,
            order: Order::new(),
            depth: 0,
            nodes: 0,
            has_guessed: false,
        }
    }

    pub fn reset(&mut self) {
        self.frames.clear();
        self.lines.iter_mut().for_each(Vec::clear);
        self.order.reset();
        self.nodes = 0;
    }

    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }

    /// `favourite` is the best move of the depth before.
    pub fn begin(&mut self, root: &G, depth: u32, favourite: Option<G::Move>) {
        let plies = self.positions.len().max(depth as usize + 2);
        self.positions.resize_with(plies, || root.clone());
        self.lines.resize_with(plies, Vec::new);
        self.positions[0].clone_from(root);
        self.lines[0].clear();
        (self.depth, self.has_guessed) = (depth, false);
        self.order.push_root(root, favourite, plies);
        self.push_frame(0, -Value::INFINITE, Value::INFINITE, None);
    }

    /// The root's value, or `None` if `nodes` reaches the limit first.
    pub fn resume(
        &mut self,
        guide: &impl Guide<G>,
        table: &mut Table,
        limit: u64,
    ) -> Option<Value> {
        while let Some(frame) = self.frames.last() {
            let value = if frame.next < self.order.candidates.len() {
                if self.nodes >= limit {
                    return None;
                }
                let Some(value) = self.enter(guide, table) else { continue };
                value
            } else {
                self.leave(table)
            };
            if self.frames.is_empty() {
                return Some(value);
            }
            self.take(value);
        }
        None
    }

    /// Plays the move in hand. Returns the value of the new position if that needs no search, and else
    /// gives it a frame.
    #[inline]
    fn enter(&mut self, guide: &impl Guide<G>, table: &Table) -> Option<Value> {
        let (ply, frame) = (self.frames.len(), self.frames.last()?);
        let [parent, position, ..] = &mut self.positions[ply - 1..] else {
            return Some(Value::ZERO);
        };
        position.clone_from(parent);
        position.play(self.order.candidates[frame.next].chosen);
        self.nodes += 1;
        self.lines[ply].clear();
        let depth = self.depth - ply as u32;
        if let Some(value) = leaf_value(position, guide, depth, ply as u32) {
            self.has_guessed |= depth == 0 && position.outcome().is_none();
            return Some(value);
        }

        let (low, high) = frame.window();
        let is_same_side = parent.side_to_move() == position.side_to_move();
        let (alpha, beta) = if is_same_side { (low, high) } else { (-high, -low) };
        let key = guide.key(position);
        let known = key.and_then(|key| table.get(key));
        // A deeper entry would be a better guess, but would make the value depend on the table's luck.
        // An exact one inside the window is searched again, for its line.
        if let Some(entry) = known.filter(|entry| u32::from(entry.depth) == depth) {
            let value = entry.value.delayed(ply as i32);
            if (value >= beta && entry.bound != Bound::AtMost)
                || (value <= alpha && entry.bound != Bound::AtLeast)
            {
                self.has_guessed = true;
                return Some(value);
            }
        }

        let first = self.order.candidates.len();
        let [position, spare, ..] = &mut self.positions[ply..] else { return Some(Value::ZERO) };
        self.order.push(position, spare, guide, ply, depth, known.map(|entry| entry.best));
        self.push_frame(first, alpha, beta, key);
        None
    }

    #[inline]
    fn push_frame(&mut self, first: usize, alpha: Value, beta: Value, key: Option<u64>) {
        // A position with no moves is a draw.
        let best = if first < self.order.candidates.len() { -Value::INFINITE } else { Value::ZERO };
        let bound = if best == Value::ZERO { Bound::Exactly } else { Bound::AtMost };
        self.frames.push(Frame {
            alpha,
            beta,
            first,
            next: first,
            best,
            best_index: 0,
            bound,
            key,
            is_measuring: false,
        });
    }

    /// Takes the value of the position after the move in hand.
    #[inline]
    fn take(&mut self, value: Value) {
        let ply = self.frames.len() - 1;
        let value = value
            .seen_by(self.positions[ply].side_to_move() == self.positions[ply + 1].side_to_move());
        let frame = &mut self.frames[ply];
        let is_only_a_bound = value >= frame.window().1 && ply as u32 + 1 < self.depth;
        frame.is_measuring = is_only_a_bound && value < frame.beta;
        if frame.is_measuring {
            return;
        }
        let Candidate { chosen, index, .. } = self.order.candidates[frame.next];
        frame.next += 1;
        if value > frame.best {
            (frame.best, frame.best_index) = (value, index);
        }
        if value >= frame.beta {
            (frame.bound, frame.next) = (Bound::AtLeast, self.order.candidates.len());
            self.order.note_refutation(ply, chosen);
        } else if value > frame.alpha {
            (frame.bound, frame.alpha) = (Bound::Exactly, value);
            extend_line(&mut self.lines, ply, chosen);
        }
    }

    /// Ends the last frame, and returns its value.
    #[inline]
    fn leave(&mut self, table: &mut Table) -> Value {
        let Some(Frame { first, best, best_index, bound, key, .. }) = self.frames.pop() else {
            return Value::ZERO;
        };
        self.order.candidates.truncate(first);
        if let Some(key) = key {
            let ply = self.frames.len() as u32;
            let (value, depth) = (best.delayed(-(ply as i32)), (self.depth - ply) as u8);
            table.put(Entry { key, value, best: best_index, depth, bound });
        }
        best
    }
}
