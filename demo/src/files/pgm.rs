//! Reading a PGM picture as heights.
//!
//! The `image` crate reads the header. The samples are read here, because its decoder stretches
//! them to fill their bits, names no line, and ignores any that are left over, which is the only
//! sign of a wrong width.

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};

use super::height_picture::{Samples, checked_size};
use super::input::line_after;

/// Decodes a binary or ASCII PGM.
pub fn decode_pgm(bytes: &[u8]) -> Result<Samples> {
    let mut rest = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let header = PnmDecoder::new(&mut rest).map(|decoder| decoder.into_inner().1);
    let (head, body) = bytes.split_at(bytes.len() - rest.len());
    let header = header.map_err(|error| {
        anyhow!("line {}: it has no whole PGM header: {error}", line_after(head.trim_ascii_end()))
    })?;
    let PnmSubtype::Graymap(encoding) = header.subtype() else {
        bail!("this is no PGM picture: it must begin with P2 or P5");
    };
    let size = checked_size(header.width(), header.height())?;
    let (width, count) = (size.x as usize, size.element_product() as usize);
    let white = header.maximal_sample();

    let values = match encoding {
        SampleEncoding::Ascii => read_ascii(body, line_after(head), count, white)?,
        SampleEncoding::Binary => read_binary(body, head.ends_with(b"\n"), count, white)?,
    };
    if let Some(index) = values.iter().position(|&sample| u32::from(sample) > white) {
        let (x, y) = (index % width, index / width);
        bail!("pixel {x},{y} is {}, above the header's maximum of {white}", values[index]);
    }
    Ok(Samples { size, values, white })
}

fn read_ascii(body: &[u8], first_line: usize, count: usize, white: u32) -> Result<Vec<u16>> {
    let mut values = Vec::new();
    let mut last_line = first_line;
    for (line, text) in (first_line..).zip(String::from_utf8_lossy(body).lines()) {
        let before_comment = text.split_once('#').map_or(text, |(before, _)| before);
        for word in before_comment.split_ascii_whitespace() {
            let sample = word.parse().ok().filter(|&sample: &u16| u32::from(sample) <= white);
            values.push(sample.with_context(|| {
                format!("line {line}: expected a height from 0 to {white}, but found `{word:.20}`")
            })?);
            ensure!(values.len() <= count, "line {line}: more heights than the header's {count}");
            last_line = line;
        }
    }
    let found = values.len();
    ensure!(found == count, "line {last_line}: it is cut short, after {found} of {count} heights");
    Ok(values)
}

fn read_binary(mut body: &[u8], begins_a_line: bool, count: usize, white: u32) -> Result<Vec<u16>> {
    let is_deep = white > u8::MAX.into();
    let length = if is_deep { 2 * count } else { count };
    let found = body.len();
    ensure!(found >= length, "it is cut short, after {found} of {length} bytes of heights");

    // By the specification, one blank ends the header. If there are bytes to spare, the rest of a
    // CRLF or of trailing blanks is no height.
    let spare = &body[..found - length];
    if !begins_a_line
        && let Some(end) = spare.iter().position(|&byte| byte == b'\n')
        && spare[..end].trim_ascii().is_empty()
    {
        body = &body[end + 1..];
    }
    let (samples, after) = body.split_at(length);
    ensure!(
        after.trim_ascii().is_empty(),
        "it has {found} bytes of heights, but its header calls for {length}"
    );
    Ok(if is_deep {
        samples.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect()
    } else {
        samples.iter().copied().map(u16::from).collect()
    })
}
