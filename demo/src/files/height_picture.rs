//! Pictures as heights: what the formats share, and PNG.
//!
//! A height is the number stored in the file. Picture decoders think in brightness, and stretch
//! samples of few bits until they fill more. That would change every cost, so it is undone here.

use std::io::Cursor;

use anyhow::{Result, anyhow, ensure};
use glam::{IVec2, ivec2};
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder};
use npcraft_pathfinding::{MAX_NODES, MAX_SIDE};
use serde::Serialize;

/// Where the specification puts the bits per sample, and the colour type, in every PNG file.
const PNG_BIT_DEPTH_OFFSET: usize = 24;
const PNG_COLOUR_TYPE_OFFSET: usize = 25;
const PNG_PLAIN_GREY: u8 = 0;

/// The samples of a grey picture, row by row from the top.
#[derive(Clone, Serialize)]
pub struct Samples {
    pub size: IVec2,
    pub values: Vec<u16>,
    /// The largest value that the file could hold. It changes no height, so it is not hashed.
    #[serde(skip)]
    pub white: u32,
}

/// Checks the size in a header, before any memory is reserved for it.
pub fn checked_size(width: u32, height: u32) -> Result<IVec2> {
    let count = u64::from(width) * u64::from(height);
    ensure!(
        (1..=MAX_NODES as u64).contains(&count) && width.max(height) <= MAX_SIDE as u32,
        "a map cannot be {width} × {height}: each side must be from 1 to {MAX_SIDE}, \
         with at most {MAX_NODES} cells in all"
    );
    Ok(ivec2(width as i32, height as i32))
}

/// Decodes any PNG that is small enough to be a map, and gives its size.
pub fn open_png(bytes: &[u8]) -> Result<(IVec2, DynamicImage)> {
    // The decoder's messages already quote their causes, which `context` would print again.
    let decoder = PngDecoder::new(Cursor::new(bytes))
        .map_err(|error| anyhow!("this is no PNG picture: {error}"))?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width, height)?;
    let picture = DynamicImage::from_decoder(decoder)
        .map_err(|error| anyhow!("it is damaged or cut short: {error}"))?;
    Ok((size, picture))
}

/// Decodes a PNG whose pixels are all grey. Transparency is ignored.
pub fn decode_png(bytes: &[u8]) -> Result<Samples> {
    let (size, picture) = open_png(bytes)?;
    // The decoder has accepted the header, so these bytes exist. In a picture with a palette, a
    // small depth counts the bits of an index, and the colours still have eight.
    let depth = bytes[PNG_BIT_DEPTH_OFFSET];
    let bits = if bytes[PNG_COLOUR_TYPE_OFFSET] == PNG_PLAIN_GREY { depth } else { depth.max(8) };
    let white: u32 = (1 << bits) - 1;

    // In 16 bits white is 65535, which the white of every smaller depth divides exactly.
    let stretch = (u32::from(u16::MAX) / white) as u16;
    let mut values = Vec::with_capacity(size.element_product() as usize);
    for (x, y, pixel) in picture.into_rgb16().enumerate_pixels() {
        let [red, green, blue] = pixel.0;
        ensure!(
            red == green && green == blue,
            "pixel {x},{y} has a colour; heights must be grey. For a picture of walls, give --walls"
        );
        values.push(red / stretch);
    }
    Ok(Samples { size, values, white })
}
