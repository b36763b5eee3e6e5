//! Tests of the Tiled importer, and the helpers that write small maps for them.

mod faults;
mod hexagons;
mod infinite;
mod layers;
mod objects;
mod tile_shapes;
mod transforms;

use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use npcraft_pathfinding::tmx::{self, Level, Rules};
use npcraft_pathfinding::{IVec2, ivec2};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

/// Each way to store a tile layer.
pub const FORMATS: [&str; 6] = ["csv", "xml", "base64", "zlib", "gzip", "zstd"];

/// The test map, a yard of 7 × 3 cells. Spaces separate its rows.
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
    let (attributes, data) = encode(tiles, format);
    format!(
        "<layer name=\"{name}\" width=\"7\" height=\"3\"><data{attributes}>\n{data}\n</data></layer>"
    )
}

/// The attributes of a `<data>` in this format, and the tiles as its contents.
pub fn encode(tiles: &[u32], format: &str) -> (&'static str, String) {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let base64 = |bytes| BASE64_STANDARD.encode::<Vec<u8>>(bytes);
    match format {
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
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&bytes).unwrap();
            (r#" encoding="base64" compression="zlib""#, base64(encoder.finish().unwrap()))
        }
        "gzip" => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&bytes).unwrap();
            (r#" encoding="base64" compression="gzip""#, base64(encoder.finish().unwrap()))
        }
        "zstd" => {
            let compressed = compress_to_vec(bytes.as_slice(), CompressionLevel::Fastest);
            (r#" encoding="base64" compression="zstd""#, base64(compressed))
        }
        other => panic!("no format {other}"),
    }
}

pub fn by_layer(name: &str) -> Rules {
    Rules::default().with_wall_layer(name)
}

pub fn by_property(name: &str) -> Rules {
    Rules::default().with_wall_property(name)
}

/// Reads the first of these files, each a path and a text.
pub fn read_files(files: &[(&str, &str)], rules: &Rules) -> Result<Level, tmx::Error> {
    tmx::read_with(files[0].0, rules, |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|&(_, text)| text.into()).ok_or(io::ErrorKind::NotFound.into())
    })
}

pub fn read(text: &str, rules: &Rules) -> Result<Level, tmx::Error> {
    read_files(&[("level.tmx", text)], rules)
}

pub fn is_wall(level: &Level, cell: IVec2) -> bool {
    level.cost(cell) == Some(f64::INFINITY)
}

pub fn cells(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

/// The walls as rows like [`YARD_ROWS`].
pub fn walls(level: &Level) -> String {
    let letter = |cell| if is_wall(level, cell) { '#' } else { '.' };
    let row = |y| (0..level.size().x).map(|x| letter(ivec2(x, y))).collect::<String>();
    (0..level.size().y).map(row).collect::<Vec<_>>().join(" ")
}

/// The [`walls`] of a map with this text.
#[track_caller]
pub fn walls_of(text: &str, rules: &Rules) -> String {
    walls(&read(text, rules).unwrap())
}
