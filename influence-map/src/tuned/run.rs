//! A run of cells in one row, with its neighbours and the walls among them.
//!
//! Walls are masks, and never branches. A shortcut for runs that are far from any wall is slower,
//! even on open maps, since the processor cannot foresee where it applies.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use crate::terrain::word_at;
use crate::{Layer, Terrain};

/// The cells in a run.
pub(crate) const LANES: usize = 16;
pub(super) type Values<S> = f32x16<S>;
pub(super) type Mask<S> = mask32x16<S>;

/// The row that is being computed, between the one above and the one below.
pub(super) struct Rows<'a> {
    /// Each begins at x = −1. What lies off the map is some other cell's value, and counts as wall.
    values: [&'a [f32]; 3],
    open: [&'a [u8]; 3],
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn around(layer: &'a Layer, terrain: &'a Terrain, y: i32) -> Self {
        let size = layer.size();
        let length = (size.x as usize).next_multiple_of(LANES) + 2;
        let values = |y: i32| &layer.front[(y.clamp(0, size.y - 1) * size.x) as usize..][..length];
        let open = |y: i32| terrain.open.row(y);
        Self {
            values: [values(y - 1), values(y), values(y + 1)],
            open: [open(y - 1), open(y), open(y + 1)],
        }
    }

    /// Fills the new row. The last run may reach beyond its end, and only a part of that is kept.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, rule: &impl Rule, cells: &mut [f32]) {
        let (whole_runs, rest) = cells.as_chunks_mut::<LANES>();
        for (number, cells) in whole_runs.iter_mut().enumerate() {
            rule.new_values(&self.run(simd, number), number).store_array(cells);
        }
        if !rest.is_empty() {
            let last = rule.new_values(&self.run(simd, whole_runs.len()), whole_runs.len());
            rest.copy_from_slice(&last.as_slice()[..rest.len()]);
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, number: usize) -> Run<'a, S> {
        let x = number * LANES;
        let values = |row: usize| &self.values[row][x..x + LANES + 2];
        let open = |row: usize| word_at(self.open[row], x / 8);
        Run { simd, values: [values(0), values(1), values(2)], open: [open(0), open(1), open(2)] }
    }
}

pub(super) struct Run<'a, S> {
    pub simd: S,
    values: [&'a [f32]; 3],
    open: [u32; 3],
}

impl<S: Simd> Run<'_, S> {
    /// For each cell, the value that lies this far to the right and down.
    #[inline(always)]
    pub fn values(&self, right: i32, down: i32) -> Values<S> {
        let row = self.values[(down + 1) as usize];
        Values::from_slice(self.simd, &row[(right + 1) as usize..][..LANES])
    }

    /// For each cell, whether the one that lies this far to the right and down is open.
    #[inline(always)]
    pub fn is_open(&self, right: i32, down: i32) -> Mask<S> {
        let own_bit = u32x16::from_fn(self.simd, |lane| 1 << (lane as i32 + right + 1));
        (u32x16::splat(self.simd, self.open[(down + 1) as usize]) & own_bit).simd_eq(own_bit)
    }
}

/// Computes the new values of a run.
pub(super) trait Rule {
    /// `number` counts the runs of a row.
    fn new_values<S: Simd>(&self, run: &Run<S>, number: usize) -> Values<S>;
}

/// `[f(0), f(1), …, f(7)]`, written out, so that each way is a constant to the compiler. A closure
/// would not do: it loses the vector instructions of the function around it.
macro_rules! each_way {
    ($way:ident => $value:expr) => {
        $crate::tuned::run::each_way!($way in 0 1 2 3 4 5 6 7 => $value)
    };
    ($way:ident in $($number:literal)* => $value:expr) => {
        [$({ let $way: usize = $number; $value }),*]
    };
}
pub(super) use each_way;
