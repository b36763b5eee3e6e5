//! The straight scan of jump point search, 56 cells at a time.
//!
//! A walker going straight has reason to stop only at a wall, or where a wall beside it ends:
//!
//! ```text
//! beside   # # # . . .     open                   0 0 0 1 1 1
//! lane     → → → ! . .     open one cell before   · 0 0 0 1 1
//!                          open, and not before   0 0 0 1 0 0
//! ```
//!
//! With a bit for each cell, a shift and an "and not" find every such place in a word, and a count
//! of trailing zeros finds the first.

use super::BitRows;

/// How far a scan got.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    /// The number of open cells ahead, up to and including the one where it stopped.
    pub length: i32,
    /// Whether a route may go on from that cell. If not, the run is a dead end.
    pub leads_on: bool,
}

/// Scans ahead from `position`. It gives up, with `leads_on` set, once it has passed `reach` cells.
#[inline]
pub(crate) fn scan(rows: &BitRows, position: usize, reach: i32) -> Run {
    let mut byte = position / 8;
    // The distance of the word's first cell from the walker, and the cells that are still ahead.
    let mut offset = -((position % 8) as i32);
    let mut ahead = !1 << (position % 8);
    loop {
        let [one_side, lane, other_side] = rows.words(byte);
        let wall_ends = one_side & !(one_side << 1) | other_side & !(other_side << 1);
        let stops = (wall_ends | !lane) & ahead;
        if stops != 0 {
            let stop = stops.trailing_zeros();
            let is_open = lane >> stop & 1 == 1;
            return Run { length: offset + stop as i32 - i32::from(!is_open), leads_on: is_open };
        }
        if offset + 63 >= reach {
            return Run { length: offset + 63, leads_on: true };
        }
        // Words overlap by a byte, because the first cell of a word has no cell before it.
        (byte, offset, ahead) = (byte + 7, offset + 56, !1);
    }
}
