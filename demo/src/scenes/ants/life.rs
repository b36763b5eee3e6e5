//! An ant's step: its body ages, its tree makes a plan, and steering or the navigator carries that out.

use anyhow::Result;
use glam::Vec2;
use npcraft_navigation::Order;
use npcraft_steering::{Near, Steering, Weights, seek, separation};
use rand::RngExt;

use super::ant::{Ant, Caste, Job, Life, Remains};
use super::books::Cause;
use super::interaction::Watch;
use super::mind::MIND;
use super::turn::{Goal, Plan, Turn};
use super::{AntsSettings, Colony, GARBAGE_RADIUS};
use crate::scenes::crawler::{Crawler, DT, Patience, STEPS_PER_SECOND, Urge};

/// How far an ant smells, and how near another may come before it veers, in cells.
const SMELL_RANGE: f32 = 2.3;
const ELBOW_ROOM: f32 = 0.8;
/// The pace of an ant with nothing to do.
const STROLL: f32 = 0.3;

impl Colony {
    pub(super) fn hatch(
        &mut self,
        caste: Caste,
        place: Vec2,
        energy: u32,
        settings: &AntsSettings,
    ) {
        let (id, mut random) = (self.new_id(), self.chance.generator());
        self.ants.push(Ant {
            id,
            caste,
            job: Job::Idle,
            life: Life::Living,
            mind: MIND.new_state(id),
            crawler: Crawler::new(place, random.random()),
            energy,
            stomach: 0,
            health: caste.full_health(),
            span: (settings.life_seconds / DT * random.random_range(0.75..1.25)) as u32,
            shock: 0,
            trail_age: None,
            load: None,
            unit: None,
            patience: Patience::default(),
        });
    }

    /// Every living ant burns food, heals, ages, and perhaps dies.
    pub(super) fn age_ants(&mut self) {
        for ant in self.ants.iter_mut().filter(|ant| ant.is_alive()) {
            let cause = match ant.caste {
                _ if ant.health == 0 => Some(Cause::Killed),
                _ if ant.energy == 0 => Some(Cause::Starved),
                Caste::Worker if ant.span == 0 => Some(Cause::Age),
                _ => None,
            };
            let burnt =
                if cause.is_some() { ant.energy } else { ant.caste.appetite().min(ant.energy) };
            ant.energy -= burnt;
            self.food.used += u64::from(burnt);
            (ant.span, ant.shock) = (ant.span.saturating_sub(1), ant.shock.saturating_sub(1));
            if let Some(cause) = cause {
                let is_there =
                    ant.crawler.is_near(self.garbage, GARBAGE_RADIUS, &self.ground.terrain);
                let state = if is_there { Remains::AtGarbage } else { Remains::Lying };
                ant.life = Life::Dead { since: self.steps, state };
                self.record.note_death(ant.caste, cause);
            } else if ant.shock == 0 && self.steps.is_multiple_of(STEPS_PER_SECOND) {
                ant.health = ant.health.saturating_add(1).min(ant.caste.full_health());
            }
        }
    }

    pub(super) fn decide(&mut self, index: usize, settings: &AntsSettings) -> Result<Plan> {
        let mut mind = self.ants[index].mind.clone();
        let mut watch = self.watch.take_if(|watch| watch.id == self.ants[index].id);
        let mut turn = Turn { colony: self, settings, index, plan: Plan::default() };
        if let Some(Watch { events, .. }) = &mut watch {
            events.clear();
            MIND.tick_observed(&mut mind, &mut turn, |event| events.push(event), DT)?;
            turn.colony.watch = watch;
        } else {
            MIND.tick(&mut mind, &mut turn, DT)?;
        }
        let plan = turn.plan;
        self.ants[index].mind = mind;
        Ok(plan)
    }

    pub(super) fn walk(&mut self, index: usize, goal: Goal, weights: &Weights<Urge>) -> Result<()> {
        let Ant { crawler, unit, .. } = &mut self.ants[index];
        if matches!(goal, Goal::Garbage) {
            let id = unit.map_or_else(|| self.navigator.add(crawler.to_unit(1.0)), Ok)?;
            *unit = Some(id);
            let order = Order::Approach { point: self.garbage, range: 0.0 };
            return Ok(self.navigator.order(id, order)?);
        }
        if let Some(id) = unit.take() {
            self.navigator.remove(id)?;
        }
        if matches!(goal, Goal::Stay) {
            return Ok(());
        }
        let (terrain, scratch) = (&self.ground.terrain, &mut self.scratch);
        let body = self.ants[index].crawler.body();
        let near = scratch.neighbours.within(Near::new(body.position, ELBOW_ROOM).except(index));
        let living = near.filter(|other| self.ants[other.index].is_alive());
        let room = separation(&body, living.map(|other| &scratch.bodies[other.index]), ELBOW_ROOM);
        let crawler = &mut self.ants[index].crawler;
        let wish = match goal {
            Goal::Stay | Goal::Stroll | Goal::Search | Goal::Garbage => Steering::NONE,
            Goal::Scent(scent) => crawler.smell(
                self.scents.layer(scent),
                terrain,
                SMELL_RANGE,
                &mut scratch.crawling,
            )?,
            Goal::Point(place) => seek(&body, place),
        };
        let pace = if matches!(goal, Goal::Stroll) { STROLL } else { 1.0 };
        crawler.crawl(
            [(Urge::Seek, wish), (Urge::Spread, room)],
            weights,
            pace,
            terrain,
            &mut scratch.crawling,
        )
    }

    /// Moves the intruders and the ants that are units. A body goes with its carrier.
    pub(super) fn move_units(&mut self) -> Result<()> {
        self.navigator.step(&self.ground.grid, DT)?;
        for intruder in &mut self.intruders {
            intruder.crawler.move_to(self.navigator.unit(intruder.unit)?);
        }
        for index in 0..self.ants.len() {
            let Ant { crawler, unit, load, .. } = &mut self.ants[index];
            if let Some(id) = *unit {
                crawler.move_to(self.navigator.unit(id)?);
            }
            let (place, load) = (crawler.position, *load);
            if let Some(body) = load.and_then(|id| self.index_of(id)) {
                self.ants[body].crawler.position = place;
            }
        }
        Ok(())
    }
}
