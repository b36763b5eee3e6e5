//! The window's controls for `forage`: sliders, wall painting, dragging the nest and the food, and
//! inspecting an ant.

use anyhow::Result;
use glam::{IVec2, Vec2};
use npcraft_influence_map::{Layout, Reach};

use super::colony::Forage;
use super::settings::ForageSettings;
use crate::picture::Shape;
use crate::picture::colour::{BLUE, CORAL, GREEN, WHITE};
use crate::runner::{Handle, Inspection, Interactive, Notice, Slider, slider};
use crate::scenes::ant_body::SPEED;

const NEST: &str = "nest";

impl Interactive for Forage {
    fn sliders() -> Vec<Slider<ForageSettings>> {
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
                "More makes a trail narrower."
            ),
            slider!(
                momentum,
                0.9..=1.0,
                Linear,
                "Trail momentum",
                "share kept",
                "More makes a trail last longer."
            ),
            slider!(
                fade,
                0.0..=1.0,
                Linear,
                "Deposit fade",
                "per s",
                "How fast a deposit weakens as an ant walks."
            ),
            slider!(
                range,
                1.0..=10.0,
                Linear,
                "Sensing range",
                "cells",
                "How far an ant senses pheromone."
            ),
        ]
    }

    fn can_paint(&self) -> bool {
        true
    }

    fn paint(
        &mut self,
        settings: &ForageSettings,
        cells: &[IVec2],
        is_wall: bool,
    ) -> Result<Notice> {
        let ants = self.ants.iter().map(|ant| ant.body.position);
        let sites = [self.nest, self.food]
            .into_iter()
            .chain(settings.moved_nest)
            .chain(settings.moved_food);
        let protected = ants.chain(sites).map(|position| (position, 0.0));
        let layers = [&mut self.home_pheromone, &mut self.food_pheromone];
        self.map.paint(cells, is_wall, protected, layers)
    }

    fn handles(&self, _: Option<u64>) -> Vec<Handle> {
        vec![Handle::new(NEST, self.nest), Handle::new("food", self.food)]
    }

    fn drag(&mut self, settings: &mut ForageSettings, handle: Handle, to: Vec2) -> Result<()> {
        match self.map.open_cell_centre(to) {
            // Cancel any scheduled move, which would undo the drag in every step.
            Some(position) if handle.name == NEST => {
                (self.nest, settings.moved_nest) = (position, None);
            }
            Some(position) => (self.food, settings.moved_food) = (position, None),
            None => {}
        }
        Ok(())
    }

    fn inspect(&self, settings: &ForageSettings, id: u64) -> Option<Inspection> {
        let (ant, mut inspection) = (self.ants.get(id as usize)?, Inspection::default());
        let (body, cell, range) = (ant.body.agent(), ant.body.cell(), settings.range);
        inspection.add_line(if ant.has_food {
            "carries food to the nest"
        } else {
            "searches for food"
        });
        inspection.add_line(format!("left its source {:.1} s ago", ant.trail_age));
        let [home, food] = [&self.home_pheromone, &self.food_pheromone].map(|it| it.get(cell));
        inspection.show_pheromone("home trail", home, BLUE);
        inspection.show_pheromone("food trail", food, GREEN);
        let colour = WHITE.with_opacity(0.1);
        inspection.shapes.push(Shape::disc(body.position, range, colour));

        let ahead = if ant.has_food { &self.home_pheromone } else { &self.food_pheromone };
        let (layout, terrain) = (Layout::default(), &self.map.terrain);
        let uphill =
            ahead.uphill_in_world(layout, terrain, body.position, range, &mut Reach::new());
        let velocity = ant.body.seek(uphill.ok()?).velocity();
        inspection.show_velocity("uphill", body.position, velocity, CORAL);
        inspection.show_velocity("heading", body.position, body.heading * SPEED, WHITE);
        Some(inspection)
    }
}
