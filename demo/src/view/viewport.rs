//! Lays out the panels of a draw list on the screen, under a camera that pans and zooms.

use std::collections::BTreeSet;

use eframe::egui::{self, Align2, FontId, Painter, Pos2, Rect, Stroke};
use glam::{Vec2, vec2};

use super::host::Snapshot;
use super::shape_painter::{ShapePainter, Textures, colour32, from_screen, to_screen};
use crate::picture::colour::{BACKGROUND, GROUND, MUTED_TEXT, TEXT, WHITE};
use crate::picture::{DrawList, PANEL_GAP, Panel, View};

/// In screen pixels.
pub const HANDLE_RADIUS: f32 = 10.0;
/// The panels' headings shrink no further than this, so that they stay legible on a phone.
const MIN_TEXT_SCALE: f32 = 0.75;

/// The default camera fits all panels on the screen.
#[derive(Clone, Copy)]
pub struct Camera {
    zoom: f32,
    /// The offset of the picture's centre from the screen's, in screen pixels.
    pub pan: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO }
    }
}

impl Camera {
    /// Zooms about `pivot`, an offset from the centre of the screen.
    pub fn zoom_by(&mut self, factor: f32, pivot: Vec2) {
        let zoom = (self.zoom * factor).clamp(0.25, 200.0);
        (self.pan, self.zoom) = (pivot + (self.pan - pivot) * zoom / self.zoom, zoom);
    }
}

pub struct Viewport<'a> {
    panels: Vec<PlacedPanel<'a>>,
    /// Screen pixels for each pixel of the draw list.
    scale: f32,
}

/// A panel on the screen.
struct PlacedPanel<'a> {
    panel: &'a Panel,
    frame: Rect,
    view: View,
    /// Whether the panel shows the same world as the first panel, and not a chart.
    is_world: bool,
}

impl<'a> Viewport<'a> {
    pub fn new(list: &'a DrawList, screen: Rect, camera: Camera) -> Self {
        let screen_size = from_screen(screen.size().to_pos2()).max(Vec2::ONE);
        let (grid, fitting_scale) = arrange(list, screen_size);
        let scale = camera.zoom * fitting_scale;
        let heading = list.panel_corner(0) * scale.max(camera.zoom * MIN_TEXT_SCALE);
        let pitch = scale * (list.panel_size + PANEL_GAP) + heading;
        let origin =
            from_screen(screen.center()) + camera.pan - (pitch * grid - scale * PANEL_GAP) / 2.0;

        let placed = |(index, panel): (usize, &'a Panel)| {
            let columns = grid.x as usize;
            let corner =
                origin + heading + pitch * vec2((index % columns) as f32, (index / columns) as f32);
            let size = scale * list.panel_size;
            let view = View::fitted(panel, size);
            PlacedPanel {
                panel,
                frame: Rect::from_min_max(to_screen(corner), to_screen(corner + size)),
                view: View { offset: view.offset + corner, ..view },
                is_world: panel.world_size == list.panels[0].world_size,
            }
        };
        Self { panels: list.panels.iter().enumerate().map(placed).collect(), scale }
    }

    /// The transform of the world panel nearest to a pixel, and whether the pixel lies in that
    /// panel.
    pub fn world_near(&self, pixel: Vec2) -> Option<(View, bool)> {
        let distance = |placed: &PlacedPanel| placed.frame.distance_to_pos(to_screen(pixel));
        let worlds = self.panels.iter().filter(|placed| placed.is_world);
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
        // Text and lines shrink with a small window, but grow only a little with the zoom.
        let [stroke_scale, text_scale] =
            [0.5, MIN_TEXT_SCALE].map(|least| self.scale.clamp(least, 1.2));
        for &PlacedPanel { panel, frame, view, is_world } in &self.panels {
            let lines =
                [(&panel.title, 35.0, 17.0, TEXT), (&panel.caption, 14.0, 14.0, MUTED_TEXT)];
            for (text, rise, size, colour) in lines {
                let anchor = to_screen(from_screen(frame.min) - Vec2::Y * rise * text_scale);
                let font = FontId::proportional((size * text_scale).round());
                screen.text(anchor, Align2::LEFT_CENTER, text, font, colour32(colour));
            }
            let painter = screen.with_clip_rect(frame);
            painter.rect_filled(frame, 0.0, colour32(GROUND));
            let mut shape_painter =
                ShapePainter { painter: &painter, view, stroke_scale, textures };
            let shown = panel.layers.iter().filter(|layer| !hidden_layers.contains(layer.name));
            shown.flat_map(|layer| &layer.shapes).for_each(|shape| shape_painter.draw(shape));
            if is_world {
                draw_marks(&mut shape_painter, snapshot);
            }
        }
        if let Some(first) = self.panels.first() {
            for handle in &snapshot.handles {
                let centre = to_screen(first.view.to_pixel(handle.position));
                if first.frame.intersect(screen.clip_rect()).contains(centre) {
                    label_handle(screen, handle.name, centre, first.frame);
                }
            }
        }
        textures.drop_unused();
    }
}

