//! Regions, against a flood.

use npcraft_pathfinding::{Outcome, Query, Regions, Search};
use proptest::prelude::*;

use crate::oracle::{best_cost, cells, costs_from};
use crate::worlds::{World, seeded, trips};

mod properties {
    use super::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn two_cells_share_a_region_exactly_when_a_path_joins_them(trip in trips()) {
            let (grid, start) = (trip.grid(), trip.start);
            let regions = Regions::new(grid).unwrap();
            let reached: Vec<_> =
                costs_from(grid, start).into_iter().map(|(cell, _)| cell).collect();
            let is_one_way = matches!(trip.world, World::OneWay(_));
            for cell in cells(grid) {
                let has_path = grid.is_open(start) && reached.contains(&cell);
                let are_joined = regions.are_joined(grid, start, cell).unwrap();
                prop_assert!(are_joined == has_path || are_joined && is_one_way, "{cell}");
            }
            let size =
                regions.region(grid, start).unwrap().map(|region| regions.cell_count(region));
            prop_assert!(is_one_way || size == grid.is_open(start).then_some(reached.len()));
        }

        #[test]
        fn regions_spare_the_flood_and_change_no_answer(trip in trips(), or_closest: bool) {
            let (grid, mut search) = (trip.grid(), Search::new());
            let regions = Regions::new(grid).unwrap();
            let query = Query::nearest(trip.start, &trip.goals);
            let query = if or_closest { query.or_closest() } else { query };
            let outcome = search.find(&regions.on(grid), query).unwrap();
            if outcome == Outcome::Unreachable && !matches!(trip.world, World::OneWay(_)) {
                prop_assert_eq!(
                    (search.expanded(), best_cost(grid, trip.start, &trip.goals)),
                    (0, None)
                );
            }
            prop_assert_eq!(outcome, search.find(grid, query).unwrap());
        }
    }
}
