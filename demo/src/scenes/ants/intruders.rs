//! Intruders know where the queen is, and bite whoever they meet on the way.

use anyhow::Result;
use npcraft_steering::{Journey, Near, Weights, seek};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Colony, OUTSIDE, REACH, SIGHT};
use crate::scenes::crawler::{Crawler, DT, Urge};

const HEALTH: u32 = 100;
/// As a share of an ant's speed.
const PACE: f32 = 0.8;
/// The steps for which a bitten ant counts as attacked.
const SHOCK: u32 = 15;
/// No wave comes while there are this many.
const MOST: usize = 1000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intruder {
    pub id: u64,
    pub crawler: Crawler,
    pub health: u32,
    pub journey: Journey,
}

impl Colony {
    pub(super) fn send_wave(&mut self, size: u32) {
        let (mut random, ring) = (self.chance.generator(), 1.5 * OUTSIDE.start..OUTSIDE.end);
        let place =
            self.ground.place_in_ring(self.throne, ring, &mut self.scratch.search, &mut random);
        for _ in 0..if self.intruders.len() < MOST { size } else { 0 } {
            let (id, crawler) = (self.new_id(), Crawler::new(place, random.random()));
            self.intruders.push(Intruder { id, crawler, health: HEALTH, journey: Journey::new() });
        }
    }

    pub(super) fn move_intruders(&mut self, weights: &Weights<Urge>) -> Result<()> {
        let before = self.intruders.len();
        self.intruders.retain(|intruder| intruder.health > 0);
        self.record.intruders_killed += (before - self.intruders.len()) as u64;

        let (terrain, scratch) = (&self.ground.terrain, &mut self.scratch);
        for Intruder { crawler, journey, .. } in &mut self.intruders {
            let in_sight =
                scratch.neighbours.within(Near::new(crawler.position, SIGHT)).filter(|other| {
                    let ant = &self.ants[other.index];
                    ant.is_alive() && terrain.is_clear(crawler.position, ant.crawler.position)
                });
            let nearest =
                in_sight.min_by_key(|other| (other.distance_squared.to_bits(), other.index));
            let wish = match nearest.map(|other| &mut self.ants[other.index]) {
                Some(ant) if crawler.position.distance(ant.crawler.position) <= REACH => {
                    (ant.health, ant.shock) = (ant.health.saturating_sub(1), SHOCK);
                    continue;
                }
                Some(ant) => seek(&crawler.body(), ant.crawler.position),
                None => self.ground.go_to(
                    &crawler.body(),
                    self.throne,
                    journey,
                    &mut scratch.search,
                    DT,
                ),
            };
            crawler.crawl([(Urge::Seek, wish)], weights, PACE, terrain, &mut scratch.crawling)?;
        }
        Ok(())
    }
}
