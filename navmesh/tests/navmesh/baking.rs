//! Baked meshes, against the triangles that they were baked from.

use npcraft_navmesh::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::levels::{Site, surfaces, yard};
use crate::maps::*;

#[test]
fn a_floor_takes_no_height_from_a_ramp_that_passes_over_its_corner() {
    // In these levels a ramp passes diagonally beside the end of a seam of the ground, or a step lies on one.
    for seed in [49, 353, 359, 805] {
        let mesh = Site::new(&mut Pcg64::seed_from_u64(seed)).mesh();
        for ([from, to], _) in mesh.polygons().flat_map(Polygon::sides) {
            assert!(
                mesh.is_clear(from, to, 0.0) || mesh.is_clear(to, from, 0.0),
                "seed {seed}: {from} to {to}"
            );
        }
    }
}

#[test]
fn floors_above_each_other_are_told_apart() {
    let mesh = NavMesh::bake(&yard(), BakeSettings::new(0.4, 2.0)).unwrap();
    let (below, above) = (vec3(18.0, 0.0, 10.0), vec3(18.0, 4.0, 10.0));
    for (position, floor) in [
        (below, 0.0),
        (below.with_y(1.7), 0.0),
        (above, 4.0),
        (above.with_y(5.0), 4.0),
        (vec3(7.5, 2.0, 10.0), 2.0),
    ] {
        assert!((mesh.height_at(position).unwrap() - floor).abs() < 0.13, "{position}");
    }
    assert_eq!(mesh.locate(above.with_y(9.0)), None);
    assert!(mesh.nearest_point(above.with_y(9.0)).unwrap().distance(above) < 0.1);
    assert!(
        !mesh.is_clear(below, above + Vec3::X, 0.0)
            && mesh.is_clear(vec3(2.0, 0.0, 10.0), above, 0.0)
    );

    let path = mesh.find_path(below, above).unwrap().into_path().unwrap();
    assert_on_mesh(&mesh, &path);
    assert!(
        path.points().iter().any(|point| point.x < 4.5) && (27.0..32.0).contains(&path.cost()),
        "{path:?}"
    );
    let mut walls = 0;
    mesh.for_each_wall(vec3(23.0, 0.0, 10.0), 2.0, |_| walls += 1);
    assert_eq!(walls, 0, "the deck's edge is on another floor");
}

#[test]
fn radius_height_climb_and_slope_each_decide() {
    // Two rooms, and something between them.
    let is_passable =
        |between: &dyn Fn(&mut Level) -> Result<(), Error>, rise: f32, settings: BakeSettings| {
            let mut level = Level::default();
            level.add_box(vec3(-8.0, -1.0, -4.0), vec3(0.0, 0.0, 4.0)).unwrap();
            level.add_box(vec3(3.0, -1.0, -4.0), vec3(11.0, rise, 4.0)).unwrap();
            between(&mut level).unwrap();
            NavMesh::bake(&level, settings)
                .unwrap()
                .find_path(vec3(-4.0, 0.0, 0.0), vec3(7.0, rise, 0.0))
                .unwrap()
                .is_found()
        };
    let person = BakeSettings::new(0.3, 1.8);
    let bridge = |level: &mut Level| level.add_box(vec3(0.0, -1.0, -0.7), vec3(3.0, 0.0, 0.7));
    let tunnel = |level: &mut Level| {
        bridge(level).and(level.add_box(vec3(1.0, 1.4, -4.0), vec3(2.0, 5.0, 4.0)))
    };
    let step = |level: &mut Level| level.add_box(vec3(0.0, -1.0, -4.0), vec3(3.0, 0.7, 4.0));
    let ramp = |level: &mut Level| level.add_ramp(Vec3::ZERO, vec3(3.0, 2.7, 0.0), 4.0);
    assert!(
        is_passable(&bridge, 0.0, person)
            && !is_passable(&bridge, 0.0, BakeSettings::new(0.8, 1.8))
    );
    assert!(
        is_passable(&tunnel, 0.0, BakeSettings::new(0.3, 1.0))
            && !is_passable(&tunnel, 0.0, person)
    );
    assert!(is_passable(&step, 0.0, person.with_climb(0.9)) && !is_passable(&step, 0.0, person));
    assert!(is_passable(&ramp, 2.7, person) && !is_passable(&ramp, 2.7, person.with_slope(0.6)));
    assert!(is_passable(&ramp, 2.7, person.with_climb(0.0)), "a ramp needs no climbing");
}

