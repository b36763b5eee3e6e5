//! Draws a panel for each search, and two charts of weighted A\*: expansions and path cost by
//! weight.

use glam::{Vec2, vec2};
use npcraft_pathfinding::Grid;

use super::race::{Racer, Terrain, TradeOff};
use crate::picture::chart::{Bar, bar_chart};
use crate::picture::colour::{AMBER, BLUE};
use crate::picture::{DrawList, Panel, Shape, map_shapes};
use crate::wording::{algorithm_name, cell_name, grouped, readable_cost};

/// In pixels.
const PANEL_SIZE: Vec2 = vec2(324.0, 324.0);

pub fn draw(terrain: &Terrain) -> DrawList {
    let [dijkstra, astar, bidirectional, weighted] =
        terrain.racers.each_ref().map(|racer| racer_panel(terrain, racer));
    let (expansions, excess_cost) = charts(&terrain.trade_offs);
    let mut legend = map_shapes::search_legend(true);
    legend.extend(map_shapes::relief_legend());
    DrawList {
        subtitle: format!(
            "From {} to {}, where a step costs e^({} × the rise)",
            cell_name(terrain.from),
            cell_name(terrain.to),
            terrain.map.scale()
        ),
        panel_size: PANEL_SIZE,
        columns: 3,
        panels: vec![dijkstra, astar, expansions, bidirectional, weighted, excess_cost],
        legend,
        ..DrawList::default()
    }
}

fn racer_panel(terrain: &Terrain, Racer { search, path }: &Racer) -> Panel {
    let map = &terrain.map;
    let relief = terrain.relief.get_or_init(|| map_shapes::relief(map)).clone();
    let progress = match path {
        Some(path) => format!("cost {}", readable_cost(path.cost())),
        None => "searching".to_owned(),
    };
    let caption = format!("{} expanded, {progress}", grouped(search.expanded()));
    let points = path.iter().flat_map(|path| path.points()).copied().map(map_shapes::centre);
    Panel::new(map.size().as_vec2())
        .titled(algorithm_name(search.algorithm()), caption)
        .layer("map", [Shape::Cells(relief)])
        .layer("expanded", [map_shapes::expanded(search, map, 0.5)])
        .layer("frontier", [map_shapes::frontier(search, map)])
        .layer("path", map_shapes::route(points))
        .layer("path", map_shapes::ends(terrain.from, terrain.to, map.size(), PANEL_SIZE))
}

fn charts(trade_offs: &[TradeOff]) -> (Panel, Panel) {
    let best_cost = trade_offs.iter().map(|trade_off| trade_off.cost).fold(f64::INFINITY, f64::min);
    let name = |trade_off: &TradeOff| format!("weight {}", trade_off.weight);
    let work = |trade_off: &TradeOff| Bar {
        name: name(trade_off),
        value: trade_off.expanded as f64,
        label: grouped(trade_off.expanded),
    };
    let excess = |trade_off: &TradeOff| {
        let percent = percent_over(trade_off.cost, best_cost);
        Bar { name: name(trade_off), value: percent, label: format!("+{percent:.1}%") }
    };
    (
        bar_chart(PANEL_SIZE, trade_offs.iter().map(work).collect(), BLUE)
            .titled("What a weight saves", "cells expanded by a whole search"),
        bar_chart(PANEL_SIZE, trade_offs.iter().map(excess).collect(), AMBER)
            .titled("What a weight costs", "the path's cost over the best"),
    )
}

/// The excess in percent, rounded like its label. The longest bar fills the chart, so a rounding
/// error must not get a bar.
fn percent_over(cost: f64, best_cost: f64) -> f64 {
    if best_cost > 0.0 { (1000.0 * (cost / best_cost - 1.0)).round() / 10.0 } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excess_too_small_to_print_gets_no_bar() {
        assert_eq!(percent_over(100.000_001, 100.0), 0.0);
        assert_eq!(percent_over(102.5, 100.0), 2.5);
        assert_eq!(percent_over(0.0, 0.0), 0.0);
    }
}
