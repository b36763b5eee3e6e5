//! The tile layers and properties of Tiled maps, as walls and as costs.

use std::fs;

use crate::program::{Folder, assert_near};
use crate::tmx::{TILESET, YARD_ROWS, encoded_layer, layer, map, tiles, walls, walls_of};

#[test]
fn every_encoding_gives_the_walls_of_the_same_map() {
    let folder = Folder::new();
    assert_eq!(walls(&folder, "yard.map"), YARD_ROWS);
    // Each cell is turned in another way, the empty ones too.
    let turned: Vec<u32> =
        (0..).zip(tiles(YARD_ROWS)).map(|(turn, tile)| tile | turn << 28).collect();
    for format in ["csv", "xml", "base64", "zlib", "gzip"] {
        let text = map(&encoded_layer("Walls", &turned, format));
        assert_eq!(walls_of(&text, "--wall-layer Walls"), YARD_ROWS, "{format}");
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(walls_of(&windows, "--wall-property solid"), YARD_ROWS, "{format}");
    }
}

#[test]
fn what_does_not_bear_on_walking_changes_nothing() {
    let text = map(&layer("Walls", YARD_ROWS));
    for (old, new) in [
        ("orthogonal", "isometric"),
        (r#" tilecount="4" columns="4""#, ""),
        (r#"tilecount="4""#, r#"tilecount="4000000000""#),
        (r#" width="64" height="16""#, ""),
        ("<layer ", r#"<layer visible="0" "#),
        ("<properties>", r#"<properties><property name="it's" type="color" value=""/>"#),
        ("<properties>", "<properties><property name=\"note\">one &amp;\ntwo</property>"),
        (",\n", ",&#13;\n<!-- a row -->"),
    ] {
        assert_eq!(walls_of(&text.replace(old, new), "--wall-property solid"), YARD_ROWS, "{new}");
    }
}

#[test]
fn layers_are_found_by_name_by_path_and_by_group() {
    let text = map(&format!(
        r#"{}<group name="House" offsetx="16">{}<group name="R&amp;D" offsety="15">{}</group></group>"#,
        layer("Walls", "1...... ....... ......."),
        layer("Walls", "1.....1 ....... ......."),
        layer("Desks", "..1.... ....... ......."),
    ));
    for (flags, expected) in [
        ("--wall-layer Walls", "##..... ....... ......."),
        ("--wall-layer House/Walls", ".#..... ....... ......."),
        ("--wall-layer House", ".#..... ...#... ......."),
        ("--wall-layer Walls --wall-layer House/R&D", "##..... ...#... ......."),
    ] {
        assert_eq!(walls_of(&text, flags), expected, "{flags}");
    }
}

#[test]
fn a_property_is_true_as_people_type_it() {
    let text = map(&layer("Ground", YARD_ROWS));
    for (value, blocks) in [
        (r#"type="int" value="1""#, true),
        (r#"value="True""#, true),
        (r#"value=" yes ""#, true),
        (r#"type="bool" value="false""#, false),
        (r#"value="0""#, false),
    ] {
        let found =
            walls_of(&text.replace(r#"type="bool" value="true""#, value), "--wall-property solid");
        assert_eq!(found, if blocks { YARD_ROWS } else { "....... ....... ......." }, "{value}");
    }
    let solid = r#"<property name="solid" type="bool" value="true"/>"#;
    let class = format!(
        r#"<property name="body" type="class"><properties>{solid}</properties></property>"#
    );
    assert_eq!(walls_of(&text.replace(solid, &class), "--wall-property body.solid"), YARD_ROWS);

    let plain = layer("Ground", &YARD_ROWS.replace('#', "1"));
    let marked = plain.replace("<data", &format!("<properties>{solid}</properties><data"));
    assert_eq!(walls_of(&map(&marked), "--wall-property solid"), YARD_ROWS);
}

#[test]
fn tilesets_are_found_beside_the_map_and_never_overwritten() {
    let folder = Folder::new();
    fs::create_dir(folder.path("levels")).unwrap();
    let links = r#"<tileset firstgid="1" source="../land.tsx"></tileset><tileset firstgid="5" source="../land.tsx"/>"#;
    let text = map(&layer("Ground", "5.2..6. 1.6..26 ....7..")).replace(TILESET, links);
    folder.write("levels/one.tmx", text);
    let level = "levels/one.tmx --wall-property solid";
    let path = format!("path {level} --from 0,0 --to 1,1");
    folder.fails(&path, &["one.tmx: line 3", "cannot read", "land.tsx"]);

    folder.write("land.tsx", TILESET.replace(r#"id="2""#, r#"id="two""#));
    folder.fails(&path, &["land.tsx: line 4", "id"]);

    folder.write("land.tsx", format!("\u{feff}{}", TILESET.replace(r#"firstgid="1" "#, "")));
    assert_eq!(walls(&folder, level), YARD_ROWS);
    for command in [
        format!("{path} --png"),
        format!("run city --map {level} --save"),
        format!("tune arena --map {level} --save"),
    ] {
        folder.fails(&format!("{command} land.tsx"), &["both an input and an output"]);
    }
}

#[test]
fn the_topmost_cost_wins_and_a_wall_beats_all() {
    let folder = Folder::new();
    let layers =
        layer("Ground", "13333.1 2222222 1111111") + &layer("Road", "..41... 4444444 .......");
    folder.write("level.tmx", map(&layers));
    let across = "path level.tmx --wall-property solid --from 0,0 --to 6,0";
    for (flags, cost) in [
        ("--cost-property cost", 5.0 + 0.1 + 5.0 + 5.0 + 1.0 + 1.0),
        ("--cost-layer Road=2", 1.0 + 2.0 + 2.0 + 1.0 + 1.0 + 1.0),
        ("--cost-layer Road=2 --cost-property cost", 5.0 + 2.0 + 2.0 + 5.0 + 1.0 + 1.0),
    ] {
        assert_near(&folder.json(&format!("{across} {flags}"))["cost"], cost);
    }
    assert_eq!(folder.json(&format!("{across} --cost-layer Road=inf"))["status"], "unreachable");
    folder.fails(&format!("{across} --cost-layer Road=2 --algorithm jps"), &["plain walls"]);
    folder.fails("run sheep --map level.tmx --cost-property cost", &["level.tmx", "has costs"]);
    folder.fails("run terrain --map level.tmx --cost-property cost", &["a map of costs"]);

    folder.run("path level.tmx --cost-property cost --from 0,2 --to 0,2 --png costs.png");
    let is_dear = |pixel: &&image::Rgba<u8>| pixel.0 == [0xa8, 0x64, 0x2a, 0xff];
    assert!(folder.picture("costs.png").pixels().filter(is_dear).count() > 10_000);
}

#[test]
fn a_save_knows_the_walls_and_not_the_file() {
    let folder = Folder::new();
    folder.write(
        "level.tmx",
        map(&(layer("Walls", YARD_ROWS) + &layer("Rug", "1...... ....... ......."))),
    );
    let hash = |map: &str| {
        folder.json(&format!("run city --map {map} --seconds 1 --save city.json"))["hash"].clone()
    };
    assert_eq!(hash("level.tmx --wall-layer Walls"), hash("yard.map"));
    let load = "run city --load city.json --seconds 0 --map level.tmx";
    folder.run(&format!("{load} --wall-property solid"));
    folder.fails(&format!("{load} --wall-layer Rug"), &["another map"]);
    folder.run("tune arena --map level.tmx --wall-layer Walls --generations 0 --trial 1");
}
