//! Diffusion and evaporation: influence as a substance, of which there is an amount.

use crate::error::require;
use crate::value::tidy;
use crate::way::symmetric_sum;
use crate::{Error, Kernel, Layer, Terrain, tuned};

impl Layer {
    /// Shares each cell's value among its neighbours, in proportion to the kernel's entries.
    ///
    /// A share that would go into a wall stays where it is, so the total does not change, and
    /// sources add up. Values may be signed. Costs do not matter, but a step that the grid forbids
    /// in either direction is closed in both.
    ///
    /// A blur is slow to reach far: twice the distance takes four times the steps.
    ///
    /// ```
    /// use npcraft_influence_map::{BitGrid, Kernel, Layer, Terrain, ivec2};
    ///
    /// let terrain = Terrain::new(&BitGrid::from_ascii("...#.")?)?;
    /// let mut smoke = Layer::new(&terrain);
    /// smoke.add(&terrain, ivec2(2, 0), 8.0)?;
    /// smoke.blur(&terrain, &Kernel::GAUSSIAN)?;
    /// assert_eq!(smoke.values(), [0.0, 1.0, 7.0, 0.0, 0.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnequalSizes`]; [`Error::BadValue`] for a bad entry, or a kernel of zeros.
    pub fn blur(&mut self, terrain: &Terrain, kernel: &Kernel) -> Result<(), Error> {
        self.check_fits(terrain)?;
        tuned::blur(self, terrain, &Shares::of(kernel)?);
        Ok(())
    }

    /// Lets `dt` seconds pass, where every value halves in `half_life` seconds. Two short steps
    /// equal one long one but for rounding, so this needs no [`Clock`](crate::Clock).
    ///
    /// # Errors
    /// [`Error::BadValue`], unless `dt` is finite and zero or more, and the half-life is above zero.
    /// It may be infinite.
    pub fn evaporate(&mut self, half_life: f32, dt: f32) -> Result<(), Error> {
        require(half_life > 0.0, "half_life", half_life, "above zero")?;
        require(dt >= 0.0 && dt.is_finite(), "dt", dt, "finite and zero or more")?;
        self.scale(libm::exp2(-f64::from(dt) / f64::from(half_life)) as f32)
    }
}

/// A kernel, scaled to add up to 1.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    pub staying: f32,
    /// By way.
    pub leaving: [f32; 8],
}

impl Shares {
    pub fn of(kernel: &Kernel) -> Result<Self, Error> {
        kernel.check()?;
        let (middle, by_way) = (kernel.0[1][1], kernel.by_way());
        let sum = middle + symmetric_sum(by_way);
        require(sum > 0.0, "the kernel's sum", sum, "above zero")?;
        Ok(Self { staying: tidy(middle / sum), leaving: by_way.map(|entry| tidy(entry / sum)) })
    }
}
