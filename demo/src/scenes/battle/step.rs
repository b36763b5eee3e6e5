//! One step of the battle: a stage for each library, from the whole field down to each soldier.
//!
//! Within a stage every squad or soldier reads the shared state and writes only its own. So the
//! stages run on threads, and the result does not depend on how many. The navigator sees to its own.

use std::mem;
use std::ops::Range;

use anyhow::Result;
use glam::IVec2;
use npcraft_influence_map::Reach;
use npcraft_navigation::Order;
use npcraft_pathfinding::Graph;
use rand::RngExt;
use rayon::prelude::*;

use super::army::Banner;
use super::land::{Land, ground_of};
use super::soldier::{MIND, Soldier, Turn};
use super::squad::Squad;
use super::{Battle, BattleSettings, STEPS_PER_SECOND};

pub const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// From one step of a formation to its next.
const MARCH_STEPS: u64 = 4;

impl Battle {
    /// Calls `lap` after each stage, with the name of the library that did its work.
    pub(super) fn advance(
        &mut self,
        settings: &BattleSettings,
        lap: &mut dyn FnMut(&'static str),
    ) -> Result<()> {
        self.steps += 1;
        let banners = banners(&self.land, &self.soldiers, settings);
        lap("scene");
        let breach_steps = (settings.breach_seconds * f64::from(STEPS_PER_SECOND)).ceil() as u64;
        // To mend the tables after a breach takes this step's share of slow work.
        if self.steps.is_multiple_of(breach_steps) && self.breach()? {
            lap("breach");
        } else {
            self.work_on_index(settings);
            lap("pathfinding");
        }
        let armies = self.armies.par_iter_mut().zip(&banners);
        armies.try_for_each(|(army, own)| army.spread_influence(&self.land, own))?;
        lap("influence-map");
        let goals = self.decide(settings, &banners)?;
        lap("utility-ai");
        self.give_orders(goals)?;
        lap("pathfinding");
        self.march()?;
        lap("formations");
        let (blue, red) = self.soldiers.split_at(self.alive()[0]);
        self.sides
            .par_iter_mut()
            .zip([blue, red])
            .try_for_each(|(grid, side)| grid.rebuild(side))?;
        lap("steering");
        let orders = self.think()?;
        lap("behavior-tree");
        self.move_soldiers(orders)?;
        lap("navigation");
        self.land_blows(settings)?;
        lap("scene");
        Ok(())
    }

    /// Brings down the wall that is nearest to someone who sees an enemy. Says whether there was one.
    fn breach(&mut self) -> Result<bool> {
        let (before, after) = self
            .soldiers
            .split_at(self.chance.generator().random_range(0..self.soldiers.len() as u32) as usize);
        let fighters = after.iter().chain(before).filter(|soldier| soldier.enemy.is_some());
        let mut walls = fighters.take(20).map(|soldier| self.land.wall_near(soldier.body.position));
        let Some(cells) = walls.find(|cells| !cells.is_empty()) else { return Ok(false) };
        self.rubble.extend(&cells);
        self.set_open(&cells, true).map(|()| true)
    }

    /// Edits the map, and repairs all that follows from it.
    pub(super) fn set_open(&mut self, cells: &[IVec2], is_open: bool) -> Result<()> {
        let land = &mut self.land;
        for &cell in cells {
            land.map.set_open(cell, is_open)?;
        }
        land.terrain.repair(&land.map, cells)?;
        land.ground = ground_of(&land.map)?;
        self.squads.iter_mut().for_each(Squad::forget_goal);
        Ok(())
    }

    fn work_on_index(&mut self, settings: &BattleSettings) {
        let map = &mut self.land.map;
        let _ =
            map.resume((map.node_count() as u64 * u64::from(settings.index_budget)).div_ceil(1000));
    }

    /// The squads take turns to decide. Returns the number and the goal of each that has.
    fn decide(
        &mut self,
        settings: &BattleSettings,
        banners: &[Vec<Banner>; 2],
    ) -> Result<Vec<(usize, Option<IVec2>)>> {
        let period = (settings.decision_seconds * f64::from(STEPS_PER_SECOND)).ceil() as u64;
        let Self { squads, soldiers, land, armies, steps, .. } = self;
        let due = whose_turn(squads, *steps, period)
            .map(|(number, squad)| (number, squad, members(soldiers, number)));
        let due: Vec<_> = due.filter(|(.., members)| !members.is_empty()).collect();
        let decide =
            |reach: &mut Reach, (number, squad, members): (usize, &mut Squad, &[Soldier])| {
                let enemy = &banners[1 - squad.side];
                Ok((number, squad.decide(members, land, armies, enemy, reach, period as f32 * DT)?))
            };
        due.into_par_iter().map_init(Reach::new, decide).collect()
    }

    fn give_orders(&mut self, goals: Vec<(usize, Option<IVec2>)>) -> Result<()> {
        for (number, goal) in goals {
            let (squad, members) = (&mut self.squads[number], members(&self.soldiers, number));
            if let Some(goal) = goal
                && squad.set_out(goal, members, &self.land, &mut self.search)?
            {
                self.routes += 1;
                self.indexed_routes += u64::from(self.land.map.is_indexed());
            }
        }
        Ok(())
    }

    /// The squads take turns at this too. Between two turns a soldier keeps to its last post.
    fn march(&mut self) -> Result<()> {
        let Self { squads, soldiers, land, steps, .. } = self;
        // Each squad's soldiers are split off the list, so that threads can borrow them apart.
        let (mut rest, mut due) = (&mut soldiers[..], Vec::new());
        for (number, squad) in whose_turn(squads, *steps, MARCH_STEPS) {
            let run = run_of(rest, number);
            let (members, later) = rest[run.start..].split_at_mut(run.len());
            due.push((squad, members));
            rest = later;
        }
        due.into_par_iter()
            .try_for_each(|(squad, members)| squad.march(members, land, MARCH_STEPS as f32 * DT))
    }

    /// Ticks every soldier's tree, and returns their orders.
    fn think(&mut self) -> Result<Vec<Order>> {
        // The soldiers are taken out for a moment, so that they can all read the rest.
        let mut soldiers = mem::take(&mut self.soldiers);
        let think = |soldier: &mut Soldier| {
            let mut turn = Turn::new(soldier, self);
            MIND.tick(&mut soldier.mind, &mut turn, DT)?;
            (soldier.enemy, soldier.blow) = (turn.enemy, turn.blow);
            Ok(turn.order)
        };
        let orders = soldiers.par_iter_mut().with_min_len(128).map(think).collect();
        self.soldiers = soldiers;
        orders
    }

    fn move_soldiers(&mut self, orders: Vec<Order>) -> Result<()> {
        for (soldier, order) in self.soldiers.iter().zip(orders) {
            self.navigator.order(soldier.unit, order)?;
        }
        self.navigator.step(&self.land.map, DT)?;
        for Soldier { unit, body, .. } in &mut self.soldiers {
            let unit = self.navigator.unit(*unit)?;
            (body.position, body.velocity) = (unit.position, unit.velocity);
        }
        Ok(())
    }

    fn land_blows(&mut self, settings: &BattleSettings) -> Result<()> {
        let (mut random, [first_red, _]) = (self.chance.generator(), self.alive());
        for index in 0..self.soldiers.len() {
            let Soldier { blow, squad, side, .. } = &mut self.soldiers[index];
            if let Some(victim) = blow.take() {
                self.squads[*squad as usize].idle_seconds = 0.0;
                let victim = victim as usize + if *side == 0 { first_red } else { 0 };
                self.soldiers[victim].health -= settings.damage * random.random_range(0.5..1.5);
                self.blows += 1;
            }
        }
        for dead in self.soldiers.extract_if(.., |soldier| soldier.health <= 0.0) {
            self.navigator.remove(dead.unit)?;
        }
        Ok(())
    }
}

/// The squads that are due in this step, with their numbers, if each is due once in `period` steps.
fn whose_turn(
    squads: &mut [Squad],
    step: u64,
    period: u64,
) -> impl Iterator<Item = (usize, &mut Squad)> {
    squads.iter_mut().enumerate().skip((step % period) as usize).step_by(period as usize)
}

pub fn members(soldiers: &[Soldier], squad: usize) -> &[Soldier] {
    &soldiers[run_of(soldiers, squad)]
}

/// The soldiers of a squad are one run of the list.
fn run_of(soldiers: &[Soldier], squad: usize) -> Range<usize> {
    let start_of = |squad| soldiers.partition_point(|soldier| (soldier.squad as usize) < squad);
    start_of(squad)..start_of(squad + 1)
}

/// The banners of each side.
pub fn banners(land: &Land, soldiers: &[Soldier], settings: &BattleSettings) -> [Vec<Banner>; 2] {
    let mut banners = [Vec::new(), Vec::new()];
    for members in soldiers.chunk_by(|one, next| one.squad == next.squad) {
        banners[usize::from(members[0].side)].extend(Squad::banner(
            land,
            members,
            settings.squad_size,
        ));
    }
    banners
}
