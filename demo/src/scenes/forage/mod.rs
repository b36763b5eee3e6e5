//! `forage`: ants find the short way between nest and food, though none of them knows it.
//!
//! An ant lays the scent of the place that it comes from, and climbs that of the place it wants.
//! What it lays weakens with the time since it left, and a cell keeps the strongest that it gets.
//! So every trail slopes up toward its source, and a shortcut is stronger than the way around.

mod drawing;
mod interaction;
mod settings;

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use glam::Vec2;
use npcraft_influence_map::{Layer, Propagation, Terrain};
use npcraft_steering::{Steering, Weights};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::crawler::{Crawler, DT, Patience, STEPS_PER_SECOND, Scratch, Urge};
use super::ground::Ground;
use crate::files::MapFile;
use crate::picture::DrawList;
use crate::runner::{About, Agent, Chance, Scene};
use crate::wording::grouped;
use settings::ForageSettings;

/// Of the nest and of the food, in cells.
const RADIUS: f32 = 2.5;
/// The weight of exploring, as a share of that of wandering. Above 1, an ant would stay for ever in the
/// least trodden corner.
const CURIOSITY: f32 = 0.9;
/// The seconds that count as recent.
const RECENT: usize = 200;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forage {
    ground: Ground,
    nest: Vec2,
    food: Vec2,
    home_scent: Layer,
    food_scent: Layer,
    ants: Vec<Ant>,
    steps: u32,
    deliveries: u64,
    /// Those of each recent second.
    recent: VecDeque<u32>,
    #[serde(skip)]
    scratch: Scratch,
}

#[derive(Serialize, Deserialize)]
struct Ant {
    crawler: Crawler,
    has_food: bool,
    /// The seconds since it left the place whose scent it lays.
    away: f32,
    patience: Patience,
}

impl Scene for Forage {
    type Settings = ForageSettings;

    const ABOUT: About = About {
        name: "forage",
        title: "Ants forage by scent",
        watch: "No ant knows where the nest or the food is. Each lays the scent of the place that \
                it comes from, more weakly the longer it walks. The first trail is crooked, and \
                pulls taut as ants cut its corners.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: false,
        layers: &["map", "home", "food", "places", "ants"],
    };

    fn new(settings: &ForageSettings, mut chance: Chance, map: Option<&MapFile>) -> Result<Self> {
        let mut random = chance.generator();
        let (ground, nest, food) = settings.lay_out(map, &mut random)?;
        let ants = (0..settings.count).map(|_| Ant {
            crawler: Crawler::new(nest, random.random()),
            has_food: false,
            away: 0.0,
            patience: Patience::default(),
        });
        Ok(Self {
            home_scent: Layer::new(&ground.terrain),
            food_scent: Layer::new(&ground.terrain),
            ground,
            nest,
            food,
            ants: ants.collect(),
            steps: 0,
            deliveries: 0,
            recent: VecDeque::new(),
            scratch: Scratch::default(),
        })
    }

    fn restore(&mut self, settings: &ForageSettings) -> Result<()> {
        ensure!(self.ants.len() == settings.count as usize, "it has lost or gained ants");
        let sizes = [self.home_scent.size(), self.food_scent.size()];
        ensure!(sizes == [self.ground.terrain.size(); 2], "a scent does not fit the map");
        self.ants.iter().try_for_each(|ant| ant.crawler.check(&self.ground.terrain))
    }

    fn own_steps(&self) -> Option<u64> {
        Some(self.steps.into())
    }

    fn brief_seconds(_: &ForageSettings) -> f64 {
        240.0
    }

    fn use_baseline_simd(&mut self) {
        for scent in [&mut self.home_scent, &mut self.food_scent] {
            *scent = scent.clone().with_baseline_simd(true);
        }
    }

