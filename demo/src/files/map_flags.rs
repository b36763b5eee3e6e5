//! The flags that say how a map is read. Every command that takes a map has them.

use anyhow::{Context, Result};

use super::tmx::parse_cost;

/// Each flag needs the command's own argument `map`.
#[derive(clap::Args)]
#[command(next_help_heading = "How the map is read")]
#[group(requires = "map")]
pub struct MapFlags {
    /// For a picture: dark pixels are walls, and there are no heights
    #[arg(long)]
    pub walls: bool,
    /// For a .tmx: every tile and shape in this layer or group blocks; may be repeated
    #[arg(long, value_name = "NAME")]
    pub wall_layer: Vec<String>,
    /// For a .tmx: a tile, shape or layer blocks if this property is true; may be repeated
    #[arg(long, value_name = "NAME")]
    pub wall_property: Vec<String>,
    /// For a .tmx: every tile and shape in this layer or group has this cost; may be repeated
    #[arg(long, value_name = "NAME=COST", value_parser = parse_layer_cost)]
    pub cost_layer: Vec<(String, f64)>,
    /// For a .tmx: the property that gives the cost of a cell. The topmost wins; with none, it is 1
    #[arg(long, value_name = "NAME")]
    pub cost_property: Option<String>,
}

impl MapFlags {
    /// One of the flags given that is for Tiled maps alone.
    pub fn any_for_tiled(&self) -> Option<&'static str> {
        let flags = [
            ("--wall-layer", !self.wall_layer.is_empty()),
            ("--wall-property", !self.wall_property.is_empty()),
            ("--cost-layer", !self.cost_layer.is_empty()),
            ("--cost-property", self.cost_property.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// Whether cells may differ in cost.
    pub fn has_costs(&self) -> bool {
        !self.cost_layer.is_empty() || self.cost_property.is_some()
    }
}

fn parse_layer_cost(text: &str) -> Result<(String, f64)> {
    let (name, cost) = text.rsplit_once('=').context("expected NAME=COST, such as Swamp=5")?;
    Ok((name.to_owned(), parse_cost(cost)?))
}
