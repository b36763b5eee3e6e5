//! The state and step of the `city` scene: giving orders to a [`Navigator`].
//!
//! The scene only edits its grid and orders units to goals. The navigator notices the edits,
//! replans the routes, and avoids collisions. The crowd's shared goal is called the fair.
//! A `serde(rename)` keeps a stored name, so that old saves open.

use std::cell::LazyCell;

use anyhow::Result;
use glam::{IVec2, Vec2, ivec2};
use npcraft_navigation::{BitGrid, Grid, Layout, Navigator, Order, Status, UnitId};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use super::closures::Closures;
use super::notices::Notices;
use super::population::Kind;
use super::settings::{CitySettings, STEPS_PER_SECOND};
use crate::picture::map_shapes::centre;
use crate::runner::RngSource;
use crate::scenes::editing::distance_to_cell;
use crate::scenes::units::{route_ahead, up_to_wall};
use crate::scenes::world_map::{cell_at, random_open_cell};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct City {
    /// The map, with the current closures blocked. Its four-neighbour moves apply only to the
    /// search and the flow field that are drawn.
    pub grid: BitGrid,
    /// The column where the maze begins, if the map is a generated one.
    pub maze_from: Option<i32>,
    pub navigator: Navigator,
    pub walkers: Vec<Traveller>,
    pub trucks: Vec<Traveller>,
    pub crowd: Vec<UnitId>,
    /// The crowd's goal. It moves once over half of the crowd has arrived, or is stuck behind the rest.
    pub fair: IVec2,
    pub closures: Closures,
    /// The index of the next step within its second. It staggers the orders.
    #[serde(rename = "beat")]
    pub phase: u32,
    pub tally: Tally,
    #[serde(rename = "chance")]
    pub rng: RngSource,
    #[serde(skip)]
    pub notices: Notices,
}

/// A walker or a truck.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Traveller {
    pub unit: UnitId,
    /// `None` from its arrival until its next order.
    pub goal: Option<Vec2>,
}

/// The scene's metrics. The field names are keys in `--json`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    /// Orders given to walkers.
    pub plans: u64,
    /// Goals that walkers gave up as unreachable.
    pub unreachable: u64,
    /// Arrivals of walkers.
    pub arrivals: u64,
    /// Arrivals of trucks.
    pub deliveries: u64,
    /// How often the fair has moved.
    pub fairs: u64,
    /// Cells opened or closed.
    pub edits: u64,
}

impl City {
    /// A city with no units and no closures.
    pub fn empty(
        grid: BitGrid,
        maze_from: Option<i32>,
        fair: IVec2,
        rng: RngSource,
    ) -> Result<Self> {
        let navigator = Navigator::new(&grid, Layout::default())?;
        let (walkers, trucks, crowd, closures, phase, tally) = Default::default();
        Ok(Self {
            grid,
            maze_from,
            navigator,
            walkers,
            trucks,
            crowd,
            fair,
            closures,
            phase,
            tally,
            rng,
            notices: Notices::default(),
        })
    }

    pub fn populate(
        &mut self,
        kind: Kind,
        positions: &[Vec2],
        settings: &CitySettings,
    ) -> Result<()> {
        for unit in kind.units(positions, &self.grid, settings.speed) {
            let unit = self.navigator.add(unit)?;
            match kind {
                Kind::Walker => self.walkers.push(Traveller { unit, goal: None }),
                Kind::Truck => self.trucks.push(Traveller { unit, goal: None }),
                Kind::Crowd => self.crowd.push(unit),
            }
        }
        Ok(())
    }

    /// Takes one step: edits the map, gives orders, moves all units, and counts the arrivals.
    pub fn advance(&mut self, settings: &CitySettings) -> Result<()> {
        let mut random = self.rng.generator();
        self.update_closures(settings, &mut random)?;
        // A traveller is due on `rate` steps a second, offset by its index to spread the load.
        let (phase, rate) = (self.phase, settings.plans_per_second);
        self.give_orders(|id| (phase + id) * rate % STEPS_PER_SECOND < rate, &mut random)?;
        self.phase = (phase + 1) % STEPS_PER_SECOND;

        self.navigator.step(&self.grid, 1.0 / STEPS_PER_SECOND as f32)?;

        let has_status = |unit, status| self.navigator.status(unit) == Ok(status);
        let take_arrivals = |travellers: &mut [Traveller]| {
            let arrived = travellers.iter_mut().filter(|it| has_status(it.unit, Status::Arrived));
            arrived.filter_map(|traveller| traveller.goal.take()).count() as u64
        };
        self.tally.arrivals += take_arrivals(&mut self.walkers);
        self.tally.deliveries += take_arrivals(&mut self.trucks);
        let count = |status| self.crowd.iter().filter(|&&unit| has_status(unit, status)).count();
        let (moving, cut_off) = (count(Status::Moving), count(Status::Unreachable));
        if 2 * cut_off > self.crowd.len() {
            self.notices.fair_cut_off();
        }
        if 2 * (moving + cut_off) < self.crowd.len() && settings.speed > 0.0 {
            self.tally.fairs += 1;
            let next = random_open_cell(&self.grid, Some(self.fair), &mut random);
            self.move_fair(next.unwrap_or(self.fair))?;
        }
        Ok(())
    }

