//! Reading the worlds that paths are found in. The extension says what kind a file is.

use anyhow::{Context, Result, bail};
use npcraft_pathfinding::moving_ai::{self, ScenarioQuery};
use npcraft_pathfinding::{BitGrid, HeightMap};
use serde::Serialize;

use super::InputFile;
use super::height_picture::{Samples, decode_png};
use super::pgm::decode_pgm;

/// What a map file holds.
#[derive(PartialEq)]
pub enum MapKind {
    Walls,
    Heights,
}

/// Tells the kind of a map from its extension.
pub fn kind_of(file: &InputFile) -> Result<MapKind> {
    match file.extension().as_str() {
        "map" => Ok(MapKind::Walls),
        "pgm" | "png" => Ok(MapKind::Heights),
        _ => bail!("{}: the name of a map must end in .map, .pgm or .png", file.name()),
    }
}

/// Reads a Moving AI `.map`.
pub fn read_walls(file: &InputFile) -> Result<BitGrid> {
    if kind_of(file)? != MapKind::Walls {
        bail!("{}: this is a height map, and a .map of walls is needed", file.name());
    }
    moving_ai::parse_map(file.text()?).with_context(|| file.name())
}

/// Reads a `.pgm` or a `.png`, whose samples are the heights.
pub fn read_heights(file: &InputFile, scale: f64) -> Result<HeightMap> {
    if kind_of(file)? != MapKind::Heights {
        bail!("{}: this is a map of walls, and a .pgm or .png height map is needed", file.name());
    }
    let samples = read_samples(file)?;
    let heights = samples.values.into_iter().map(f64::from).collect();
    HeightMap::new(samples.size, heights, scale).with_context(|| file.name())
}

fn read_samples(file: &InputFile) -> Result<Samples> {
    let decode = if file.extension() == "png" { decode_png } else { decode_pgm };
    decode(&file.bytes).with_context(|| file.name())
}

/// A map of either kind. Two files that spell the same map differently give the same contents.
#[derive(Serialize)]
pub enum Contents {
    Walls(BitGrid),
    Heights(Samples),
}

/// Reads a map of either kind.
pub fn read_contents(file: &InputFile) -> Result<Contents> {
    Ok(match kind_of(file)? {
        MapKind::Walls => Contents::Walls(read_walls(file)?),
        MapKind::Heights => Contents::Heights(read_samples(file)?),
    })
}

/// Reads a Moving AI `.scen`.
pub fn read_scenario(file: &InputFile) -> Result<Vec<ScenarioQuery>> {
    moving_ai::parse_scenario(file.text()?).with_context(|| file.name())
}
