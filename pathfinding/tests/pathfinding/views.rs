//! Golden hashes of searches on the views of a grid: with regions, a heuristic, a unit's size, or hexagons.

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
