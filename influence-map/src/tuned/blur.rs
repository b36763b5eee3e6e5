//! Blurring on runs of cells.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::run::{Mask, Rows, Rule, Run, Values, each_way};
use crate::blur::Shares;
use crate::value::{MAX_VALUE, MIN_VALUE};
use crate::way::{STEPS, is_diagonal, opposite, symmetric_sum};
use crate::{Layer, Terrain, ivec2, plain};

pub(crate) fn blur(layer: &mut Layer, terrain: &Terrain, shares: &Shares) {
    super::replace_bands(layer, |level, layer, first_y, band| {
        dispatch!(level, simd => blur_band(simd, layer, terrain, shares, first_y, band));
    });
}

#[inline(always)]
fn blur_band<S: Simd>(
    simd: S,
    layer: &Layer,
    terrain: &Terrain,
    shares: &Shares,
    first_y: i32,
    band: &mut [f32],
) {
    let rule = Blur { shares: *shares, has_diagonals: terrain.has_diagonals };
    for (y, cells) in (first_y..).zip(band.chunks_mut(layer.size().x as usize)) {
        // The bits of the walls do not show a step that is barred by its cost. Such rows are rare.
        if (y - 1..=y + 1).any(|y| terrain.rough_row(y).is_some_and(|row| row.has_bars)) {
            for (x, cell) in (0..).zip(cells) {
                *cell = plain::blurred(|cell| layer.get(cell), terrain, shares, ivec2(x, y));
            }
            continue;
        }
        Rows::around(layer, terrain, y).apply(simd, &rule, cells);
    }
}

struct Blur {
    shares: Shares,
    has_diagonals: bool,
}

impl Rule for Blur {
    #[inline(always)]
    fn new_values<S: Simd>(&self, run: &Run<S>, _: usize) -> Values<S> {
        let arriving = each_way!(way => self.arriving(run, way));
        let new = run.values(0, 0) * self.shares.staying + symmetric_sum(arriving);
        let is_kept = new.abs().simd_ge(MIN_VALUE) & run.is_open(0, 0);
        is_kept.select(new.max(-MAX_VALUE).min(MAX_VALUE), Values::splat(run.simd, 0.0))
    }
}

impl Blur {
    #[inline(always)]
    fn arriving<S: Simd>(&self, run: &Run<S>, way: usize) -> Values<S> {
        let step = STEPS[way];
        let mut is_joined = run.is_open(step.x, step.y);
        if is_diagonal(way) {
            is_joined &= run.is_open(step.x, 0) & run.is_open(0, step.y);
            is_joined &= Mask::splat(run.simd, self.has_diagonals);
        }
        let neighbours_share = run.values(step.x, step.y) * self.shares.leaving[opposite(way)];
        is_joined.select(neighbours_share, run.values(0, 0) * self.shares.leaving[way])
    }
}
