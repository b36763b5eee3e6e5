//! Golden hashes of generated meshes, of their queries, and of the work that each search takes.

use npcraft_navmesh::pathfinding::{CostGrid, Grid, Layout, ivec2};
use npcraft_navmesh::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::Serialize;

use crate::golden::Golden;
use crate::levels::Site;
use crate::maps::{Quarry, noise, two_points};

fn generators(count: u64) -> impl Iterator<Item = Pcg64> {
    (0..count).map(Pcg64::seed_from_u64)
}

fn add_searches<V: Point>(golden: &mut Golden, mesh: &NavMesh<V>, ends: [V; 2]) {
    let mut search = Search::new();
    for algorithm in [Algorithm::Auto, Algorithm::Polyanya, Algorithm::AStar] {
        let query = Query::new(ends[0], ends[1]).with_algorithm(algorithm).or_closest();
        if let Err(error) = search.start(mesh, query) {
            golden.add("refusals", error);
            continue;
        }
        let first = search.resume(mesh, 4).unwrap();
        golden.add("first slices", (first.progress(), search.best_so_far(mesh)));
        let outcome =
            if first == Outcome::Paused { search.resume(mesh, u64::MAX).unwrap() } else { first };
        golden.add("work", (search.algorithm(), search.expanded()));
        golden.add("paths", &outcome);
        let Some(path) = outcome.into_path() else { continue };
        golden.add("surface points", mesh.surface_points(&path, (path.length() / 7.0) as f32).ok());
        golden.add("paths", (path.length(), path.into_points()));
    }
}

/// `reach` is a length that suits the mesh's scale.
pub fn add_mesh<V: Point>(golden: &mut Golden, mesh: &NavMesh<V>, reach: f32, random: &mut Pcg64)
where
    NavMesh<V>: Serialize,
{
    golden.add(
        "facts",
        (mesh.bounds(), mesh.radius(), mesh.unit_height(), mesh.cost_range(), mesh.revision()),
    );
    golden.add("facts", mesh);
    golden.add_bytes("saves", &postcard::to_allocvec(mesh).unwrap());
    for polygon in mesh.polygons() {
        golden.add("polygons", (polygon.tile(), polygon.area(), Vec::from_iter(polygon.sides())));
    }
    for _ in 0..6 * usize::from(mesh.random_point(0).is_some()) {
        let [from, to] = two_points(mesh, random);
        let offset = (vec2(random.random(), random.random()) - 0.5) * 2.0 * reach;
        let near = V::from_plane(to.plane() + offset, to.height() + offset.x / 4.0);
        golden.add(
            "points",
            (mesh.locate(near), mesh.nearest_point(near), mesh.height_at(near), mesh.area_at(near)),
        );
        golden.add("random points", (from, mesh.random_point_near(from, reach, random.random())));
        golden.add(
            "rays",
            (
                mesh.raycast(from, near),
                mesh.raycast(to, near),
                mesh.slide(from, near),
                mesh.slide(to, near),
            ),
        );
        golden
            .add("clearance", [0.0, 0.05, 0.3].map(|share| mesh.is_clear(to, near, share * reach)));
        mesh.for_each_floor(to, |floor| golden.add("floors", floor));
        mesh.for_each_wall(to, reach, |wall| golden.add("walls", wall));
        golden.add(
            "polygons in a box",
            mesh.polygons_in([to.plane() - reach, to.plane() + reach]).count(),
        );
        golden.add(
            "far points",
            mesh.nearest_point(V::from_plane(to.plane() + 9.0 * offset, to.height() - offset.y)),
        );
        add_searches(golden, mesh, [from, if random.random_bool(0.8) { to } else { near }]);
    }
}

#[test]
fn meshes_of_outlines_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for (number, random) in generators(40).enumerate() {
        let random = &mut { random };
        let quarry = Quarry::new(random);
        let (mut mesh, reach) = (quarry.mesh(), quarry.side / 6.0);
        add_mesh(&mut golden, &mesh, reach, random);
        let (before, volume) = (mesh.clone(), Volume::polygon(&quarry.rock(random)));
        match number % 4 {
            0 => drop(mesh.add_area(&volume, Area { cost: 3.0, flags: 1 }).unwrap()),
            1 => {
                let [from, to] = two_points(&mesh, random);
                mesh.add_link(Link::two_way(from, to).with_cost(reach)).unwrap();
            }
            _ => {
                mesh.add_obstacle(&volume).unwrap();
                mesh.build_index(usize::MAX).unwrap();
                golden.add("index", mesh.index_bytes().is_some());
            }
        }
        golden.add("changes", Vec::from_iter(mesh.changes_since(&before)));
        add_mesh(&mut golden, &mesh, reach, random);
    }
    golden.check("outlines");
}

#[test]
fn meshes_of_grids_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for (number, random) in generators(60).enumerate() {
        let random = &mut { random };
        let (walls, layout) = (
            noise(random),
            Layout::new(vec2(-3.0, 5.0), 2.0).unwrap().with_flipped_y(number % 2 == 0),
        );
        let settings = FlatSettings::new(0.3 * (number % 3) as f32).with_tile_size(9.0);
        let cost = |cell: pathfinding::IVec2| match walls.is_open(cell) {
            true => [1.0, 1.0, 3.0]
                [(cell / 2).dot(ivec2(1, 2)) as usize % 3 * usize::from(number % 5 == 0)],
            false => f64::INFINITY,
        };
        let mut mesh =
            NavMesh::from_grid(&CostGrid::from_fn(walls.size(), cost).unwrap(), layout, settings)
                .unwrap();
        if number % 4 == 1 {
            golden.add("index", mesh.build_index(usize::MAX));
        }
        add_mesh(&mut golden, &mesh, 3.0, random);
        if number % 10 == 1 {
            add_mesh(&mut golden, &mesh.to_3d(), 3.0, random);
        }
    }
    golden.check("grids");
}

#[test]
fn baked_levels_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for (number, random) in generators(24).enumerate() {
        let random = &mut { random };
        let mut site = Site::new(random);
        let radius = site.settings.radius;
        if number % 3 == 0 {
            site.settings =
                site.settings.with_min_island_area(12.0 * radius * radius).with_slope(0.6);
        }
        let (mut mesh, reach) = (site.mesh(), site.side / 6.0);
        add_mesh(&mut golden, &mesh, reach, random);
        let jumps = JumpSettings::new(8.0 * radius, 4.0 * radius);
        let jumps = if number % 2 == 0 { jumps } else { jumps.with_spacing(9.0 * radius) };
        let jumps = mesh.find_jumps(&site.level, jumps).unwrap();
        golden.add("jumps", &jumps);
        let [one, other] = two_points(&mesh, random);
        let base = [Vec3::X, Vec3::Z, -Vec3::ONE.with_y(0.1)].map(|corner| one + reach * corner);
        mesh.add_obstacle(&Volume::prism(&base, 2.0 * radius)).unwrap();
        mesh.add_obstacle(&Volume::cylinder(other, reach / 3.0, radius)).unwrap();
        golden.add("links", mesh.add_links(jumps.into_iter().step_by(5)));
        add_mesh(&mut golden, &mesh, reach, random);
    }
    golden.check("levels");
}
