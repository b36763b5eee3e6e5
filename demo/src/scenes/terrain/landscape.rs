//! The built-in hills: several layers of smooth noise, each finer and lower than the one before.

use anyhow::Result;
use glam::{DVec2, IVec2};
use npcraft_pathfinding::HeightMap;
use rand::RngExt;
use rand_pcg::Pcg64;

const SIDE: i32 = 162;

/// For each layer, the cells from one random height to the next, and the greatest such height.
const LAYERS: [(f64, f64); 4] = [(47.0, 40.0), (23.0, 19.0), (11.0, 7.0), (5.0, 1.8)];

pub fn generate(scale: f64, random: &mut Pcg64) -> Result<HeightMap> {
    let layers = LAYERS.map(|(spacing, amplitude)| Noise::new(spacing, amplitude, random));
    let height = |cell| layers.iter().map(|layer| layer.height(cell)).sum();
    Ok(HeightMap::from_fn(IVec2::splat(SIDE), height, scale)?)
}

/// Random heights on a coarse lattice, blended in between.
struct Noise {
    spacing: f64,
    lattice: Vec<Vec<f64>>,
}

impl Noise {
    fn new(spacing: f64, amplitude: f64, random: &mut Pcg64) -> Self {
        let points = (f64::from(SIDE) / spacing) as usize + 2;
        let mut row = |_| (0..points).map(|_| amplitude * random.random::<f64>()).collect();
        Self { spacing, lattice: (0..points).map(&mut row).collect() }
    }

    fn height(&self, cell: IVec2) -> f64 {
        let place = cell.as_dvec2() / self.spacing;
        let (x, y) = (place.x as usize, place.y as usize);
        // This curve is level at both ends, so the lattice leaves no creases.
        let share = place.fract();
        let share = share * share * (DVec2::splat(3.0) - 2.0 * share);
        let along = |row: &[f64]| row[x] + (row[x + 1] - row[x]) * share.x;
        let (above, below) = (along(&self.lattice[y]), along(&self.lattice[y + 1]));
        above + (below - above) * share.y
    }
}