/// Draws the inspection's shapes, a ring around each selected agent, and the handles.
fn draw_marks(shape_painter: &mut ShapePainter, snapshot: &Snapshot) {
    let (painter, view, white) = (shape_painter.painter, shape_painter.view, colour32(WHITE));
    if let Some((_, inspection)) = &snapshot.inspection {
        inspection.shapes.iter().for_each(|shape| shape_painter.draw(shape));
    }
    for agent in &snapshot.selected {
        let radius = (0.7 * view.scale).max(7.0);
        painter.circle_stroke(to_screen(view.to_pixel(agent.position)), radius, (1.0, white));
    }
    for handle in &snapshot.handles {
        let centre = view.to_pixel(handle.position);
        painter.circle_stroke(to_screen(centre), HANDLE_RADIUS, Stroke::new(2.0, white));
    }
}

/// Draws a handle's name above it, or below it at the top of `frame`, on a dark ground.
fn label_handle(screen: &Painter, name: &str, centre: Pos2, frame: Rect) {
    let label = screen.layout_no_wrap(name.into(), FontId::proportional(13.0), colour32(WHITE));
    let offset = egui::Vec2::Y * (HANDLE_RADIUS + 2.0 + label.size().y / 2.0);
    let [above, below] = [centre - offset, centre + offset]
        .map(|middle| Rect::from_center_size(middle, label.size()));
    let wanted = if above.top() < frame.top() { below } else { above };
    let room = screen.clip_rect().shrink(2.0);
    let corner = wanted.min.min(room.max - label.size()).max(room.min);
    screen.rect_filled(
        Rect::from_min_size(corner, label.size()).expand(1.0),
        2.0,
        colour32(BACKGROUND.with_opacity(0.75)),
    );
    screen.galley(corner, label, colour32(WHITE));
}

/// The columns and rows of panels that suit a screen, and the scale at which they fit it. The list's own
/// arrangement stays unless another is clearly larger.
fn arrange(list: &DrawList, screen_size: Vec2) -> (Vec2, f32) {
    let fitted = |columns: usize| {
        let grid = vec2(columns as f32, list.panels.len().div_ceil(columns) as f32);
        let (panels, headings) =
            ((list.panel_size + PANEL_GAP) * grid + PANEL_GAP, list.panel_corner(0) * grid);
        let scale = (screen_size / (panels + headings))
            .min((screen_size - MIN_TEXT_SCALE * headings) / panels);
        (grid, scale.min_element().max(0.01))
    };
    let others = (1..=list.panels.len()).map(fitted);
    others.fold(
        fitted(list.columns.max(1)),
        |best, other| if other.1 > 1.15 * best.1 { other } else { best },
    )
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    #[test]
    fn panels_are_stacked_on_a_phone_and_always_fit() {
        let panels =
            Vec::from_iter([(); 2].map(|()| Panel::new(Vec2::ONE).titled("title", "caption")));
        let list =
            DrawList { panel_size: Vec2::splat(440.0), columns: 2, panels, ..DrawList::default() };
        for (corner, is_stacked) in [(pos2(390.0, 600.0), true), (pos2(1100.0, 600.0), false)] {
            let screen = Rect::from_min_max(Pos2::ZERO, corner);
            let viewport = Viewport::new(&list, screen, Camera::default());
            let [first, second] = [0, 1].map(|index| viewport.panels[index].frame);
            assert!(screen.contains_rect(first) && screen.contains_rect(second));
            assert_eq!(
                [first.bottom() < second.top(), first.right() < second.left()],
                [is_stacked, !is_stacked]
            );
        }
    }
}
