//! Reading a PGM or PNG picture as heights.
//!
//! A height is the number stored in the file. Picture decoders think in brightness, and stretch
//! the samples of a file whose white is, say, 1000 until they fill 16 bits. That would change
//! every cost, so the stretch is undone here.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use glam::{IVec2, ivec2};
use image::codecs::png::PngDecoder;
use image::codecs::pnm::{PnmDecoder, PnmSubtype};
use image::{DynamicImage, ImageDecoder};
use npcraft_pathfinding::{MAX_NODES, MAX_SIDE};

/// Where the specification puts the bits per sample, and the colour type, in every PNG file.
const PNG_BIT_DEPTH_OFFSET: usize = 24;
const PNG_COLOUR_TYPE_OFFSET: usize = 25;
const PNG_PLAIN_GREY: u8 = 0;

/// The samples of a grey picture, row by row from the top.
pub struct Samples {
    pub size: IVec2,
    pub values: Vec<u16>,
}

/// Decodes a binary or ASCII PGM.
pub fn decode_pgm(bytes: &[u8]) -> Result<Samples> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let (body, header) = PnmDecoder::new(bytes).context("it has no whole PGM header")?.into_inner();
    let PnmSubtype::Graymap(_) = header.subtype() else {
        bail!("this is no PGM picture: it must begin with P2 or P5");
    };

    // Under a header whose white fills the sample, the decoder stretches nothing. It would also
    // clip a sample that is above white, and hide the fault.
    let (magic, white) = (header.subtype().magic_constant(), header.maximal_sample());
    let full = if white <= u8::MAX.into() { u8::MAX.into() } else { u16::MAX };
    let plain_header = format!(" {} {} {full}\n", header.width(), header.height());
    let plain = magic.chain(plain_header.as_bytes()).chain(body);
    let samples = decode(PnmDecoder::new(plain)?, full.into())?;

    if let Some(index) = samples.values.iter().position(|&sample| u32::from(sample) > white) {
        let (x, y) = (index % samples.size.x as usize, index / samples.size.x as usize);
        bail!("pixel {x},{y} is {}, above the header's maximum of {white}", samples.values[index]);
    }
    Ok(samples)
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

/// `white` is the largest sample that the file's bits can hold.
fn decode(decoder: impl ImageDecoder, white: u32) -> Result<Samples> {
    // The header alone must not make the decoder reserve more than a map can hold.
    let (width, height) = decoder.dimensions();
    let count = u64::from(width) * u64::from(height);
    ensure!(
        (1..=MAX_NODES as u64).contains(&count) && width.max(height) <= MAX_SIDE as u32,
        "a map cannot be {width} × {height}: each side must be from 1 to {MAX_SIDE}, \
         with at most {MAX_NODES} cells in all"
    );
    let picture = DynamicImage::from_decoder(decoder).context("it is damaged or cut short")?;

    // In 16 bits white is 65535, which the white of every smaller depth divides exactly.
    let stretch = (u32::from(u16::MAX) / white) as u16;
    let mut values = Vec::with_capacity(count as usize);
    for (x, y, pixel) in picture.into_rgb16().enumerate_pixels() {
        let [red, green, blue] = pixel.0;
        ensure!(red == green && green == blue, "pixel {x},{y} has a colour; heights must be grey");
        values.push(red / stretch);
    }
    Ok(Samples { size: ivec2(width as i32, height as i32), values })
}