#[test]
fn a_levels_areas_leave_no_crack_and_small_islands_go() {
    let mut level = Level::default();
    level.add_ramp(vec3(0.0, 0.0, 0.0), vec3(20.0, 0.0, 13.0), 6.0).unwrap();
    for (flags, z) in [(1, [-5.0, 6.5]), (2, [6.5, 20.0])] {
        let vertices = [
            vec3(9.0, 0.0, z[0]),
            vec3(9.0, 0.0, z[1] + 1.0),
            vec3(11.0, 0.0, z[1] - 1.0),
            vec3(11.0, 0.0, z[0]),
        ];
        level.add(&vertices, &[[0, 1, 2], [0, 2, 3]], Area { cost: 1.0, flags }).unwrap();
    }
    level.add_box(vec3(2.0, 0.0, 9.0), vec3(3.2, 1.0, 10.2)).unwrap();
    let settings = BakeSettings::new(0.3, 2.0);
    let mesh = NavMesh::bake(&level, settings).unwrap();
    let crosses = |flags| {
        mesh.with_filter(Filter::default().excluding(flags))
            .unwrap()
            .find_path(vec3(2.0, 0.0, 1.3), vec3(18.0, 0.0, 11.7))
            .unwrap()
            .is_found()
    };
    assert_eq!([0, 1, 2, 3].map(crosses), [true, true, true, false]);
    let table = vec3(2.6, 1.0, 9.6);
    assert!(
        !mesh.contains(table)
            && NavMesh::bake(&level, settings.with_min_island_area(0.0)).unwrap().contains(table)
    );
}

/// A level of boxes, turned about the y axis and shifted.
fn turned(boxes: &[[Vec3; 2]], turn: u8) -> (NavMesh, impl Fn(Vec3) -> Vec3 + use<>) {
    let (sine, cosine) = libm::sincosf(0.131 * f32::from(turn));
    let place =
        move |point: Vec3| Vec3::from_plane(vec2(cosine, sine).rotate(point.plane()), point.y);
    let mut level = Level::default();
    boxes.iter().for_each(|&[low, high]| level.add_box(low, high).unwrap());
    let vertices: Vec<Vec3> = level.triangles().flatten().map(place).collect();
    let indices: Vec<u32> = (0..vertices.len() as u32).collect();
    let level = Level::new(&vertices, indices.as_chunks().0).unwrap();
    (NavMesh::bake(&level, BakeSettings::new(0.3, 1.8)).unwrap(), place)
}

#[test]
fn a_houses_doors_and_stairs_are_open_by_default_at_any_angle() {
    for turn in 0..24 {
        let shift = 0.013 * f32::from(turn);
        let floor = [vec3(-2.0 - shift, -0.2, -2.0 - shift), vec3(2.0, 0.0, 2.0)];
        for (width, is_open) in [(0.9, true), (0.55, false)] {
            let walls = [-1.0, 1.0]
                .map(|side| [vec3(0.0, 0.0, side * width / 2.0), vec3(0.12, 2.5, side * 3.0)]);
            let (mesh, place) = turned(&[floor, walls[0], walls[1]], turn);
            assert_eq!(
                mesh.find_path(place(-Vec3::X), place(Vec3::X)).unwrap().is_found(),
                is_open,
                "a door of {width} at turn {turn}"
            );
        }
        for (riser, tread, width) in [(0.17, 0.28, 0.9), (0.25, 0.3, 2.0)] {
            let step = |number: f32| {
                [
                    vec3(number * tread, 0.0, -width / 2.0),
                    vec3(4.0, (number + 1.0) * riser, width / 2.0),
                ]
            };
            let (mesh, place) = turned(
                &[[floor].as_slice(), &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(step)].concat(),
                turn,
            );
            let outcome =
                mesh.find_path(place(-Vec3::X), place(vec3(3.0, 6.0 * riser, 0.0))).unwrap();
            assert!(outcome.is_found(), "risers of {riser} at turn {turn}");
        }
    }
}

#[test]
fn the_inside_of_a_solid_is_no_floor_but_a_closed_room_is() {
    let (floor, block) = (
        [vec3(-6.0, -1.0, -6.0), vec3(6.0, 0.0, 6.0)],
        [vec3(-2.0, 0.0, -2.0), vec3(2.0, 3.0, 2.0)],
    );
    let walls = [Vec3::X, Vec3::Z].map(|axis| {
        [-1.0, 1.0].map(|side| block.map(|corner| corner * (1.0 - 0.95 * axis) + axis * side * 2.0))
    });
    let room =
        [&[floor, [vec3(-2.0, 3.0, -2.0), vec3(2.0, 3.2, 2.0)]], walls.as_flattened()].concat();
    for turn in [0, 3, 7] {
        let (mesh, place) = turned(&[floor, block], turn);
        assert!(!mesh.contains(Vec3::ZERO) && mesh.contains(3.0 * Vec3::Y));
        assert!(mesh.find_path(place(4.0 * Vec3::X), place(-2.02 * Vec3::X)).unwrap().is_found());
        assert!(turned(&room, turn).0.contains(Vec3::ZERO));
    }
    let mut level = Level::default();
    [floor, block].into_iter().for_each(|[low, high]| level.add_box(low, high).unwrap());
    assert!(
        NavMesh::bake(&level, BakeSettings::new(0.3, 1.8).with_enclosed_floors(true))
            .unwrap()
            .contains(Vec3::ZERO)
    );
}

