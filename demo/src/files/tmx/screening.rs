//! Checking a Tiled file, and writing again the part of it that matters to walking.
//!
//! The `tiled` crate trusts its input: it reserves the memory that a file asks for, follows groups
//! and templates to any depth, and panics on a layer that is cut short. It also rejects things
//! that Tiled writes, such as tiles stored as XML, or a colour property with no colour. So it is
//! given only the elements and attributes in [`kept_attributes`], and the tiles as checked CSV.

use anyhow::{Context, Result, ensure};
use glam::IVec2;
use npcraft_pathfinding::MAX_NODES;
use quick_xml::events::{BytesStart, Event};

use super::tile_data::{self, check_tile};
use super::xml::{Attributes, Xml, attributes_of, number};
use crate::files::InputFile;
use crate::files::height_picture::checked_size;

/// The most elements inside one another.
const MAX_DEPTH: usize = 64;

/// The most tilesets of a map. The `tiled` crate goes through them for every cell.
const MAX_TILESETS: usize = 1024;

/// A file that is safe to give to the `tiled` crate.
#[derive(Default)]
pub struct Screened {
    pub pieces: Vec<Piece>,
    pub is_template: bool,
    /// How many objects are made from a template.
    pub instances: usize,
}

/// A tag, or a layer's tiles, with the line of the file that it came from.
pub struct Piece {
    pub line: usize,
    pub xml: String,
}

/// Screens a map, a tileset or a template.
pub fn screen(file: &InputFile) -> Result<Screened> {
    let mut screen = Screen {
        xml: Xml::new(file.text()?),
        size: IVec2::ZERO,
        first_tiles: Vec::new(),
        layers: 0,
        output: Screened::default(),
    };
    screen.root().with_context(|| format!("{}: line {}", file.name(), screen.xml.line))?;
    Ok(screen.output)
}

/// The attributes to keep of an element, or `None` to leave the whole element out.
fn kept_attributes(parent: &str, name: &str) -> Option<&'static str> {
    Some(match (parent, name) {
        ("", "map") => "orientation width height tilewidth tileheight",
        ("", "template") => "",
        ("" | "map" | "template", "tileset") => {
            "firstgid source name tilewidth tileheight objectalignment"
        }
        ("tileset", "tileoffset") => "x y",
        ("tileset", "tile") => "id",
        ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
            "name width height offsetx offsety draworder"
        }
        ("layer", "data") => "encoding compression",
        ("objectgroup" | "template", "object") => "id gid template x y width height rotation",
        ("object", "ellipse" | "capsule" | "point" | "text" | "polygon" | "polyline") => "points",
        ("tile" | "layer" | "objectgroup" | "group" | "object" | "property", "properties") => "",
        ("properties", "property") => "name type value",
        _ => return None,
    })
}

struct Screen<'a> {
    xml: Xml<'a>,
    size: IVec2,
    /// The number of the first tile of each tileset so far.
    first_tiles: Vec<u32>,
    /// The tile layers so far.
    layers: usize,
    output: Screened,
}

