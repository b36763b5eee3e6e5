//! Saving a mesh, and loading a damaged one.

use npcraft_navmesh::*;
use rand::RngExt;
use serde_json::Value;

use crate::golden::Golden;
use crate::levels::yard;
use crate::maps::*;

pub fn reloaded<V: Point>(mesh: &NavMesh<V>) -> NavMesh {
    postcard::from_bytes(&postcard::to_allocvec(mesh).unwrap()).unwrap()
}

/// With something of everything.
fn furnished() -> NavMesh {
    let mut mesh = NavMesh::bake(
        &yard(),
        BakeSettings::new(0.9, 2.0).with_climb(0.9).with_cell_size(0.9).with_tile_size(16.0),
    )
    .unwrap();
    mesh.add_link(Link::two_way(vec3(27.0, 0.0, 10.0), vec3(21.0, 4.0, 10.0)).with_flags(1))
        .unwrap();
    mesh.add_area(
        &Volume::cuboid(vec3(0.0, 0.0, 0.0), vec3(9.0, 1.0, 6.0)),
        Area { cost: 3.0, flags: 2 },
    )
    .unwrap();
    mesh.build_index(1 << 20).unwrap();
    mesh.defer_rebuilds(true);
    mesh.add_obstacle(&Volume::cylinder(vec3(16.0, 0.0, 3.0), 1.0, 2.0)).unwrap();
    mesh.with_filter(Filter::default().with_cost_factor(1, 2.0)).unwrap()
}

#[test]
fn a_saved_index_and_a_saved_path_still_serve() {
    let mut mesh = from_ascii("....\n.##.\n.#..");
    mesh.build_index(1 << 20).unwrap();
    let (loaded, mut search): (NavMesh<Vec2>, _) =
        (postcard::from_bytes(&postcard::to_allocvec(&mesh).unwrap()).unwrap(), Search::new());
    let path = search
        .find(&loaded, Query::new(vec2(0.5, 2.5), vec2(2.5, 2.5)))
        .unwrap()
        .into_path()
        .unwrap();
    assert_eq!((search.algorithm(), path.points().len()), (Some(Algorithm::Indexed), 5));
    let saved: Path<Vec2> = serde_json::from_str(&serde_json::to_string(&path).unwrap()).unwrap();
    assert!(saved == path && !saved.is_stale(&mesh));
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Number(_) => vec![value],
        // The heights and the factors are many, and alike.
        Value::Array(items) => {
            let count = if items.len() > 31 && items[0].is_number() { 1 } else { usize::MAX };
            items.iter_mut().take(count).flat_map(numbers).collect()
        }
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}

/// A check that is lost may do no harm that the property below notices, so this pins each verdict.
#[test]
fn the_verdicts_on_damaged_saves_end_on_their_golden_hash() {
    let mut mesh = NavMesh::from_outline(
        &[rectangle([0.0; 2], [8.0, 4.0])],
        FlatSettings::new(0.0).with_tile_size(4.0),
    )
    .unwrap();
    mesh.add_link(Link::two_way(vec2(1.0, 1.0), vec2(7.0, 1.0))).unwrap();
    mesh.add_obstacle(&Volume::rectangle(vec2(3.0, 3.0), vec2(5.0, 5.0))).unwrap();
    mesh.build_index(1 << 20).unwrap();
    let mut golden = Golden::default();
    for (sound, stride) in
        [(serde_json::to_value(mesh).unwrap(), 1), (serde_json::to_value(furnished()).unwrap(), 11)]
    {
        for chosen in (0..numbers(&mut sound.clone()).len()).step_by(stride) {
            for value in ["0", "1", "2", "-1", "2147483647"] {
                let mut damaged = sound.clone();
                *numbers(&mut damaged)[chosen] = serde_json::from_str(value).unwrap();
                golden.add(
                    "verdicts",
                    serde_json::from_value::<NavMesh>(damaged).err().map(|error| error.to_string()),
                );
            }
        }
    }
    let mut gap = from_ascii("..#..");
    gap.add_link(Link::one_way(vec2(1.5, 0.5), vec2(3.5, 0.5))).unwrap();
    golden.add_saved(
        "a path",
        gap.find_path(vec2(0.5, 0.5), vec2(4.5, 0.5)).unwrap().path().unwrap(),
    );
    golden.check("damaged-saves");
}

mod properties {
    use super::*;

    #[test]
    fn a_loaded_mesh_answers_and_is_edited_as_the_original() {
        let mut mesh = furnished();
        let mut loaded = [
            reloaded(&mesh),
            serde_json::from_str(&serde_json::to_string(&mesh).unwrap()).unwrap(),
        ];
        for (_, mut random) in seeds(256).take(2) {
            for copy in &mut loaded {
                assert_eq!(
                    (copy.revision(), copy.index_bytes(), copy.pending_tiles()),
                    (mesh.revision(), mesh.index_bytes(), mesh.pending_tiles())
                );
                for _ in 0..30 {
                    let [start, goal] = two_points(&mesh, &mut random);
                    assert_eq!(copy.find_path(start, goal), mesh.find_path(start, goal));
                }
                assert_eq!(copy.resume(9), Progress::Finished);
            }
            assert_eq!(mesh.resume(9), Progress::Finished);
        }
        assert!(
            serde_json::from_value::<NavMesh<Vec2>>(serde_json::to_value(&mesh).unwrap())
                .unwrap_err()
                .to_string()
                .contains("Vec3")
        );
    }

    #[test]
    fn a_damaged_save_is_refused_or_is_safe_to_use() {
        let (sound, mut refused) = (serde_json::to_value(furnished()).unwrap(), 0);
        for (_, mut random) in seeds(1500) {
            let mut damaged = sound.clone();
            let mut all = numbers(&mut damaged);
            let chosen = random.random_range(0..all.len());
            *all[chosen] = serde_json::from_str(
                ["0", "1", "2", "7", "-1", "4000000000", "2147483647", "1e30", "0.001"]
                    [random.random_range(0..9)],
            )
            .unwrap();
            let Ok(mut mesh) = serde_json::from_value::<NavMesh>(damaged) else {
                refused += 1;
                continue;
            };
            for _ in 0..2 {
                let [start, goal] = two_points(&mesh, &mut random);
                assert!(mesh.find_path(start, goal).is_ok() && mesh.slide(start, goal).is_some());
                mesh.add_obstacle(&Volume::cylinder(start, 1.0, 1.0)).ok();
                assert_eq!(mesh.resume(99), Progress::Finished);
            }
        }
        assert!(refused > 500, "{refused}");
    }
}
