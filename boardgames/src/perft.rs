//! Counting move sequences, which finds most mistakes in a game's rules.

use alloc::vec::Vec;

use crate::{Game, MAX_DEPTH};

/// How many sequences of exactly `depth` moves there are. A game that ends sooner counts as none.
/// Compare it with published counts, to test a [`Game`] of your own.
///
/// ```
/// use npcraft_boardgames::{perft, tic_tac_toe::TicTacToe};
///
/// assert_eq!(perft(&TicTacToe::new(), 3), 9 * 8 * 7);
/// ```
pub fn perft<G: Game>(position: &G, depth: u32) -> u64 {
    count(position, depth.min(MAX_DEPTH), &mut Vec::new())
}

fn count<G: Game>(position: &G, depth: u32, moves: &mut Vec<G::Move>) -> u64 {
    if depth == 0 || position.outcome().is_some() {
        return (depth == 0).into();
    }
    let first = moves.len();
    position.moves(moves);
    let total = match depth {
        1 => (moves.len() - first) as u64,
        _ => (first..moves.len())
            .map(|index| count(&position.after(moves[index]), depth - 1, moves))
            .sum(),
    };
    moves.truncate(first);
    total
}
