//! All that can be said of a position's moves without search.
//!
//! It is worked out for every column, legal or not, with no branches. So the compiler gives each column
//! a lane of a vector, and all take about as long as one.

use super::parity;
use crate::connect4::Board;
use crate::connect4::bits::Bits;

/// The columns that are worked on at once. Only a board of over eight takes a second round.
pub(super) const LANES: usize = 8;

/// A position in which the side to move cannot win at once, and need not lose at once.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub own: u64,
    pub taken: u64,
    pub stones: i64,
    /// The moves that do not lose at once.
    pub safe: u64,
    /// The opponent's.
    pub threats: u64,
}

impl Node {
    pub fn of<const W: usize, const H: usize>(&Board { own, taken, stones }: &Board<W, H>) -> Self {
        let threats = Bits::<W, H>::threats(own ^ taken, taken);
        Self {
            own,
            taken,
            stones: stones.into(),
            safe: Bits::<W, H>::safe_moves(taken, threats),
            threats,
        }
    }

    /// The position after a stone in this cell. If it has no safe moves, that stone wins.
    #[inline(always)]
    pub fn child<const W: usize, const H: usize>(&self, cell: u64) -> Self {
        let (taken, stones) = (self.taken | cell, self.stones + 1);
        let threats = Bits::<W, H>::threats(self.own | cell, taken);
        Self {
            own: self.own ^ self.taken,
            taken,
            stones,
            safe: Bits::<W, H>::safe_moves(taken, threats),
            threats,
        }
    }

    /// The highest score that parity leaves it.
    #[inline(always)]
    pub fn upper_bound<const W: usize, const H: usize>(&self) -> i64 {
        parity::upper_bound::<W, H>(
            self.own,
            self.taken,
            self.threats,
            ((W * H) as i64 - self.stones) & 1 == 1,
        )
    }
}

/// By column.
pub(super) struct Children<const N: usize> {
    /// Zero where there is no safe move.
    pub cells: [u64; N],
    pub safe: [u64; N],
    pub threats: [u64; N],
    /// Higher is tried sooner, and the last four bits are the column. Zero where there is no safe move.
    pub promises: [u64; N],
    /// Whether some move leaves the opponent no safe one.
    pub has_fork: bool,
    /// The most that some move is sure of, by parity.
    pub assured: i64,
}

impl<const N: usize> Children<N> {
    #[inline(always)]
    pub fn of<const W: usize, const H: usize>(node: &Node) -> Self {
        let columns = const { by_column::<W, H, N>() };
        let (mut cells, mut safe, mut threats, mut promises) = ([0; N], [0; N], [0; N], [0; N]);
        let (mut forks, mut assured) = (0, -parity::NO_BOUND);
        let waiting = Bits::<W, H>::threats(node.own, node.taken);
        for lane in 0..N {
            let cell = node.safe & columns[0][lane];
            let child = node.child::<W, H>(cell);
            (cells[lane], safe[lane], threats[lane]) = (cell, child.safe, child.threats);
            promises[lane] = if cell == 0 {
                0
            } else {
                promise::<W, H>(&child, cell, waiting) << 8 | columns[1][lane]
            };
            forks |= if child.safe == 0 { cell } else { 0 };
            assured = assured.max(if cell == 0 {
                -parity::NO_BOUND
            } else {
                -child.upper_bound::<W, H>()
            });
        }
        Self { cells, safe, threats, promises, has_fork: forks != 0, assured }
    }

    #[inline(always)]
    pub fn node(&self, parent: &Node, column: usize) -> Node {
        let (own, taken) = (parent.own ^ parent.taken, parent.taken | self.cells[column]);
        Node {
            own,
            taken,
            stones: parent.stones + 1,
            safe: self.safe[column],
            threats: self.threats[column],
        }
    }
}

/// Each column's cells; and its rank from the edge inward, followed by its number.
const fn by_column<const W: usize, const H: usize, const N: usize>() -> [[u64; N]; 2] {
    let (mut table, mut rank) = ([[0; N]; 2], 0);
    while rank < W && rank < N {
        let column = Bits::<W, H>::BY_CENTRE[rank] as usize % N;
        table[0][column] = Bits::<W, H>::column(column);
        table[1][column] = ((W - rank) << 4 | column) as u64;
        rank += 1;
    }
    table
}

/// How likely a move is to be good, above zero. `waiting` are the threats that its side had before.
#[inline(always)]
fn promise<const W: usize, const H: usize>(child: &Node, cell: u64, waiting: u64) -> u64 {
    let (stones, open) = (child.own ^ child.taken, Bits::<W, H>::ALL & !child.own);
    let count = |cells: u64| u64::from(cells.count_ones());
    let [rows, falling, rising] = Bits::<W, H>::SIDEWAYS;
    let half_made = |shift: usize| count(Bits::<W, H>::lines(stones, open, shift)[1]);
    // A stone right below a threat of its own lets the opponent block that.
    let gives_away = if (cell << 1) & waiting == 0 { 0 } else { 6 };
    let lasting = child.threats & !Bits::<W, H>::playable(child.taken);
    let gains = 2 * count(child.threats)
        + 2 * count(lasting)
        + half_made(rows)
        + half_made(falling)
        + half_made(rising);
    32 + gains - count(child.safe) - gives_away
}
