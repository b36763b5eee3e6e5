//! Reading the worlds that paths are found in. The extension says what kind a file is.

use anyhow::{Context, Result, bail};
use npcraft_pathfinding::moving_ai::{self, ScenarioQuery};
use npcraft_pathfinding::{BitGrid, HeightMap};

use super::InputFile;
use super::height_picture::{decode_pgm, decode_png};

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
    let decode = if file.extension() == "png" { decode_png } else { decode_pgm };
    let samples = decode(&file.bytes).with_context(|| file.name())?;
    let heights = samples.values.into_iter().map(f64::from).collect();
    HeightMap::new(samples.size, heights, scale).with_context(|| file.name())
}

/// Reads a Moving AI `.scen`.
pub fn read_scenario(file: &InputFile) -> Result<Vec<ScenarioQuery>> {
    moving_ai::parse_scenario(file.text()?).with_context(|| file.name())
}
