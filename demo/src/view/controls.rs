//! The window's widgets: the side bar, and the captions above and below the picture.

use eframe::egui::{
    self, Align2, DragValue, Frame, Key, Label, Panel, Rect, RichText, Sense, Slider,
    SliderClamping, Ui, vec2,
};

use super::host::Action;
use super::mouse::{Mouse, Tool};
use super::session::Session;
use super::shape_painter::colour32;
use super::viewport::Camera;
use crate::picture::colour::{AMBER, BACKGROUND, CORAL, MUTED_TEXT, TEXT};
use crate::picture::{LegendEntry, Swatch};
use crate::runner::{Command, Input, Registration, Scale, SliderState};
use crate::scenes;

const ENDED: &str = "The scene has ended. Reset starts it again, with the sliders as they are.";

/// Returns the scene that the user has chosen in this frame.
pub fn scenes(ui: &mut Ui, current: &Registration) -> Option<&'static Registration> {
    section(ui, "Scene");
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for scene in scenes::ALL {
            let is_open = scene.about.name == current.about.name;
            let label = ui.selectable_label(is_open, scene.about.name);
            if label.on_hover_text(scene.about.title).clicked() && !is_open {
                chosen = Some(scene);
            }
        }
    });
    chosen
}

pub fn scene_controls(ui: &mut Ui, session: &mut Session, mouse: &mut Mouse) {
    time(ui, session);
    layers(ui, session);
    tools(ui, session, mouse);
    commands(ui, session);
    settings(ui, session);
    section(ui, "What to watch");
    ui.label(session.scene.about.watch);
}

fn section(ui: &mut Ui, heading: &str) {
    ui.add_space(10.0);
    ui.strong(heading);
}

fn time(ui: &mut Ui, session: &mut Session) {
    section(ui, "Time");
    ui.horizontal_wrapped(|ui| {
        time_buttons(ui, session);
        ui.add(DragValue::new(&mut session.seed).prefix("seed "));
    });
    let slider =
        Slider::new(&mut session.speed, 0.05..=50.0).logarithmic(true).custom_parser(finite_number);
    ui.add(slider.suffix("×").text("playback")).on_hover_text("Simulated seconds in a real one");
}

pub fn time_buttons(ui: &mut Ui, session: &mut Session) {
    let is_over = session.snapshot.as_ref().is_some_and(|snapshot| snapshot.is_over);
    let [space, arrow] = [Key::Space, Key::ArrowRight].map(|key| !is_over && is_pressed(ui, key));
    let button = |label| egui::Button::new(label).min_size(vec2(50.0, 18.0));
    let play = ui.add_enabled(!is_over, button(if session.is_paused { "Play" } else { "Pause" }));
    if play.on_hover_text("Space").on_disabled_hover_text(ENDED).clicked() || space {
        session.is_paused = !session.is_paused;
    }
    let step = ui.add_enabled(!is_over, button("Step"));
    if step.on_hover_text("Right arrow").on_disabled_hover_text(ENDED).clicked() || arrow {
        session.step_once();
    }
    if ui.button("Reset").clicked() {
        session.reset();
    }
}

/// Parses what is typed into a slider. egui's own parser takes "nan", which a slider then clamps to its maximum.
fn finite_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn layers(ui: &mut Ui, session: &mut Session) {
    section(ui, "Layers");
    ui.horizontal_wrapped(|ui| {
        for &layer in session.scene.about.layers {
            let mut is_shown = !session.hidden_layers.remove(layer);
            ui.checkbox(&mut is_shown, layer);
            session.hidden_layers.extend((!is_shown).then_some(layer));
        }
    });
}

fn tools(ui: &mut Ui, session: &mut Session, mouse: &mut Mouse) {
    section(ui, "Mouse");
    let Some(snapshot) = &session.snapshot else { return };
    ui.horizontal(|ui| {
        ui.selectable_value(&mut mouse.tool, Tool::Point, "Point");
        ui.add_enabled_ui(snapshot.can_paint, |ui| {
            let has_ended = snapshot.is_over && snapshot.resume_hint.is_none();
            let reason = if has_ended { ENDED } else { "This scene has no walls to paint." };
            for (tool, label) in [(Tool::Wall, "Paint walls"), (Tool::Erase, "Erase")] {
                ui.selectable_value(&mut mouse.tool, tool, label).on_disabled_hover_text(reason);
            }
        });
        if ui.button("Fit").on_hover_text("Show the whole picture").clicked() {
            session.camera = Camera::default();
        }
    });
    if mouse.tool == Tool::Point && snapshot.takes_commands {
        ui.label(
            "Click an agent, or drag a box, to select; shift adds. Click the ground to send the \
             selection; shift queues a waypoint. Drag with the right button to pan, and turn the \
             wheel to zoom.",
        );
    } else if mouse.tool == Tool::Point {
        let hints = [
            snapshot.click_hint,
            (!snapshot.agents.is_empty()).then_some("Click an agent to inspect it."),
            (!snapshot.handles.is_empty()).then_some("Drag a ring to move what it marks."),
            Some("Drag to pan, and turn the wheel to zoom."),
        ];
        ui.label(hints.into_iter().flatten().collect::<Vec<_>>().join(" "));
    } else {
        ui.add(
            Slider::new(&mut mouse.brush_width, 1..=15)
                .text("cells wide")
                .custom_parser(finite_number),
        );
        ui.label("Drag with the right button to pan.");
    }
}

