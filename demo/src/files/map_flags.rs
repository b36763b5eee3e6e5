//! The command-line flags that control how a map is read, shared by every command that takes a map.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use npcraft_pathfinding::map_file::{Format, Options};
use npcraft_pathfinding::tmx::Rules;

/// Each flag needs the command's own argument `map`.
#[derive(clap::Args)]
#[command(next_help_heading = "How the map is read")]
#[group(requires = "map")]
pub struct MapFlags {
    /// For a picture: dark pixels are walls, and there are no heights
    #[arg(long)]
    walls: bool,
    /// For a .tmx: every tile and shape in this layer or group blocks; may be repeated
    #[arg(long, value_name = "NAME")]
    wall_layer: Vec<String>,
    /// For a .tmx: a tile, shape or layer blocks if this property is true; may be repeated
    #[arg(long, value_name = "NAME")]
    wall_property: Vec<String>,
    /// For a .tmx: a tile, shape or layer blocks if it has this class or type; may be repeated
    #[arg(long, value_name = "NAME")]
    wall_class: Vec<String>,
    /// For a .tmx: the tiles with these IDs block, such as 7, 3-9,12 or land:7, from 0 in each tileset; may be repeated
    #[arg(long, value_name = "[TILESET:]IDS", value_parser = parse_tiles)]
    wall_tile: Vec<Tiles>,
    /// For a .tmx: the tiles' collision shapes block [default: if no other --wall-* flag is given]
    #[arg(long)]
    wall_shapes: bool,
    /// For a .tmx: every tile and shape in this layer or group has this cost; may be repeated
    #[arg(long, value_name = "NAME=COST", value_parser = parse_layer_cost)]
    cost_layer: Vec<(String, f64)>,
    /// For a .tmx: the property that gives the cost of a cell. The topmost wins; with none, it is 1
    #[arg(long, value_name = "NAME")]
    cost_property: Option<String>,
}

#[derive(Clone)]
struct Tiles {
    tileset: Option<String>,
    ids: Vec<RangeInclusive<u32>>,
}

impl MapFlags {
    /// Rejects a flag that does not apply to this format, which would otherwise be silently
    /// ignored.
    pub fn check_applies_to(&self, format: Format) -> Result<()> {
        if self.walls && !matches!(format, Format::Picture(_)) {
            bail!(
                "--walls is for a .pgm or .png picture; a .tmx takes --wall-layer, and a .map nothing"
            );
        }
        match self.any_for_tiled() {
            Some(flag) if format != Format::Tiled => bail!("{flag} is only for a Tiled .tmx"),
            _ => Ok(()),
        }
    }

    /// The first flag given.
    pub fn any(&self) -> Option<&'static str> {
        self.walls.then_some("--walls").or(self.any_for_tiled())
    }

    /// The first flag given that applies only to Tiled maps.
    fn any_for_tiled(&self) -> Option<&'static str> {
        let flags = [
            ("--wall-layer", !self.wall_layer.is_empty()),
            ("--wall-property", !self.wall_property.is_empty()),
            ("--wall-class", !self.wall_class.is_empty()),
            ("--wall-tile", !self.wall_tile.is_empty()),
            ("--wall-shapes", self.wall_shapes),
            ("--cost-layer", !self.cost_layer.is_empty()),
            ("--cost-property", self.cost_property.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// Whether cells may differ in cost.
    pub fn has_costs(&self) -> bool {
        !self.cost_layer.is_empty() || self.cost_property.is_some()
    }

    /// The flags in the form that the library's reader takes.
    pub fn options(&self) -> Options {
        Options::default().with_rules(self.rules()).with_pictures_as_walls(self.walls)
    }

    fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        rules = self.wall_layer.iter().fold(rules, Rules::with_wall_layer);
        rules = self.wall_property.iter().fold(rules, Rules::with_wall_property);
        rules = self.wall_class.iter().fold(rules, Rules::with_wall_class);
        rules = self.cost_property.iter().fold(rules, Rules::with_cost_property);
        for Tiles { tileset, ids } in &self.wall_tile {
            for ids in ids {
                rules = rules.with_wall_tiles(tileset.as_deref(), ids.clone());
            }
        }
        for (name, cost) in &self.cost_layer {
            rules = rules.with_cost_layer(name, *cost);
        }
        if self.wall_shapes { rules.with_wall_shapes() } else { rules }
    }
}

fn parse_layer_cost(text: &str) -> Result<(String, f64)> {
    let parse = || {
        let (name, cost) = text.rsplit_once('=')?;
        Some((name.to_owned(), cost.trim().parse().ok()?))
    };
    parse().context("expected NAME=COST, such as Swamp=5")
}

fn parse_tiles(text: &str) -> Result<Tiles> {
    let (tileset, ids) = text.rsplit_once(':').map_or((None, text), |(set, ids)| (Some(set), ids));
    let range = |ids: &str| {
        let (first, last) = ids.split_once('-').unwrap_or((ids, ids));
        Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|ids| !ids.is_empty())
    };
    let ids = ids.split(',').map(range).collect::<Option<_>>();
    let ids = ids.context("expected the IDs of tiles, such as 7, 3-9,12 or land:7")?;
    Ok(Tiles { tileset: tileset.map(str::to_owned), ids })
}
