//! Meshes of a game's own polygons.

use npcraft_navmesh::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::golden::Golden;
use crate::maps::*;
use crate::same_bits::add_mesh;

/// Each polygon has vertices of its own.
fn of_outlines<V: Point>(outlines: &[Vec<V>]) -> Result<NavMesh<V>, Error> {
    let mut next = 0..;
    NavMesh::from_polygons(
        &outlines.concat(),
        outlines.iter().map(|outline| next.by_ref().take(outline.len()).collect::<Vec<u32>>()),
    )
}

#[test]
fn rooms_meet_at_t_junctions_at_any_angle() {
    for turn in 0..40 {
        let (sine, cosine) = libm::sincosf(0.17 * turn as f32);
        let place = |point: Vec2| vec2(cosine, sine).rotate(point) + 100.0;
        let rooms = [
            rectangle([0.0, 0.0], [4.0, 9.0]),
            rectangle([4.0, 4.0], [5.0, 5.0]),
            rectangle([5.0, 0.0], [9.0, 9.0]),
        ];
        let mesh = of_outlines(&rooms.map(|room| room.into_iter().map(place).collect())).unwrap();
        assert_same_cost(
            mesh.find_path(place(vec2(0.0, 1.0)), place(vec2(9.0, 1.0))).unwrap().cost(),
            Some(11.0),
            1e-3,
            turn,
        );
    }
}

#[test]
fn polygons_in_3d_slope_and_cross_above_each_other() {
    let quad = |x: [f32; 2], y: [f32; 2], z: [f32; 2]| {
        vec![
            vec3(x[0], y[0], z[0]),
            vec3(x[1], y[1], z[0]),
            vec3(x[1], y[1], z[1]),
            vec3(x[0], y[0], z[1]),
        ]
    };
    let mut mesh = of_outlines(&[
        quad([0.0, 2.0], [0.0; 2], [0.0, 4.0]),
        quad([2.0, 12.0], [0.0; 2], [2.0, 4.0]),
        quad([2.0, 8.0], [0.0, 3.0], [0.0, 2.0]),
        quad([8.0, 10.0], [3.0; 2], [0.0, 6.0]),
    ])
    .unwrap();
    assert_eq!(mesh.height_at(vec3(5.0, 9.0, 1.0)), Some(1.5));
    let path =
        mesh.find_path(vec3(9.0, 0.0, 3.0), vec3(9.0, 3.0, 3.0)).unwrap().into_path().unwrap();
    assert_eq!(path.points()[1..3], [vec3(2.0, 0.0, 2.0), vec3(8.0, 3.0, 2.0)]);
    assert!(matches!(
        mesh.add_obstacle(&Volume::cylinder(Vec3::ONE, 1.0, 1.0)),
        Err(Error::Unsuited { .. })
    ));
}

#[test]
fn level_polygons_take_obstacles_and_keep_their_areas_links_and_thin_walls() {
    let vertices = [rectangle([0.0, 0.0], [4.0, 4.0]), rectangle([4.0, 0.0], [8.0, 4.0])].concat();
    let swamp = Area { cost: 2.0, flags: 1 };
    let mut mesh = NavMesh::from_polygons_with_areas(
        &vertices,
        [([0, 1, 2, 3], Area::default()), ([4, 5, 6, 7], swamp)],
    )
    .unwrap();
    mesh.add_link(Link::one_way(vec2(7.0, 3.0), vec2(1.0, 3.0))).unwrap();
    mesh.add_obstacle(&Volume::rectangle(vec2(3.0, -1.0), vec2(5.0, 5.0))).unwrap();
    assert_eq!(mesh.find_path(vec2(7.0, 1.0), vec2(1.0, 1.0)).unwrap().cost(), Some(12.0));
    assert_eq!(mesh.find_path(vec2(1.0, 1.0), vec2(7.0, 1.0)), Ok(Outcome::Unreachable));

    let mut fenced = NavMesh::from_mesh_file(crate::files::FENCE).unwrap();
    fenced.add_obstacle(&Volume::circle(vec2(0.0, 0.0), 0.1)).unwrap();
    assert!(fenced.find_path(vec2(0.5, 0.5), vec2(1.5, 0.5)).unwrap().cost().unwrap() > 1.4);
}

mod properties {
    use super::*;

    #[test]
    fn a_meshs_own_polygons_give_the_same_paths_in_any_order_and_direction() {
        for (seed, mut random) in seeds(80) {
            let quarry = Quarry::new(&mut random);
            let mesh = quarry.mesh();
            let mut outlines: Vec<Vec<Vec2>> =
                mesh.polygons().map(|polygon| polygon.vertices().collect()).collect();
            outlines.iter_mut().step_by(2).for_each(|outline| outline.reverse());
            outlines.reverse();
            // Far from the origin, the short sides of rounded corners are within the tolerance for welding.
            if quarry.rounding() < 1e-5 * quarry.side {
                let copy =
                    of_outlines(&outlines).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                let [start, goal] = two_points(&mesh, &mut random);
                let [own, copied] =
                    [&mesh, &copy].map(|mesh| mesh.find_path(start, goal).unwrap().cost());
                assert_same_cost(copied, own, quarry.rounding().into(), seed);
            }
        }
    }
}

/// Hills of squares and pairs of triangles. Each polygon has its own vertices, which are off by a few roundings, and
/// some have another in the middle of a side.
#[test]
fn meshes_of_sloping_polygons_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..30 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let heights: [f32; 25] = std::array::from_fn(|_| random.random());
        let mut outlines = Vec::new();
        for first in (0..20).filter(|first| first % 5 < 4) {
            let mut vertex = |at: usize| {
                let noise = vec3(random.random(), 0.0, random.random()) * 2e-6 * (seed % 3) as f32;
                vec3(3.0 * (at % 5) as f32, heights[at], 3.0 * (at / 5) as f32) + noise
            };
            let [a, b, c, d] = [first, first + 5, first + 6, first + 1].map(&mut vertex);
            match random.random_range(0..6) {
                0 => {}
                1 => outlines.extend([vec![a, b, c], vec![d, c, a]]),
                2 => outlines.push(vec![a, a.lerp(b, 0.3) + 1e-6 * Vec3::X, b, c, d]),
                _ => outlines.push(vec![a, b, c, d]),
            }
        }
        // Some meshes have a polygon that overlaps others.
        outlines.extend((seed % 5 == 4).then(|| {
            [Vec3::X, 4.0 * Vec3::Z, vec3(5.0, 0.0, 7.0)].map(|at| at + heights[0]).to_vec()
        }));
        match of_outlines(&outlines) {
            Ok(mesh) => add_mesh(&mut golden, &mesh, 2.0, random),
            Err(error) => golden.add("refusals", error),
        }
    }
    golden.check("polygons");
}
