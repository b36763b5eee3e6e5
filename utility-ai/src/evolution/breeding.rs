//! How one generation makes the next: selection, crossover and mutation.

use alloc::format;
use alloc::vec::Vec;

use rand::RngExt;
use rand_pcg::Pcg32;

use super::{Individual, MAX_POPULATION};
use crate::Error;
use crate::error::within;

/// The settings of an [`Evolution`](super::Evolution).
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Breeding {
    /// The individuals in a generation, from 2 to [`MAX_POPULATION`]. The default is 32. More search
    /// more widely, and each takes a test.
    pub population: usize,
    /// How many of the best live on unchanged, from 1 to one less than the population. The default is 2.
    pub elite: usize,
    /// A parent is the best of this many, drawn at random: from 1 to 64. The default is 3. More
    /// converge sooner, and perhaps on the wrong peak.
    pub tournament: usize,
    /// The chance that a child has two parents, and not one. The default is 0.9.
    pub crossover: f32,
    /// The chance that a gene mutates. The default is 0.2.
    pub mutation: f32,
    /// The farthest that a mutation moves a gene, as a share of its range. The default is 0.25.
    pub mutation_size: f32,
}

impl Default for Breeding {
    fn default() -> Self {
        Self {
            population: 32,
            elite: 2,
            tournament: 3,
            crossover: 0.9,
            mutation: 0.2,
            mutation_size: 0.25,
        }
    }
}

impl Breeding {
    /// Sets the [population](Self::population).
    #[must_use]
    pub fn with_population(self, population: usize) -> Self {
        Self { population, ..self }
    }

    /// Sets the [elite](Self::elite).
    #[must_use]
    pub fn with_elite(self, elite: usize) -> Self {
        Self { elite, ..self }
    }

    /// Sets the size of a [tournament](Self::tournament).
    #[must_use]
    pub fn with_tournament(self, tournament: usize) -> Self {
        Self { tournament, ..self }
    }

    /// Sets the chance of [crossover](Self::crossover).
    #[must_use]
    pub fn with_crossover(self, crossover: f32) -> Self {
        Self { crossover, ..self }
    }

    /// Sets the chance of a [mutation](Self::mutation).
    #[must_use]
    pub fn with_mutation(self, mutation: f32) -> Self {
        Self { mutation, ..self }
    }

    /// Sets the [size](Self::mutation_size) of a mutation.
    #[must_use]
    pub fn with_mutation_size(self, mutation_size: f32) -> Self {
        Self { mutation_size, ..self }
    }

    /// A child of the ranked individuals, with its genes within their ranges.
    pub(super) fn child(
        &self,
        ranked: &[Individual],
        ranges: &[[f32; 2]],
        random: &mut Pcg32,
    ) -> Vec<f32> {
        let mother = self.parent(ranked, random);
        let has_two = random.random::<f32>() < self.crossover;
        let father = if has_two { self.parent(ranked, random) } else { mother };
        let gene = |((&hers, &his), &[low, high]): ((&f32, &f32), &[f32; 2])| {
            // A blend may lie a little beyond either parent, or the population would only ever shrink
            // toward its middle.
            let mut gene = hers + (his - hers) * random.random_range(-0.25..1.25);
            if random.random::<f32>() < self.mutation {
                // The product makes most steps small, for the last digits, and a few large.
                let step = random.random_range(-1.0..1.0) * random.random::<f32>();
                gene += step * self.mutation_size * (high - low);
            }
            gene.clamp(low, high)
        };
        mother.iter().zip(father).zip(ranges).map(gene).collect()
    }

    /// Tournament selection. The fittest come first, so the lowest index wins.
    fn parent<'a>(&self, ranked: &'a [Individual], random: &mut Pcg32) -> &'a [f32] {
        let entrants = (0..self.tournament).map(|_| random.random_range(0..ranked.len() as u32));
        &ranked[entrants.min().unwrap_or(0) as usize].genes
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        for (name, count, low, high) in [
            ("population", self.population, 2, MAX_POPULATION),
            ("elite", self.elite, 1, self.population.saturating_sub(1)),
            ("tournament", self.tournament, 1, 64),
        ] {
            if !(low..=high).contains(&count) {
                return Err(Error::setting(format!(
                    "`{name}` is {count}, but must be from {low} to {high}"
                )));
            }
        }
        within("crossover", self.crossover, 0.0..=1.0)?;
        within("mutation", self.mutation, 0.0..=1.0)?;
        within("mutation_size", self.mutation_size, 0.0..=1.0)
    }
}
