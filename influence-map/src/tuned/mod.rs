//! The steps of `plain.rs`, on a run of cells at once, and on several rows at once with `rayon`.
//!
//! Each lane of a vector is one cell, and does the same arithmetic as the plain version. Nothing
//! crosses lanes, so the bits are the same with any instructions and on any number of threads.

mod blur;
mod propagate;
mod run;

pub(crate) use blur::blur;
use fearless_simd::Level;
pub(crate) use propagate::propagate;
#[cfg(feature = "rayon")]
use rayon::prelude::*;
pub(crate) use run::LANES;

use crate::Layer;
use crate::layer::cells_of;

/// A band of rows has about this many cells. Fewer would not pay for waking a thread.
const BAND: usize = 1 << 16;

/// Calls `work` for each band of the back buffer, with the y of its first row, and then swaps.
fn replace_bands(layer: &mut Layer, work: impl Fn(Level, &Layer, i32, &mut [f32]) + Sync) {
    // Without `std` the processor cannot be asked, which leaves the baseline.
    let level = Level::try_detect().filter(|_| !layer.is_baseline).unwrap_or(Level::baseline());
    let width = layer.size().x as usize;
    let rows = BAND.div_ceil(width);
    let mut back = core::mem::take(&mut layer.back);
    for_each_chunk(cells_of(&mut back), rows * width, |(number, band)| {
        work(level, layer, (number * rows) as i32, band);
    });
    layer.back = back;
    layer.swap();
}

fn for_each_chunk(values: &mut [f32], size: usize, work: impl Fn((usize, &mut [f32])) + Sync) {
    #[cfg(feature = "rayon")]
    if values.len() > size && rayon::current_num_threads() > 1 {
        return values.par_chunks_mut(size).enumerate().for_each(&work);
    }
    values.chunks_mut(size).enumerate().for_each(work);
}
