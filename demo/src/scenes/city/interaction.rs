//! The city under the mouse. Painted walls are repaired into the tables, as doors and barriers are.

use anyhow::{Context, Result};
use glam::{IVec2, Vec2};
use npcraft_pathfinding::{Flow, FlowField, Grid, Query};

use super::{City, CitySettings, STEPS_PER_SECOND};
use crate::picture::colour::WHITE;
use crate::picture::map_shapes::centre;
use crate::runner::{Handle, Inspection, Interactive, Slider, slider};
use crate::wording::cell_name;

const FAIR: &str = "fair";

impl Interactive for City {
    fn sliders() -> Vec<Slider<CitySettings>> {
        vec![
            slider!(speed, 0.0..=30.0),
            slider!(plans_per_second, 1.0..=STEPS_PER_SECOND as f32, Whole),
            slider!(barriers, 0.0..=200.0, Whole),
            slider!(barrier_seconds, 0.5..=60.0, Logarithmic),
            slider!(door_seconds, 0.5..=60.0, Logarithmic),
        ]
    }

    fn can_paint(&self) -> bool {
        true
    }

    fn paint(&mut self, _: &CitySettings, cells: &[IVec2], is_wall: bool) -> Result<()> {
        // A door or a barrier would soon undo whatever was painted on it.
        let may_change = |&cell: &IVec2| {
            self.grid.contains(cell)
                && !self.closures.holds(cell)
                && !(is_wall && self.is_needed(cell))
        };
        let cells: Vec<IVec2> = cells.iter().copied().filter(may_change).collect();
        let tables = self.tables.as_mut().context("an earlier step has failed")?;
        cells.iter().try_for_each(|&cell| self.grid.set_open(cell, !is_wall))?;
        tables.repair(&self.grid, &cells)
    }

    fn handles(&self, selected: Option<u64>) -> Vec<Handle> {
        let goal = selected.and_then(|id| {
            let goal = self.walkers.get(id as usize)?.goal?;
            Some(Handle { name: "goal", id, position: centre(goal) })
        });
        [Handle::new(FAIR, centre(self.fair))].into_iter().chain(goal).collect()
    }

    fn drag(&mut self, _: &mut CitySettings, handle: Handle, to: Vec2) -> Result<()> {
        let cell = to.floor().as_ivec2();
        if !self.grid.is_open(cell) {
            return Ok(());
        }
        if handle.name == FAIR {
            let tables = self.tables.as_mut().context("an earlier step has failed")?;
            tables.field = FlowField::new(&self.grid, Flow::Toward(vec![cell]))?;
            self.fair = cell;
            return Ok(());
        }
        let walker = &mut self.walkers[handle.id as usize];
        // A walker arrives by entering its goal, so it would wait for ever in one that it stands in.
        if cell != walker.next_stop() {
            let outcome = self.search.find(&self.grid, Query::new(walker.next_stop(), cell))?;
            if let Some(path) = outcome.path() {
                walker.goal = Some(cell);
                walker.take_route(Some(path));
            }
        }
        Ok(())
    }

    fn inspect(&self, _: &CitySettings, id: u64) -> Option<Inspection> {
        let (index, mut seen) = (id as usize, Inspection::default());
        if let Some(walker) = self.walkers.iter().chain(&self.trucks).nth(index) {
            // A truck's route is that of its top left cell.
            let offset = if index < self.walkers.len() { 0.0 } else { 0.5 };
            seen.say(format!("goal: {}", walker.goal.map_or("none".to_owned(), cell_name)));
            seen.show_path(walker.way_ahead().map(|point| point + offset), WHITE);
            return Some(seen);
        }
        let place = *self.crowd.get(index - self.walkers.len() - self.trucks.len())?;
        let field = &self.tables.as_ref()?.field;
        let next = |&cell: &IVec2| field.next(&self.grid, cell).ok().flatten();
        let cells = std::iter::successors(next(&place.floor().as_ivec2()), next);
        seen.say(format!("follows the field to {}", cell_name(self.fair)));
        seen.show_path([place].into_iter().chain(cells.map(centre)), WHITE);
        Some(seen)
    }
}
