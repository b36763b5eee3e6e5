//! What a scene may provide for the window.

use anyhow::Result;
use glam::{IVec2, Vec2};

use super::{Command, Handle, Inspection, Scene, Slider};

/// How a scene answers the mouse. Every method does nothing by default.
///
/// Points and cells are those of the first panel, and may be far off the map. After any method the
/// scene must be able to step, and to be saved and loaded. A change that would prevent that is passed
/// over without an error.
pub trait Interactive: Scene {
    /// The settings that may change between two steps.
    fn sliders() -> Vec<Slider<Self::Settings>> {
        Vec::new()
    }

    /// Rebuilds whatever follows from the settings, after a slider has moved.
    fn settings_changed(&mut self, _settings: &Self::Settings) -> Result<()> {
        Ok(())
    }

    /// Whether [`paint`](Self::paint) does anything.
    fn can_paint(&self) -> bool {
        false
    }

    /// Walls or opens these cells, except where that would bury an agent or a goal.
    fn paint(
        &mut self,
        _settings: &Self::Settings,
        _cells: &[IVec2],
        _is_wall: bool,
    ) -> Result<()> {
        Ok(())
    }

    /// The places that can be dragged, while the agent with this id is selected.
    fn handles(&self, _selected: Option<u64>) -> Vec<Handle> {
        Vec::new()
    }

    /// Moves one of the present [`handles`](Self::handles) to a finite point, if it may be there.
    fn drag(&mut self, _settings: &mut Self::Settings, _handle: Handle, _to: Vec2) -> Result<()> {
        Ok(())
    }

    /// What [`click`](Self::click) does, in a sentence for the user.
    const CLICK_HINT: Option<&'static str> = None;

    /// Takes a click that has hit no agent.
    fn click(&mut self, _settings: &Self::Settings, _point: Vec2) -> Result<()> {
        Ok(())
    }

    /// Whether several agents can be selected. A click then goes to [`command`](Self::command), and not to
    /// [`click`](Self::click).
    const TAKES_COMMANDS: bool = false;

    /// Gives one command to the agents with these ids, of which there is at least one. Its point is finite.
    fn command(
        &mut self,
        _settings: &Self::Settings,
        _ids: &[u64],
        _command: Command,
    ) -> Result<()> {
        Ok(())
    }

    /// Names the agent that will be inspected, for a scene that has to take notes during its steps.
    /// The notes must change no result, and must not be serialized.
    fn watch(&mut self, _id: Option<u64>) {}

    /// What one of the present [`agents`](Self::agents) is doing, and why.
    fn inspect(&self, _settings: &Self::Settings, _id: u64) -> Option<Inspection> {
        None
    }
}
