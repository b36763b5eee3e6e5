//! Reading a PGM or PNG picture as heights.
//!
//! A height is the number stored in the file. Picture decoders think in brightness, and stretch
//! the samples of a file whose white is, say, 1000 until they fill 16 bits. That would change
//! every cost, so the stretch is undone here.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::codecs::png::PngDecoder;
use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder};
use npcraft_pathfinding::{Error, MAX_NODES, MAX_SIDE};

/// Where the specification puts the bits per sample, and the colour type, in every PNG file.
const PNG_BIT_DEPTH_OFFSET: usize = 24;
const PNG_COLOUR_TYPE_OFFSET: usize = 25;
const PNG_PLAIN_GREY: u8 = 0;

/// The samples of a grey picture, row by row from the top.
pub struct Samples {
    pub size: UVec2,
    pub values: Vec<u16>,
}

/// Decodes a binary or ASCII PGM.
pub fn decode_pgm(bytes: &[u8]) -> Result<Samples> {
    let decoder = PnmDecoder::new(Cursor::new(bytes)).context("this is no PGM picture")?;
    let white = decoder.header().maximal_sample();
    decode(decoder, white)
}

/// Decodes a PNG whose pixels are all grey. Transparency is ignored.
pub fn decode_png(bytes: &[u8]) -> Result<Samples> {
    let decoder = PngDecoder::new(Cursor::new(bytes)).context("this is no PNG picture")?;
    // The decoder has accepted the header, so these bytes exist. In a picture with a palette, a
    // small depth counts the bits of an index, and the colours still have eight.
    let depth = bytes[PNG_BIT_DEPTH_OFFSET];
    let bits = if bytes[PNG_COLOUR_TYPE_OFFSET] == PNG_PLAIN_GREY { depth } else { depth.max(8) };
    decode(decoder, (1 << bits) - 1)
}

/// `white` is the largest sample that the file can hold.
fn decode(decoder: impl ImageDecoder, white: u32) -> Result<Samples> {
    let size = UVec2::from(decoder.dimensions());
    // The header alone must not make the decoder reserve more than a map can hold.
    let fits = size.min_element() >= 1
        && size.max_element() <= MAX_SIDE as u32
        && size.x.saturating_mul(size.y) as usize <= MAX_NODES;
    ensure!(fits, Error::BadSize { size: size.min(UVec2::splat(i32::MAX as u32)).as_ivec2() });
    let picture = DynamicImage::from_decoder(decoder).context("it is damaged or cut short")?;

    // In 16 bits, white is always 65535. The decoder's rounding moved each sample by under half
    // of one of the file's own steps, so rounding on the way back restores it exactly.
    let restore = |sample: u16| ((u32::from(sample) * white + 32767) / 65535) as u16;
    let mut values = Vec::with_capacity(size.element_product() as usize);
    for (x, y, pixel) in picture.into_rgb16().enumerate_pixels() {
        let [red, green, blue] = pixel.0;
        ensure!(red == green && green == blue, "pixel {x},{y} has a colour; heights must be grey");
        values.push(restore(red));
    }
    Ok(Samples { size, values })
}
