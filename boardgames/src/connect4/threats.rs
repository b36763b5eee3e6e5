//! A stronger and quicker evaluation, which knows how games between good players end.
//!
//! Late in a game both sides must fill columns that they would rather leave alone. On six rows the first
//! side then gets the odd rows, counted from 1, and the second the even ones. So a threat on a side's own
//! rows tends to win, and one on the others only to be blocked.

use super::Board;
use super::bits::Bits;
use crate::{Game, Side};

/// The points of the side to move, minus those of its opponent: for the lines that each can still complete,
/// and for its threats.
#[inline(always)]
pub fn evaluate_threats<const W: usize, const H: usize>(board: &Board<W, H>) -> i32 {
    let side = board.side_to_move();
    let own = Bits::<W, H>::threats(board.of(side), board.taken);
    let other = Bits::<W, H>::threats(board.of(side.other()), board.taken);
    points(board, side, [own, other]) - points(board, side.other(), [other, own])
}

#[inline(always)]
fn points<const W: usize, const H: usize>(
    board: &Board<W, H>,
    side: Side,
    [threats, theirs]: [u64; 2],
) -> i32 {
    let (stones, open) = (board.of(side), Bits::<W, H>::ALL & !board.of(side.other()));
    // Whoever plays the last stone gets the top row, and every second one below it.
    let is_last = Side::after_moves(Board::<W, H>::CELLS - 1) == side;
    let own_rows = if is_last { Bits::<W, H>::UPPER } else { !Bits::<W, H>::UPPER };
    // One that is playable gets blocked, and one right above the opponent's comes too late.
    let lasting = threats & !Bits::<W, H>::playable(board.taken) & !(theirs << 1);

    let stacked = threats & (threats >> 1);
    let mut points = 8 * lasting.count_ones()
        + 24 * (lasting & own_rows).count_ones()
        + 30 * stacked.count_ones();
    for shift in Bits::<W, H>::SIDEWAYS {
        let [begun, half_made] = Bits::<W, H>::lines(stones, open, shift);
        points += begun.count_ones() + 3 * half_made.count_ones();
    }
    points as i32
}
