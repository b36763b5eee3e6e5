//! The third rung: alpha-beta that remembers, guesses well, and can stop at any time.
//!
//! - **Iterative deepening.** It searches to depth 2, then 4, and so on. So it always has a move, and
//!   each search tells the next which moves to try first. That saves more than the repeats cost.
//! - **A transposition table** (`table.rs`) keeps what was found of each position.
//! - **Move ordering** tries first the move that was best here before, and then those with the best
//!   record elsewhere (`history.rs`).
//! - **Null windows** (`walk.rs`): for every later move, it only asks whether that beats the first.

mod history;
#[cfg(feature = "serde")]
mod saved;
mod table;
mod walk;

use alloc::vec::Vec;

use fearless_simd::{Level, dispatch};
use table::Table;
use walk::Walk;

use crate::guide::leaf_value;
use crate::{Analysis, Error, Game, Guide, MAX_DEPTH, Progress, Value};

/// [`Engine::resume_until`] asks whether to stop after this many nodes.
const SLICE: u64 = 1024;

/// A search with a budget. At each depth its value is that of [`minimax`](crate::minimax), whatever the
/// size of its table.
///
/// ```
/// use npcraft_boardgames::connect4::{ConnectFour, evaluate};
/// use npcraft_boardgames::{Engine, Hashed, Progress};
///
/// let guide = Hashed(evaluate, ConnectFour::key);
/// let mut engine = Engine::new(1 << 20)?; // A table of 1 MiB.
/// engine.start("4455".parse()?, 10);
/// while engine.resume(&guide, 100) == Progress::Paused {
///     assert!(engine.best_move().is_some()); // Draw a frame.
/// }
/// assert_eq!(engine.analysis().value.to_string(), "win in 3");
/// # Ok::<(), npcraft_boardgames::Error>(())
/// ```
///
/// Keep it from move to move, and its table still helps. Always give it the same guide, or else
/// [`clear`](Self::clear) it.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(
        serialize = "G: serde::Serialize, G::Move: serde::Serialize",
        deserialize = "G: serde::Deserialize<'de>, G::Move: serde::Deserialize<'de>"
    ))
)]
pub struct Engine<G: Game> {
    table: Table,
    root: Option<G>,
    max_depth: u32,
    /// The search of the depth in hand.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "saved::checked_walk"))]
    walk: Walk<G>,
    /// The last depth that was completed, with its results.
    depth: u32,
    value: Value,
    line: Vec<G::Move>,
    is_finished: bool,
}

impl<G: Game> Engine<G> {
    /// An engine with nothing to search, and a table of at most this many bytes. Zero will do.
    ///
    /// # Errors
    /// [`Error::BadSize`].
    pub fn new(table_bytes: usize) -> Result<Self, Error> {
        let (table, walk, line) = (Table::new(table_bytes)?, Walk::new(), Vec::new());
        Ok(Self {
            table,
            root: None,
            max_depth: 0,
            walk,
            depth: 0,
            value: Value::ZERO,
            line,
            is_finished: true,
        })
    }

    /// Searches a position to a depth, in one call.
    pub fn analyze(
        &mut self,
        position: &G,
        guide: &impl Guide<G>,
        depth: u32,
    ) -> Analysis<G::Move> {
        self.start(position.clone(), depth);
        self.resume(guide, u64::MAX);
        self.analysis()
    }

    /// Each legal move, with its own value to this depth, which is at least 1. That takes longer than finding
    /// the best, for which it is enough to know that the others are no better.
    pub fn analyze_moves(
        &mut self,
        position: &G,
        guide: &impl Guide<G>,
        depth: u32,
    ) -> Vec<(G::Move, Value)> {
        let appraise = |chosen| {
            let next = position.after(chosen);
            let value = self.analyze(&next, guide, depth.saturating_sub(1)).value.delayed(1);
            (chosen, value.seen_by(next.side_to_move() == position.side_to_move()))
        };
        position.legal_moves().into_iter().map(appraise).collect()
    }

