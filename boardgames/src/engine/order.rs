//! Which move to try first. No order changes a value, and a good one saves most of the work.
//!
//! The first is the move that was best here before. Far from the leaves, the others follow by the
//! evaluation of what they lead to. Near the leaves that would cost more than it saves. There the next
//! is the **killer**: the move that last refuted something at this ply, and often does so again.

use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::guide::leaf_value;
use crate::{Game, Guide};

/// Moves are sorted by evaluation where at least this much depth is left.
const SORTING_DEPTH: u32 = 3;

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Order<Move> {
    /// The moves of every frame, one list after the other.
    pub candidates: Vec<Candidate<Move>>,
    /// By ply.
    pub killers: Vec<Option<Move>>,
    #[cfg_attr(feature = "serde", serde(skip, default = "Vec::new"))]
    moves: Vec<Move>,
}

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Candidate<Move> {
    pub chosen: Move,
    /// Its place in the game's own order.
    pub index: u16,
    promise: i32,
}

impl<Move: Copy + Eq> Order<Move> {
    pub fn new() -> Self {
        Self { candidates: Vec::new(), killers: Vec::new(), moves: Vec::new() }
    }

    pub fn reset(&mut self) {
        self.candidates.clear();
        self.killers.clear();
    }

    pub fn push_root<G: Game<Move = Move>>(
        &mut self,
        root: &G,
        favourite: Option<Move>,
        plies: usize,
    ) {
        self.killers.resize(plies, None);
        self.candidates.clear();
        self.push_by(root, |_, chosen| (Some(chosen) == favourite).into());
    }

    /// Appends the moves of a position. `remembered` is the index of the table's best move.
    #[inline]
    pub fn push<G: Game<Move = Move>>(
        &mut self,
        position: &G,
        spare: &mut G,
        guide: &impl Guide<G>,
        ply: usize,
        depth: u32,
        remembered: Option<u16>,
    ) {
        let killer = self.killers[ply];
        self.push_by(position, |index, chosen| {
            if Some(index) == remembered {
                i32::MAX
            } else if depth >= SORTING_DEPTH {
                spare.clone_from(position);
                spare.play(chosen);
                let value = leaf_value(spare, guide, 0, 0).unwrap_or_default();
                value.seen_by(spare.side_to_move() == position.side_to_move()).0
            } else {
                (Some(chosen) == killer).into()
            }
        });
    }

    #[inline]
    pub fn note_refutation(&mut self, ply: usize, chosen: Move) {
        self.killers[ply] = Some(chosen);
    }

    #[inline]
    fn push_by<G: Game<Move = Move>>(
        &mut self,
        position: &G,
        mut promise: impl FnMut(u16, Move) -> i32,
    ) {
        self.moves.clear();
        position.moves(&mut self.moves);
        let first = self.candidates.len();
        self.candidates.extend(self.moves.iter().enumerate().map(|(index, &chosen)| Candidate {
            chosen,
            index: index as u16,
            promise: promise(index as u16, chosen),
        }));
        self.candidates[first..]
            .sort_unstable_by_key(|candidate| (Reverse(candidate.promise), candidate.index));
    }
}
