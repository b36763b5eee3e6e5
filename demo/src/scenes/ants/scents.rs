//! The five layers, and how each of them spreads.

use anyhow::{Result, ensure};
use glam::IVec2;
use npcraft_influence_map::{Layer, Propagation, Terrain};
use serde::{Deserialize, Serialize};

use super::AntsSettings;

/// Of the food trail, unless the settings say otherwise.
pub const TRAIL_DECAY: f32 = 2.0;
pub const TRAIL_MOMENTUM: f32 = 0.995;

#[derive(Clone, Copy, PartialEq)]
pub enum Scent {
    Home,
    Food,
    Hunger,
    Death,
    Threat,
}

/// How a scent behaves.
struct Nature {
    decay: f32,
    momentum: f32,
    /// An ant smells nothing weaker.
    faintest: f32,
}

impl Scent {
    pub const ALL: [Self; 5] = [Self::Home, Self::Food, Self::Hunger, Self::Death, Self::Threat];

    /// A trail is narrow and lasts. A call carries far, and is gone soon after its caller. A trail
    /// must dry more slowly than it fades, or each ant that lays one is a peak, and others follow that.
    fn nature(self) -> Nature {
        let (decay, momentum, faintest) = match self {
            Self::Home => (0.3, 0.99, 1e-17),
            Self::Food => (TRAIL_DECAY, TRAIL_MOMENTUM, 1e-4),
            Self::Hunger => (0.4, 0.2, 1e-4),
            Self::Death => (0.3, 0.1, 1e-10),
            Self::Threat => (0.25, 0.3, 1e-4),
        };
        Nature { decay, momentum, faintest }
    }

    pub fn faintest(self) -> f32 {
        self.nature().faintest
    }
}

#[derive(Serialize, Deserialize)]
pub struct Scents([Layer; 5]);

impl Scents {
    /// The queen has been there for a while, so her scent has settled.
    pub fn new(terrain: &Terrain, queen: IVec2) -> Result<Self> {
        let mut layers = Scent::ALL.map(|_| Layer::new(terrain));
        let spreading = Propagation::default().with_decay(Scent::Home.nature().decay);
        layers[Scent::Home as usize].flood(terrain, &spreading, [(queen, 1.0)])?;
        Ok(Self(layers))
    }

    pub fn check(&self, terrain: &Terrain) -> Result<()> {
        ensure!(
            self.0.iter().all(|layer| layer.size() == terrain.size()),
            "a scent does not fit the map"
        );
        Ok(())
    }

    pub fn use_baseline_simd(&mut self) {
        self.0 = self.0.clone().map(|layer| layer.with_baseline_simd(true));
    }

    pub fn layer(&self, scent: Scent) -> &Layer {
        &self.0[scent as usize]
    }

    pub fn clear_walls(&mut self, terrain: &Terrain) -> Result<()> {
        Ok(self.0.iter_mut().try_for_each(|layer| layer.clear_walls(terrain))?)
    }

    pub fn spread(&mut self, terrain: &Terrain, settings: &AntsSettings) -> Result<()> {
        for (layer, scent) in self.0.iter_mut().zip(Scent::ALL) {
            let (decay, momentum) = match scent {
                Scent::Food => (settings.decay, settings.momentum),
                _ => (scent.nature().decay, scent.nature().momentum),
            };
            layer.propagate(
                terrain,
                &Propagation::default().with_decay(decay).with_momentum(momentum),
            )?;
        }
        Ok(())
    }

    /// Takes a strength for each scent.
    pub fn write(&mut self, terrain: &Terrain, cell: IVec2, strengths: [f32; 5]) -> Result<()> {
        for (layer, strength) in self.0.iter_mut().zip(strengths) {
            layer.raise(terrain, cell, strength)?;
        }
        Ok(())
    }
}
