//! A genetic algorithm, for weights that are easier to judge than to choose.
//!
//! Nobody knows whether health should count 0.6 or 0.7, but a few matches show which bot wins. So keep
//! a population of candidates, test each, and breed the next generation from the better ones. It needs
//! no slope to follow, and knows nothing of tasks: a candidate is a row of bounded numbers.
//!
//! ```
//! use npcraft_utility_ai::evolution::{Breeding, Evolution};
//!
//! let fitness = |genes: &[f32]| -f64::from((genes[0] - 0.6).abs() + (genes[1] + 0.4).abs());
//! let mut evolution = Evolution::new([0.0..=1.0, -1.0..=0.0], Breeding::default(), 7)?;
//! for _ in 0..30 {
//!     evolution.step(fitness)?;
//! }
//! assert!(evolution.best().is_some_and(|best| best.fitness > -0.01));
//! # Ok::<(), npcraft_utility_ai::Error>(())
//! ```
//!
//! The best fitness never falls, since the elite live on and are not tested again. Where luck has a
//! say, as in a match, test a large population a little, on new seeds in each generation. Luck then
//! evens out among similar candidates, and the answer is their [consensus](Evolution::consensus).

mod breeding;

use alloc::format;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

pub use breeding::Breeding;
use rand::RngExt;
#[cfg(feature = "rayon")]
use rayon::prelude::*;

use crate::error::within;
use crate::{Error, chance};

/// The most individuals in a generation.
pub const MAX_POPULATION: usize = 1 << 16;

/// The most genes in a whole generation.
pub const MAX_GENES: usize = 1 << 24;

/// A candidate that has been tested.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Individual {
    /// Each within its range.
    pub genes: Vec<f32>,
    /// Higher is better.
    pub fitness: f64,
}

/// A search that is under way. With the feature `serde` it can be saved between any two generations.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Saved"))]
pub struct Evolution {
    ranges: Vec<[f32; 2]>,
    breeding: Breeding,
    seed: u64,
    generation: u64,
    /// The last generation, with the fittest first.
    ranked: Vec<Individual>,
    /// The newcomers of the next.
    untested: Vec<Vec<f32>>,
}

impl Evolution {
    /// A first generation at random, with one gene for each range.
    ///
    /// # Errors
    /// [`Error::BadValue`] or [`Error::BadSetting`], also for a range that is empty or reaches beyond ±10⁹.
    pub fn new(
        ranges: impl IntoIterator<Item = RangeInclusive<f32>>,
        breeding: Breeding,
        seed: u64,
    ) -> Result<Self, Error> {
        let ranges = ranges.into_iter().take(MAX_GENES + 1);
        let ranges: Vec<[f32; 2]> = ranges.map(|range| range.into_inner().into()).collect();
        check_plan(&ranges, breeding)?;
        let mut random = chance::generator(seed, 0);
        let mut gene =
            |&[low, high]: &[f32; 2]| (low + (high - low) * random.random::<f32>()).min(high);
        let untested =
            (0..breeding.population).map(|_| ranges.iter().map(&mut gene).collect()).collect();
        Ok(Self { ranges, breeding, seed, generation: 0, ranked: Vec::new(), untested })
    }

    /// Puts a candidate of your own, such as the weights in use, in place of the last newcomer.
    /// The result is then never less fit than that.
    ///
    /// # Errors
    /// [`Error::BadValue`] or [`Error::BadSetting`], if the genes do not fit the ranges.
    pub fn with_candidate(mut self, genes: impl Into<Vec<f32>>) -> Result<Self, Error> {
        let genes = genes.into();
        check_genes(&genes, &self.ranges)?;
        self.untested.pop();
        self.untested.insert(0, genes);
        Ok(self)
    }

    /// Draws the newcomers toward these genes, until each is only `spread` as far from them as it was:
    /// from 0 to 1. A search that starts near a decent answer spends nothing on finding one.
    ///
    /// # Errors
    /// [`Error::BadValue`] or [`Error::BadSetting`].
    pub fn near(mut self, genes: &[f32], spread: f32) -> Result<Self, Error> {
        check_genes(genes, &self.ranges).and(within("spread", spread, 0.0..=1.0))?;
        for candidate in &mut self.untested {
            for ((gene, centre), &[low, high]) in candidate.iter_mut().zip(genes).zip(&self.ranges)
            {
                *gene = (centre + (*gene - centre) * spread).clamp(low, high);
            }
        }
        Ok(self)
    }

    /// Tests one generation, breeds the next, and returns the best so far. With the feature `rayon` the
    /// tests run on threads, and the result is the same.
    ///
    /// # Errors
    /// [`Error::BadSetting`] for a fitness that is not finite. It changes nothing.
    pub fn step(&mut self, fitness: impl Fn(&[f32]) -> f64 + Sync) -> Result<&Individual, Error> {
        #[cfg(feature = "rayon")]
        let candidates = self.untested.par_iter();
        #[cfg(not(feature = "rayon"))]
        let candidates = self.untested.iter();
        self.rank(&candidates.map(|genes| fitness(genes)).collect::<Vec<f64>>())
    }

