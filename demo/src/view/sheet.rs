//! The panels of a draw list, laid out as on one sheet of paper, which the camera pans and zooms.

use std::collections::BTreeSet;

use eframe::egui::{Align2, FontId, Painter, Rect, Stroke};
use glam::{Vec2, vec2};

use super::brush::{Brush, Textures, colour32, from_screen, to_screen};
use super::host::Snapshot;
use crate::picture::colour::{GROUND, MUTED_TEXT, TEXT, WHITE};
use crate::picture::{DrawList, Panel, View};

/// In the sheet's own pixels.
const GAP: f32 = 14.0;
const PANEL_HEADING_HEIGHT: f32 = 46.0;
/// In the screen's.
pub const HANDLE_RADIUS: f32 = 10.0;

/// The default shows the whole sheet.
#[derive(Clone, Copy)]
pub struct Camera {
    zoom: f32,
    /// From the middle of the screen to that of the sheet, in the screen's pixels.
    pub pan: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO }
    }
}

impl Camera {
    /// Keeps in place what lies at `pivot`, which is measured from the middle of the screen.
    pub fn zoom_by(&mut self, factor: f32, pivot: Vec2) {
        let zoom = (self.zoom * factor).clamp(0.25, 200.0);
        (self.pan, self.zoom) = (pivot + (self.pan - pivot) * zoom / self.zoom, zoom);
    }
}

pub struct Sheet<'a> {
    places: Vec<Place<'a>>,
    /// The screen's pixels in one of the sheet's.
    scale: f32,
}

/// A panel on the screen.
struct Place<'a> {
    panel: &'a Panel,
    frame: Rect,
    view: View,
    /// Whether it shows the same world as the first panel, and not a chart.
    is_world: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(list: &'a DrawList, screen: Rect, camera: Camera) -> Self {
        let columns = list.columns.max(1);
        let has_titles = list.panels.iter().any(|panel| !panel.title.is_empty());
        let heading = vec2(0.0, if has_titles { PANEL_HEADING_HEIGHT } else { 0.0 });
        let pitch = list.panel_size + heading + GAP;
        let size = pitch * vec2(columns as f32, list.panels.len().div_ceil(columns) as f32) + GAP;
        let room = from_screen(screen.size().to_pos2()).max(Vec2::ONE);
        let scale = camera.zoom * (room / size).min_element();
        let origin = from_screen(screen.center()) + camera.pan - scale * size / 2.0;

        let place = |(index, panel): (usize, &'a Panel)| {
            let slot = vec2((index % columns) as f32, (index / columns) as f32);
            let corner = origin + scale * (slot * pitch + heading + GAP);
            let size = scale * list.panel_size;
            let view = View::fitted(panel, size);
            Place {
                panel,
                frame: Rect::from_min_max(to_screen(corner), to_screen(corner + size)),
                view: View { offset: view.offset + corner, ..view },
                is_world: panel.world_size == list.panels[0].world_size,
            }
        };
        Self { places: list.panels.iter().enumerate().map(place).collect(), scale }
    }

    /// The view of the world that is nearest to a pixel, and whether the pixel lies in it.
    pub fn world_near(&self, pixel: Vec2) -> Option<(View, bool)> {
        let distance = |place: &Place| place.frame.distance_to_pos(to_screen(pixel));
        let worlds = self.places.iter().filter(|place| place.is_world);
        let nearest = worlds.min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
        Some((nearest.view, distance(nearest) == 0.0))
    }

    pub fn paint(
        &self,
        screen: &Painter,
        snapshot: &Snapshot,
        hidden_layers: &BTreeSet<&str>,
        textures: &mut Textures,
    ) {
        // Text and lines shrink with a small window, but do not grow with the zoom.
        let pen_scale = self.scale.clamp(0.5, 1.2);
        for &Place { panel, frame, view, is_world } in &self.places {
            let lines =
                [(&panel.title, 35.0, 17.0, TEXT), (&panel.caption, 14.0, 14.0, MUTED_TEXT)];
            for (text, rise, size, colour) in lines {
                let anchor = to_screen(from_screen(frame.min) - Vec2::Y * rise * pen_scale);
                let font = FontId::proportional((size * pen_scale).round());
                screen.text(anchor, Align2::LEFT_CENTER, text, font, colour32(colour));
            }
            let painter = screen.with_clip_rect(frame);
            painter.rect_filled(frame, 0.0, colour32(GROUND));
            let mut brush = Brush { painter: &painter, view, pen_scale, textures };
            let shown = panel.layers.iter().filter(|layer| !hidden_layers.contains(layer.name));
            shown.flat_map(|layer| &layer.shapes).for_each(|shape| brush.draw(shape));
            if is_world {
                draw_marks(&mut brush, snapshot);
            }
        }
        textures.drop_unused();
    }
}

/// The selected agents, and the handles.
fn draw_marks(brush: &mut Brush, snapshot: &Snapshot) {
    let (painter, view, white) = (brush.painter, brush.view, colour32(WHITE));
    if let Some((_, inspection)) = &snapshot.inspection {
        inspection.shapes.iter().for_each(|shape| brush.draw(shape));
    }
    for agent in &snapshot.selected {
        let radius = (0.7 * view.scale).max(7.0);
        painter.circle_stroke(to_screen(view.to_pixel(agent.position)), radius, (1.0, white));
    }
    for handle in &snapshot.handles {
        let centre = view.to_pixel(handle.position);
        painter.circle_stroke(to_screen(centre), HANDLE_RADIUS, Stroke::new(2.0, white));
        let above = to_screen(centre - Vec2::Y * (HANDLE_RADIUS + 2.0));
        painter.text(above, Align2::CENTER_BOTTOM, handle.name, FontId::proportional(13.0), white);
    }
}
