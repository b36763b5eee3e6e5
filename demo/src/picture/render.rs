//! Laying out a draw list: the heading, the panels in rows, and the legend. Lengths are in pixels.

use std::io::Write;

use anyhow::Result;
use glam::{IVec2, Vec2, vec2};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tiny_skia::Pixmap;

use super::colour::{BACKGROUND, GROUND, MUTED_TEXT, TEXT};
use super::shapes::{View, blank, draw_shape};
use super::{Align, DrawList, LegendEntry, Panel, Raster, Shape, Swatch, text};

const MARGIN: f32 = 20.0;
const GAP: f32 = 14.0;
const HEADING_HEIGHT: f32 = 76.0;
const PANEL_HEADING_HEIGHT: f32 = 46.0;
/// Room for the heading, however narrow the panels are.
const MIN_WIDTH: f32 = 760.0;
const TITLE_SIZE: f32 = 26.0;
const PANEL_TITLE_SIZE: f32 = 19.0;
const LABEL_SIZE: f32 = 16.0;
const LEGEND_ROW_HEIGHT: f32 = 26.0;
const SWATCH_SIZE: f32 = 14.0;

/// Draws the picture. Every pixel of it is opaque.
pub fn render(list: &DrawList) -> Pixmap {
    let columns = list.columns.max(1);
    let rows = list.panels.len().div_ceil(columns);
    let has_titles = list.panels.iter().any(|panel| !panel.title.is_empty());
    let panel_heading = vec2(0.0, if has_titles { PANEL_HEADING_HEIGHT } else { 0.0 });
    let pitch = list.panel_size + panel_heading + GAP;
    let panels_width = columns as f32 * pitch.x - GAP;
    let width = (panels_width + 2.0 * MARGIN).max(MIN_WIDTH);

    let legend_corner = vec2(MARGIN, HEADING_HEIGHT + rows as f32 * pitch.y);
    let legend_places = flow_legend(&list.legend, width - 2.0 * MARGIN);
    let legend_height = legend_places.last().map_or(0.0, |place| place.y + LEGEND_ROW_HEIGHT);
    let mut canvas = blank(vec2(width, legend_corner.y + legend_height + GAP), BACKGROUND);

    let (left, right) = (vec2(MARGIN, 28.0), vec2(width - MARGIN, 28.0));
    text::draw(&mut canvas, &list.title, left, Align::Left, TITLE_SIZE, TEXT);
    text::draw(&mut canvas, &list.corner, right, Align::Right, PANEL_TITLE_SIZE, MUTED_TEXT);
    draw_label(&mut canvas, &list.subtitle, vec2(MARGIN, 56.0));

    for (index, panel) in list.panels.iter().enumerate() {
        let place = vec2((index % columns) as f32, (index / columns) as f32);
        let corner = vec2((width - panels_width) / 2.0, HEADING_HEIGHT) + place * pitch;
        let title_anchor = corner + vec2(0.0, 11.0);
        text::draw(&mut canvas, &panel.title, title_anchor, Align::Left, PANEL_TITLE_SIZE, TEXT);
        draw_label(&mut canvas, &panel.caption, corner + vec2(0.0, 32.0));
        draw_panel(&mut canvas, panel, (corner + panel_heading).as_ivec2(), list.panel_size);
    }
    for (entry, place) in list.legend.iter().zip(legend_places) {
        draw_legend_entry(&mut canvas, entry, legend_corner + place);
    }
    canvas
}

/// Draws the picture and encodes it as a PNG.
pub fn write_png(list: &DrawList, writer: &mut dyn Write) -> Result<()> {
    let canvas = render(list);
    let (width, height) = (canvas.width(), canvas.height());
    Ok(PngEncoder::new(writer).write_image(
        canvas.data(),
        width,
        height,
        ExtendedColorType::Rgba8,
    )?)
}

fn draw_label(canvas: &mut Pixmap, label: &str, anchor: Vec2) {
    text::draw(canvas, label, anchor, Align::Left, LABEL_SIZE, MUTED_TEXT);
}

/// A panel gets a canvas of its own, which cuts off whatever lies outside it.
fn draw_panel(canvas: &mut Pixmap, panel: &Panel, corner: IVec2, size: Vec2) {
    let (view, mut own) = (View::fitted(panel, size), blank(size, GROUND));
    for shape in panel.layers.iter().flat_map(|layer| &layer.shapes) {
        draw_shape(&mut own, shape, view);
    }
    let (stride, left) = (4 * canvas.width() as usize, 4 * corner.x as usize);
    let lines = canvas.data_mut().chunks_mut(stride).skip(corner.y as usize);
    for (line, own_line) in lines.zip(own.data().chunks(4 * own.width() as usize)) {
        line[left..left + own_line.len()].copy_from_slice(own_line);
    }
}

/// Places the entries like words in a paragraph.
fn flow_legend(legend: &[LegendEntry], width: f32) -> Vec<Vec2> {
    let mut next = Vec2::ZERO;
    let place = |entry: &LegendEntry| {
        let entry_width = 1.5 * SWATCH_SIZE + text::width(entry.label, LABEL_SIZE);
        if next.x > 0.0 && next.x + entry_width > width {
            next = vec2(0.0, next.y + LEGEND_ROW_HEIGHT);
        }
        let place = next;
        next.x += (entry_width + 1.5 * GAP).round();
        place
    };
    legend.iter().map(place).collect()
}

fn draw_legend_entry(canvas: &mut Pixmap, entry: &LegendEntry, corner: Vec2) {
    let colour = entry.colour;
    let swatch = match entry.swatch {
        Swatch::Square => Shape::Cells(Raster::from_fn(IVec2::ONE, |_| colour)),
        Swatch::Disc => Shape::Disc { centre: Vec2::splat(0.5), radius: 0.4, colour },
        Swatch::Line => {
            Shape::Line { points: vec![vec2(0.0, 0.5), vec2(1.0, 0.5)], width: 3.0, colour }
        }
    };
    let offset = corner + vec2(0.0, (LEGEND_ROW_HEIGHT - SWATCH_SIZE) / 2.0);
    draw_shape(canvas, &swatch, View { scale: SWATCH_SIZE, offset });
    draw_label(canvas, entry.label, corner + vec2(1.5 * SWATCH_SIZE, LEGEND_ROW_HEIGHT / 2.0));
}
