//! The type-erased form of [`Interactive`], through which the window changes a running scene.

use anyhow::{Result, ensure};
use glam::{IVec2, Vec2};

use super::interaction::SliderState;
use super::save::Run;
use super::{Command, Handle, Inspection, Interactive, Notice, Scale};

/// The methods of [`Interactive`], with the settings filled in and the arguments checked.
pub trait Hooks {
    fn sliders(&self) -> Vec<SliderState>;
    /// Sets the named slider to `value`, clamped to its range, and rounded if it takes whole
    /// numbers.
    fn slide(&mut self, name: &str, value: f32) -> Result<()>;
    fn resume_hint(&self) -> Notice;
    fn can_paint(&self) -> bool;
    fn paint(&mut self, cells: &[IVec2], is_wall: bool) -> Result<Notice>;
    fn take_notice(&mut self) -> Notice;
    fn handles(&self, selected: Option<u64>) -> Vec<Handle>;
    /// Drags a handle, and returns it at its new position. Returns `None` if the scene has moved or
    /// removed the handle since it was grabbed, as when ants finish a heap of food.
    fn drag(&mut self, selected: Option<u64>, handle: Handle, to: Vec2) -> Result<Option<Handle>>;
    fn click_hint(&self) -> Option<&'static str>;
    fn click(&mut self, point: Vec2) -> Result<()>;
    fn has_player(&self) -> bool;
    fn join(&mut self);
    fn press(&mut self, letter: char, point: Vec2);
    fn takes_commands(&self) -> bool;
    fn command(&mut self, ids: &[u64], command: Command) -> Result<()>;
    fn watch(&mut self, id: Option<u64>);
    fn inspect(&self, id: u64) -> Option<Inspection>;
}

impl<S: Interactive> Hooks for Run<S> {
    fn sliders(&self) -> Vec<SliderState> {
        let sliders = S::sliders().into_iter().map(|slider| SliderState {
            name: slider.name,
            text: slider.text,
            value: (slider.get)(&self.settings),
            range: slider.range,
            scale: slider.scale,
        });
        sliders.collect()
    }

    fn slide(&mut self, name: &str, value: f32) -> Result<()> {
        ensure!(!value.is_nan(), "`{name}` must be a number");
        for slider in S::sliders().into_iter().filter(|slider| slider.name == name) {
            let value = value.clamp(*slider.range.start(), *slider.range.end());
            let is_whole = matches!(slider.scale, Scale::Whole | Scale::Named(_));
            (slider.set)(&mut self.settings, if is_whole { value.round() } else { value });
        }
        self.state.settings_changed(&self.settings)?;
        self.restart_clock_if_due();
        Ok(())
    }

    fn resume_hint(&self) -> Notice {
        S::RESUME_HINT
    }

    fn can_paint(&self) -> bool {
        self.state.can_paint()
    }

    fn paint(&mut self, cells: &[IVec2], is_wall: bool) -> Result<Notice> {
        let notice = self.state.paint(&self.settings, cells, is_wall)?;
        self.restart_clock_if_due();
        Ok(notice)
    }

    fn take_notice(&mut self) -> Notice {
        self.state.take_notice()
    }

    fn handles(&self, selected: Option<u64>) -> Vec<Handle> {
        self.state.handles(selected)
    }

    fn drag(&mut self, selected: Option<u64>, handle: Handle, to: Vec2) -> Result<Option<Handle>> {
        if !self.handles(selected).contains(&handle) {
            return Ok(None);
        }
        if to.is_finite() {
            self.state.drag(&mut self.settings, handle, to)?;
            self.restart_clock_if_due();
        }
        let is_same = |other: &Handle| (other.name, other.id) == (handle.name, handle.id);
        Ok(self.handles(selected).into_iter().find(is_same))
    }

    fn click_hint(&self) -> Option<&'static str> {
        S::CLICK_HINT
    }

    fn click(&mut self, point: Vec2) -> Result<()> {
        self.state.click(&self.settings, point)
    }

    fn has_player(&self) -> bool {
        self.state.has_player()
    }

    fn join(&mut self) {
        self.state.join();
    }

    fn press(&mut self, letter: char, point: Vec2) {
        if point.is_finite() {
            self.state.press(letter, point);
        }
    }

    fn takes_commands(&self) -> bool {
        S::TAKES_COMMANDS
    }

    fn command(&mut self, ids: &[u64], command: Command) -> Result<()> {
        if ids.is_empty() || command.point().is_some_and(|point| !point.is_finite()) {
            return Ok(());
        }
        self.state.command(&self.settings, ids, command)
    }

    fn watch(&mut self, id: Option<u64>) {
        self.state.watch(id);
    }

    fn inspect(&self, id: u64) -> Option<Inspection> {
        self.state.inspect(&self.settings, id)
    }
}

impl<S: Interactive> Run<S> {
    fn restart_clock_if_due(&mut self) {
        if self.state.take_restart() {
            self.steps = 0;
        }
    }
}
