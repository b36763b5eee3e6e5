//! The ready-made grids, and conversion between cells and the world.

use npcraft_pathfinding::{
    BitGrid, CheapestStep, CostGrid, Grid, HeightMap, IVec2, Layout, Moves, Vec2, ivec2, outline,
    vec2,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::oracle;
use crate::worlds::{bit_grids, seeded, sizes};

mod properties {
    use super::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn an_outline_covers_each_edge_between_open_and_shut_once(grid in bit_grids(sizes())) {
            let is_open = |cell| grid.contains(cell) && grid.is_open(cell);
            let mut expected = Vec::new();
            for cell in oracle::cells(&grid).into_iter().filter(|&cell| is_open(cell)) {
                let sides = [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].into_iter();
                // An edge is known by twice its middle.
                expected.extend(
                    sides
                        .filter(|&side| !is_open(cell + side))
                        .map(|side| (2 * cell + 1 + side).to_array()),
                );
            }
            let mut found = Vec::new();
            for [start, end] in
                outline(&grid).into_iter().map(|ends| ends.map(|end| end.as_ivec2()))
            {
                let (way, length) = ((end - start).signum(), (end - start).abs().max_element());
                found.extend((0..length).map(|step| (2 * start + way * (2 * step + 1)).to_array()));
            }
            expected.sort_unstable();
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }

        #[test]
        fn an_edited_grid_equals_one_built_afresh(
            size in sizes(),
            edits in vec((any::<Index>(), select(&[0.5, 1.0, 2.0, 3.0][..])), 0..30),
        ) {
            let mut values = vec![1.0; size.element_product() as usize];
            let mut bits = BitGrid::new(size)?;
            let mut costs = CostGrid::new(size, values.clone())?;
            let mut heights = HeightMap::new(size, values.clone(), 1.0)?;
            let cells = oracle::cells(&bits);
            for (place, value) in edits {
                let (cell, before) =
                    (*place.get(&cells), std::mem::replace(place.get_mut(&mut values), value));
                let revisions = [bits.revision(), costs.revision(), heights.revision()];
                bits.set_open(cell, value < 2.0)?;
                costs.set_cost(cell, value)?;
                heights.set_height(cell, value)?;
                prop_assert_eq!(bits.revision() == revisions[0], (before < 2.0) == (value < 2.0));
                prop_assert_eq!(costs.revision() == revisions[1], before == value);
                prop_assert_eq!(heights.revision() == revisions[2], before == value);
            }
            prop_assert!(
                cells
                    .iter()
                    .zip(&values)
                    .all(|(&cell, &value)| bits.is_open(cell) == (value < 2.0))
            );
            prop_assert_eq!(&bits, &BitGrid::from_ascii(&bits.to_string())?);
            let least = values.iter().copied().fold(f64::INFINITY, f64::min);
            prop_assert_eq!(costs.cheapest_step(), CheapestStep::per_length(least));
            prop_assert_eq!(costs, CostGrid::new(size, values.clone())?);
            prop_assert_eq!(heights, HeightMap::new(size, values, 1.0)?);
        }

        #[test]
        fn a_cell_holds_its_centre_and_its_lower_edges_only(
            origin in (-500.0..500.0_f32, -500.0..500.0_f32),
            cell_size in prop_oneof![select(&[0.1, 0.3, 1.0, 32.0][..]), 0.01..100.0_f32],
            cell in (-1000..1000, -1000..1000).prop_map(IVec2::from),
        ) {
            let layout = Layout::new(origin.into(), cell_size)?;
            let corner = layout.corner(cell);
            prop_assert_eq!(layout.cell_at(layout.centre(cell)), Some(cell));
            prop_assert_eq!(layout.cell_at(corner), Some(cell));
            prop_assert_eq!(layout.cell_at(corner.map(f32::next_down)), Some(cell - 1));
        }
    }
}

#[test]
fn positions_off_the_map_go_to_its_nearest_cell() {
    let (grid, layout) =
        (BitGrid::new(ivec2(4, 2)).unwrap(), Layout::new(vec2(-1.0, 0.0), 0.5).unwrap());
    assert_eq!(layout.nearest_cell(&grid, vec2(0.2, 0.7)), Some(ivec2(2, 1)));
    assert_eq!(layout.nearest_cell(&grid, vec2(1.0, 1.0)), Some(ivec2(3, 1)));
    assert_eq!(layout.nearest_cell(&grid, vec2(f32::INFINITY, -1e30)), Some(ivec2(3, 0)));
    assert_eq!(layout.nearest_cell(&grid, Vec2::NAN), None);
    for lost in [Vec2::NAN, Vec2::INFINITY, vec2(0.0, -1e30)] {
        assert_eq!(layout.cell_at(lost), None);
    }
}

#[test]
fn the_revision_tells_shapes_moves_and_scales_apart() {
    let grid = BitGrid::new(ivec2(2, 3)).unwrap();
    assert_ne!(grid.revision(), BitGrid::new(ivec2(3, 2)).unwrap().revision());
    assert_ne!(grid.revision(), grid.clone().with_moves(Moves::Four).revision());
    let hill = |scale| HeightMap::from_ascii("01", scale).unwrap().revision();
    assert_ne!(hill(1.0), hill(2.0));
}

#[test]
fn steps_cost_what_each_grid_says() {
    let (from, to) = (ivec2(0, 0), ivec2(1, 1));
    let costs = CostGrid::from_ascii("9#\n.3").unwrap();
    assert_eq!(costs.step_cost(from, to), 3.0 * std::f64::consts::SQRT_2);
    assert!(!costs.is_open(ivec2(1, 0)) && !costs.is_open(ivec2(-1, 0)));
    let heights = HeightMap::from_ascii("10\n05", 0.5).unwrap();
    assert!(oracle::is_near(heights.step_cost(from, to), 7.389_056_098_9));
    assert!(oracle::is_near(heights.step_cost(to, from), 0.135_335_283_24));
}
