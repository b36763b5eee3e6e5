//! The built-in hills: layers of smooth noise, each finer and lower than the one before, with a
//! mountain in the middle, so that the straight way across is never the easy one.

use anyhow::Result;
use glam::{DVec2, IVec2};
use npcraft_pathfinding::HeightMap;
use rand::RngExt;
use rand_pcg::Pcg64;

const SIDE: i32 = 162;

/// For each layer, the cells from one random height to the next, and the greatest such height.
const LAYERS: [(f64, f64); 4] = [(41.0, 50.0), (19.0, 24.0), (9.0, 7.0), (4.0, 1.2)];

const MOUNTAIN_HEIGHT: f64 = 55.0;
/// The distance from the summit, in cells, at which the mountain has 1/e of its height.
const MOUNTAIN_RADIUS: f64 = 19.0;

pub fn generate(scale: f64, random: &mut Pcg64) -> Result<HeightMap> {
    let layers = LAYERS.map(|(spacing, amplitude)| Noise::new(spacing, amplitude, random));
    let height = |cell: IVec2| {
        let from_summit = (cell - SIDE / 2).as_dvec2() / MOUNTAIN_RADIUS;
        let mountain = MOUNTAIN_HEIGHT * libm::exp(-from_summit.length_squared());
        mountain + layers.iter().map(|layer| layer.height(cell)).sum::<f64>()
    };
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
