//! `city`: many walkers, each planning with A* several times a second, while streets close.

mod drawing;
mod layout;
mod walker;

use anyhow::{Result, ensure};
use glam::{IVec2, ivec2};
use npcraft_pathfinding::{BitGrid, Grid, Moves, Search};
use rand::RngExt;
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ground::{TRIES, random_cell, random_open_cell};
use crate::files::MapFile;
use crate::picture::DrawList;
use crate::runner::{About, Agent, BadSetting, Chance, Scene, Settings, within};
use crate::wording::counted;
use walker::{Tally, Walker};

const STEPS_PER_SECOND: u32 = 20;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CitySettings {
    /// How many walk.
    walkers: u32,
    /// In cells a second.
    speed: f32,
    /// How often each walker plans. With fewer plans, walkers stand longer before a barrier.
    plans_per_second: u32,
    /// How many cells are closed at a time.
    barriers: u32,
    /// How long a barrier stands, on average.
    barrier_seconds: f64,
    /// The width and height of the generated map, in cells. An even side loses one.
    size: IVec2,
}

impl Default for CitySettings {
    fn default() -> Self {
        Self {
            walkers: 60,
            speed: 6.0,
            plans_per_second: 4,
            barriers: 24,
            barrier_seconds: 4.0,
            size: ivec2(83, 47),
        }
    }
}