    /// The candidates that wait for their test. Use it with [`rank`](Self::rank) where a test takes many
    /// frames, or can fail.
    pub fn untested(&self) -> &[Vec<f32>] {
        &self.untested
    }

    /// Like [`step`](Self::step), with a fitness for each [untested](Self::untested) candidate. In a tie
    /// the older wins.
    ///
    /// # Errors
    /// [`Error::BadSetting`], if one is missing or is not finite. It changes nothing.
    pub fn rank(&mut self, fitness: &[f64]) -> Result<&Individual, Error> {
        if fitness.len() != self.untested.len() {
            let (given, needed) = (fitness.len(), self.untested.len());
            return Err(Error::setting(format!(
                "there are {given} results for {needed} candidates"
            )));
        }
        for (genes, &fitness) in self.untested.iter().zip(fitness) {
            check_fitness(genes, fitness)?;
        }
        self.ranked.truncate(self.breeding.elite);
        // Adding 0 turns −0 into 0, which sorts as its equal.
        let tested = self.untested.drain(..).zip(fitness);
        self.ranked
            .extend(tested.map(|(genes, fitness)| Individual { genes, fitness: fitness + 0.0 }));
        self.ranked.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));

        self.generation = self.generation.saturating_add(1);
        let mut random = chance::generator(self.seed, self.generation);
        for _ in self.breeding.elite..self.breeding.population {
            self.untested.push(self.breeding.child(&self.ranked, &self.ranges, &mut random));
        }
        Ok(&self.ranked[0])
    }

    /// How many generations have been tested.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The fittest so far, or `None` before the first step.
    pub fn best(&self) -> Option<&Individual> {
        self.ranked.first()
    }

    /// The mean genes of the fitter half of the last generation, or `None` before the first step. Where
    /// fitness is noisy the best is mostly the luckiest, and this is the better answer.
    pub fn consensus(&self) -> Option<Vec<f32>> {
        let fitter = self.ranked.get(..self.breeding.population / 2)?;
        let mean = |(gene, &[low, high]): (usize, &[f32; 2])| {
            let sum: f64 = fitter.iter().map(|one| f64::from(one.genes[gene])).sum();
            ((sum / fitter.len() as f64) as f32).clamp(low, high)
        };
        Some(self.ranges.iter().enumerate().map(mean).collect())
    }

    /// The last generation that was tested, with the fittest first.
    pub fn population(&self) -> &[Individual] {
        &self.ranked
    }
}

fn check_plan(ranges: &[[f32; 2]], breeding: Breeding) -> Result<(), Error> {
    breeding.check()?;
    if ranges.len() > MAX_GENES / breeding.population {
        return Err(Error::setting(format!(
            "a generation may have at most {MAX_GENES} genes in all"
        )));
    }
    ranges.iter().enumerate().try_for_each(|(gene, &[low, high])| {
        (within("start", low, -1e9..=1e9).and(within("end", high, low..=1e9)))
            .map_err(|cause| Error::setting(format!("the range of gene {gene}: {cause}")))
    })
}

fn check_genes(genes: &[f32], ranges: &[[f32; 2]]) -> Result<(), Error> {
    if genes.len() != ranges.len() {
        return Err(Error::setting(format!(
            "there are {} genes for {} ranges",
            genes.len(),
            ranges.len()
        )));
    }
    genes.iter().zip(ranges).try_for_each(|(&gene, &[low, high])| within("gene", gene, low..=high))
}

fn check_fitness(genes: &[f32], fitness: f64) -> Result<(), Error> {
    let complaint =
        || Error::setting(format!("the fitness of {genes:?} is {fitness}, but must be finite"));
    fitness.is_finite().then_some(()).ok_or_else(complaint)
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Evolution", deny_unknown_fields)]
struct Saved {
    ranges: Vec<[f32; 2]>,
    breeding: Breeding,
    seed: u64,
    generation: u64,
    ranked: Vec<Individual>,
    untested: Vec<Vec<f32>>,
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for Evolution {
    type Error = Error;

    fn try_from(
        Saved { ranges, breeding, seed, generation, ranked, untested }: Saved,
    ) -> Result<Self, Error> {
        check_plan(&ranges, breeding)?;
        let Breeding { population, elite, .. } = breeding;
        let counts =
            if generation == 0 { (0, population) } else { (population, population - elite) };
        if (ranked.len(), untested.len()) != counts
            || !ranked.is_sorted_by(|a, b| a.fitness >= b.fitness)
        {
            return Err(Error::setting("the population is not whole, or not in order"));
        }
        for Individual { genes, fitness } in &ranked {
            check_genes(genes, &ranges).and(check_fitness(genes, *fitness))?;
        }
        untested.iter().try_for_each(|genes| check_genes(genes, &ranges))?;
        Ok(Self { ranges, breeding, seed, generation, ranked, untested })
    }
}
