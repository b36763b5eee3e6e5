//! Propagation on runs of cells.
//!
//! Walls hold zero, so a diagonal neighbour needs no test of its own: only the two cells beside
//! the step do, and those are the straight neighbours, which are tested anyway.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::run::{LANES, Mask, Rows, Rule, Run, Values, each_way};
use crate::value::{MIN_VALUE, tidy};
use crate::way::{STEPS, is_diagonal};
use crate::{Layer, Terrain};

/// The layer's factors are up to date, its walls hold zero, and no cell is negative.
pub(crate) fn propagate(layer: &mut Layer, terrain: &Terrain, momentum: f32) {
    if momentum < 1.0 {
        super::replace_bands(layer, |level, layer, first_y, band| {
            dispatch!(level, simd => propagate_band(simd, layer, terrain, tidy(momentum), first_y, band));
        });
    }
}

#[inline(always)]
fn propagate_band<S: Simd>(
    simd: S,
    layer: &Layer,
    terrain: &Terrain,
    momentum: f32,
    first_y: i32,
    band: &mut [f32],
) {
    let usual = layer.factors.usual;
    let is_round = (0..8).all(|way| usual[way] == usual[if is_diagonal(way) { 7 } else { 0 }]);
    for (y, cells) in (first_y..).zip(band.chunks_mut(layer.size().x as usize)) {
        let rows = Rows::around(layer, terrain, y);
        match layer.factors.rough_row(y) {
            Some(rough) => rows.apply(simd, &Step(rough.runs.as_slice(), momentum), cells),
            None if is_round => rows.apply(simd, &Step((usual[0], usual[7]), momentum), cells),
            None => rows.apply(simd, &Step(usual, momentum), cells),
        }
    }
}

/// The factors, and the momentum.
struct Step<G>(G, f32);

impl<G: Ground> Rule for Step<G> {
    #[inline(always)]
    fn new_values<S: Simd>(&self, run: &Run<S>, number: usize) -> Values<S> {
        let Self(ground, momentum) = *self;
        let spread = ground.spread(run, number);
        let new = spread + (run.values(0, 0) - spread) * momentum;
        only(new, new.simd_ge(MIN_VALUE) & run.is_open(0, 0))
    }
}

/// The factors of a row. Each kind gets a loop of its own from the compiler.
trait Ground: Copy {
    /// The largest of neighbour × factor, for the run with this number.
    fn spread<S: Simd>(self, run: &Run<S>, number: usize) -> Values<S>;
}

/// One factor for straight steps, and one for diagonals. Rounding keeps the order of products, so
/// the largest neighbour of each kind can be found first, and multiplied once.
impl Ground for (f32, f32) {
    #[inline(always)]
    fn spread<S: Simd>(self, run: &Run<S>, _: usize) -> Values<S> {
        let straight = larger(sideways(run, 0), upright(run, run.values(0, -1), run.values(0, 1)));
        let diagonal = upright(run, sideways(run, -1), sideways(run, 1));
        larger(straight * self.0, diagonal * self.1)
    }
}

/// A factor for each way.
impl Ground for [f32; 8] {
    #[inline(always)]
    fn spread<S: Simd>(self, run: &Run<S>, _: usize) -> Values<S> {
        largest(each_way!(way => arriving(run, way) * self[way]))
    }
}

/// A factor for each way and cell.
impl Ground for &[[[f32; LANES]; 8]] {
    #[inline(always)]
    fn spread<S: Simd>(self, run: &Run<S>, number: usize) -> Values<S> {
        let factors = &self[number];
        largest(
            each_way!(way => arriving(run, way) * Values::load_array_ref(run.simd, &factors[way])),
        )
    }
}

/// The neighbours from which a step in this way arrives, or zero where a wall stops it.
#[inline(always)]
fn arriving<S: Simd>(run: &Run<S>, way: usize) -> Values<S> {
    let from = -STEPS[way];
    only(run.values(from.x, from.y), run.is_open(from.x, 0) & run.is_open(0, from.y))
}

/// The larger of a row's left and right neighbours, of those on the open sides of the run.
#[inline(always)]
fn sideways<S: Simd>(run: &Run<S>, down: i32) -> Values<S> {
    let left = only(run.values(-1, down), run.is_open(-1, 0));
    larger(left, only(run.values(1, down), run.is_open(1, 0)))
}

/// The larger of what comes from above and from below, of those on the open sides of the run.
#[inline(always)]
fn upright<S: Simd>(run: &Run<S>, above: Values<S>, below: Values<S>) -> Values<S> {
    larger(only(above, run.is_open(0, -1)), only(below, run.is_open(0, 1)))
}

#[inline(always)]
fn largest<S: Simd>([a, b, c, d, e, f, g, h]: [Values<S>; 8]) -> Values<S> {
    larger(larger(larger(a, b), larger(c, d)), larger(larger(e, f), larger(g, h)))
}

/// Numbers that are not negative have the order of their bits, and integers compare faster.
#[inline(always)]
fn larger<S: Simd>(one: Values<S>, other: Values<S>) -> Values<S> {
    Values::from_bits(
        one.to_bits().cast_signed().max(other.to_bits().cast_signed()).cast_unsigned(),
    )
}

/// Zero where the mask is false.
#[inline(always)]
fn only<S: Simd>(values: Values<S>, mask: Mask<S>) -> Values<S> {
    Values::from_bits(values.to_bits() & mask.to_vector().cast_unsigned())
}
