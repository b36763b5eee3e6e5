//! The libraries' readers of maps, meshes and levels.

use std::io;
use std::path::Path;

use npcraft_navmesh::{BakeSettings, Level, NavMesh};
use npcraft_pathfinding::picture::{self, Format};
use npcraft_pathfinding::tmx::{self, Rules};
use npcraft_pathfinding::{Grid, IVec2, find_path, moving_ai};

pub fn map(bytes: &[u8]) {
    match moving_ai::parse_map(&String::from_utf8_lossy(bytes)) {
        Ok(grid) => drop(find_path(&grid, IVec2::ZERO, grid.size() - 1).unwrap()),
        Err(error) => drop(error.to_string()),
    }
}

pub fn scenario(bytes: &[u8]) {
    match moving_ai::parse_scenario(&String::from_utf8_lossy(bytes)) {
        Ok(queries) => assert!(queries.iter().all(|query| query.agrees_with(query.length))),
        Err(error) => drop(error.to_string()),
    }
}

pub fn picture(bytes: &[u8]) {
    let format = if bytes.starts_with(b"\x89") { Format::Png } else { Format::Pgm };
    drop(picture::parse_heights(bytes, format).map_err(|error| error.to_string()));
    drop(picture::parse_walls(bytes, format));
}

/// A map and the files that it links to are separated by zero bytes, and named `0`, `1` and so on.
pub fn tiled(bytes: &[u8]) {
    let open = |path: &Path| {
        let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        let file = number.and_then(|number| bytes.split(|&byte| byte == 0).nth(number));
        file.map(Vec::from).ok_or(io::ErrorKind::NotFound.into())
    };
    let by_property = Rules::default().with_wall_property("solid").with_cost_property("cost");
    for rules in [Rules::default(), by_property, Rules::default().with_wall_layer("a")] {
        let Ok(level) = tmx::read_with("0.tmx", &rules, open) else { continue };
        // A short file may describe a huge, empty map, which would take seconds to search.
        let goal = (level.size() - 1).min(IVec2::splat(4));
        if level.size().max_element() <= 64 {
            drop(level.grid().map(|grid| find_path(grid, IVec2::ZERO, goal)));
            drop(level.hex_grid().map(|grid| find_path(&grid, IVec2::ZERO, goal)));
        }
    }
}

pub fn mesh(bytes: &[u8]) {
    match NavMesh::from_mesh_file(&String::from_utf8_lossy(bytes)) {
        Ok(mesh) => {
            let [start, goal] = [1, 2].map(|seed| mesh.random_point(seed).unwrap());
            drop((mesh.find_path(start, goal).unwrap(), mesh.slide(start, goal)));
        }
        Err(error) => drop(error.to_string()),
    }
}

pub fn obj(bytes: &[u8]) {
    drop(Level::from_obj(&String::from_utf8_lossy(bytes)).map(bake_if_small));
}

pub fn gltf(bytes: &[u8]) {
    drop(Level::from_gltf(bytes, None).map(bake_if_small));
}

/// A bake's time grows with the level's area, which a few digits can make huge.
fn bake_if_small(level: Level) {
    let is_small = level.triangles().flatten().all(|corner| corner.abs().max_element() <= 10.0);
    if is_small
        && level.triangles().len() <= 100
        && let Ok(mesh) = NavMesh::bake(&level, BakeSettings::new(0.6, 2.0))
        && let [Some(start), Some(goal)] = [1, 2].map(|seed| mesh.random_point(seed))
    {
        drop(mesh.find_path(start, goal).unwrap());
    }
}
