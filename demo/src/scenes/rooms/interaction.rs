//! The window's controls for `rooms`. A new start, goal or wall restarts the searches.

use anyhow::Result;
use glam::{IVec2, Vec2};
use npcraft_pathfinding::Grid;

use super::race::Rooms;
use super::settings::RoomsSettings;
use crate::picture::map_shapes::centre;
use crate::runner::{Handle, Interactive, Notice, Slider, slider};
use crate::scenes::editing::{paintable, refusal};
use crate::scenes::world_map::cell_at;

const START: &str = "start";

impl Interactive for Rooms {
    fn sliders() -> Vec<Slider<RoomsSettings>> {
        vec![slider!(
            sweep_seconds,
            0.5..=120.0,
            Logarithmic,
            "Sweep time",
            "s",
            "The time to expand the whole map. More slows the searches."
        )]
    }

    fn take_restart(&mut self) -> bool {
        std::mem::take(&mut self.has_restarted)
    }

    const RESUME_HINT: Notice = Some("Drag a ring or paint a wall to search again.");

    fn can_paint(&self) -> bool {
        true
    }

    fn paint(&mut self, _: &RoomsSettings, cells: &[IVec2], is_wall: bool) -> Result<Notice> {
        let changed =
            paintable(&self.grid, cells, is_wall, self.ends.map(|end| (centre(end), 0.0)));
        if !changed.is_empty() {
            changed.into_iter().try_for_each(|cell| self.grid.set_open(cell, !is_wall))?;
            self.restart()?;
        }
        Ok(refusal(&self.grid, cells, is_wall)
            .and(Some("No wall can stand on the start or the goal.")))
    }

    fn handles(&self, _: Option<u64>) -> Vec<Handle> {
        vec![Handle::new(START, centre(self.ends[0])), Handle::new("goal", centre(self.ends[1]))]
    }

    fn drag(&mut self, _: &mut RoomsSettings, handle: Handle, to: Vec2) -> Result<()> {
        let (cell, end) = (cell_at(to), &mut self.ends[usize::from(handle.name != START)]);
        if cell == *end || !self.grid.is_open(cell) {
            return Ok(());
        }
        *end = cell;
        self.restart()
    }
}

impl Rooms {
    fn restart(&mut self) -> Result<()> {
        self.has_restarted = true;
        self.start_race()
    }
}
