//! Importing PNG and PGM images as walls and as heights.

use std::io::Write;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use npcraft_pathfinding::BitGrid;
use npcraft_pathfinding::picture::{Format, parse_heights, parse_walls};

use crate::bad_input::assert_says;
use crate::tmx::YARD_ROWS;

const GREY: u8 = 0;
const RGB: u8 = 2;
const PALETTE: u8 = 3;
const GREY_AND_OPACITY: u8 = 4;
const RGB_AND_OPACITY: u8 = 6;

/// The map `YARD_ROWS` as a PNG, with these samples for a wall and for an open cell. It is encoded
/// here, since the `image` crate writes neither palettes nor small bit depths. In the palette, 0 is
/// white, 1 is navy and 2 is transparent black.
fn yard_png(colour_type: u8, depth: u8, wall: &[u16], open: &[u16]) -> Vec<u8> {
    let mut pixels = ZlibEncoder::new(Vec::new(), Compression::fast());
    for row in YARD_ROWS.split(' ') {
        let samples = row.chars().flat_map(|cell| if cell == '#' { wall } else { open });
        let bits: Vec<u8> = samples
            .flat_map(|sample| (0..depth).rev().map(move |bit| (sample >> bit) as u8 & 1))
            .collect();
        let byte = |bits: &[u8]| (0..8).rev().zip(bits).map(|(shift, bit)| bit << shift).sum();
        // Each row begins with its filter, which is none.
        pixels
            .write_all(&[0].into_iter().chain(bits.chunks(8).map(byte)).collect::<Vec<u8>>())
            .unwrap();
    }

    let mut chunks = vec![(b"IHDR", vec![0, 0, 0, 7, 0, 0, 0, 3, depth, colour_type, 0, 0, 0])];
    if colour_type == PALETTE {
        chunks.push((b"PLTE", vec![255, 255, 255, 0, 0, 128, 0, 0, 0]));
        chunks.push((b"tRNS", vec![255, 255, 0]));
    }
    chunks.extend([(b"IDAT", pixels.finish().unwrap()), (b"IEND", Vec::new())]);
    let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in chunks {
        let (body, mut crc) = ([&name[..], &data].concat(), Crc::new());
        crc.update(&body);
        png.extend(
            [&(data.len() as u32).to_be_bytes()[..], &body, &crc.sum().to_be_bytes()].concat(),
        );
    }
    png
}

#[test]
fn a_png_of_any_kind_gives_the_same_walls() {
    let kinds: [(u8, u8, &[u16], &[u16]); 12] = [
        (GREY, 1, &[0], &[1]),
        (GREY, 2, &[1], &[2]),
        (GREY, 4, &[7], &[8]),
        (GREY, 8, &[127], &[128]),
        (GREY, 16, &[32767], &[32768]),
        (RGB, 8, &[255, 0, 255], &[0, 200, 0]),
        (RGB, 16, &[65535, 0, 0], &[65535, 65535, 0]),
        (PALETTE, 2, &[1], &[0]),
        (PALETTE, 8, &[1], &[2]),
        (GREY_AND_OPACITY, 8, &[0, 128], &[0, 127]),
        (RGB_AND_OPACITY, 8, &[0, 0, 0, 255], &[0, 0, 0, 0]),
        (RGB_AND_OPACITY, 16, &[0, 0, 0, 65535], &[0, 0, 0, 255]),
    ];
    for (colour_type, depth, wall, open) in kinds {
        let walls = parse_walls(&yard_png(colour_type, depth, wall, open), Format::Png);
        assert_eq!(walls, Ok(yard()), "{colour_type}, {depth} bits");
    }
}

#[test]
fn a_png_of_any_depth_gives_its_stored_numbers_as_heights() {
    let kinds: [(u8, u8, &[u16], &[u16]); 6] = [
        (GREY, 1, &[0], &[1]),
        (GREY, 4, &[2], &[13]),
        (GREY, 16, &[7], &[1200]),
        (RGB, 8, &[7; 3], &[9; 3]),
        (RGB, 16, &[258; 3], &[65535; 3]),
        (GREY_AND_OPACITY, 8, &[200, 0], &[3, 255]),
    ];
    for (colour_type, depth, wall, open) in kinds {
        let heights =
            parse_heights(&yard_png(colour_type, depth, wall, open), Format::Png).unwrap();
        assert_eq!(heights.samples()[1..3], [open[0], wall[0]], "{colour_type}, {depth} bits");
    }
    let coloured = yard_png(RGB, 8, &[1, 2, 3], &[0; 3]);
    assert_says(parse_heights(&coloured, Format::Png), "pixel 2,0 has a colour");
    assert_says(parse_heights(&coloured[..60], Format::Png), "cut short");
}

#[test]
fn a_pgm_is_dark_below_half_of_its_own_white() {
    for white in [1_u32, 2, 255, 1000, 65535] {
        let open = white.div_ceil(2);
        let samples =
            YARD_ROWS.replace('#', &format!("{} ", open - 1)).replace('.', &format!("{open} "));
        let walls = parse_walls(format!("P2\n7 3\n{white}\n{samples}").as_bytes(), Format::Pgm);
        assert_eq!(walls, Ok(yard()), "{white}");
    }
}

fn yard() -> BitGrid {
    BitGrid::from_ascii(&YARD_ROWS.replace(' ', "\n")).unwrap()
}

#[test]
fn a_binary_pgm_has_exactly_its_samples_after_any_line_ending() {
    use npcraft_pathfinding::picture::{Format, parse_heights};

    for (white, body, samples) in [
        (255, &[10, 13, 32, 200][..], [10, 13, 32, 200]),
        (999, &[0, 10, 1, 0, 3, 231, 0, 0], [10, 256, 999, 0]),
    ] {
        for ending in ["\n", " ", "\r\n", "  \n"] {
            let file = [format!("P5 2 2 {white}{ending}").as_bytes(), body].concat();
            let heights = parse_heights(&file, Format::Pgm).unwrap();
            assert_eq!(
                (heights.size().to_array(), heights.samples()),
                ([2, 2], &samples[..]),
                "{ending:?}"
            );
            assert_eq!(heights.to_height_map(0.1).unwrap().heights(), samples.map(f64::from));
        }
        let header = format!("P5 2 2 {white}\n");
        let short = parse_heights(&[header.as_bytes(), &body[1..]].concat(), Format::Pgm);
        assert!(short.unwrap_err().to_string().contains("cut short"));
        assert!(parse_heights(&[header.as_bytes(), body, &[1]].concat(), Format::Pgm).is_err());
    }
}
