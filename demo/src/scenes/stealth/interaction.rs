//! The `stealth` scene in the window: the user's control of the intruder, and the inspector.

use anyhow::Result;
use glam::Vec2;

use super::drawing::{alertness_name, candidates, colour_of};
use super::guard::DOMAIN;
use super::intruder::{Deed, Intruder, Phase};
use super::level::LEVEL;
use super::settings::StealthSettings;
use super::state::Stealth;
use crate::picture::Shape;
use crate::picture::colour::{AMBER, BLUE, GREEN, MUTED_TEXT, TEXT};
use crate::runner::{Inspection, Interactive, Slider, slider};
use crate::scenes::units::route_ahead;

impl Interactive for Stealth {
    fn sliders() -> Vec<Slider<StealthSettings>> {
        vec![slider!(
            turns,
            1.0..=40.0,
            Whole,
            "Thinking budget",
            "guards per step",
            "How many guards may think in one step."
        )]
    }

    const CLICK_HINT: Option<&'static str> = Some(
        "You are the intruder. Click the ground to go there. T throws a stone at the pointer, F \
         fires at it, and S switches between sneaking and running.",
    );

    fn click(&mut self, _: &StealthSettings, point: Vec2) -> Result<()> {
        if let Some(goal) = LEVEL.open_cell_centre(point) {
            self.take_control().body.walk(goal);
        }
        Ok(())
    }

    fn has_player(&self) -> bool {
        self.intruder.phase == Phase::User
    }

    fn join(&mut self) {
        self.take_control();
    }

    fn press(&mut self, letter: char, point: Vec2) {
        match letter {
            'T' => self.take_control().deed = Some(Deed::Throw(point)),
            'F' => self.take_control().deed = Some(Deed::Shoot(point)),
            'S' => self.take_control().is_sneaking ^= true,
            _ => {}
        }
    }

    fn inspect(&self, settings: &StealthSettings, id: u64) -> Option<Inspection> {
        let mut inspection = Inspection::default();
        let Some(guard) = self.guards.get(id as usize) else {
            let intruder = &self.intruder;
            let gait = if intruder.is_sneaking { "sneaking" } else { "running" };
            inspection.add_coloured_line(TEXT, gait);
            inspection.show_number("visibility", intruder.visibility(), MUTED_TEXT);
            inspection.add_line(format!("hit {} of {} times", intruder.wounds, settings.health));
            inspection.show_path(route_ahead(&self.navigator, Some(intruder.body.unit)), BLUE);
            return Some(inspection);
        };
        let awareness = &guard.awareness;
        inspection.add_coloured_line(colour_of(guard), alertness_name(guard));
        inspection.show_number("suspicion", awareness.suspicion(), colour_of(guard));
        inspection.show_number("exposure", awareness.exposure(), MUTED_TEXT);
        inspection.add_line(format!("{} rounds", guard.body.rounds));
        if let Some(known) = awareness.last_known() {
            let (sense, source, age) = (known.sense, known.source, known.age_seconds);
            inspection.add_line(format!("{sense:?} of guard {source}, {age:.1} s ago"));
            inspection.shapes.push(Shape::disc(known.position.truncate(), 0.25, AMBER));
        }
        inspection.show_path(route_ahead(&self.navigator, Some(guard.body.unit)), GREEN);
        if self.squad.claims.get(id).is_some() {
            inspection.shapes.extend(candidates(guard));
        }

        inspection.add_line("");
        let Some(execution) = guard.plans.current() else {
            inspection.add_line("no plan");
            return Some(inspection);
        };
        inspection.add_coloured_line(TEXT, format!("{:<18}{:>5}", "plan", "cost"));
        for (index, step) in execution.plan()?.steps().iter().enumerate() {
            let (sign, colour) = match index.cmp(&execution.position()) {
                std::cmp::Ordering::Less => ('+', GREEN),
                std::cmp::Ordering::Equal => ('>', AMBER),
                std::cmp::Ordering::Greater => (' ', MUTED_TEXT),
            };
            let name = DOMAIN.actions().get(step.action)?.name();
            inspection.pinned.extend((sign == '>').then(|| format!("running: {name}")));
            inspection.add_coloured_line(colour, format!("{sign} {name:<16}{:5.1}", step.cost));
        }
        let counts = execution.counts();
        let (plans, broken, beaten) = (counts.plans, counts.broken, counts.beaten);
        inspection.add_line(format!("{plans} made, {broken} broken, {beaten} beaten"));
        Some(inspection)
    }
}

impl Stealth {
    /// Ends the script, if it is still playing.
    fn take_control(&mut self) -> &mut Intruder {
        if self.intruder.phase != Phase::User {
            (self.intruder.phase, self.intruder.body.goal) = (Phase::User, None);
        }
        &mut self.intruder
    }
}