    fn step(&mut self, settings: &ForageSettings) -> Result<()> {
        if self.steps.is_multiple_of(STEPS_PER_SECOND) {
            self.recent.truncate(RECENT - 1);
            self.recent.push_front(0);
        }
        if let Some(place) = settings.moved_food.filter(|_| self.seconds() >= settings.move_seconds)
        {
            self.food = place;
        }
        self.steps = self.steps.saturating_add(1);

        let terrain = &self.ground.terrain;
        let weights = Weights::from([
            (Urge::Seek, settings.seek),
            (Urge::Wander, settings.wander),
            (Urge::Explore, CURIOSITY * settings.wander),
        ]);
        let mut delivered = 0;
        for ant in &mut self.ants {
            let mut scents = [&self.home_scent, &self.food_scent];
            scents.rotate_left(ant.has_food.into());
            let wish = ant.wish(scents, terrain, settings, &mut self.scratch)?;
            ant.crawler.crawl([wish], &weights, 1.0, terrain, &mut self.scratch)?;
            delivered += u32::from(ant.arrive(self.nest, self.food, terrain));
        }
        self.deliveries = self.deliveries.saturating_add(delivered.into());
        self.recent.iter_mut().take(1).for_each(|count| *count = count.saturating_add(delivered));

        let spreading =
            Propagation::default().with_decay(settings.decay).with_momentum(settings.momentum);
        self.home_scent.propagate(terrain, &spreading)?;
        self.food_scent.propagate(terrain, &spreading)?;
        for ant in &self.ants {
            let laid = if ant.has_food { &mut self.food_scent } else { &mut self.home_scent };
            let strength = if settings.naive { 1.0 } else { libm::expf(-settings.fade * ant.away) };
            laid.raise(terrain, ant.crawler.cell(), strength)?;
        }
        Ok(())
    }

    fn metrics(&self, _: &ForageSettings) -> serde_json::Value {
        json!({
            "ants": self.ants.len(),
            "carrying": self.ants.iter().filter(|ant| ant.has_food).count(),
            "deliveries": self.deliveries,
            "recent_deliveries": self.recent.iter().copied().map(u64::from).sum::<u64>(),
            "nest": self.nest,
            "food": self.food,
        })
    }

    fn summary(&self, _: &ForageSettings) -> String {
        let ants = crate::wording::counted(self.ants.len() as u64, "ant");
        format!("{ants}, and {} delivered", grouped(self.deliveries))
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        (0..).zip(&self.ants).map(|(id, ant)| Agent {
            id,
            kind: "ant",
            position: ant.crawler.position,
        })
    }

    fn draw(&self, settings: &ForageSettings) -> DrawList {
        DrawList { subtitle: self.summary(settings), ..drawing::draw(self) }
    }
}

impl Forage {
    fn seconds(&self) -> f32 {
        self.steps as f32 / STEPS_PER_SECOND as f32
    }
}

impl Ant {
    fn wish(
        &mut self,
        [laid, wanted]: [&Layer; 2],
        terrain: &Terrain,
        settings: &ForageSettings,
        scratch: &mut Scratch,
    ) -> Result<(Urge, Steering)> {
        let cell = self.crawler.cell();
        if settings.naive {
            let best = wanted.strongest_neighbour(terrain, cell)?.filter(|spot| spot.value > 0.0);
            Ok((Urge::Seek, self.crawler.seek(best)))
        } else if wanted.get(cell) == 0.0 {
            // With nothing to follow, it makes for ground that its sisters have trodden least.
            let here = self.crawler.position;
            let fresh = laid.downhill(terrain, here, settings.range, &mut scratch.reach)?;
            Ok((Urge::Explore, self.crawler.seek(fresh)))
        } else if self.patience.trusts(wanted.get(cell)) {
            Ok((Urge::Seek, self.crawler.smell(wanted, terrain, settings.range, scratch)?))
        } else {
            Ok((Urge::Seek, Steering::NONE))
        }
    }

    /// Takes or leaves food, if it has come to the place for that. True if it has delivered.
    fn arrive(&mut self, nest: Vec2, food: Vec2, terrain: &Terrain) -> bool {
        let is_at = |place: Vec2| self.crawler.is_near(place, RADIUS, terrain);
        let (source, goal) = if self.has_food { (food, nest) } else { (nest, food) };
        let has_arrived = is_at(goal);
        self.away = if has_arrived || is_at(source) { 0.0 } else { self.away + DT };
        if has_arrived {
            (self.has_food, self.patience) = (!self.has_food, Patience::default());
        }
        has_arrived && !self.has_food
    }
}
