//! Turning one shape into pixels.

use glam::Vec2;
use tiny_skia::{
    Color, ColorU8, FillRule, FilterQuality, LineCap, LineJoin, Paint, PathBuilder, Pattern,
    Pixmap, Rect, SpreadMode, Stroke, Transform,
};

use super::{Colour, Raster, Shape, text};

/// In pixels. Without it, an agent on a large map would be too small to see.
const MIN_RADIUS: f32 = 1.5;

/// Where the world lies on a canvas.
#[derive(Clone, Copy)]
pub struct View {
    /// Pixels in one unit of the world.
    pub scale: f32,
    /// The pixel of the world's origin.
    pub offset: Vec2,
}

impl View {
    fn to_pixel(self, position: Vec2) -> Vec2 {
        position * self.scale + self.offset
    }
}

/// A canvas of one colour.
pub fn blank(size: Vec2, colour: Colour) -> Pixmap {
    let size = size.max(Vec2::ONE).as_uvec2();
    let mut canvas = Pixmap::new(size.x, size.y).expect("pictures and maps have a limited size");
    canvas.fill(to_skia(colour));
    canvas
}

/// Draws a shape. One with nothing to show, such as a line of one point, is passed over.
pub fn draw_shape(canvas: &mut Pixmap, shape: &Shape, view: View) {
    match shape {
        Shape::Cells(raster) => draw_cells(canvas, raster, view),
        Shape::Disc { centre, radius, colour } => {
            let centre = view.to_pixel(*centre);
            let radius = (radius * view.scale).max(MIN_RADIUS);
            if let Some(path) = PathBuilder::from_circle(centre.x, centre.y, radius) {
                let paint = solid(*colour);
                canvas.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
            }
        }
        Shape::Line { points, width, colour } => {
            let mut builder = PathBuilder::new();
            for pixel in points.iter().map(|&point| view.to_pixel(point)) {
                if builder.is_empty() {
                    builder.move_to(pixel.x, pixel.y);
                } else {
                    builder.line_to(pixel.x, pixel.y);
                }
            }
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let stroke = Stroke { width: *width, line_cap, line_join, ..Stroke::default() };
            if let Some(path) = builder.finish() {
                canvas.stroke_path(&path, &solid(*colour), &stroke, Transform::identity(), None);
            }
        }
        Shape::Text { anchor, align, size, colour, text } => {
            text::draw(canvas, text, view.to_pixel(*anchor), *align, *size, *colour);
        }
    }
}

fn draw_cells(canvas: &mut Pixmap, raster: &Raster, view: View) {
    let mut cells = blank(raster.size.as_vec2(), super::colour::CLEAR);
    for (pixel, &Colour([red, green, blue, alpha])) in
        cells.pixels_mut().iter_mut().zip(raster.colours.iter())
    {
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    // Large cells look best with crisp edges. Small ones would come out in uneven widths.
    let is_crisp = view.scale >= 3.0 || view.scale.fract() == 0.0;
    let quality = if is_crisp { FilterQuality::Nearest } else { FilterQuality::Bilinear };
    let View { scale, offset } = view;
    let placing = Transform::from_row(scale, 0.0, 0.0, scale, offset.x, offset.y);
    let shader = Pattern::new(cells.as_ref(), SpreadMode::Pad, quality, 1.0, placing);
    let size = raster.size.as_vec2() * scale;
    if let Some(area) = Rect::from_xywh(offset.x, offset.y, size.x, size.y) {
        let paint = Paint { shader, anti_alias: false, ..Paint::default() };
        canvas.fill_rect(area, &paint, Transform::identity(), None);
    }
}

fn solid(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(to_skia(colour));
    paint
}

fn to_skia(Colour([red, green, blue, alpha]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}
