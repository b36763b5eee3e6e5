//! The tiles of a layer, in each of the ways that Tiled stores them.
//!
//! A tile is a 32-bit number: 0 for an empty cell, and otherwise its place among the tiles of all
//! tilesets, under four bits that say how it is turned.

use std::fmt::Write;
use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::IVec2;
use quick_xml::events::Event;

use super::xml::{Attributes, Xml, attributes_of, number};

/// A tile that is flipped or rotated blocks and costs the same.
const WITHOUT_TURNS: u32 = u32::MAX >> 4;

/// Reads the rest of a `<data>` element, which must hold one tile for each cell.
pub fn read(xml: &mut Xml, attributes: &Attributes, size: IVec2) -> Result<Vec<u32>> {
    let first_line = xml.line;
    let (mut text, mut listed) = (String::new(), Vec::new());
    loop {
        match xml.next()? {
            Event::Text(part) => text += &part,
            Event::CData(part) => text += &part,
            // Some XML writers spell a carriage return as `&#13;`.
            Event::GeneralRef(name) => text.push(name.resolve_char_ref()?.unwrap_or('&')),
            Event::Start(tag) => {
                let name = tag.name().0;
                ensure!(name == "tile", "<{name:.40}> does not belong in a finite map's <data>");
                let tile = attributes_of(&tag, "gid")?;
                listed.push(if tile.is_empty() { 0 } else { number(&tile, "gid")? });
                xml.skip_element()?;
            }
            Event::End(_) => break,
            _ => {}
        }
    }

    xml.line = first_line;
    let count = size.element_product() as usize;
    let given = |key| attributes.get(key).map_or("", String::as_str);
    let tiles = match (given("encoding"), given("compression")) {
        ("", "") => listed,
        ("csv", "") => from_csv(&text, count, &mut xml.line)?,
        ("base64", compression) => from_base64(&text, compression, count)?,
        (encoding, "") => bail!("the encoding `{encoding:.40}` is not supported"),
        _ => bail!("only base64 tiles can be compressed"),
    };
    let cells = format!("the map's {} × {} cells", size.x, size.y);
    ensure!(tiles.len() <= count, "this layer has more tiles than {cells}");
    ensure!(tiles.len() == count, "this layer has only {} tiles for {cells}", tiles.len());
    Ok(tiles)
}

/// Stops at one tile more than `count`. On a fault, `line` is moved on to it.
fn from_csv(text: &str, count: usize, line: &mut usize) -> Result<Vec<u32>> {
    let words = text.lines().enumerate().flat_map(|(row, text)| {
        // The comma at the end of a row begins no tile.
        text.trim().split_terminator(',').map(move |word| (row, word.trim()))
    });
    let parse = |(row, word): (usize, &str)| {
        word.parse().map_err(|_| {
            *line += row;
            anyhow!("expected the number of a tile, but found `{word:.20}`")
        })
    };
    words.take(count + 1).map(parse).collect()
}

/// Stops at one tile more than `count`, because a few bytes can unpack to gigabytes.
fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
    let letters: String = text.split_ascii_whitespace().collect();
    let packed = BASE64_STANDARD.decode(letters).context("the tiles are not valid base64")?;
    let unpacker: Box<dyn Read> = match compression {
        "" => Box::new(packed.as_slice()),
        "zlib" => Box::new(ZlibDecoder::new(packed.as_slice())),
        "gzip" => Box::new(GzDecoder::new(packed.as_slice())),
        other => bail!(
            "{other:.40} compression is not supported; in Tiled, \
             set the map's Tile Layer Format to CSV, zlib or gzip"
        ),
    };
    let mut bytes = Vec::new();
    (unpacker.take(4 * (count as u64 + 1)).read_to_end(&mut bytes))
        .with_context(|| format!("the tiles are not valid {compression} data"))?;
    let (tiles, rest) = bytes.as_chunks();
    ensure!(rest.is_empty(), "the tiles take {} bytes, which is not 4 each", bytes.len());
    Ok(tiles.iter().copied().map(u32::from_le_bytes).collect())
}

/// The tiles without their turns. `first_tiles` has the first number of each tileset, rising.
pub fn to_checked_csv(tiles: &[u32], size: IVec2, first_tiles: &[u32]) -> Result<String> {
    let mut csv = String::new();
    for (index, &tile) in (0..).zip(tiles) {
        check_tile(tile, first_tiles)
            .with_context(|| format!("cell {},{}", index % size.x, index / size.x))?;
        write!(csv, "{},", tile & WITHOUT_TURNS)?;
    }
    csv.pop();
    Ok(csv)
}

/// Refuses a tile of no tileset, which the `tiled` crate would take for an empty cell.
pub fn check_tile(tile: u32, first_tiles: &[u32]) -> Result<()> {
    let tile = tile & WITHOUT_TURNS;
    let has_tileset = first_tiles.first().is_some_and(|&first| first <= tile);
    ensure!(tile == 0 || has_tileset, "tile {tile} belongs to no tileset");
    Ok(())
}