    /// Drops any search that is under way, and sets up one that goes no deeper than `max_depth`.
    pub fn start(&mut self, position: G, max_depth: u32) {
        self.walk.reset();
        self.line.clear();
        (self.root, self.max_depth) = (Some(position), max_depth.min(MAX_DEPTH));
        (self.depth, self.value, self.is_finished) = (0, Value::ZERO, false);
    }

    /// Visits at most `budget` more positions. Slices give the same result as their sum.
    ///
    /// It is finished at its depth, or sooner once the value is certain: a forced win or loss, or a game
    /// that ends within the depth in every line.
    pub fn resume(&mut self, guide: &impl Guide<G>, budget: u64) -> Progress {
        let limit = self.walk.nodes.saturating_add(budget);
        while let Some(root) = self.root.as_ref().filter(|_| !self.is_finished) {
            if self.walk.is_idle() {
                if let Some(value) = leaf_value(root, guide, self.max_depth, 0) {
                    (self.value, self.walk.nodes, self.is_finished) = (value, 1, true);
                    break;
                } else if self.walk.nodes >= limit {
                    return Progress::Paused;
                }
                self.walk.nodes += 1;
                self.walk.begin(root, self.next_depth(), self.line.first().copied());
            }
            // The game's own code is compiled into the walk, and so gets to use the processor's newer
            // instructions too, such as the one that counts bits.
            let level = Level::try_detect().unwrap_or(Level::baseline());
            let Some(value) =
                dispatch!(level, _ => self.walk.resume(guide, &mut self.table, limit))
            else {
                return Progress::Paused;
            };
            (self.depth, self.value) = (self.walk.depth, value);
            self.line.clone_from(&self.walk.lines[0]);
            self.is_finished = self.depth >= self.max_depth
                || value.evaluation().is_none()
                || !self.walk.frames[0].is_guess;
        }
        Progress::Finished
    }

    /// Like [`resume`](Self::resume), but asks `should_stop` before every 1,024 positions. That can read
    /// a clock, or a flag that another thread sets.
    pub fn resume_until(
        &mut self,
        guide: &impl Guide<G>,
        mut budget: u64,
        mut should_stop: impl FnMut() -> bool,
    ) -> Progress {
        let mut progress = self.resume(guide, 0);
        while progress == Progress::Paused && budget > 0 && !should_stop() {
            progress = self.resume(guide, budget.min(SLICE));
            budget = budget.saturating_sub(SLICE);
        }
        progress
    }

    /// The best move so far. It is always legal, and before any search it is the game's first. There is
    /// none only if the game has ended, or nothing was started.
    pub fn best_move(&self) -> Option<G::Move> {
        let legal = self.root.as_ref()?.legal_moves();
        // The depth in hand tries the old favourite first, so whatever leads there is at least as good.
        let leaders = [
            self.walk.lines.first().and_then(|line| line.first()),
            self.line.first(),
            legal.first(),
        ];
        leaders.into_iter().flatten().find(|leader| legal.contains(leader)).copied()
    }

    /// The result of the last depth that was completed, and the nodes of all depths. Before the first,
    /// the value is zero.
    pub fn analysis(&self) -> Analysis<G::Move> {
        Analysis {
            value: self.value,
            line: self.line.clone(),
            depth: self.depth,
            nodes: self.walk.nodes,
        }
    }

    /// Empties the table.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// It goes in steps of two. An evaluation favours whoever has moved last, so the search before the last
    /// is the better guide, and costs far less.
    fn next_depth(&self) -> u32 {
        let max_depth = self.max_depth.clamp(1, MAX_DEPTH);
        let depth = self.depth.min(max_depth - 1);
        // The first step is of one, if that is what it takes to land on the last depth.
        depth + if (max_depth - depth).is_multiple_of(2) { 2 } else { 1 }
    }
}
