//! One bit for each cell, set where it is open.

use alloc::vec;
use alloc::vec::Vec;

use crate::IVec2;
use crate::fingerprint::scramble;
use crate::way::STEPS;

/// The answer of `ways_around` for each pattern of 3 × 3 bits.
const WAYS: [u8; 512] = {
    const fn bit(right: i32, down: i32) -> usize {
        1 << (3 * (down + 1) + right + 1)
    }
    let (mut table, mut entry) = ([0; 512], 0);
    while entry < 512 * 8 {
        let (pattern, way) = (entry / 8, entry % 8);
        let IVec2 { x, y } = STEPS[way];
        let needed = bit(0, 0) | bit(x, y) | bit(x, 0) | bit(0, y);
        table[pattern] |= ((pattern & needed == needed) as u8) << way;
        entry += 1;
    }
    table
};

/// A border of walls surrounds the map, so no read near a cell needs to test for the edge. In each
/// row, the cell x is the bit x + 1.
#[derive(Clone)]
pub(crate) struct OpenBits {
    bytes: Vec<u8>,
    /// Bytes in a row. A word can be read from the byte of any cell.
    stride: usize,
    /// Tells one set of walls from another.
    pub fingerprint: u64,
}

impl OpenBits {
    /// All cells are walls.
    pub fn new(size: IVec2) -> Self {
        let stride = size.x as usize / 8 + 4;
        Self { bytes: vec![0; stride * (size.y as usize + 2)], stride, fingerprint: 0 }
    }

    /// The bytes of a row, where y is from −1 to the height.
    #[inline(always)]
    pub fn row(&self, y: i32) -> &[u8] {
        &self.bytes[(y + 1) as usize * self.stride..][..self.stride]
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> bool {
        let bit = self.bit_of(cell);
        self.bytes[bit / 8] >> (bit % 8) & 1 == 1
    }

    pub fn set(&mut self, cell: IVec2, is_open: bool) {
        if self.get(cell) != is_open {
            let bit = self.bit_of(cell);
            self.bytes[bit / 8] ^= 1 << (bit % 8);
            self.fingerprint ^= scramble(bit as u64);
        }
    }

    /// A bit for each way in which both ends of the step are open, and so are the two cells beside it.
    #[inline(always)]
    pub fn ways_around(&self, cell: IVec2) -> u8 {
        let x = cell.x as usize;
        let three = |down: i32| word_at(self.row(cell.y + down), x / 8) >> (x % 8) & 0b111;
        WAYS[(three(-1) | three(0) << 3 | three(1) << 6) as usize]
    }

    #[inline]
    fn bit_of(&self, cell: IVec2) -> usize {
        (cell.y + 1) as usize * self.stride * 8 + (cell.x + 1) as usize
    }
}

/// The 32 bits of a row from this byte on.
#[inline(always)]
pub(crate) fn word_at(row: &[u8], byte: usize) -> u32 {
    u32::from_le_bytes(row[byte..byte + 4].try_into().expect("four bytes"))
}