fn commands(ui: &mut Ui, session: &mut Session) {
    let Some(snapshot) = session.snapshot.as_ref().filter(|it| it.takes_commands) else { return };
    section(ui, "Selection");
    let buttons = [
        ("Stop", Key::S, Input::Command(Command::Stop)),
        ("Hold", Key::H, Input::Command(Command::Hold)),
        ("Deselect", Key::Escape, Input::Deselect),
    ];
    ui.horizontal(|ui| {
        for (label, key, input) in buttons {
            let button = ui.add_enabled(!snapshot.selected.is_empty(), egui::Button::new(label));
            if button.on_hover_text(key.name()).clicked() || is_pressed(ui, key) {
                session.actions.push(Action::Input(input));
            }
        }
    });
}

fn is_pressed(ui: &Ui, key: Key) -> bool {
    !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(key))
}

fn settings(ui: &mut Ui, session: &mut Session) {
    let sliders = session.snapshot.as_ref().map(|it| it.sliders.clone()).unwrap_or_default();
    if !sliders.is_empty() {
        section(ui, "Settings");
    }
    for SliderState { name, text, range, scale, value } in sliders {
        ui.add_space(4.0);
        ui.strong(match text.unit {
            "" => text.label.to_owned(),
            unit => format!("{} ({unit})", text.label),
        });
        // The snapshot lags a frame or more behind the mouse.
        let before = session.slider_values.get(name).copied().unwrap_or(value);
        let mut value = before;
        if let Scale::Named(labels) = scale {
            ui.horizontal_wrapped(|ui| {
                for (index, &label) in labels.iter().enumerate() {
                    ui.selectable_value(&mut value, index as f32, label);
                }
            });
        } else {
            // A value from `--set` may lie beyond the slider's ends, and must stay as it is.
            let slider = Slider::new(&mut value, range)
                .clamping(SliderClamping::Edits)
                .custom_parser(finite_number);
            ui.add(match scale {
                Scale::Whole => slider.integer(),
                _ => slider.logarithmic(scale == Scale::Logarithmic),
            });
        }
        ui.add(Label::new(RichText::new(text.help).size(11.5).color(colour32(MUTED_TEXT))).wrap());
        if value != before {
            session.slide(name, value);
        }
    }
}

pub fn captions(ui: &mut Ui, session: &Session) {
    let (frame, list) =
        (Frame::NONE.inner_margin(10), session.snapshot.as_ref().map(|it| &it.list));
    let text = |text: &str, size, colour| RichText::new(text).size(size).color(colour32(colour));
    Panel::top("heading").frame(frame).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(text(session.scene.about.title, 22.0, TEXT));
            ui.label(text(list.map_or("", |list| &list.corner), 16.0, MUTED_TEXT));
            if session.is_busy(ui.ctx()) {
                ui.spinner();
            } else if let Some(snapshot) = session.snapshot.as_ref().filter(|it| it.is_over) {
                let hint = snapshot
                    .resume_hint
                    .unwrap_or("Reset starts again, with the sliders as they are.");
                ui.label(text(&format!("The end. {hint}"), 14.0, AMBER));
            }
        });
        let subtitle = text(list.map_or("", |list| &list.subtitle), 14.0, MUTED_TEXT);
        ui.add(Label::new(subtitle).wrap());
        if let Some(error) = &session.error {
            ui.label(text(error, 14.0, CORAL));
        }
    });
    Panel::bottom("legend").frame(frame).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            let entries = list.iter().flat_map(|list| &list.legend);
            let shown = entries.filter(|entry| !session.hidden_layers.contains(entry.layer));
            shown.for_each(|entry| legend_entry(ui, entry));
        });
    });
}

/// Draws a legend entry as one widget, so that a row never wraps between a swatch and its label.
fn legend_entry(ui: &mut Ui, entry: &LegendEntry) {
    let font = egui::FontId::proportional(14.0);
    let label = ui.painter().layout_no_wrap(entry.label.into(), font, colour32(MUTED_TEXT));
    let (rect, _) = ui.allocate_exact_size(label.size() + vec2(26.0, 0.0), Sense::hover());
    let (size, rounding) = match entry.swatch {
        Swatch::Square => (vec2(12.0, 12.0), 0.0),
        Swatch::Disc => (vec2(10.0, 10.0), 5.0),
        Swatch::Line => (vec2(12.0, 3.0), 0.0),
    };
    let swatch = Rect::from_center_size(rect.left_center() + vec2(6.0, 0.0), size);
    ui.painter().rect_filled(swatch, rounding, colour32(entry.colour));
    ui.painter().galley(rect.min + vec2(17.0, 0.0), label, colour32(MUTED_TEXT));
}

/// Draws the latest notice over the picture. A caption would shift the picture under the brush.
pub fn notice(ui: &Ui, session: &Session, picture: Rect) {
    let Some(text) = session.notice(ui.ctx()) else { return };
    let (painter, font) = (ui.painter(), egui::FontId::proportional(15.0));
    let label = painter.layout(text.into(), font, colour32(AMBER), picture.width() - 32.0);
    let rect =
        Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(16.0, -12.0), label.size());
    painter.rect_filled(rect.expand(6.0), 4.0, colour32(BACKGROUND));
    painter.galley(rect.min, label, colour32(AMBER));
}
