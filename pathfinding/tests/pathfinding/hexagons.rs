//! Hexagons, against their geometry.

use npcraft_pathfinding::{
    Algorithm, BitGrid, CostGrid, Grid, HexGrid, IVec2, Query, Search, Stagger, ivec2, vec2,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::oracle::{cells, is_near};
use crate::worlds::{GENERAL, cost_grids, seeded};

fn staggers() -> impl Strategy<Value = Stagger> {
    select(&[Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns][..])
}

/// Bellman and Ford's relaxation, where neighbours are the cells whose centres are 1 apart.
fn best_cost(grid: &CostGrid, stagger: Stagger, start: IVec2, goal: IVec2) -> f64 {
    let place = |cell: IVec2| (cell.y * grid.size().x + cell.x) as usize;
    let mut best = vec![f64::INFINITY; grid.costs().len()];
    let mut waiting = std::collections::VecDeque::from([(start, 0.0)]);
    while let Some((cell, cost)) = waiting.pop_front() {
        if grid.is_open(cell) && cost < best[place(cell)] {
            best[place(cell)] = cost;
            let around = (0..9).map(|at| cell + ivec2(at % 3 - 1, at / 3 - 1));
            let touching = around.filter(|&to| {
                (stagger.centre(to).distance(stagger.centre(cell)) - 1.0).abs() < 0.01
            });
            waiting.extend(touching.filter_map(|to| Some((to, cost + grid.cost(to)?))));
        }
    }
    best[place(goal)]
}

mod properties {
    use super::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_search_is_exact_on_hexagons(
            grid in cost_grids(),
            stagger in staggers(),
            ends: [Index; 2],
        ) {
            let [start, goal] = ends.map(|end| *end.get(&cells(&grid)));
            let best = best_cost(&grid, stagger, start, goal).min(1e9);
            for algorithm in GENERAL {
                let query = Query::new(start, goal).with_algorithm(algorithm);
                let outcome = Search::new().find(&HexGrid::new(&grid, stagger), query).unwrap();
                prop_assert!(is_near(outcome.cost().unwrap_or(1e9), best));
            }
        }

        #[test]
        fn the_distance_is_exact_on_open_ground(
            stagger in staggers(),
            ends in [(0..9, 0..9), (0..9, 0..9)],
        ) {
            let (grid, [start, goal]) = (BitGrid::new(ivec2(9, 9)).unwrap(), ends.map(IVec2::from));
            let query = Query::new(start, goal).with_algorithm(Algorithm::Dijkstra);
            let cost = Search::new().find(&HexGrid::new(&grid, stagger), query).unwrap().cost();
            prop_assert_eq!(cost, Some(stagger.distance(start, goal).into()));
        }

        #[test]
        fn a_point_is_in_the_hexagon_whose_centre_is_nearest(
            stagger in staggers(),
            x in -9.0..9.0f32,
            y in -9.0..9.0f32,
        ) {
            let distance = |cell| stagger.centre(cell).distance(vec2(x, y));
            let least =
                (0..625).map(|at| distance(ivec2(at % 25, at / 25) - 12)).fold(f32::MAX, f32::min);
            prop_assert_eq!(stagger.cell_at(vec2(x, y)).map(distance), Some(least));
        }
    }
}

#[test]
fn the_named_lines_are_the_ones_shifted_right_or_down() {
    assert_eq!(Stagger::OddRows.centre(ivec2(0, 1)).x, 0.5);
    assert_eq!(Stagger::EvenRows.centre(ivec2(0, 1)).x, -0.5);
    assert_eq!(Stagger::OddColumns.centre(ivec2(1, 0)).y, 0.5);
    assert_eq!(Stagger::EvenColumns.centre(ivec2(1, 0)).y, -0.5);
    assert_eq!(Stagger::OddRows.cell_at(vec2(f32::NAN, 0.0)), None);
}
