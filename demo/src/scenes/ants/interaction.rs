//! The window's controls for `ants`: sliders, wall painting, dragging, and the live behavior tree
//! of one ant.

use anyhow::Result;
use glam::{IVec2, Vec2};

use super::ant::{Caste, STOMACH_CAPACITY};
use super::colony::{Colony, TreeTrace};
use super::drawing::{JOBS, PHEROMONES};
use super::pheromones::Pheromone;
use super::settings::AntsSettings;
use super::tree::TREE;
use crate::picture::colour::{CORAL, TEXT, WHITE};
use crate::runner::{Handle, Inspection, Interactive, Notice, Slider, slider};
use crate::scenes::units::{route_ahead, up_to_wall};

const GARBAGE: &str = "garbage";

impl Interactive for Colony {
    fn sliders() -> Vec<Slider<AntsSettings>> {
        vec![
            slider!(
                seek,
                0.0..=1.0,
                Linear,
                "Seek",
                "weight",
                "How strongly an ant steers up the trail."
            ),
            slider!(
                wander,
                0.0..=1.0,
                Linear,
                "Wander",
                "weight",
                "How strongly an ant steers at random."
            ),
            slider!(
                decay,
                0.05..=10.0,
                Logarithmic,
                "Trail decay",
                "per cell",
                "More makes the food trail narrower."
            ),
            slider!(
                momentum,
                0.9..=1.0,
                Linear,
                "Trail momentum",
                "share kept",
                "More makes the food trail last longer."
            ),
            slider!(
                lay_seconds,
                1.0..=60.0,
                Logarithmic,
                "Egg interval",
                "s",
                "The least time between two eggs."
            ),
            slider!(
                food_seconds,
                1.0..=300.0,
                Logarithmic,
                "Food interval",
                "s",
                "The time between new heaps of food."
            ),
            slider!(
                wave_seconds,
                5.0..=600.0,
                Logarithmic,
                "Raid interval",
                "s",
                "The time between two raids."
            ),
            slider!(
                wave_size,
                0.0..=40.0,
                Whole,
                "Raid size",
                "intruders",
                "How many come in each raid."
            ),
        ]
    }

    fn can_paint(&self) -> bool {
        true
    }

    fn paint(&mut self, _: &AntsSettings, cells: &[IVec2], is_wall: bool) -> Result<Notice> {
        let positions = (self.ants.iter().map(|ant| ant.body.position))
            .chain(self.intruders.iter().map(|intruder| intruder.body.position))
            .chain(self.food.heaps.iter().map(|heap| heap.position))
            .chain([self.queen_position, self.garbage]);
        let protected = positions.map(|position| (position, 0.0));
        self.map.paint(cells, is_wall, protected, &mut self.pheromones.0)
    }

    fn handles(&self, _: Option<u64>) -> Vec<Handle> {
        let heaps = (0..).zip(&self.food.heaps);
        let heaps = heaps.map(|(id, heap)| Handle { name: "food", id, position: heap.position });
        heaps.chain([Handle::new(GARBAGE, self.garbage)]).collect()
    }

    fn drag(&mut self, _: &mut AntsSettings, handle: Handle, to: Vec2) -> Result<()> {
        match self.map.open_cell_centre(to) {
            Some(position) if handle.name == GARBAGE => self.garbage = position,
            Some(position) => self.food.heaps[handle.id as usize].position = position,
            None => {}
        }
        Ok(())
    }

    fn watch(&mut self, id: Option<u64>) {
        self.watch = id.map(|id| TreeTrace { id, events: Vec::new() });
    }

    fn inspect(&self, _: &AntsSettings, id: u64) -> Option<Inspection> {
        let mut inspection = Inspection::default();
        if let Some(intruder) = self.intruders.iter().find(|intruder| intruder.id == id) {
            inspection.add_line(format!("health {}", intruder.health));
            inspection.show_path(
                up_to_wall(route_ahead(&self.navigator, Some(intruder.unit)), &self.map.grid),
                CORAL,
            );
            return Some(inspection);
        }
        let ant = &self.ants[self.index_of(id)?];
        if ant.caste == Caste::Worker {
            inspection.add_coloured_line(TEXT, format!("job: {}", JOBS[ant.job as usize].0));
        }
        let percent = |part: u32, whole: u32| 100.0 * part as f32 / whole as f32;
        inspection.add_line(format!("health {}", ant.health));
        inspection.add_line(format!(
            "{:.0}% fed, and its social stomach {:.0}% full",
            percent(ant.energy, ant.caste.full_energy()),
            percent(ant.stomach, STOMACH_CAPACITY)
        ));
        for (pheromone, (name, colour, _)) in Pheromone::ALL.into_iter().zip(PHEROMONES) {
            let strength = self.pheromones.layer(pheromone).get(ant.body.cell());
            inspection.show_pheromone(name, strength, colour);
        }
        if ant.carried_corpse.is_some() {
            inspection.show_path(
                up_to_wall(route_ahead(&self.navigator, ant.unit), &self.map.grid),
                WHITE,
            );
        }
        match self.watch.as_ref().filter(|watch| watch.id == id && !watch.events.is_empty()) {
            Some(watch) => inspection.show_tree(&TREE, &watch.events),
            None => inspection.add_line("Its tree shows after the next step."),
        }
        Some(inspection)
    }
}