#[test]
fn surface_points_follow_a_ramp_and_an_area_stays_on_its_floor() {
    let mut mesh = NavMesh::bake(&yard(), BakeSettings::new(0.4, 2.0)).unwrap();
    let path =
        mesh.find_path(vec3(1.0, 0.0, 10.0), vec3(23.0, 4.0, 10.0)).unwrap().into_path().unwrap();
    let points = mesh.surface_points(&path, 0.5).unwrap();
    assert_eq!((path.points().len(), points.len()), (2, 45));
    assert!(
        points
            .iter()
            .all(|point| (point.y - ((point.x - 3.0) / 2.25).clamp(0.0, 4.0)).abs() < 0.15),
        "{points:?}"
    );

    mesh.add_area(
        &Volume::cuboid(vec3(16.0, 0.0, 0.0), vec3(18.0, 3.8, 20.0)),
        Area { cost: 1.0, flags: 1 },
    )
    .unwrap();
    assert_eq!([0.0, 4.0].map(|y| mesh.area_at(vec3(17.0, y, 10.0)).unwrap().flags), [1, 0]);
    assert!(
        path.is_stale(
            &NavMesh::bake(&yard(), BakeSettings::new(0.4, 2.0))
                .unwrap()
                .with_filter(Filter::default().excluding(1))
                .unwrap()
        )
    );
}

mod properties {
    use super::*;

    #[test]
    fn a_thousand_generated_levels_bake_and_their_paths_stay_on_the_mesh() {
        let mut search = Search::new();
        for (seed, mut random) in seeds(1000) {
            let mesh = Site::new(&mut random).mesh();
            let [start, goal] = two_points(&mesh, &mut random);
            let there = search.find(&mesh, Query::new(start, goal)).unwrap();
            assert!(
                there.is_found() || there == Outcome::Unreachable && search.expanded() == 0,
                "seed {seed}: {there:?}"
            );
            assert_same_cost(
                there.cost(),
                search.find(&mesh, Query::new(goal, start)).unwrap().cost(),
                0.0,
                seed,
            );
            there.path().inspect(|path| assert_on_mesh(&mesh, path));
        }
    }

    #[test]
    fn the_mesh_lies_on_the_level_with_headroom() {
        for (seed, mut random) in seeds(150) {
            let site = Site::new(&mut random);
            let (mesh, BakeSettings { height, climb, .. }) = (site.mesh(), site.settings);
            for point in (0..40).map(|number| mesh.random_point(seed << 8 | number).unwrap()) {
                // Beside a step, the mesh blends the heights of both sides.
                let rises = || surfaces(&site.level, point).map(|surface| surface - point.y);
                // Voxels bridge a crack that is narrower than two cells.
                let around = [Vec3::ZERO, Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z]
                    .map(|side| point + side * 0.7 * site.settings.radius);
                let is_supported = around
                    .into_iter()
                    .flat_map(|near| surfaces(&site.level, near))
                    .any(|surface| (surface - point.y).abs() <= 1.3 * climb);
                assert!(is_supported, "seed {seed}: {point} floats");
                assert!(
                    !rises().any(|rise| 1.2 * climb < rise && rise < height - 0.7 * climb),
                    "seed {seed}: {point} has no headroom"
                );
            }
        }
    }

    #[test]
    fn tiles_change_neither_what_is_connected_nor_how_far_it_is() {
        let (mut compared, mut differing) = (0, 0);
        for (seed, mut random) in seeds(100) {
            let mut site = Site::new(&mut random);
            let tiled = site.mesh();
            site.settings.tile_size = Some(2.0 * site.side);
            let whole = site.mesh();
            for _ in 0..10 {
                let [start, goal] = two_points(&whole, &mut random);
                let [one, other] =
                    [&tiled, &whole].map(|mesh| mesh.find_path(start, goal).unwrap());
                if !matches!(one, Outcome::Blocked(_)) {
                    assert_eq!(one.is_found(), other.is_found(), "seed {seed}: {start} to {goal}");
                    compared += 1;
                    differing +=
                        u32::from(one.cost().zip(other.cost()).is_some_and(|(one, other)| {
                            (one - other).abs() > 0.1 * other + f64::from(site.settings.radius)
                        }));
                }
            }
        }
        assert!(compared > 900 && differing == 0, "{differing} of {compared}");
    }
}

#[test]
fn sight_is_blocked_exactly_where_a_line_meets_the_level() {
    let (low, high) = (vec3(-1.0, -2.0, -3.0), vec3(2.0, 1.0, 0.5));
    let mut level = Level::default();
    level.add_box(low, high).unwrap();
    let occluders = Occluders::new(level);
    for (seed, mut random) in seeds(500) {
        let [from, to] =
            [(); 2].map(|()| (vec3(random.random(), random.random(), random.random()) - 0.5) * 9.0);
        // The slab test gives the shares of the way at which the line enters and leaves the box.
        let [one, other] = [low, high].map(|corner| (corner - from) / (to - from));
        let (enters, leaves) = (one.min(other).max_element(), one.max(other).min_element());
        let is_blocked =
            enters < leaves && [enters, leaves].iter().any(|share| (0.0..1.0).contains(share));
        assert_eq!(occluders.is_clear(from, to), !is_blocked, "seed {seed}");
    }
}
