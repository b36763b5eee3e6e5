//! A number for each of the nine cells of a neighbourhood.

use core::f32::consts::SQRT_2;

use crate::Error;
use crate::value::check_amount;
use crate::way::STEPS;

/// Three rows of three numbers, from y − 1 to y + 1, and each from x − 1 to x + 1.
///
/// An entry is about the step from the middle to its place. For [`Propagation`](crate::Propagation)
/// it is that step's length, and for a [blur](crate::Layer::blur) the share that takes it. So a wind
/// toward +x has short lengths, or large shares, in the right column. Entries are from 0 to 10¹⁸.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Kernel(pub [[f32; 3]; 3]);

impl Kernel {
    /// The true lengths of the steps.
    pub const LENGTHS: Self = Self::symmetric(0.0, 1.0, SQRT_2);

    /// A strong, round blur: each adds half a square cell to the variance along each axis.
    pub const GAUSSIAN: Self = Self::symmetric(4.0, 2.0, 1.0);

    /// A kernel that is the same in every direction.
    pub const fn symmetric(middle: f32, straight: f32, diagonal: f32) -> Self {
        let edge = [diagonal, straight, diagonal];
        Self([edge, [straight, middle, straight], edge])
    }

    /// A round blur in which this share of each cell, from 0 to 1, leaves it.
    pub const fn diffusion(share: f32) -> Self {
        Self::symmetric(1.0 - share, share / 5.0, share / 20.0)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.0.as_flattened().iter().try_for_each(|&entry| check_amount("kernel", entry))
    }

    pub(crate) fn by_way(&self) -> [f32; 8] {
        STEPS.map(|step| self.0[(step.y + 1) as usize][(step.x + 1) as usize])
    }
}
