//! Tiled maps and flags that are refused, and what the user is told.

use crate::program::Folder;
use crate::tmx::{TILESET, YARD_ROWS, encoded_layer, layer, map};

#[track_caller]
fn check_refused(text: &str, flags: &str, cause: &str) {
    let folder = Folder::new();
    folder.write("level.tmx", text);
    folder.fails(&format!("path level.tmx --from 0,0 --to 1,1 {flags}"), &["level.tmx", cause]);
}

#[test]
fn a_missing_or_misspelt_name_lists_the_known_ones() {
    let text = map(&format!(
        r#"<imagelayer name="Sky"/><group name="House">{}</group>"#,
        layer("Walls", YARD_ROWS)
    ));
    let layers = "`Sky` (image), `House` (group), `House/Walls` (tiles)";
    for (flags, cause) in [
        ("", layers),
        ("", "`cost`, `solid`"),
        ("--wall-layer walls", layers),
        ("--cost-layer Mud=2", layers),
        ("--wall-property Solid", "`cost`, `solid`"),
        ("--cost-property price", "`cost`, `solid`"),
        ("--wall-layer Sky", "is an image layer"),
        (
            "--cost-property solid",
            "tile 1 of the tileset `land`: property `solid`: expected a cost",
        ),
    ] {
        check_refused(&text, flags, cause);
    }
}

#[test]
fn a_flag_or_a_format_that_does_not_apply_is_refused() {
    let folder = Folder::new();
    for name in ["level.tmx", "level.tmj", "land.tsx", "photo.JPG"] {
        folder.write(name, map(&layer("Walls", YARD_ROWS)));
    }
    for (arguments, cause) in [
        ("yard.map --walls", "--walls is for"),
        ("level.tmx --walls", "--walls is for"),
        ("yard.map --wall-layer Walls", "--wall-layer is only for"),
        ("hill.pgm --cost-property cost", "--cost-property is only for"),
        ("hill.pgm --walls --scale 2", "for height maps"),
        ("level.tmx --cost-layer Walls", "NAME=COST"),
        ("level.tmx --cost-layer Walls=-1", "expected a cost"),
        ("level.tmx --cost-layer Walls=NaN", "expected a cost"),
        ("level.tmj", "JSON map (.tmj) is not supported"),
        ("land.tsx", "is a tileset"),
        ("photo.JPG --walls", "a .jpg picture is not supported"),
    ] {
        folder.fails(&format!("path {arguments} --from 0,0 --to 1,1"), &[cause]);
    }
    folder.fails("run city --walls", &["--map"]);
    folder.fails("tune arena --wall-layer Walls", &["--map"]);
}

#[test]
fn an_unsupported_or_damaged_map_is_refused_at_the_fault() {
    let text = map(&layer("Walls", YARD_ROWS));
    for (old, new, cause) in [
        ("orthogonal", "hexagonal", "line 2: hexagonal maps are not supported"),
        ("orthogonal", "staggered", "staggered maps are not supported"),
        (r#"infinite="0""#, r#"infinite="1""#, "infinite maps are not supported"),
        (r#"width="7""#, r#"width="4000000000""#, "a map cannot be 4000000000 × 3"),
        (r#"width="7" height="3""#, r#"width="8192" height="8192""#, "only 21 tiles"),
        (r#"width="7" height="3">"#, r#"width="3" height="7">"#, "line 9: this layer is 3 × 7"),
        (r#"tilewidth="16""#, r#"tilewidth="0""#, "no width"),
        ("2,2,", "2,x,", "line 11: expected the number of a tile, but found `x`"),
        (TILESET, "", "cell 2,0: tile 2 belongs to no tileset"),
        (TILESET, r#"<tileset firstgid="1" source="."/>"#, "not a regular file"),
        (TILESET, r#"<tileset firstgid="1" source="level.tmx"/>"#, "<tileset>"),
        (r#"value="true""#, r#"value="maybe""#, "but found `maybe`"),
        ("<layer ", r#"<layer offsetx="left" "#, "line 9"),
        ("</map>", "", "cut short"),
        ("</map>", "</map><map/>", "another element follows"),
        ("</layer>", "</group>", "line 13: this is not well-formed XML"),
        ("</map>", &"<group>".repeat(100_000), "nested more than 64 deep"),
        ("</map>", r#"<layer width="7" height="3"/></map>"#, "has no <data>"),
    ] {
        check_refused(&text.replace(old, new), "--wall-property solid", cause);
    }
    let zstd = map(&encoded_layer("Walls", &[1; 21], "zlib")).replace("zlib", "zstd");
    check_refused(&zstd, "--wall-layer Walls", "zstd compression is not supported");
}

#[test]
fn a_layer_must_have_one_tile_for_each_cell() {
    for format in ["csv", "xml", "base64", "zlib", "gzip"] {
        for (count, cause) in [
            (0, "only 0 tiles"),
            (20, "only 20 tiles"),
            (22, "more tiles"),
            (100_000, "more tiles"),
        ] {
            let text = map(&encoded_layer("Walls", &vec![1; count], format));
            check_refused(&text, "--wall-layer Walls", cause);
        }
    }
}

#[test]
fn an_object_must_be_finite() {
    let text = map(r#"<objectgroup name="Walls"><object id="7" x="NaN"/></objectgroup>"#);
    check_refused(
        &text,
        "--wall-layer Walls",
        "layer `Walls`: object 7: it has a number that is not",
    );
}
