//! The picture of the city. One walker is picked out, with its search and its route.

use glam::{IVec2, Vec2, vec2};
use npcraft_pathfinding::{Grid, Search};

use super::City;
use super::walker::Walker;
use crate::picture::colour::{AMBER, BLUE, CORAL, GROUND, WALL, WHITE};
use crate::picture::map_shapes::{self, centre, marked_cells, marker};
use crate::picture::{Colour, DrawList, LegendEntry, Panel, Raster, Shape, Swatch};

/// The most pixels that the map takes.
const ROOM: Vec2 = vec2(1000.0, 720.0);
const HEDGE: Colour = Colour::hex(0x2f5f52);
const SEARCHED: Colour = AMBER.with_opacity(0.3);

pub fn draw(city: &City) -> DrawList {
    let size = city.grid.size();
    let panel_size = map_shapes::fitted_size(size, ROOM);
    // In cells, but never less than about three pixels.
    let radius = (3.0 * size.x as f32 / panel_size.x).max(0.33);
    let (followed, others) = (city.walkers.first(), city.walkers.iter().skip(1));

    let other_routes = others.clone().map(|walker| Shape::Line {
        points: walker.way_ahead().collect(),
        width: 1.5,
        colour: BLUE.with_opacity(0.22),
    });
    let own_route = followed.map(|walker| map_shapes::route(walker.way_ahead()));
    let goal = followed.and_then(|walker| walker.goal).map(centre);
    let barriers = marked_cells(size, city.barriers.iter().map(|barrier| (barrier.cell, CORAL)));
    let own_disc = followed.map(|walker| marker(walker.position(), 1.7 * radius, AMBER));

    let panel = Panel::new(size.as_vec2())
        .layer("map", [Shape::Cells(ground(city))])
        .layer("expanded", followed.and_then(|walker| searched_cells(city, walker)))
        .layer("routes", other_routes.chain(own_route.into_iter().flatten()))
        .layer("routes", goal.into_iter().flat_map(|goal| marker(goal, 1.4 * radius, WHITE)))
        .layer("barriers", [barriers])
        .layer("walkers", others.flat_map(|walker| marker(walker.position(), radius, BLUE)))
        .layer("walkers", own_disc.into_iter().flatten());

    let mut legend = vec![
        LegendEntry::new("walkers", Swatch::Disc, AMBER, "the walker to follow"),
        LegendEntry::new("routes", Swatch::Line, AMBER, "its route"),
        LegendEntry::new("routes", Swatch::Disc, WHITE, "its goal"),
        LegendEntry::new("expanded", Swatch::Square, SEARCHED, "cells that its search expands"),
        LegendEntry::new("walkers", Swatch::Disc, BLUE, "other walkers"),
        LegendEntry::new("routes", Swatch::Line, BLUE.with_opacity(0.5), "their routes"),
        LegendEntry::new("barriers", Swatch::Square, CORAL, "barrier"),
        LegendEntry::new("map", Swatch::Square, WALL, "wall"),
    ];
    legend.extend(city.maze_from.map(|_| LegendEntry::new("map", Swatch::Square, HEDGE, "hedge")));
    DrawList { panel_size, columns: 1, panels: vec![panel], legend, ..DrawList::default() }
}

/// The streets and walls, without the barriers.
fn ground(city: &City) -> Raster {
    let mut barriers: Vec<[i32; 2]> = city.barriers.iter().map(|one| one.cell.into()).collect();
    barriers.sort_unstable();
    Raster::from_fn(city.grid.size(), |cell: IVec2| {
        if city.grid.is_open(cell) || barriers.binary_search(&cell.into()).is_ok() {
            GROUND
        } else if city.maze_from.is_some_and(|column| cell.x >= column) {
            HEDGE
        } else {
            WALL
        }
    })
}

/// The scene's searches are shared and soon overwritten, so the walker's query is run again here.
fn searched_cells(city: &City, walker: &Walker) -> Option<Shape> {
    let mut search = Search::new();
    search.find(&city.grid, walker.query()?).ok()?.path()?;
    let cells = search.closed(&city.grid).map(|visit| (visit.node, SEARCHED));
    Some(marked_cells(city.grid.size(), cells))
}
