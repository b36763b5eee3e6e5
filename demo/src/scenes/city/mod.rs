//! `city`: walkers that plan with A*, a crowd on a flow field, and wide trucks, while streets close.

mod closures;
mod drawing;
mod interaction;
mod layout;
mod settings;
mod tables;
mod walker;

use anyhow::{Context, Result, ensure};
use glam::{IVec2, Vec2};
use npcraft_pathfinding::{Batch, BitGrid, Flow, FlowField, Grid, Moves, Search};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ground::{TRIES, random_cell, random_open_cell};
use crate::files::MapFile;
use crate::picture::DrawList;
use crate::runner::{About, Agent, Chance, Scene};
use crate::wording::counted;
use closures::Closures;
use settings::CitySettings;
use tables::{TRUCK_SIZE, Tables};
use walker::Walker;

const STEPS_PER_SECOND: u32 = 20;

/// A direction is clear for half a cell, so the crowd takes no longer stride than this.
const LONGEST_STRIDE: f32 = 0.4;
/// A truck picks its goal among the cells within this cost.
const TRUCK_RANGE: f64 = 150.0;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct City {
    /// Has four neighbours, so its heuristic is the Manhattan distance. Closures are blocked in it.
    grid: BitGrid,
    /// The column where the maze begins, if the map is a generated one.
    maze_from: Option<i32>,
    walkers: Vec<Walker>,
    /// These walk the cells at which a truck's top left fits.
    trucks: Vec<Walker>,
    crowd: Vec<Vec2>,
    /// Where the crowd is going. It moves on once half of them are there.
    fair: IVec2,
    closures: Closures,
    /// Which step of the present second comes next.
    beat: u32,
    tally: Tally,
    chance: Chance,
    #[serde(skip)]
    tables: Option<Tables>,
    #[serde(skip)]
    batch: Batch,
    #[serde(skip)]
    search: Search,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Tally {
    /// Of the walkers, like the next two.
    plans: u64,
    unreachable: u64,
    arrivals: u64,
    deliveries: u64,
    fairs: u64,
    edits: u64,
}

impl Scene for City {
    type Settings = CitySettings;

    const ABOUT: About = About {
        name: "city",
        title: "Three ways through a city that changes",
        watch: "Each blue walker plans its route again with A*, four times a second; the tinted cells \
                are all that the amber one has to look at. The whole green crowd shares one flow \
                field, and the violet trucks keep to streets that are wide enough. All turn aside \
                when a door shuts or a barrier falls.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: false,
        layers: &[
            "map", "field", "expanded", "routes", "barriers", "doors", "crowd", "trucks", "walkers",
        ],
    };

    fn new(settings: &CitySettings, mut chance: Chance, map: Option<&MapFile>) -> Result<Self> {
        let mut random = chance.generator();
        let (grid, maze_from) = match map {
            Some(file) => (file.walls()?, None),
            None => {
                layout::generate(settings.size, &mut random).map(|(grid, x)| (grid, Some(x)))?
            }
        };
        let grid = grid.with_moves(Moves::Four);
        let fair = random_open_cell(&grid, None, &mut random).with_context(|| {
            format!(
                "{}: the map has no open cell to walk on",
                map.map(MapFile::name).unwrap_or_default()
            )
        })?;
        let tables = Tables::new(&grid, fair)?;
        let home = |random: &mut Pcg64| random_open_cell(&grid, None, random).unwrap_or(fair);
        let walkers = (0..settings.walkers).map(|_| Walker::new(home(&mut random))).collect();
        let crowd = (0..settings.crowd).map(|_| {
            home(&mut random).as_vec2()
                + Vec2::from([(); 2].map(|()| random.random_range(0.1..0.9)))
        });
        let crowd = crowd.collect();
        let roads = tables.clearance.for_size(&grid, TRUCK_SIZE)?;
        let depots = (0..settings.trucks as usize * TRIES).map(|_| random_cell(&grid, &mut random));
        let depots = depots.filter(|&cell| roads.is_open(cell)).take(settings.trucks as usize);
        let mut city = Self {
            trucks: depots.map(Walker::new).collect(),
            closures: Closures::new(&grid, settings, &mut random),
            grid,
            maze_from,
            walkers,
            crowd,
            fair,
            beat: 0,
            tally: Tally::default(),
            chance,
            tables: None,
            batch: Batch::new(),
            search: Search::new(),
        };
        city.plan(&tables, |_| true, &mut random)?;
        Ok(Self { tables: Some(tables), ..city })
    }

    fn restore(&mut self, settings: &CitySettings) -> Result<()> {
        let grid = &self.grid;
        ensure!(grid.moves() == Moves::Four, "its map does not have four neighbours");
        ensure!(self.beat < STEPS_PER_SECOND, "its beat is {}", self.beat);
        ensure!(self.walkers.len() == settings.walkers as usize, "it has lost or gained walkers");
        for (id, walker) in self.walkers.iter().chain(&self.trucks).enumerate() {
            ensure!(walker.is_sound(grid), "walker {id} or its route is off the streets");
        }
        ensure!(
            self.closures.cells().all(|cell| grid.contains(cell)),
            "a barrier or door is astray"
        );
        let is_on_street =
            |place: &Vec2| place.is_finite() && grid.is_open(place.floor().as_ivec2());
        ensure!(self.crowd.iter().all(is_on_street), "one of the crowd is off the streets");
        let Tally { plans, unreachable, arrivals, deliveries, fairs, edits } = self.tally;
        ensure!(
            (plans | unreachable | arrivals | deliveries | fairs | edits) < 1 << 62,
            "a count is absurd"
        );
        self.tables = Some(Tables::new(grid, self.fair)?);
        Ok(())
    }

    fn brief_seconds(_: &CitySettings) -> f64 {
        15.0
    }

    fn step(&mut self, settings: &CitySettings) -> Result<()> {
        let mut random = self.chance.generator();
        let mut tables = self.tables.take().context("an earlier step has failed")?;
        self.close_streets(&mut tables, settings, &mut random)?;

        // Walkers take turns, so that every step bears the same share of the planning.
        let (beat, rate) = (self.beat, settings.plans_per_second);
        self.plan(&tables, |id| (beat + id) * rate % STEPS_PER_SECOND < rate, &mut random)?;
        self.beat = (beat + 1) % STEPS_PER_SECOND;

        let distance = settings.speed / STEPS_PER_SECOND as f32;
        for walker in &mut self.walkers {
            self.tally.arrivals += u64::from(walker.walk(&self.grid, distance));
        }
        let roads = tables.clearance.for_size(&self.grid, TRUCK_SIZE)?;
        for truck in &mut self.trucks {
            self.tally.deliveries += u64::from(truck.walk(&roads, distance));
        }
        self.move_crowd(&mut tables.field, distance, &mut random)?;
        self.tables = Some(tables);
        Ok(())
    }

    fn metrics(&self, _: &CitySettings) -> serde_json::Value {
        let mut metrics = json!(self.tally);
        metrics["walkers"] = self.walkers.len().into();
        metrics
    }

    fn summary(&self, _: &CitySettings) -> String {
        let Tally { plans, arrivals, edits, .. } = self.tally;
        format!(
            "{}, {} and {}; a crowd of {} on one field, repaired for {}",
            counted(self.walkers.len() as u64, "walker"),
            counted(plans, "plan"),
            counted(arrivals, "arrival"),
            self.crowd.len(),
            counted(edits, "edit"),
        )
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        let walkers = self.walkers.iter().map(|walker| ("walker", walker.position()));
        let trucks = self.trucks.iter().map(|truck| ("truck", truck.position() + 0.5));
        let all = walkers.chain(trucks).chain(self.crowd.iter().map(|&place| ("crowd", place)));
        (0..).zip(all).map(|(id, (kind, position))| Agent { id, kind, position })
    }

    fn draw(&self, settings: &CitySettings) -> DrawList {
        DrawList { subtitle: self.summary(settings), ..drawing::draw(self) }
    }
}

impl City {
    fn close_streets(
        &mut self,
        tables: &mut Tables,
        settings: &CitySettings,
        random: &mut Pcg64,
    ) -> Result<()> {
        let mut closures = std::mem::take(&mut self.closures);
        let edits = closures.step(&self.grid, settings, |cell| self.is_needed(cell), random);
        self.closures = closures;
        edits.iter().try_for_each(|&(cell, is_open)| self.grid.set_open(cell, is_open))?;
        self.tally.edits += edits.len() as u64;
        tables.repair(&self.grid, &edits.into_iter().map(|(cell, _)| cell).collect::<Vec<_>>())
    }

    /// Whether closing `cell` would bury someone, or a goal.
    fn is_needed(&self, cell: IVec2) -> bool {
        let covering = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| cell - offset);
        cell == self.fair
            || self.walkers.iter().any(|walker| walker.needs(cell))
            || self.trucks.iter().any(|truck| covering.into_iter().any(|at| truck.needs(at)))
            || self.crowd.iter().any(|place| place.floor().as_ivec2() == cell)
    }

    /// Hands out goals to those that have none, and plans for those whose turn it is.
    fn plan(
        &mut self,
        tables: &Tables,
        is_due: impl Fn(u32) -> bool,
        random: &mut Pcg64,
    ) -> Result<()> {
        let mut due = Vec::new();
        for (id, walker) in (0..).zip(&mut self.walkers) {
            walker.goal =
                walker.goal.or_else(|| random_open_cell(&self.grid, Some(walker.cell), random));
            due.extend(walker.query().filter(|_| is_due(id)).map(|query| (query, walker)));
        }
        let queries: Vec<_> = due.iter().map(|&(query, _)| query).collect();
        let outcomes = self.batch.find(&tables.regions.on(&self.grid), &queries);
        for ((_, walker), outcome) in due.into_iter().zip(outcomes) {
            walker.take_route(outcome?.path());
            self.tally.plans += 1;
            self.tally.unreachable += u64::from(walker.goal.is_none());
        }

        let roads = tables.clearance.for_size(&self.grid, TRUCK_SIZE)?;
        for (_, truck) in (0..).zip(&mut self.trucks).filter(|&(id, _)| is_due(id)) {
            if truck.goal.is_none() {
                let reach = self.search.reach(&roads, truck.cell, TRUCK_RANGE)?;
                let further_half = &reach.visits()[reach.visits().len().div_ceil(2)..];
                truck.goal = further_half.choose(random).map(|visit| visit.node);
            }
            if let Some(query) = truck.query() {
                truck.take_route(self.search.find(&roads, query)?.path());
            }
        }
        Ok(())
    }

    fn move_crowd(
        &mut self,
        field: &mut FlowField,
        distance: f32,
        random: &mut Pcg64,
    ) -> Result<()> {
        let (strides, mut standing) = ((distance / LONGEST_STRIDE).ceil(), 0);
        for (id, place) in self.crowd.iter_mut().enumerate() {
            // They differ in pace, or they would soon walk as one.
            let stride = distance / strides * (1.0 - (id % 41) as f32 / 100.0);
            for _ in 0..strides as u32 {
                *place += field.direction(&self.grid, *place)?.unwrap_or_default() * stride;
            }
            standing += usize::from(field.next(&self.grid, place.floor().as_ivec2())?.is_none());
        }
        if 2 * standing > self.crowd.len() {
            self.fair = random_open_cell(&self.grid, Some(self.fair), random).unwrap_or(self.fair);
            self.tally.fairs += 1;
            *field = FlowField::new(&self.grid, Flow::Toward(vec![self.fair]))?;
        }
        Ok(())
    }
}
