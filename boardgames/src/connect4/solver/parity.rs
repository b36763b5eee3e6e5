//! Settling a position with no search, by who gets which cells.
//!
//! Pair the empty cells of each column from the top down. A **follower** answers each move in the cell
//! right above it, and so gets every upper cell. A column with an odd number has a single cell at its
//! bottom. If there is an even number of those, the follower answers one with another. So it always has an
//! answer, and the mover gets only lower cells and singles. If those hold no four, the mover cannot win.
//!
//! ```text
//! f f f    f: the follower's for sure. Books call this claimeven,
//! m m m       and the mover is in zugzwang.
//! f ? ?    m: the mover's
//! m X O    ?: singles, of which each side gets one
//! ```
//!
//! A threat of the follower on an upper cell wins when play gets there, so nothing above it counts. With
//! an odd number of empty cells, a threat on a lower cell makes the same plan work: its column is paired
//! from the threat down, which leaves an odd number of cells out.

use super::win_with;
use crate::connect4::bits::Bits;

/// What a bound is when the argument fails.
pub(super) const NO_BOUND: i64 = 63;

/// The highest score that the mover can hope for. `threats` are the follower's.
#[inline(always)]
pub(super) fn upper_bound<const W: usize, const H: usize>(
    mover: u64,
    taken: u64,
    threats: u64,
    is_odd: bool,
) -> i64 {
    let (empty, playable) = (Bits::<W, H>::ALL & !taken, Bits::<W, H>::playable(taken));
    let threats = threats & !playable;

    let on_lower = if is_odd { threats & !Bits::<W, H>::UPPER } else { 0 };
    let chosen = on_lower & on_lower.wrapping_neg();
    // The subtraction uses up the spare bit of every column but that of the chosen threat.
    let spare = ((chosen | Bits::<W, H>::SPARE) - Bits::<W, H>::BOTTOM) & Bits::<W, H>::SPARE;
    let uppers = Bits::<W, H>::UPPER ^ (spare - (spare >> H));

    let stops = threats & uppers;
    let in_play = Bits::<W, H>::below(stops);
    let claimed = uppers & empty & !playable;
    let movers_best = mover | (in_play & empty & !claimed);
    let is_settled = (Bits::<W, H>::fours(movers_best) == 0) & (!is_odd | (chosen != 0));

    // At the latest, the follower wins with the first stone that does not fit in the cells in play.
    let last_stone = (in_play.count_ones() as i64 + 1).min((W * H) as i64);
    let wins = (stops != 0) | (Bits::<W, H>::fours((mover ^ taken) | claimed) != 0);
    let bound = if wins { -win_with::<W, H>(last_stone) } else { 0 };
    if is_settled { bound } else { NO_BOUND }
}
