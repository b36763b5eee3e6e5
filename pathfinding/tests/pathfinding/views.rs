//! The views of a grid: with regions, a heuristic, a unit's size, or hexagons.

use npcraft_pathfinding::heuristic::{Consistent, octile};
use npcraft_pathfinding::*;

use crate::golden::Golden;
use crate::same_bits::{Random, add_searches, walls};

#[test]
fn searches_on_views_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..16 {
        let random = &mut Random::new(seed);
        let mut grid = walls(random, ivec2(50, 40));
        let (size, cut) = (grid.size(), random.cell(grid.size()));
        (0..size.y).for_each(|y| grid.set_open(ivec2(cut.x, y), false).unwrap());
        add_searches(&mut golden, &Regions::new(&grid).unwrap().on(&grid), size, random);
        add_searches(&mut golden, &grid.with_heuristic(Consistent(octile)), size, random);

        let clearance = Clearance::new(&grid, 3).unwrap();
        let wide = clearance.for_size(&grid, 2).unwrap();
        let priced = WithCosts::new(&wide, |_, _, cost: f64| 2.0 * cost);
        golden.add(
            "footprints",
            (priced.footprint(), priced.size(), priced.moves(), priced.cheapest_step()),
        );
    }
    golden.check("views");
}

#[test]
fn straightened_paths_on_hexagons_and_squares_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..16 {
        let random = &mut Random::new(seed);
        let grid = walls(random, ivec2(45, 45));
        let field = FlowField::new(&grid, Flow::Toward(vec![random.cell(grid.size())]));
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| random.cell(grid.size()));
            let stagger = [Stagger::OddRows, Stagger::EvenColumns][seed as usize % 2];
            golden.add("hexagons", find_path(&HexGrid::new(&grid, stagger), from, to));
            golden.add(
                "strings",
                find_path(&grid, from, to).unwrap().path().map(|path| path.pulled_tight(&grid)),
            );
            for point in [(); 6].map(|()| random.cell(grid.size() * 16).as_vec2() / 16.0) {
                golden.add("directions", field.as_ref().map(|field| field.direction(&grid, point)));
            }
        }
    }
    golden.check("straightening");
}

#[test]
fn a_view_with_regions_changes_no_search_of_its_map() {
    for seed in 0..6 {
        let random = &mut Random::new(seed);
        let grid = walls(random, ivec2(30, 30));
        let (size, mut search) = (grid.size(), Search::new());
        let hills = HeightMap::from_fn(size, |_| f64::from(random.below(4)), 0.5).unwrap();
        let [of_grid, of_hills] = [Regions::new(&grid).unwrap(), Regions::new(&hills).unwrap()];
        let index = IndexedGraph::new(&grid).unwrap();
        assert_eq!(index.index().method(), Some(IndexMethod::HubLabels));
        for algorithm in [Algorithm::Auto, Algorithm::Bidirectional, Algorithm::AnyAngle] {
            let ends = [(); 2].map(|()| random.cell(size));
            let query = Query::new(ends[0], ends[1]).with_algorithm(algorithm);
            assert_eq!(search.find(&of_grid.on_graph(&grid), query), search.find(&grid, query));
            assert_eq!(search.find(&of_hills.on(&hills), query), search.find(&hills, query));
        }
    }
}

#[test]
fn a_watch_and_a_clearance_notice_an_edit_of_their_map() {
    let mut walls = BitGrid::new(IVec2::splat(3)).unwrap();
    let mut costs = CostGrid::from_ascii("12").unwrap();
    let mut hills = HeightMap::new(ivec2(2, 1), vec![3.0, 4.0], 1.0).unwrap();
    let (watches, clearance) =
        ([walls.watch(), costs.watch(), hills.watch()], Clearance::new(&walls, 2).unwrap());
    assert!(watches.iter().all(Watch::is_current) && clearance.is_current(&walls));
    walls.set_open(IVec2::ZERO, false).unwrap();
    costs.set_cost(IVec2::ZERO, 7.0).unwrap();
    hills.set_height(IVec2::ZERO, 7.0).unwrap();
    assert!(!watches.iter().any(Watch::is_current) && !clearance.is_current(&walls));
    assert_eq!(hills.heights(), [7.0, 4.0]);
}
