//! Pictures as walls: a pixel that is less than half as bright as white is a wall.
//!
//! A picture is seen as on white paper. So a transparent pixel is open ground, whatever colour
//! it hides; most paint programs store black there.

use anyhow::Result;
use npcraft_pathfinding::BitGrid;

use super::height_picture::open_png;
use super::pgm::decode_pgm;

/// How much red, green and blue add to brightness, in ten-thousandths (Rec. 709, as in sRGB).
const WEIGHTS: [u64; 3] = [2126, 7152, 722];

/// The walls of a PGM, whose white is the maximum in its header.
pub fn from_pgm(bytes: &[u8]) -> Result<BitGrid> {
    let samples = decode_pgm(bytes)?;
    Ok(BitGrid::from_fn(samples.size, |cell| {
        let sample = samples.values[(cell.y * samples.size.x + cell.x) as usize];
        2 * u32::from(sample) >= samples.white
    })?)
}

/// The walls of a PNG of any depth and colour type.
pub fn from_png(bytes: &[u8]) -> Result<BitGrid> {
    let (size, picture) = open_png(bytes)?;
    let picture = picture.into_rgba16();
    Ok(BitGrid::from_fn(size, |cell| !is_dark(picture[(cell.x as u32, cell.y as u32)].0))?)
}

/// In whole numbers, so that a pixel on the threshold falls the same way on every platform.
fn is_dark([red, green, blue, opacity]: [u16; 4]) -> bool {
    let full = u64::from(u16::MAX);
    let white = WEIGHTS.iter().sum::<u64>() * full;
    let channels = [red, green, blue].map(u64::from);
    let brightness: u64 = channels.iter().zip(WEIGHTS).map(|(value, weight)| value * weight).sum();
    // Only the opaque share of a pixel takes light from the paper.
    2 * (white - brightness) * u64::from(opacity) > white * full
}
