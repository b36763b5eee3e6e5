//! Drawing one shape on the screen.

use std::mem;
use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, ColorImage, Context, FontId, Painter, Pos2, Rect, Stroke, TextureFilter,
    TextureHandle, TextureId, TextureOptions, pos2,
};
use glam::{Vec2, vec2};

use crate::picture::{Align, Colour, MIN_RADIUS, Raster, Shape, View};

pub struct Brush<'a> {
    pub painter: &'a Painter,
    pub view: View,
    /// Multiplies the widths of lines and the size of text.
    pub pen_scale: f32,
    pub textures: &'a mut Textures,
}

impl Brush<'_> {
    pub fn draw(&mut self, shape: &Shape) {
        let Self { painter, view, pen_scale, .. } = *self;
        let pixel = |point: Vec2| to_screen(view.to_pixel(point));
        match shape {
            Shape::Cells(raster) => {
                let place = Rect::from_min_max(pixel(Vec2::ZERO), pixel(raster.size.as_vec2()));
                let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                painter.image(
                    self.textures.of(raster, painter.ctx()),
                    place,
                    whole,
                    Color32::WHITE,
                );
            }
            Shape::Disc { centre, radius, colour } => {
                let radius = (radius * view.scale).max(MIN_RADIUS * pen_scale.min(1.0));
                painter.circle_filled(pixel(*centre), radius, colour32(*colour));
            }
            Shape::Line { points, width, colour } => {
                let mut points: Vec<Pos2> = points.iter().copied().map(pixel).collect();
                // A leg of no length has no direction, and would get a spike for a joint.
                points.dedup();
                painter.line(points, Stroke::new(width * pen_scale, colour32(*colour)));
            }
            Shape::Text { anchor, align, size, colour, text } => {
                let align = match align {
                    Align::Left => Align2::LEFT_CENTER,
                    Align::Centre => Align2::CENTER_CENTER,
                    Align::Right => Align2::RIGHT_CENTER,
                };
                // A picture's sizes are heights of a line, which is an eighth more than the em.
                let font = FontId::proportional((size * pen_scale / 1.125).round());
                painter.text(pixel(*anchor), align, text, font, colour32(*colour));
            }
        }
    }
}

/// The rasters on the graphics card. One is sent there once, however many frames show it.
#[derive(Default)]
pub struct Textures {
    of_this_frame: Vec<(Raster, TextureHandle)>,
    of_the_last: Vec<(Raster, TextureHandle)>,
}

impl Textures {
    fn of(&mut self, raster: &Raster, window: &Context) -> TextureId {
        let mut known = self.of_this_frame.iter().chain(&self.of_the_last);
        let texture = match known.find(|(other, _)| Arc::ptr_eq(&other.colours, &raster.colours)) {
            Some((_, texture)) => texture.clone(),
            None => upload(raster, window),
        };
        self.of_this_frame.push((raster.clone(), texture.clone()));
        texture.id()
    }

    /// Ends a frame.
    pub fn drop_unused(&mut self) {
        self.of_the_last = mem::take(&mut self.of_this_frame);
    }
}

/// Of a map that is larger than any texture, it takes every second or third cell.
fn upload(raster: &Raster, window: &Context) -> TextureHandle {
    let size = raster.size.to_array().map(|side| side as usize);
    let stride = size[0].max(size[1]).div_ceil(window.input(|input| input.max_texture_side));
    let rows = raster.colours.chunks(size[0]).step_by(stride);
    let pixels = rows.flat_map(|row| row.iter().step_by(stride)).map(|&colour| colour32(colour));
    let image = ColorImage::new(size.map(|side| side.div_ceil(stride)), pixels.collect());
    let crisp = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
    window.load_texture("cells", image, crisp)
}

pub fn colour32(Colour([red, green, blue, opacity]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

pub fn to_screen(pixel: Vec2) -> Pos2 {
    pos2(pixel.x, pixel.y)
}

pub fn from_screen(pixel: Pos2) -> Vec2 {
    vec2(pixel.x, pixel.y)
}
