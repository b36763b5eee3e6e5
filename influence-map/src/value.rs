//! The numbers that a cell can hold.
//!
//! A fading value would end as a subnormal number, on which some processors are a hundred times
//! slower. So a value is either zero or between two limits, chosen so that the product of any two
//! values is neither subnormal nor infinite.

use crate::Error;
use crate::error::require;

/// A value that is nearer to zero than this becomes zero.
pub const MIN_VALUE: f32 = 1e-18;

/// No value is larger than this, or smaller than its negative. Sums and products stop here.
pub const MAX_VALUE: f32 = 1e18;

/// The nearest value that a cell can hold. It is never −0, so equal values have equal bits.
#[inline]
pub(crate) fn tidy(value: f32) -> f32 {
    if value.abs() < MIN_VALUE { 0.0 } else { value.clamp(-MAX_VALUE, MAX_VALUE) }
}

#[inline]
pub(crate) fn check_signed(name: &'static str, value: f32) -> Result<(), Error> {
    require(value.abs() <= MAX_VALUE, name, value, "from -1e18 to 1e18")
}

#[inline]
pub(crate) fn check_amount(name: &'static str, value: f32) -> Result<(), Error> {
    require((0.0..=MAX_VALUE).contains(&value), name, value, "from 0 to 1e18")
}