    pub fn move_fair(&mut self, cell: IVec2) -> Result<()> {
        self.fair = cell;
        Ok(self.navigator.order_group(&self.crowd, Order::GoTo(centre(cell)))?)
    }

    /// Gives an order to each walker and truck whose index `is_due`. A moving unit gets its current
    /// goal again, and any other gets a new random goal.
    pub fn give_orders(&mut self, is_due: impl Fn(u32) -> bool, random: &mut Pcg64) -> Result<()> {
        let Self { grid, navigator, walkers, trucks, tally, notices, .. } = self;
        let first_truck = walkers.len() as u64;
        for (kind, first_id, travellers) in
            [(Kind::Walker, 0, walkers), (Kind::Truck, first_truck, trucks)]
        {
            for (index, traveller) in (0..).zip(travellers).filter(|&(index, _)| is_due(index)) {
                let (status, unit) =
                    (navigator.status(traveller.unit)?, navigator.unit(traveller.unit)?);
                // At a speed of zero every unit is stuck, and another goal would not help.
                let goal =
                    traveller.goal.filter(|_| status == Status::Moving || unit.max_speed == 0.0);
                if goal.is_none() && status == Status::Unreachable {
                    notices.goal_swapped(first_id + u64::from(index));
                }
                traveller.send(
                    goal.or_else(|| kind.random_position(grid, Some(unit.position), random)),
                    navigator,
                )?;
                if kind == Kind::Walker {
                    tally.plans += 1;
                    tally.unreachable += u64::from(status == Status::Unreachable);
                }
            }
        }
        Ok(())
    }

    fn update_closures(&mut self, settings: &CitySettings, random: &mut Pcg64) -> Result<()> {
        let mut closures = std::mem::take(&mut self.closures);
        let occupied = LazyCell::new(|| self.occupied_cells());
        let is_occupied = |cell| LazyCell::force(&occupied)(cell);
        let edits = closures.step(&self.grid, settings, is_occupied, random);
        self.closures = closures;
        self.tally.edits += edits.len() as u64;
        Ok(edits.into_iter().try_for_each(|(cell, is_open)| self.grid.set_open(cell, is_open))?)
    }

    /// A test of whether a unit or a goal overlaps a cell, which must then stay open.
    pub fn occupied_cells(&self) -> impl Fn(IVec2) -> bool + use<> {
        let (size, fair) = (self.grid.size(), self.fair);
        let index = move |cell: IVec2| (cell.y * size.x + cell.x) as usize;
        let mut is_occupied = vec![false; size.element_product() as usize];
        let goals = self.walkers.iter().chain(&self.trucks).filter_map(|it| it.goal);
        let units = self.navigator.units().map(|(_, unit)| (unit.position, unit.radius));
        for (centre, radius) in goals.map(|goal| (goal, Kind::Walker.radius())).chain(units) {
            let (low, high) =
                (cell_at(centre - radius).max(IVec2::ZERO), cell_at(centre + radius).min(size - 1));
            for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| ivec2(x, y))) {
                is_occupied[index(cell)] |= distance_to_cell(centre, cell) < radius;
            }
        }
        move |cell| {
            let is_on_map = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all();
            cell == fair || is_on_map && is_occupied[index(cell)]
        }
    }

    /// All units, in the order of their ids in the trace.
    pub fn units(&self) -> impl Iterator<Item = (Kind, UnitId)> {
        let walkers = self.walkers.iter().map(|walker| (Kind::Walker, walker.unit));
        let trucks = self.trucks.iter().map(|truck| (Kind::Truck, truck.unit));
        walkers.chain(trucks).chain(self.crowd.iter().map(|&unit| (Kind::Crowd, unit)))
    }

    pub fn position(&self, unit: UnitId) -> Vec2 {
        self.navigator.unit(unit).map_or(Vec2::ZERO, |unit| unit.position)
    }

    /// A unit's position, followed by the rest of its route as far as that is open.
    pub fn route_ahead(&self, unit: UnitId) -> Vec<Vec2> {
        up_to_wall(route_ahead(&self.navigator, Some(unit)), &self.grid)
    }
}

impl Traveller {
    pub fn send(&mut self, goal: Option<Vec2>, navigator: &mut Navigator) -> Result<()> {
        self.goal = goal;
        Ok(navigator.order(self.unit, goal.map_or(Order::Stop, Order::GoTo))?)
    }
}