impl Screen<'_> {
    fn write(&mut self, xml: String) {
        self.output.pieces.push(Piece { line: self.xml.line, xml });
    }

    fn root(&mut self) -> Result<()> {
        let tag = self.xml.root()?;
        let name = tag.name().0;
        ensure!(kept_attributes("", name).is_some(), "<{name:.40}> begins no Tiled file");
        self.output.is_template = name == "template";
        self.element("", &tag, 1)?;
        self.xml.finish()
    }

    /// Reads on to the end of the element that `tag` begins.
    fn element(&mut self, parent: &str, tag: &BytesStart, depth: usize) -> Result<()> {
        ensure!(depth <= MAX_DEPTH, "groups or properties are nested more than {MAX_DEPTH} deep");
        let name = tag.name().0;
        let Some(kept) = kept_attributes(parent, name) else { return self.xml.skip_element() };
        let mut attributes = attributes_of(tag, kept)?;
        match name {
            "map" => self.check_map(tag, &mut attributes)?,
            "tileset" => self.check_tileset(parent, &mut attributes)?,
            "layer" => self.check_layer(&attributes)?,
            "object" => self.check_object(&attributes)?,
            "data" => return self.tiles(&attributes),
            // Without their type, values stay as they were typed; 0.1 is not rounded to an `f32`.
            "property" => attributes.retain(|&key, value| key != "type" || value == "class"),
            _ => {}
        }

        let spelt =
            |(key, value): (_, &String)| format!(" {key}='{}'", value.replace('\'', "&apos;"));
        let start = format!("<{name}{}", attributes.iter().map(spelt).collect::<String>());
        if attributes.contains_key("source") {
            // The `tiled` crate would take this element's closing tag for that of the map.
            self.write(start + "/>");
            return self.xml.skip_element();
        }
        self.write(start + ">");

        let mut tile_lists = 0;
        loop {
            match self.xml.next()? {
                Event::Start(child) => {
                    tile_lists += usize::from(child.name().0 == "data");
                    self.element(name, &child, depth + 1)?;
                }
                Event::Text(value) if name == "property" => self.write(value.to_string()),
                Event::End(_) => break,
                _ => {}
            }
            ensure!(tile_lists <= 1, "a layer has two <data> elements");
        }
        ensure!(name != "layer" || tile_lists == 1, "a tile layer has no <data>");
        self.write(format!("</{name}>"));
        Ok(())
    }

    fn check_map(&mut self, tag: &BytesStart, attributes: &mut Attributes) -> Result<()> {
        // An isometric map is a square grid seen from a corner. The others have other neighbours.
        let orientation = attributes.get("orientation").context("the map has no `orientation`")?;
        ensure!(
            matches!(orientation.as_str(), "orthogonal" | "isometric"),
            "{orientation:.40} maps are not supported, only orthogonal and isometric ones"
        );
        ensure!(
            attributes_of(tag, "infinite")?.values().all(|value| value == "0"),
            "infinite maps are not supported; in Tiled, turn off Infinite in the map's properties"
        );
        self.size = checked_size(number(attributes, "width")?, number(attributes, "height")?)?;
        let shortest = number(attributes, "tilewidth")?.min(number(attributes, "tileheight")?);
        ensure!(shortest > 0, "the map's tiles have no width or no height");
        attributes.insert("version", "1".to_owned());
        Ok(())
    }

    fn check_tileset(&mut self, parent: &str, attributes: &mut Attributes) -> Result<()> {
        if parent.is_empty() {
            ensure!(!attributes.contains_key("source"), "a tileset's file cannot link to another");
        } else {
            let first = number(attributes, "firstgid")?;
            ensure!(
                first > self.first_tiles.last().copied().unwrap_or(0) && self.layers == 0,
                "tilesets must come before the layers, with `firstgid` rising from 1"
            );
            self.first_tiles.push(first);
            ensure!(self.first_tiles.len() <= MAX_TILESETS, "more than {MAX_TILESETS} tilesets");
        }
        if attributes.contains_key("source") {
            attributes.retain(|&key, _| matches!(key, "firstgid" | "source"));
        } else {
            number(attributes, "tilewidth")?;
            number(attributes, "tileheight")?;
            // Both are demanded, though old files have neither, and memory is reserved by the count.
            attributes.extend([("tilecount", "0".to_owned()), ("columns", "0".to_owned())]);
        }
        Ok(())
    }

    fn check_layer(&mut self, attributes: &Attributes) -> Result<()> {
        let (width, height) = (number(attributes, "width")?, number(attributes, "height")?);
        ensure!(
            [width, height] == self.size.as_uvec2().to_array(),
            "this layer is {width} × {height}, but the map is {} × {}",
            self.size.x,
            self.size.y
        );
        self.layers += 1;
        ensure!(
            self.layers * self.size.element_product() as usize <= MAX_NODES,
            "the tile layers together have more than the limit of {MAX_NODES} cells"
        );
        Ok(())
    }

    fn check_object(&mut self, attributes: &Attributes) -> Result<()> {
        if attributes.contains_key("template") {
            // Tiled never writes this, and it is the only way left for files to link in a circle.
            ensure!(!self.output.is_template, "a template cannot be made from a template");
            self.output.instances += 1;
        }
        if attributes.contains_key("gid") {
            check_tile(number(attributes, "gid")?, &self.first_tiles)?;
        }
        Ok(())
    }

    /// Reads a `<data>` in any encoding, and writes it as CSV.
    fn tiles(&mut self, attributes: &Attributes) -> Result<()> {
        let tiles = tile_data::read(&mut self.xml, attributes, self.size)?;
        let csv = tile_data::to_checked_csv(&tiles, self.size, &self.first_tiles)?;
        self.write(format!("<data encoding='csv'>{csv}</data>"));
        Ok(())
    }
}
