//! Mesh and level files.

use npcraft_navmesh::*;

use crate::bad_input::assert_says;

/// Two squares with a wall of no thickness between them, and a hall above both.
pub const FENCE: &str = "mesh\n3\n8 3\n0 0\n1 0\n2 0\n2 1\n1 1\n0 1\n0 2\n2 2\n1 4 1 2 5 6 0 0 -2 3\n1 4 2 3 4 5 -1 0 0 3\n1 5 6 5 4 8 7 0 1 2 0 0\n";

#[test]
fn a_mesh_file_may_be_typed_in_any_way_and_keeps_its_thin_walls() {
    let typed = format!(
        "\u{feff}\r\n{}",
        FENCE.replace('\n', " \r\n\r\n").replace("mesh", "MESH").replace("1 4", "1\t4")
    );
    for text in [FENCE, &typed, &FENCE.replace('\n', "\r")] {
        let mut mesh = NavMesh::from_mesh_file(text).unwrap();
        for _ in 0..2 {
            for (start, goal) in
                [(vec2(0.5, 0.5), vec2(1.5, 0.5)), (vec2(1.5, 0.5), vec2(0.5, 0.5))]
            {
                assert_eq!(
                    mesh.find_path(start, goal).unwrap().path().unwrap().points(),
                    [start, Vec2::ONE, goal]
                );
            }
            mesh.build_index(1 << 20).unwrap();
        }
    }
    let second = "mesh 2 4 2  0 0 1 0  1 0 1 0  1 1 1 0  0 1 1 1  3 0 1 2 1 -1 -1  3 0 2 3 -1 0 -1";
    assert!(NavMesh::from_mesh_file(second).unwrap().is_clear(Vec2::X, Vec2::Y, 0.0));
}

#[test]
fn a_bad_mesh_file_names_the_line_and_the_cause() {
    for (old, new, message) in [
        ("mesh", "mush", "line 1: a mesh file must begin"),
        ("3\n8", "4\n8", "line 2: the version is \"4\""),
        ("2 1\n", "2 NaN\n", "line 7: a coordinate is \"NaN\""),
        ("1 2 5 6", "1 2 5 9", "line 12: a face's vertex is \"9\""),
        ("1 2 5 6", "1 5 2 6", "line 12: this face is not convex"),
        ("0 0 -2 3", "0 0 2 3", "line 12: this face names the one at line 13"),
        ("8 3", "8 2000000000", "the file ends where"),
        ("1 2 0 0\n", "1 2 0 0\n1", "line 15: there is more"),
    ] {
        assert_says(NavMesh::from_mesh_file(&FENCE.replace(old, new)), message);
    }
    assert_says(
        NavMesh::from_mesh_file("mesh 3 3 2 0 0 1 0 0 1\n1 3 1 2 3 0 0 0\n1 3 1 2 3 0 0 0"),
        "line 2: this face overlaps the one at line 3",
    );
}

#[test]
fn an_obj_file_gives_its_triangles_or_names_the_line() {
    let floor = "mtllib none.mtl\nv 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nvn 0 1 0\nusemtl stone\nf 1//1 2//1 3//1 -1//1\n";
    for text in [
        floor.to_owned(),
        format!("\u{feff}# A title\r\n\r\n{}", floor.replace('\n', "\r\n").replace(' ', "\t")),
    ] {
        let level = Level::from_obj(&text).unwrap();
        assert!(
            NavMesh::bake(&level, BakeSettings::new(0.5, 2.0))
                .unwrap()
                .contains(vec3(4.0, 0.0, 4.0))
        );
    }
    assert_says(Level::from_obj(&floor.replace("v 9 0 9", "v 9 x 9")), "line 4");
    assert_says(Level::from_obj(&floor.replace("v 9 0 9", "v 9 nan 9")), "NaN");
    assert_says(Level::from_obj(&floor.replace("3//1", "7//1")), "out of bounds");
    let dented =
        "v 10 0 0\nv 0 0 0\nv 0 0 10\nv 3 0 10\nv 3 0 3\nv 10 0 3\nf 1 2 3 4 5 6 # An L.\nf 1 2 5";
    let mesh =
        NavMesh::bake(&Level::from_obj(dented).unwrap(), BakeSettings::new(0.5, 2.0)).unwrap();
    assert!(
        !mesh.contains(vec3(4.5, 0.0, 4.5))
            && mesh.find_path(vec3(9.0, 0.0, 1.0), vec3(1.0, 0.0, 9.0)).unwrap().is_found()
    );
    assert_says(Level::from_obj("hello"), "no faces");
}

#[test]
fn in_an_obj_file_only_the_index_of_a_position_can_be_out_of_bounds() {
    let with = |corner: String| {
        Level::from_obj(&format!(
            "v 0 0 0\nv 0 0 9\nv 9 0 0\nvt 0 0\nvn 0 1 0\nf {corner} 2/1/1 3/1/1"
        ))
    };
    for index in [0, 7, -4, -7, i64::MIN, i64::MAX] {
        assert_says(with(format!("{index}/1/1")), "out of bounds");
        for corner in [format!("1/{index}/1"), format!("1/1/{index}"), format!("1//{index}")] {
            assert_eq!(with(corner).unwrap(), with("1".into()).unwrap());
        }
    }
}
