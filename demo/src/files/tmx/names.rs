//! Checking the names in the flags against the map. A misspelt one would give a map with no walls.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use tiled::{Map, Properties, PropertyValue};

use super::layers::FlatLayer;
use crate::files::MapFlags;

/// The most names that a message lists.
const MAX_LISTED: usize = 100;

/// Checks that the flags name something, and only what the map has.
pub fn check(flags: &MapFlags, map: &Map, layers: &[Rc<FlatLayer>]) -> Result<()> {
    let properties = property_names(map, layers);
    let list_layers =
        || list(layers.iter().map(|one| format!("`{:.200}` ({})", one.path(), one.kind())));
    let list_properties = || list(properties.iter().map(|name| format!("`{name:.200}`")));
    ensure!(
        flags.any_for_tiled().is_some(),
        "say what blocks, with --wall-layer NAME or --wall-property NAME, or what costs, \
         with --cost-layer NAME=COST or --cost-property NAME\n  layers: {}\n  properties: {}",
        list_layers(),
        list_properties()
    );

    let walls = flags.wall_layer.iter().map(|name| ("--wall-layer", name));
    for (flag, name) in walls.chain(flags.cost_layer.iter().map(|(name, _)| ("--cost-layer", name)))
    {
        let mut called = layers.iter().filter(|layer| layer.is_called(name)).peekable();
        if called.peek().is_none() {
            bail!("{flag}: there is no layer `{name}`; the map has {}", list_layers());
        }
        ensure!(
            called.any(|one| one.layer.as_image_layer().is_none()),
            "{flag}: `{name}` is an image layer, which has no tiles or objects"
        );
    }

    let walls = flags.wall_property.iter().map(|name| ("--wall-property", name));
    for (flag, name) in
        walls.chain(flags.cost_property.iter().map(|name| ("--cost-property", name)))
    {
        ensure!(
            properties.contains(name),
            "{flag}: no tile, object or layer has the property `{name}`; they have {}",
            list_properties()
        );
    }
    Ok(())
}

/// The properties of all tiles, objects and layers, in alphabetical order.
fn property_names(map: &Map, layers: &[Rc<FlatLayer>]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, tile) in map.tilesets().iter().flat_map(|tileset| tileset.tiles()) {
        add_names(&tile.properties, "", &mut names);
    }
    for one in layers {
        add_names(&one.layer.properties, "", &mut names);
        for object in one.layer.as_object_layer().iter().flat_map(|layer| layer.objects()) {
            add_names(&object.properties, "", &mut names);
            // The tile of a template may come from a tileset that the map does not list.
            if let Some(tile) = object.get_tile().and_then(|tile| tile.get_tile()) {
                add_names(&tile.properties, "", &mut names);
            }
        }
    }
    names
}

fn add_names(properties: &Properties, prefix: &str, names: &mut BTreeSet<String>) {
    for (name, value) in properties {
        if let PropertyValue::ClassValue { properties, .. } = value {
            add_names(properties, &format!("{prefix}{name:.200}."), names);
        } else {
            names.insert(format!("{prefix}{name}"));
        }
    }
}

fn list(names: impl ExactSizeIterator<Item = String>) -> String {
    let count = names.len();
    let listed = names.take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    match count {
        0 => "none".to_owned(),
        1..=MAX_LISTED => listed,
        _ => format!("{listed} and {} more", count - MAX_LISTED),
    }
}
