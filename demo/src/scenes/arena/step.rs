//! One step of a match: all look, all take their turn, all move, and the blows land.

use anyhow::Result;
use glam::Vec3;
use npcraft_influence_map::{Propagation, Reach};
use npcraft_navigation::Status;
use npcraft_steering::{Body, Near, NeighbourGrid};
use npcraft_utility_ai::MapBlackboard;
use npcraft_utility_ai::senses::Object;
use rand::RngExt;
use rand_pcg::Pcg64;

use super::bot::{Bot, Team};
use super::mind::{PLAYER, Rules, SIGHT};
use super::settings::Rival;
use super::turn::Turn;
use super::{Arena, DT};

/// A bot takes what lies within this many cells.
const GRASP: f32 = 0.8;
const DEAD_STEPS: u32 = 20;

pub struct Scratch {
    /// The bots, and then the pick-ups.
    things: Vec<Body>,
    neighbours: NeighbourGrid,
    candidates: Vec<Object>,
    board: MapBlackboard,
    reach: Reach,
}

impl Default for Scratch {
    fn default() -> Self {
        let neighbours = NeighbourGrid::new(SIGHT.max_distance).expect("the size is above zero");
        let (things, candidates, board, reach) = Default::default();
        Self { things, neighbours, candidates, board, reach }
    }
}

impl Arena {
    pub(super) fn advance(&mut self, rules: &Rules, rival: Rival) -> Result<()> {
        let mut random = self.chance.generator();
        self.steps = self.steps.saturating_add(1);
        self.count_down(rules, &mut random)?;
        self.look(rules)?;
        self.take_turns(rules, rival, &mut random)?;
        self.move_bots()?;
        self.land_blows(rules)
    }

    fn count_down(&mut self, rules: &Rules, random: &mut Pcg64) -> Result<()> {
        self.pickups.iter_mut().for_each(|pickup| pickup.away = pickup.away.saturating_sub(1));
        let count = self.bots.len() as u64;
        for bot in &mut self.bots {
            bot.delay = bot.delay.saturating_sub(1);
            bot.fighter.step(DT)?;
            if !bot.is_alive() && bot.delay == 0 {
                let place = self.spawns[random.random_range(0..self.spawns.len() as u32) as usize];
                // It comes back with a club, but still knows its way around.
                let knowledge = bot.knowledge.clone();
                // So an id always tells its bot's place in the list.
                let id = bot.id.wrapping_add(count);
                *bot = Bot::new(id, bot.team, place, random.random(), rules, &mut self.navigator)?;
                bot.knowledge = knowledge;
            }
        }
        Ok(())
    }

    /// Each bot takes what it touches, and senses the rest. Its side then fears the enemies that it knows of.
    fn look(&mut self, rules: &Rules) -> Result<()> {
        let (Scratch { things, neighbours, candidates, .. }, terrain) =
            (&mut self.scratch, &self.ground.terrain);
        things.clear();
        things.extend(self.bots.iter().map(|bot| bot.body));
        things.extend(self.pickups.iter().map(|pickup| Body::at(pickup.place)));
        neighbours.rebuild(things)?;
        let spreading = Propagation::default().with_decay(0.15).with_momentum(0.1);
        self.dangers.iter_mut().try_for_each(|danger| danger.propagate(terrain, &spreading))?;

        for index in 0..self.bots.len() {
            let Bot { team, body: Body { position, .. }, .. } = self.bots[index];
            if !self.bots[index].is_alive() {
                continue;
            }
            candidates.clear();
            for near in neighbours.within(Near::new(position, SIGHT.max_distance)) {
                if let Some(other) = self.bots.get(near.index) {
                    let is_enemy = other.team != team && other.is_alive();
                    candidates.extend(
                        is_enemy.then(|| Object::new(PLAYER, other.id, other.body.position)),
                    );
                    continue;
                }
                let pickup = &mut self.pickups[near.index - self.bots.len()];
                if pickup.away == 0 && pickup.place.distance(position) < GRASP {
                    pickup.give_to(&mut self.bots[index])?;
                } else if pickup.away == 0 {
                    candidates.push(Object::new(pickup.tag(), near.index as u64, pickup.place));
                }
            }
            let (eye, knowledge) = (self.bots[index].eye(), &mut self.bots[index].knowledge);
            let is_clear = |from: Vec3, to: Vec3| terrain.is_clear(from.truncate(), to.truncate());
            rules.perception.senses.look(knowledge, eye, candidates, is_clear, DT)?;
            for enemy in knowledge.found().iter().filter(|found| found.object.tag == PLAYER) {
                self.dangers[team as usize].raise(
                    terrain,
                    enemy.object.position.truncate().as_ivec2(),
                    1.0,
                )?;
            }
        }
        Ok(())
    }

    fn take_turns(&mut self, rules: &Rules, rival: Rival, random: &mut Pcg64) -> Result<()> {
        let Self { scratch: Scratch { board, reach, .. }, ground, navigator, blows, .. } = self;
        blows.clear();
        for bot in &mut self.bots {
            let Some(unit) = bot.unit else { continue };
            let (mind, danger) =
                (&rules.minds[bot.team as usize], &self.dangers[bot.team as usize]);
            rules.perception.write(bot, danger, board)?;
            let is_random = bot.team == Team::Red && rival == Rival::Random;
            Turn { bot, unit, mind, board, ground, danger, navigator, reach, random, blows }
                .take(is_random)?;
        }
        Ok(())
    }

    fn move_bots(&mut self) -> Result<()> {
        self.navigator.step(&self.ground.grid, DT)?;
        for Bot { unit, body, .. } in &mut self.bots {
            let Some(id) = *unit else { continue };
            let unit = self.navigator.unit(id)?;
            (body.position, body.velocity) = (unit.position, unit.velocity);
            // A bot that has stopped to strike keeps facing its enemy.
            if self.navigator.status(id)? != Status::Idle {
                body.heading = unit.heading;
            }
        }
        Ok(())
    }

    fn land_blows(&mut self, rules: &Rules) -> Result<()> {
        let count = self.bots.len() as u64;
        for blow in self.blows.iter().filter(|blow| blow.damage > 0.0) {
            let victim = &mut self.bots[(blow.victim % count) as usize];
            if !victim.is_alive() {
                continue;
            }
            victim.fighter.hurt(blow.damage)?;
            // It feels where the blow came from.
            rules
                .perception
                .senses
                .reveal(&mut victim.knowledge, Object::new(PLAYER, blow.striker, blow.from))?;
            let has_died = !victim.is_alive();
            if let Some(unit) = victim.unit.take_if(|_| has_died) {
                self.navigator.remove(unit)?;
                victim.delay = DEAD_STEPS;
                let striker = &mut self.bots[(blow.striker % count) as usize];
                striker.knowledge.forget(PLAYER, blow.victim);
                self.kills[striker.team as usize] =
                    self.kills[striker.team as usize].saturating_add(1);
            }
        }
        Ok(())
    }
}
