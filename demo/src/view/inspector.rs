//! The inspector: a panel beside the picture, or under it on a narrow screen, so that it hides nothing.

use eframe::egui::{Align, Label, Layout, Panel, RichText, ScrollArea, Ui};

use super::host::Action;
use super::session::Session;
use super::shape_painter::colour32;
use crate::picture::Colour;
use crate::picture::colour::AMBER;
use crate::runner::Input;

/// In screen pixels.
const MAX_WIDTH: f32 = 350.0;
/// The most of the picture's width, or else of its height, that the panel takes.
const MAX_SHARE: f32 = 0.42;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let selected = session.snapshot.as_ref().and_then(|snapshot| snapshot.inspection.as_ref());
    let Some((heading, inspection)) = selected else { return };
    let room = ui.available_size();
    let panel = match room.x >= room.y {
        true => Panel::right("inspector beside").exact_size(MAX_WIDTH.min(MAX_SHARE * room.x)),
        false => Panel::bottom("inspector under").exact_size(MAX_SHARE * room.y),
    };
    panel.resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.strong(heading);
            if ui.button("Close").clicked() {
                session.actions.push(Action::Input(Input::Deselect));
            }
        });
        inspection.pinned.iter().for_each(|text| line(ui, text, AMBER));
        // Each agent's text has a scroll position of its own.
        ScrollArea::vertical().id_salt(heading).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            inspection.lines.iter().for_each(|(text, colour)| line(ui, text, *colour));
        });
    });
}

/// A line whose last column, which follows two spaces, wraps under itself.
fn line(ui: &mut Ui, text: &str, colour: Colour) {
    let (columns, last) = text.split_at(text.rfind("  ").map_or(0, |gap| gap + 2));
    let styled = |text: &str| RichText::new(text).monospace().color(colour32(colour));
    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add(Label::new(styled(columns)).extend());
        ui.add(Label::new(styled(last)).wrap());
    });
}
