//! Choosing the 255 colours of a GIF frame.
//!
//! Colours are taken from the commonest down, and one that is within a tolerance of a colour
//! already taken shares its entry. The tolerance grows until all fit. So a flat background stays
//! exact, and a small bright agent keeps its colour. Methods made for photographs average both
//! away, and a moving agent then leaves a stain behind it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A GIF has 256 entries, and one is needed for "transparent".
const CAPACITY: usize = 255;

type Rgb = [u8; 3];

/// A few colours that stand for many.
pub struct Palette {
    colours: Vec<Rgb>,
    indices: BTreeMap<Rgb, u8>,
}

impl Palette {
    /// The palette for these pixels.
    pub fn choose(pixels: impl Iterator<Item = Rgb>) -> Self {
        let mut counts = BTreeMap::<Rgb, u32>::new();
        for pixel in pixels {
            *counts.entry(pixel).or_default() += 1;
        }
        let mut commonest_first: Vec<Rgb> = counts.keys().copied().collect();
        commonest_first.sort_by_cached_key(|colour| Reverse(counts[colour]));

        let mut tolerance = 0;
        loop {
            if let Some(palette) = Self::within(tolerance, &commonest_first) {
                return palette;
            }
            tolerance = 2 * tolerance + 4;
        }
    }

    /// The palette that has an entry within `tolerance` of every colour, if that fits.
    fn within(tolerance: i32, wanted: &[Rgb]) -> Option<Self> {
        let mut colours: Vec<Rgb> = Vec::new();
        let mut indices = BTreeMap::new();
        for &colour in wanted {
            let distances = colours.iter().map(|&entry| squared_distance(entry, colour));
            let index = match distances.zip(0..).min() {
                Some((distance, index)) if distance <= tolerance => index,
                _ if colours.len() == CAPACITY => return None,
                _ => {
                    colours.push(colour);
                    colours.len() - 1
                }
            };
            indices.insert(colour, index as u8);
        }
        Some(Self { colours, indices })
    }

    /// The entries, in the order of their indices.
    pub fn colours(&self) -> &[Rgb] {
        &self.colours
    }

    /// The entry for one of the pixels that the palette was chosen for.
    pub fn index_of(&self, pixel: Rgb) -> u8 {
        self.indices[&pixel]
    }
}

fn squared_distance(first: Rgb, second: Rgb) -> i32 {
    first.into_iter().zip(second).map(|(one, other)| i32::from(one.abs_diff(other)).pow(2)).sum()
}
