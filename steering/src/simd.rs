//! The one place that chooses vector instructions.

use fearless_simd::Level;

/// The best that the processor has. Without `std` it cannot be asked, which leaves the baseline.
pub(crate) fn level(is_baseline: bool) -> Level {
    Level::try_detect().filter(|_| !is_baseline).unwrap_or(Level::baseline())
}
