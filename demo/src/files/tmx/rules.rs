//! What the flags make of one tile or object: a wall, a cost, or nothing.

use anyhow::{Context, Result, bail};
use tiled::{Properties, PropertyValue, Tile};

use super::layers::FlatLayer;
use crate::files::MapFlags;

/// The cost of a cell that blocks.
pub const WALL: f64 = f64::INFINITY;

/// The largest cost. It is far enough below the largest `f64` that no path's total overflows.
const MAX_COST: f64 = 1e100;

/// The cost of a tile, or of an object with the properties `own`, which may show a tile.
pub fn cost_of(
    flags: &MapFlags,
    own: Option<&Properties>,
    tile: Option<Tile>,
    layer: &FlatLayer,
) -> Result<Option<f64>> {
    // The nearest holder of a property decides: the object, its tile, its layer, then the groups.
    let property = |name: &str| {
        let inherited = layer.lineage().map(|one| &one.layer.properties);
        let holders = own.into_iter().chain(tile.as_ref().map(|tile| &tile.properties));
        holders.chain(inherited).find_map(|properties| value_of(properties, name))
    };

    if layer.lineage().any(|one| flags.wall_layer.iter().any(|name| one.is_called(name))) {
        return Ok(Some(WALL));
    }
    for name in &flags.wall_property {
        let blocks = property(name).map(parse_truth).transpose();
        if blocks.with_context(|| format!("property `{name}`"))? == Some(true) {
            return Ok(Some(WALL));
        }
    }
    for one in layer.lineage() {
        if let Some((_, cost)) = flags.cost_layer.iter().rfind(|(name, _)| one.is_called(name)) {
            return Ok(Some(*cost));
        }
    }
    let Some(name) = &flags.cost_property else { return Ok(None) };
    property(name).map(parse_cost).transpose().with_context(|| format!("property `{name}`"))
}

/// A property as it was typed. A dot leads into a class: `physics.solid`.
fn value_of<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    if let Some(PropertyValue::StringValue(text)) = properties.get(name) {
        return Some(text);
    }
    name.match_indices('.').find_map(|(dot, _)| match properties.get(&name[..dot])? {
        PropertyValue::ClassValue { properties, .. } => value_of(properties, &name[dot + 1..]),
        _ => None,
    })
}

fn parse_truth(text: &str) -> Result<bool> {
    Ok(match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" => true,
        "false" | "no" | "off" => false,
        other => match other.parse::<f64>() {
            Ok(number) if number.is_finite() => number != 0.0,
            _ => {
                bail!("expected true, false, yes, no, on, off or a number, but found `{text:.20}`")
            }
        },
    })
}

/// A cost from a property or a flag.
pub fn parse_cost(text: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        // `abs` makes −0 hash as 0 does.
        Ok(cost) if (0.0..=MAX_COST).contains(&cost) || cost == WALL => Ok(cost.abs()),
        _ => bail!(
            "expected a cost from 0 to {MAX_COST:e}, or inf for a wall, but found `{text:.20}`"
        ),
    }
}
