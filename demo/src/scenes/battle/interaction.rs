//! The battle in the window: sliders, wall painting, and an inspector for a soldier's slot, path,
//! behavior tree and squad.

use anyhow::Result;
use glam::IVec2;
use npcraft_navigation::Order;
use npcraft_utility_ai::Standing;

use super::settings::{BattleSettings, DT};
use super::soldier::RADIUS;
use super::soldier_tree::{TREE, Turn};
use super::squad::{REASONER, Squad};
use super::state::Battle;
use crate::picture::Shape;
use crate::picture::colour::{AMBER, GREEN, VIOLET, WHITE};
use crate::picture::map_shapes::marker;
use crate::runner::{Inspection, Interactive, Notice, Slider, slider};
use crate::scenes::editing::{paintable, refusal};
use crate::scenes::units::{between_walls, route_ahead, up_to_wall};

impl Interactive for Battle {
    fn sliders() -> Vec<Slider<BattleSettings>> {
        vec![
            slider!(
                damage,
                0.0..=30.0,
                Linear,
                "Damage",
                "health points",
                "The mean of one attack. Full health is 100."
            ),
            slider!(
                breach_seconds,
                0.0..=60.0,
                Linear,
                "Breach interval",
                "s",
                "How often a wall falls. At 0, none does."
            ),
            slider!(
                decision_seconds,
                0.25..=20.0,
                Logarithmic,
                "Decision interval",
                "s",
                "The time between two decisions of a squad."
            ),
        ]
    }

    fn can_paint(&self) -> bool {
        true
    }

    fn paint(&mut self, _: &BattleSettings, cells: &[IVec2], is_wall: bool) -> Result<Notice> {
        let soldiers = self.soldiers.iter().map(|soldier| (soldier.body.position, RADIUS));
        let changed = paintable(&self.field.map, cells, is_wall, soldiers);
        if !changed.is_empty() {
            self.set_open(&changed, !is_wall)?;
        }
        Ok(refusal(&self.field.map, cells, is_wall))
    }

    fn inspect(&self, _: &BattleSettings, id: u64) -> Option<Inspection> {
        let index = self.soldiers.binary_search_by_key(&id, |soldier| soldier.id.into()).ok()?;
        let (soldier, mut inspection) = (&self.soldiers[index], Inspection::default());
        let (squad, here) = (&self.squads[soldier.squad as usize], soldier.body.position);
        inspection.add_line(format!("health {:.0}, squad {}", soldier.health, soldier.squad));
        let track = between_walls(squad.formation.track(), &self.field.map);
        inspection.shapes.extend(track.into_iter().map(|part| Shape::line(part, 2.5, VIOLET)));
        inspection.add_coloured_line(VIOLET, "violet: its squad's route");
        if let Some((slot, post)) =
            squad.formation.roster().slot_of(id).zip(squad.formation.post(id))
        {
            inspection.add_coloured_line(GREEN, format!("green: its slot, number {slot}"));
            inspection.shapes.extend(marker(post.place, 0.25, GREEN));
        }
        match self.navigator.orders(soldier.unit).ok()?.next() {
            Some(Order::Steer(velocity)) => {
                inspection.show_velocity("preferred", here, velocity, AMBER);
            }
            _ => inspection.show_path(
                up_to_wall(route_ahead(&self.navigator, Some(soldier.unit)), &self.field.map),
                AMBER,
            ),
        }
        inspection.show_velocity("velocity", here, soldier.body.velocity, WHITE);

        // Ticking a copy of the tree's state shows what the tree would do, without changing the
        // soldier.
        let (mut tree_state, mut events) = (soldier.tree_state.clone(), Vec::new());
        let mut turn = Turn::new(soldier, self);
        TREE.tick_observed(&mut tree_state, &mut turn, |event| events.push(event), DT).ok()?;
        inspection.show_tree(&TREE, &events);

        show_last_decision(squad, &mut inspection);
        Some(inspection)
    }
}

/// Explains the scores as they were when the squad chose. Its situation has changed since then.
fn show_last_decision(squad: &Squad, inspection: &mut Inspection) {
    inspection.add_line("");
    let Some((situation, before)) = &squad.last_decision else {
        return inspection.add_line("Its squad's scores show after the next decision.");
    };
    inspection.add_line("its squad's scores at the last decision:");
    let (before, after) = (before.standing(), squad.reasoner_state.standing());
    // Inertia went to the task that ran before, but cooldowns were counted down first.
    let standing = |task: usize| {
        if before.cooldown_seconds(task) == 0.0 {
            before
        } else if after.task() == Some(task) {
            Standing::default()
        } else {
            after
        }
    };
    inspection.show_scores(&REASONER, &situation.board(), after.task(), standing);
}
