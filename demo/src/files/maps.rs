//! Reading the worlds that paths are found in. The extension says what kind a file is.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use npcraft_pathfinding::moving_ai::{self, ScenarioQuery};
use npcraft_pathfinding::{BitGrid, CostGrid, HeightMap};
use serde::Serialize;

use super::height_picture::{Samples, decode_png};
use super::pgm::decode_pgm;
use super::{InputFile, MapFlags, tmx, wall_picture};

/// A map that the user named, read as their flags say.
#[derive(Clone)]
pub struct MapFile {
    path: PathBuf,
    /// The tilesets and templates that were read with it.
    linked: Vec<PathBuf>,
    pub contents: Contents,
}

/// A map of any kind. Two files that spell the same map differently give the same contents.
#[derive(Clone, Serialize)]
pub enum Contents {
    Walls(BitGrid),
    Heights(Samples),
    Costs(CostGrid),
}

impl MapFile {
    /// Reads a map of any kind.
    pub fn read(path: &Path, flags: &MapFlags) -> Result<Self> {
        let file = InputFile::read(path)?;
        let format = Format::of(&file).with_context(|| file.name())?;
        format.check(flags).with_context(|| file.name())?;

        let mut linked = Vec::new();
        let contents = match format {
            Format::MovingAi => {
                moving_ai::parse_map(file.text()?).map(Contents::Walls).map_err(Into::into)
            }
            Format::Tiled => {
                let map;
                (map, linked) = tmx::load(&file)?;
                tmx::to_grid(&map, flags)
            }
            Format::Pgm if flags.walls => wall_picture::from_pgm(&file.bytes).map(Contents::Walls),
            Format::Png if flags.walls => wall_picture::from_png(&file.bytes).map(Contents::Walls),
            Format::Pgm => decode_pgm(&file.bytes).map(Contents::Heights),
            Format::Png => decode_png(&file.bytes).map(Contents::Heights),
        };
        Ok(Self { contents: contents.with_context(|| file.name())?, path: file.path, linked })
    }

    /// The name to put before a message about this map.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Every file that the map was read from. No output may replace one.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.linked.iter().chain([&self.path])
    }

    /// The map, if it has only walls and open ground.
    pub fn walls(&self) -> Result<BitGrid> {
        let complaint = match &self.contents {
            Contents::Walls(grid) => return Ok(grid.clone()),
            Contents::Heights(_) => {
                "this is a height map, and walls are needed; with --walls, its dark pixels are walls"
            }
            Contents::Costs(_) => {
                "this map has costs, and the scene takes plain walls; \
                 leave out --cost-layer and --cost-property"
            }
        };
        bail!("{}: {complaint}", self.name())
    }

    /// The map, if it has heights.
    pub fn heights(&self, scale: f64) -> Result<HeightMap> {
        let Contents::Heights(samples) = &self.contents else {
            let kind = if matches!(self.contents, Contents::Costs(_)) { "costs" } else { "walls" };
            bail!(
                "{}: this is a map of {kind}, and a height map is needed: \
                 a .pgm or .png, without --walls",
                self.name()
            );
        };
        let heights = samples.values.iter().copied().map(f64::from).collect();
        HeightMap::new(samples.size, heights, scale).with_context(|| self.name())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    MovingAi,
    Tiled,
    Pgm,
    Png,
}

impl Format {
    fn of(file: &InputFile) -> Result<Self> {
        let extension = file.extension();
        Ok(match extension.as_str() {
            "map" => Self::MovingAi,
            "tmx" => Self::Tiled,
            "pgm" => Self::Pgm,
            "png" => Self::Png,
            "tmj" | "json" => {
                bail!("a JSON map (.{extension}) is not supported; in Tiled, save it as a .tmx")
            }
            "tsx" | "tsj" => bail!("a .{extension} is a tileset; give the .tmx map that uses it"),
            "jpg" | "jpeg" | "gif" | "bmp" | "tga" | "tif" | "tiff" | "webp" | "pbm" | "ppm" => {
                bail!("a .{extension} picture is not supported; save it as a .png or a .pgm")
            }
            _ => bail!("the name of a map must end in .tmx, .map, .pgm or .png"),
        })
    }

    /// Refuses a flag that would change nothing, since its user expects that it will.
    fn check(self, flags: &MapFlags) -> Result<()> {
        if flags.walls && !matches!(self, Self::Pgm | Self::Png) {
            bail!(
                "--walls is for a .pgm or .png picture; a .tmx takes --wall-layer, and a .map nothing"
            );
        }
        match flags.any_for_tiled() {
            Some(flag) if self != Self::Tiled => bail!("{flag} is only for a Tiled .tmx"),
            _ => Ok(()),
        }
    }
}

/// Reads a Moving AI `.scen`.
pub fn read_scenario(file: &InputFile) -> Result<Vec<ScenarioQuery>> {
    moving_ai::parse_scenario(file.text()?).with_context(|| file.name())
}
