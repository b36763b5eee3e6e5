//! Writes small Tiled maps, and finds out what the program makes of them.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::program::Folder;

/// The rows of `yard.map`.
pub const YARD_ROWS: &str = "..#..#. ..#..## .......";

/// Tile 1 has no properties, 2 is solid, 3 costs 5 and 4 costs 0.1. The image does not exist.
pub const TILESET: &str = r#"<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="4" columns="4">
<image source="land.png" width="64" height="16"/>
<tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
<tile id="2"><properties><property name="cost" type="int" value="5"/></properties></tile>
<tile id="3"><properties><property name="cost" type="float" value="0.1"/></properties></tile>
</tileset>"#;

/// A map of 7 × 3 cells. Its `layers` begin on line 9.
pub fn map(layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="7" height="3" tilewidth="16" tileheight="16" infinite="0">
{TILESET}
{layers}
</map>
"#
    )
}

/// Tiles from a picture, where `.` is none, `#` is tile 2, and a digit is that tile.
pub fn tiles(rows: &str) -> Vec<u32> {
    rows.replace('.', "0").replace('#', "2").chars().filter_map(|tile| tile.to_digit(10)).collect()
}

/// A layer in CSV.
pub fn layer(name: &str, rows: &str) -> String {
    encoded_layer(name, &tiles(rows), "csv")
}

pub fn encoded_layer(name: &str, tiles: &[u32], format: &str) -> String {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let base64 = |bytes| BASE64_STANDARD.encode::<Vec<u8>>(bytes);
    let (attributes, data) = match format {
        "csv" => {
            let row = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            (r#" encoding="csv""#, tiles.chunks(7).map(row).collect::<Vec<_>>().join(",\n"))
        }
        "xml" => {
            let element = |tile| format!(r#"<tile gid="{tile}"/>"#).replace(r#" gid="0""#, "");
            ("", tiles.iter().map(element).collect())
        }
        "base64" => (r#" encoding="base64""#, base64(bytes)),
        "zlib" => {
            let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(&bytes).unwrap();
            (r#" encoding="base64" compression="zlib""#, base64(packer.finish().unwrap()))
        }
        "gzip" => {
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(&bytes).unwrap();
            (r#" encoding="base64" compression="gzip""#, base64(packer.finish().unwrap()))
        }
        other => panic!("no format {other}"),
    };
    format!(
        "<layer name=\"{name}\" width=\"7\" height=\"3\"><data{attributes}>\n{data}\n</data></layer>"
    )
}

/// The walls that the program sees in a map of 7 × 3 cells, as rows like [`YARD_ROWS`].
#[track_caller]
pub fn walls(folder: &Folder, map_and_flags: &str) -> String {
    // A path from a cell to itself is blocked only if that cell is.
    let query = |index| format!("0 map 7 3 {0} {1} {0} {1} 0\n", index % 7, index / 7);
    folder.write("cells.scen", format!("version 1\n{}", (0..21).map(query).collect::<String>()));
    let answers = folder.run(&format!("path {map_and_flags} --scen cells.scen --json"));
    let cells: String =
        answers.lines().map(|answer| if answer.contains("blocked") { '#' } else { '.' }).collect();
    format!("{} {} {}", &cells[..7], &cells[7..14], &cells[14..])
}

/// The [`walls`] of a map with this text.
#[track_caller]
pub fn walls_of(text: &str, flags: &str) -> String {
    let folder = Folder::new();
    folder.write("level.tmx", text);
    walls(&folder, &format!("level.tmx {flags}"))
}