impl Settings for CitySettings {
    fn check(&self) -> Result<(), BadSetting> {
        within("walkers", self.walkers, 0..=10_000)?;
        within("speed", self.speed, 0.0..=100.0)?;
        within("plans_per_second", self.plans_per_second, 1..=STEPS_PER_SECOND)?;
        within("barriers", self.barriers, 0..=1000)?;
        within("barrier_seconds", self.barrier_seconds, 0.1..=3600.0)?;
        within("size", self.size.x, 15..=1024)?;
        within("size", self.size.y, 15..=1024)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct City {
    /// Has four neighbours, so its heuristic is the Manhattan distance. Barriers are blocked in it.
    grid: BitGrid,
    /// The column where the maze begins, if the map is a generated one.
    maze_from: Option<i32>,
    walkers: Vec<Walker>,
    barriers: Vec<Barrier>,
    /// Which step of the present second comes next.
    beat: u32,
    tally: Tally,
    chance: Chance,
    /// One for each thread. A reused search answers as a fresh one does, so these are no state.
    #[serde(skip)]
    searches: Vec<Search>,
}

#[derive(Serialize, Deserialize)]
struct Barrier {
    cell: IVec2,
    steps_left: u32,
}

impl Scene for City {
    type Settings = CitySettings;

    const ABOUT: About = About {
        name: "city",
        title: "Walkers that keep planning",
        watch: "Every walker plans its whole route again with A*, four times a second. Follow the \
                amber one: the tinted cells are all that its search has to look at, and its route \
                snaps to another street when a red barrier falls across it.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: false,
        layers: &["map", "expanded", "routes", "barriers", "walkers"],
    };

    fn new(settings: &CitySettings, mut chance: Chance, map: Option<&MapFile>) -> Result<Self> {
        let mut random = chance.generator();
        let (grid, maze_from) = match map {
            Some(file) => {
                let grid = file.walls()?;
                let has_room = random_open_cell(&grid, None, &mut random).is_some();
                ensure!(has_room, "{}: the map has no open cell to walk on", file.name());
                (grid, None)
            }
            None => {
                layout::generate(settings.size, &mut random).map(|(grid, x)| (grid, Some(x)))?
            }
        };
        let grid = grid.with_moves(Moves::Four);
        let homes = (0..settings.walkers).map(|_| random_open_cell(&grid, None, &mut random));
        let walkers = homes.flatten().map(Walker::new).collect();
        let (barriers, tally, searches) = Default::default();
        let mut city =
            Self { grid, maze_from, walkers, barriers, beat: 0, tally, chance, searches };
        city.hand_out_goals(&mut random);
        city.plan(|_| true)?;
        Ok(city)
    }

    fn check(&self, settings: &CitySettings) -> Result<()> {
        ensure!(self.grid.moves() == Moves::Four, "its map does not have four neighbours");
        ensure!(self.beat < STEPS_PER_SECOND, "its beat is {}", self.beat);
        ensure!(self.walkers.len() == settings.walkers as usize, "it has lost or gained walkers");
        for (id, walker) in self.walkers.iter().enumerate() {
            ensure!(walker.is_sound(&self.grid), "walker {id} or its route is off the streets");
        }
        let is_closed = |cell| self.grid.contains(cell) && !self.grid.is_open(cell);
        ensure!(self.barriers.iter().all(|barrier| is_closed(barrier.cell)), "a barrier is astray");
        Ok(())
    }

    fn brief_seconds(_: &CitySettings) -> f64 {
        15.0
    }

    fn step(&mut self, settings: &CitySettings) -> Result<()> {
        let mut random = self.chance.generator();
        self.move_barriers(settings, &mut random)?;
        self.hand_out_goals(&mut random);

        // Walkers take turns, so that every step bears the same share of the planning.
        let (beat, rate) = (self.beat, settings.plans_per_second);
        self.plan(|id| (beat + id) * rate % STEPS_PER_SECOND < rate)?;
        self.beat = (beat + 1) % STEPS_PER_SECOND;

        for walker in &mut self.walkers {
            self.tally += walker.walk(&self.grid, settings.speed / STEPS_PER_SECOND as f32);
        }
        Ok(())
    }

    fn metrics(&self, _: &CitySettings) -> serde_json::Value {
        let Tally { plans, expanded, arrivals, unreachable } = self.tally;
        json!({
            "walkers": self.walkers.len(),
            "plans": plans,
            "expanded": expanded,
            "arrivals": arrivals,
            "unreachable": unreachable,
        })
    }

    fn summary(&self, _: &CitySettings) -> String {
        let Tally { plans, expanded, arrivals, .. } = self.tally;
        format!(
            "{}, {}, {} expanded a plan, {}",
            counted(self.walkers.len() as u64, "walker"),
            counted(plans, "plan"),
            counted(expanded / plans.max(1), "cell"),
            counted(arrivals, "arrival")
        )
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        let agent = |(id, walker): (u64, &Walker)| Agent {
            id,
            kind: "walker",
            position: walker.position(),
        };
        (0..).zip(&self.walkers).map(agent)
    }

    fn draw(&self, settings: &CitySettings) -> DrawList {
        DrawList { subtitle: self.summary(settings), ..drawing::draw(self) }
    }
}

impl City {
    fn hand_out_goals(&mut self, random: &mut Pcg64) {
        for walker in self.walkers.iter_mut().filter(|walker| walker.goal.is_none()) {
            walker.goal = random_open_cell(&self.grid, Some(walker.cell), random);
        }
    }

    /// Plans for the walkers whose turn it is. Each plan depends on the grid and its walker alone,
    /// so the number of threads changes nothing.
    fn plan(&mut self, is_due: impl Fn(u32) -> bool + Sync) -> Result<()> {
        self.searches.resize_with(rayon::current_num_threads(), Search::new);
        let share = self.walkers.len().div_ceil(self.searches.len()).max(1);
        let groups = self.walkers.par_chunks_mut(share).zip(&mut self.searches).enumerate();
        let tallies = groups.map(|(group, (walkers, search))| {
            let mut tally = Tally::default();
            for (id, walker) in ((group * share) as u32..).zip(walkers) {
                if is_due(id) {
                    tally += walker.plan(&self.grid, search)?;
                }
            }
            Ok(tally)
        });
        for tally in tallies.collect::<Result<Vec<_>>>()? {
            self.tally += tally;
        }
        Ok(())
    }

    /// Lifts the barriers whose time is up, and puts new ones across narrow passages.
    fn move_barriers(&mut self, settings: &CitySettings, random: &mut Pcg64) -> Result<()> {
        for lifted in self.barriers.extract_if(.., |barrier| barrier.steps_left == 0) {
            self.grid.set_open(lifted.cell, true)?;
        }
        for barrier in &mut self.barriers {
            barrier.steps_left -= 1;
        }
        let mean_steps = settings.barrier_seconds * f64::from(STEPS_PER_SECOND);
        for _ in 0..TRIES {
            if self.barriers.len() >= settings.barriers as usize {
                break;
            }
            let cell = random_cell(&self.grid, random);
            if is_narrow(&self.grid, cell) && !self.walkers.iter().any(|walker| walker.needs(cell))
            {
                self.grid.set_open(cell, false)?;
                let steps_left = (mean_steps * random.random_range(0.5..1.5)) as u32;
                self.barriers.push(Barrier { cell, steps_left });
            }
        }
        Ok(())
    }
}

/// Whether `cell` is in a straight passage that is one cell wide.
fn is_narrow(grid: &BitGrid, cell: IVec2) -> bool {
    let sides = |axis: IVec2| [grid.is_open(cell - axis), grid.is_open(cell + axis)];
    let leads_along = |axis: IVec2| sides(axis) == [true; 2] && sides(axis.perp()) == [false; 2];
    grid.is_open(cell) && (leads_along(IVec2::X) || leads_along(IVec2::Y))
}
