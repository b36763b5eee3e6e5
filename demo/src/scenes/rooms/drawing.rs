//! Draws a panel for each search, and one for the smoothed path.

use glam::{Vec2, vec2};
use npcraft_pathfinding::{Algorithm, Grid, Path};

use super::race::{Racer, Rooms};
use crate::picture::colour::CORAL;
use crate::picture::map_shapes::{self, centre, fitted_size, map_panel};
use crate::picture::{DrawList, LegendEntry, Panel, Shape};
use crate::wording::{algorithm_name, cell_name, grouped, readable_cost};

/// In pixels.
const MAX_PANEL_SIZE: Vec2 = vec2(490.0, 330.0);

pub fn draw(rooms: &Rooms) -> DrawList {
    let ([from, to], size) = (rooms.ends, rooms.grid.size());
    let panel_size = fitted_size(size, MAX_PANEL_SIZE);
    let [astar, jumps, theta] = rooms.racers.each_ref().map(|racer| racer_panel(rooms, racer));
    let panels = [astar, jumps, smoothed_panel(rooms), theta]
        .map(|panel| panel.layer("path", map_shapes::ends(from, to, size, panel_size)));
    let mut legend = map_shapes::search_legend(false);
    legend.push(LegendEntry::line("string", CORAL, "after string pulling"));
    DrawList {
        subtitle: format!("From {} to {}", cell_name(from), cell_name(to)),
        panel_size,
        columns: 2,
        panels: panels.into(),
        legend,
        ..DrawList::default()
    }
}

fn racer_panel(rooms: &Rooms, racer: &Racer) -> Panel {
    let (grid, search) = (&rooms.grid, &racer.search);
    let caption = format!("{} expanded, {}", grouped(search.expanded()), racer.result());
    let panel = map_panel(grid).titled(algorithm_name(search.algorithm()), caption);
    let panel = match search.algorithm() {
        Some(Algorithm::JumpPoint) => panel.layer("expanded", map_shapes::jumps(search, grid)),
        _ => panel
            .layer("expanded", [map_shapes::expanded(search, grid, 0.45)])
            .layer("frontier", [map_shapes::frontier(search, grid)]),
    };
    panel.layer("path", route(racer.path()))
}

fn smoothed_panel(rooms: &Rooms) -> Panel {
    let path = rooms.smoothed();
    let string = path.as_ref().and_then(|path| path.pulled_tight(&rooms.grid)).unwrap_or_default();
    let string_length: f32 = string.array_windows().map(|&[from, to]| from.distance(to)).sum();
    let caption = path.as_ref().map_or("no path yet".to_owned(), |path| {
        let [length, pulled] = [path.cost(), string_length.into()].map(readable_cost);
        format!("length {length}; string-pulled {pulled}")
    });
    map_panel(&rooms.grid)
        .titled("Jump point path, smoothed", caption)
        .layer("path", route(path.as_ref()))
        .layer("string", [Shape::line(string, 1.5, CORAL)])
}

fn route(path: Option<&Path>) -> [Shape; 2] {
    map_shapes::route(path.into_iter().flat_map(Path::points).copied().map(centre))
}
