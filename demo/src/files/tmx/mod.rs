//! Maps from the Tiled editor.
//!
//! A `.tmx` says what is drawn where, and nothing about walking. The user's flags name the layers
//! and properties that block or cost. On its way to a grid, a map passes through these:
//!
//! - [`loader`] hands the map, its tilesets and its templates to the `tiled` crate,
//! - after [`screening`] and [`tile_data`] have checked what that crate takes on trust.
//! - [`layers`] takes the layers out of their groups, and [`names`] checks the flags against them.
//! - [`rules`] says what the flags make of each tile and object,
//! - and [`outline`] and [`footprint`] which cells an object lies on.

mod footprint;
mod layers;
mod loader;
mod names;
mod outline;
mod rules;
mod screening;
mod tile_data;
mod xml;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, IVec2, ivec2};
use npcraft_pathfinding::{BitGrid, CostGrid};
use tiled::{DrawOrder, LayerType, Map, Object, ObjectLayer, TileLayer};

use super::MapFlags;
use super::maps::Contents;
use layers::FlatLayer;
pub use loader::load;
use outline::Outline;
pub use rules::parse_cost;
use rules::{WALL, cost_of};

/// The cost of a cell where nothing has one.
const PLAIN_COST: f64 = 1.0;

/// The most [`footprint::work`] for all objects of a map together: some seconds' worth.
const MAX_WORK: f64 = 4e9;

/// The walls of a map, or its costs if the flags ask for any.
pub fn to_grid(map: &Map, flags: &MapFlags) -> Result<Contents> {
    let layers = layers::flatten(map);
    names::check(flags, map, &layers)?;
    // The loader has checked the size.
    let size = ivec2(map.width as i32, map.height as i32);
    let costs = vec![PLAIN_COST; size.element_product() as usize];
    let mut canvas = Canvas { size, costs, work: 0.0 };

    // From the bottom up, so that the topmost cost is the one that stays.
    for layer in &layers {
        match layer.layer.layer_type() {
            LayerType::Tiles(tiles) => canvas.paint_tiles(&tiles, layer, flags),
            LayerType::Objects(objects) => canvas.paint_objects(objects, layer, flags),
            LayerType::Image(_) | LayerType::Group(_) => Ok(()),
        }
        .with_context(|| format!("layer `{}`", layer.path()))?;
    }

    Ok(if flags.has_costs() {
        Contents::Costs(CostGrid::new(size, canvas.costs)?)
    } else {
        let is_open = |cell: IVec2| canvas.costs[(cell.y * size.x + cell.x) as usize] != WALL;
        Contents::Walls(BitGrid::from_fn(size, is_open)?)
    })
}

/// The costs so far, row by row.
struct Canvas {
    size: IVec2,
    costs: Vec<f64>,
    work: f64,
}

impl Canvas {
    /// A wall stays a wall: a flower drawn over a rock does not open it.
    fn paint(&mut self, cell: IVec2, cost: f64) {
        let old = &mut self.costs[(cell.y * self.size.x + cell.x) as usize];
        if *old != WALL {
            *old = cost;
        }
    }

    fn paint_tiles(
        &mut self,
        tiles: &TileLayer,
        layer: &FlatLayer,
        flags: &MapFlags,
    ) -> Result<()> {
        ensure!(layer.offset.is_finite(), "its offset is not a finite number");
        let reach = self.size.as_dvec2();
        let shift = layer.offset.round().clamp(-reach, reach).as_ivec2();
        // Many cells show few kinds of tile, so the properties of each are read once.
        let mut known = BTreeMap::new();
        let size = self.size;
        for cell in (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))) {
            let Some(tile) = tiles.get_tile(cell.x - shift.x, cell.y - shift.y) else { continue };
            let cost = match known.entry((tile.tileset_index(), tile.id())) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let cost = cost_of(flags, None, tile.get_tile(), layer).with_context(|| {
                        format!("tile {} of the tileset `{}`", tile.id(), tile.get_tileset().name)
                    })?;
                    *entry.insert(cost)
                }
            };
            if let Some(cost) = cost {
                self.paint(cell, cost);
            }
        }
        Ok(())
    }

    fn paint_objects(
        &mut self,
        group: ObjectLayer,
        layer: &FlatLayer,
        flags: &MapFlags,
    ) -> Result<()> {
        // In the order that Tiled draws them, so that the one seen on top gives the cost.
        let mut objects: Vec<Object> = group.objects().collect();
        if group.draw_order == DrawOrder::TopDown {
            objects.sort_by(|one, other| one.y.total_cmp(&other.y));
        }
        objects.iter().try_for_each(|object| {
            let tile = object.get_tile().and_then(|tile| tile.get_tile());
            (cost_of(flags, Some(&object.properties), tile, layer))
                .and_then(|cost| {
                    cost.map_or(Ok(()), |cost| self.paint_object(object, layer.offset, cost))
                })
                .with_context(|| format!("object {}", object.id()))
        })
    }

    fn paint_object(&mut self, object: &Object, offset: DVec2, cost: f64) -> Result<()> {
        let Some(outline) = Outline::of(object, offset)? else { return Ok(()) };
        self.work += footprint::work(&outline, self.size);
        ensure!(self.work <= MAX_WORK, "the objects are too many and too large to draw as cells");
        footprint::for_each_cell(&outline, self.size, |cell| self.paint(cell, cost));
        Ok(())
    }
}
