//! The cells that the objects of a Tiled map lie on. A cell is 16 pixels wide.

use crate::program::Folder;
use crate::tmx::{TILESET, map, walls, walls_of};

fn with_objects(objects: &str) -> String {
    map(&format!(r#"<objectgroup name="Things">{objects}</objectgroup>"#))
}

#[test]
fn a_shape_blocks_the_cells_that_it_reaches_into() {
    for (attributes, shape, expected) in [
        (r#"x="16" y="0" width="32.001" height="32""#, "", ".##.... .##.... ......."),
        (r#"x="33" y="0" width="2" height="48""#, "", "..#.... ..#.... ..#...."),
        (r#"x="-1e9" y="32" width="2e9" height="1e9""#, "", "....... ....... #######"),
        (r#"x="32" y="0" width="48" height="16" rotation="90""#, "", ".#..... .#..... .#....."),
        (r#"x="0" y="-64" width="112" height="112""#, "<ellipse/>", "####### ####### .#####."),
        (r#"x="0" y="-64" width="224" height="112""#, "<capsule/>", "####### ####### .######"),
        (r#"x="0" y="0""#, r#"<polygon points="0,0 48,48 0,48"/>"#, "#...... ##..... ###...."),
        (
            r#"x="0" y="0""#,
            r#"<polygon points="0,0 16,0 16,32 64,32 64,0 112,0 112,48 0,48"/>"#,
            "#...### #...### #######",
        ),
        (r#"x="16" y="0""#, r#"<polyline points="0,0 0,32 40,32"/>"#, ".#..... .#..... .###..."),
        (r#"x="15.7" y="0""#, r#"<polyline points="0,0 0,40"/>"#, "#...... #...... #......"),
        (r#"x="48" y="16""#, "<point/>", "....... ...#... ......."),
        (r#"x="0" y="0" width="64" height="16""#, "<text>A note</text>", "....... ....... ......."),
        (r#"gid="1" x="16" y="32" width="32" height="16""#, "", "....... .##.... ......."),
        (r#"gid="1" x="16" y="16""#, "", ".#..... ....... ......."),
    ] {
        let object = format!("<object {attributes}>{shape}</object>");
        assert_eq!(walls_of(&with_objects(&object), "--wall-layer Things"), expected, "{object}");
    }
}

#[test]
fn alignment_offsets_and_orientation_place_an_object() {
    let tile = with_objects(r#"<object gid="2" x="16" y="16" width="16" height="16"/>"#);
    let hung = tile.replace("<tileset ", r#"<tileset objectalignment="topleft" "#);
    assert_eq!(walls_of(&hung, "--wall-property solid"), "....... .#..... .......");
    let moved = tile.replace("<objectgroup ", r#"<objectgroup offsetx="8" "#);
    assert_eq!(walls_of(&moved, "--wall-property solid"), ".##.... ....... .......");

    let isometric = |text: &str| {
        text.replace("orthogonal", "isometric").replace(r#"tilewidth="16""#, r#"tilewidth="32""#)
    };
    let square = with_objects(r#"<object x="32" y="16" width="16" height="16"/>"#);
    assert_eq!(walls_of(&isometric(&square), "--wall-layer Things"), "....... ..#.... .......");
    let folder = Folder::new();
    folder.write("level.tmx", isometric(&tile));
    folder.fails("run city --map level.tmx --wall-layer Things", &["tile objects", "isometric"]);
}

#[test]
fn an_object_takes_properties_from_its_template_unless_it_has_its_own() {
    let folder = Folder::new();
    folder.write("land.tsx", TILESET);
    let template = r#"<template><tileset firstgid="1" source="land.tsx"/><object gid="2" width="16" height="16"/></template>"#;
    folder.write("rock.tx", template);
    let objects = r#"<object template="rock.tx" x="0" y="16"/><object template="rock.tx" x="32" y="16">
        <properties><property name="solid" type="bool" value="false"/></properties></object>"#;
    folder.write("level.tmx", with_objects(objects));
    assert_eq!(walls(&folder, "level.tmx --wall-property solid"), "#...... ....... .......");

    // A circle through the collision shapes of a tile is never entered.
    let circle =
        r#"<tile id="0"><objectgroup><object template="rock.tx"/></objectgroup></tile></tileset>"#;
    folder.write("land.tsx", TILESET.replace("</tileset>", circle));
    assert_eq!(walls(&folder, "level.tmx --wall-property solid"), "#...... ....... .......");

    folder.write("rock.tx", r#"<template><object template="rock.tx"/></template>"#);
    folder.fails(
        "run city --map level.tmx --wall-layer Things",
        &["rock.tx: line 1", "from a template"],
    );
}
