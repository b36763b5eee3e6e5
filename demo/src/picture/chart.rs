//! A horizontal bar chart, drawn with a panel's shapes. Its coordinates are pixels.

use glam::{Vec2, vec2};

use super::colour::{MUTED_TEXT, TEXT};
use super::{Align, Colour, Panel, Shape};

const TEXT_SIZE: f32 = 16.0;
const BAR_WIDTH: f32 = 12.0;
const PADDING: f32 = 14.0;
/// Room for a bar's name on its left, and for its value on its right.
const NAME_WIDTH: f32 = 112.0;
const VALUE_WIDTH: f32 = 84.0;

pub struct Bar {
    pub name: String,
    /// Zero or more.
    pub value: f64,
    /// The text that is printed after the bar.
    pub label: String,
}

/// A chart whose bars start at zero, scaled so that the longest fills the panel.
pub fn bar_chart(size: Vec2, bars: Vec<Bar>, colour: Colour) -> Panel {
    let largest = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    let row_height = (size.y - 2.0 * PADDING) / bars.len() as f32;
    let text = |x, y, colour, text| Shape::Text {
        anchor: vec2(x, y),
        align: Align::Left,
        size: TEXT_SIZE,
        colour,
        text,
    };
    let shapes = bars.into_iter().enumerate().flat_map(|(row, Bar { name, value, label })| {
        let y = (PADDING + (row as f32 + 0.5) * row_height).round();
        let end = NAME_WIDTH + (value / largest) as f32 * (size.x - NAME_WIDTH - VALUE_WIDTH);
        [
            text(PADDING, y, MUTED_TEXT, name),
            Shape::line([vec2(NAME_WIDTH, y), vec2(end, y)], BAR_WIDTH, colour),
            text(end + PADDING, y, TEXT, label),
        ]
    });
    Panel::new(size).layer("charts", shapes)
}
