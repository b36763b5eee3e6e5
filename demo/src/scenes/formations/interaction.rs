//! The `formations` scene in the window. Dragging the goal or painting a wall gives the anchor a
//! new route.

use anyhow::Result;
use glam::{IVec2, Vec2};
use npcraft_formations::Mode;

use super::course::PATTERNS;
use super::settings::FormationSettings;
use super::state::{FormationScene, find_route};
use crate::picture::colour::{AMBER, CORAL, GREEN, WHITE};
use crate::picture::map_shapes::{marker, stroke};
use crate::runner::{Handle, Inspection, Interactive, Notice, Scale, Slider, SliderText};
use crate::scenes::editing::refusal;

impl Interactive for FormationScene {
    fn sliders() -> Vec<Slider<FormationSettings>> {
        vec![
            Slider {
                name: "mode",
                text: SliderText {
                    label: "Steering mode",
                    unit: "",
                    help: "Two-level follows an invisible anchor, and scalable a leader.",
                },
                range: 0.0..=1.0,
                scale: Scale::Named(&["two-level", "scalable"]),
                get: |settings| (settings.mode == Mode::Scalable).into(),
                set: |settings, index| {
                    settings.mode = [Mode::TwoLevel, Mode::Scalable][index as usize];
                },
            },
            Slider {
                name: "automatic",
                text: SliderText {
                    label: "Pattern chosen by",
                    unit: "",
                    help: "The zones of the built-in course, or the free width ahead.",
                },
                range: 0.0..=1.0,
                scale: Scale::Named(&["zones", "clearance"]),
                get: |settings| settings.automatic.into(),
                set: |settings, index| settings.automatic = index == 1.0,
            },
        ]
    }

    const RESUME_HINT: Notice = Some("Drag the goal to go on.");

    fn can_paint(&self) -> bool {
        true
    }

    fn paint(&mut self, _: &FormationSettings, cells: &[IVec2], is_wall: bool) -> Result<Notice> {
        let members = self.troop.bodies().map(|(_, body)| (body.position, body.radius));
        let anchor = self.troop.formation.anchor().position();
        let protected = members.chain([(anchor, 0.5), (self.ends[1], 0.0)]);
        let Some(painted) = self.world.painted(cells, is_wall, protected)? else {
            return Ok(refusal(&self.world.grid, cells, is_wall));
        };
        let before = std::mem::replace(&mut self.world, painted);
        // Undo a wall that cuts the group off from its goal, since that would end the scene.
        if march_to(self, self.ends[1])? || !is_wall {
            self.obstacles = None;
            Ok(refusal(&self.world.grid, cells, is_wall))
        } else {
            self.world = before;
            Ok(Some("That wall would cut the formation off from its goal."))
        }
    }

    fn handles(&self, _: Option<u64>) -> Vec<Handle> {
        vec![Handle::new("goal", self.ends[1])]
    }

    fn drag(&mut self, _: &mut FormationSettings, _: Handle, to: Vec2) -> Result<()> {
        if let Some(goal) = self.world.open_cell_centre(to).filter(|&goal| goal != self.ends[1]) {
            march_to(self, goal)?;
        }
        Ok(())
    }

    fn inspect(&self, _: &FormationSettings, id: u64) -> Option<Inspection> {
        let (formation, mut inspection) = (&self.troop.formation, Inspection::default());
        let (_, body) = self.troop.bodies().find(|&(member, _)| member == id)?;
        let Some((slot, post)) = formation.roster().slot_of(id).zip(formation.post(id)) else {
            inspection.add_line("It gets a slot in the next step.");
            return Some(inspection);
        };
        let pattern = PATTERNS[formation.pattern()];
        inspection.add_coloured_line(GREEN, format!("slot {slot} of the {pattern}"));
        inspection.show_measure("to its slot", post.place.distance(body.position), "cells", GREEN);
        inspection.shapes.push(stroke(body.position, post.place - body.position, 1.5, GREEN));
        inspection.shapes.extend(marker(post.place, 0.25, GREEN));
        inspection.show_velocity("ordered", body.position, post.velocity, AMBER);
        inspection.show_velocity("velocity", body.position, body.velocity, WHITE);
        if post.is_stuck {
            inspection.add_coloured_line(CORAL, "is stuck, and the group does not wait");
        }
        Some(inspection)
    }
}

/// Orders a march to `goal`. Returns `false`, and changes nothing, if there is no route.
fn march_to(scene: &mut FormationScene, goal: Vec2) -> Result<bool> {
    // The anchor has no body and may be inside the corner of a wall, so a member's position is the
    // fallback.
    let members = scene.troop.bodies().map(|(_, body)| body.position);
    let mut starts = [scene.troop.formation.anchor().position()].into_iter().chain(members);
    let start = starts.find(|&position| scene.world.is_open(position));
    drop(starts);
    let route = start.and_then(|start| find_route(&scene.world, &mut scene.search, start, goal));
    let Some(route) = route else { return Ok(false) };
    scene.troop.formation.march(route)?;
    (scene.ends[1], scene.tally.failed_seconds) = (goal, 0.0);
    Ok(true)
}
