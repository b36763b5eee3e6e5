//! The eight ways out of a cell.

use crate::{IVec2, ivec2};

/// A way is an index into this list. The straight ones come first, and opposites are in pairs.
pub(crate) const STEPS: [IVec2; 8] = [
    ivec2(0, -1),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(1, 0),
    ivec2(-1, -1),
    ivec2(1, 1),
    ivec2(1, -1),
    ivec2(-1, 1),
];

pub(crate) const UP: usize = 0;
pub(crate) const DOWN: usize = 1;
pub(crate) const LEFT: usize = 2;
pub(crate) const RIGHT: usize = 3;

#[inline(always)]
pub(crate) const fn opposite(way: usize) -> usize {
    way ^ 1
}

#[inline(always)]
pub(crate) const fn is_diagonal(way: usize) -> bool {
    way >= 4
}

/// Adds up one term for each way. Rounding depends on the order of a sum, and this order maps onto
/// itself when the map is mirrored or transposed.
#[inline(always)]
pub(crate) fn symmetric_sum<T: core::ops::Add<Output = T> + Copy>(terms: [T; 8]) -> T {
    ((terms[0] + terms[1]) + (terms[2] + terms[3]))
        + ((terms[4] + terms[5]) + (terms[6] + terms[7]))
}
