//! The trait by which a scene responds to input in the window.

use anyhow::Result;
use glam::{IVec2, Vec2};

use super::{Command, Handle, Inspection, Notice, Scene, Slider};

/// How a scene responds to the mouse. Every method does nothing by default.
///
/// Points and cells are in the coordinates of the first panel, and may be far off the map. After
/// any method the scene must still step, save and load. A method ignores, without an error, any
/// change that would prevent that.
pub trait Interactive: Scene {
    /// The settings that may change between two steps.
    fn sliders() -> Vec<Slider<Self::Settings>> {
        Vec::new()
    }

    /// Rebuilds the state that is derived from the settings, after a slider has moved.
    fn settings_changed(&mut self, _settings: &Self::Settings) -> Result<()> {
        Ok(())
    }

    /// Whether a slider, a handle or a wall has restarted the scene since the last call. The clock then
    /// restarts too, so a scene that has [`own_steps`](Scene::own_steps) must reset those.
    fn take_restart(&mut self) -> bool {
        false
    }

    /// How the user can make the scene go on after its end. Without this, the end disables
    /// painting and dragging.
    const RESUME_HINT: Notice = None;

    /// Whether [`paint`](Self::paint) does anything.
    fn can_paint(&self) -> bool {
        false
    }

    /// Blocks or opens these cells. A cell under an agent or a goal is never blocked. Returns
    /// the reason if a change was refused.
    fn paint(
        &mut self,
        _settings: &Self::Settings,
        _cells: &[IVec2],
        _is_wall: bool,
    ) -> Result<Notice> {
        Ok(None)
    }

    /// Explains a recent event that the picture does not, once. It must not affect any result.
    fn take_notice(&mut self) -> Notice {
        None
    }

    /// The draggable points, given the id of the selected agent.
    fn handles(&self, _selected: Option<u64>) -> Vec<Handle> {
        Vec::new()
    }

    /// Moves one of the current [`handles`](Self::handles) to a finite point, if that point is
    /// valid.
    fn drag(&mut self, _settings: &mut Self::Settings, _handle: Handle, _to: Vec2) -> Result<()> {
        Ok(())
    }

    /// What [`click`](Self::click) does, in a sentence for the user.
    const CLICK_HINT: Option<&'static str> = None;

    /// Handles a click that has hit no agent.
    fn click(&mut self, _settings: &Self::Settings, _point: Vec2) -> Result<()> {
        Ok(())
    }

    /// Whether the user has taken a side, which a reset should keep.
    fn has_player(&self) -> bool {
        false
    }

    /// Gives the user a side in a scene that has just been reset.
    fn join(&mut self) {}

    /// Handles the key of a capital letter, which is pressed while the pointer is at a finite `point`.
    fn press(&mut self, _letter: char, _point: Vec2) {}

    /// Whether several agents can be selected. A click then goes to [`command`](Self::command), and not to
    /// [`click`](Self::click).
    const TAKES_COMMANDS: bool = false;

    /// Gives a command to one or more agents. The command's point is finite.
    fn command(
        &mut self,
        _settings: &Self::Settings,
        _ids: &[u64],
        _command: Command,
    ) -> Result<()> {
        Ok(())
    }

    /// Names the agent to be inspected, for a scene that records debug data during its steps. That
    /// data must not affect any result, and must not be serialized.
    fn watch(&mut self, _id: Option<u64>) {}

    /// The debug view of one of the current [`agents`](Scene::agents).
    fn inspect(&self, _settings: &Self::Settings, _id: u64) -> Option<Inspection> {
        None
    }
}
