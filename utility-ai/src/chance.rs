//! Randomness that can be saved as two numbers.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// The generator with this number, of those that a seed stands for.
pub(crate) fn generator(seed: u64, number: u64) -> Pcg32 {
    // Agents are often seeded 0, 1, 2 and so on. Unscrambled, each would draw the numbers of the
    // next, one draw later.
    let scrambled = Pcg32::seed_from_u64(seed).next_u64();
    Pcg32::seed_from_u64(scrambled.wrapping_add(number))
}
