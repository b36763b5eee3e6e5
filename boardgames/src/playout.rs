//! Judging a position with no knowledge: play it out at random, many times.

use alloc::vec::Vec;

use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::{Game, Outcome, Side};

/// A playout that is still going after this many moves counts as a draw.
pub const MAX_PLAYOUT_MOVES: u64 = 10_000;

/// Shares the playouts evenly among the moves, and picks the move that did best; in a tie, the first.
/// A finished game has none.
///
/// It takes the opponent for a random player too, so it walks into traps that have only one reply.
/// [`TreeSearch`](crate::TreeSearch) mends that.
pub fn best_by_playouts<G: Game>(position: &G, playouts: u32, seed: u64) -> Option<G::Move> {
    let (choices, mut random, mut scratch) =
        (position.legal_moves(), generator(seed, 0), Vec::new());
    let each = playouts.div_ceil(choices.len().max(1) as u32);
    let points = |&chosen: &G::Move| -> u64 {
        let outcomes =
            (0..each).map(|_| play_out(&mut position.after(chosen), &mut random, &mut scratch).0);
        outcomes.map(|outcome| half_points(outcome, position.side_to_move())).sum()
    };
    let points: Vec<u64> = choices.iter().map(points).collect();
    choices
        .into_iter()
        .zip(points)
        .rev()
        .max_by_key(|&(_, points)| points)
        .map(|(chosen, _)| chosen)
}

/// Plays random moves to the end. Returns the outcome, and how many it took.
pub(crate) fn play_out<G: Game>(
    position: &mut G,
    random: &mut Pcg32,
    moves: &mut Vec<G::Move>,
) -> (Outcome, u64) {
    for played in 0..MAX_PLAYOUT_MOVES {
        if let Some(outcome) = position.outcome() {
            return (outcome, played);
        }
        moves.clear();
        position.moves(moves);
        let Some(&chosen) = pick(moves, random) else { return (Outcome::Draw, played) };
        position.play(chosen);
    }
    (Outcome::Draw, MAX_PLAYOUT_MOVES)
}

/// 2 for a win, and 1 for a draw.
pub(crate) fn half_points(outcome: Outcome, side: Side) -> u64 {
    match outcome {
        Outcome::Win(winner) => 2 * u64::from(winner == side),
        Outcome::Draw => 1,
    }
}

/// It draws a `u32`, since a `usize` differs between platforms.
pub(crate) fn pick<'a, T>(items: &'a [T], random: &mut Pcg32) -> Option<&'a T> {
    items.get(random.random_range(0..items.len().max(1) as u32) as usize)
}

/// The generator with this number, of those that a seed stands for.
pub(crate) fn generator(seed: u64, number: u64) -> Pcg32 {
    Pcg32::seed_from_u64(Pcg32::seed_from_u64(seed).next_u64().wrapping_add(number))
}
