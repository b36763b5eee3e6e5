//! The crowd as release 0.1.0 saved it. Routes and the state of the avoidance are made anew.

use anyhow::{Result, ensure};
use glam::Vec2;
use npcraft_navigation::{BitGrid, Order, Unit};
use npcraft_steering::Body;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::roster::Entry;
use super::{CrowdSettings, Plaza};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OldPlaza {
    ground: Option<BitGrid>,
    bounds: [Vec2; 2],
    bodies: Vec<Body>,
    intents: Vec<IgnoredAny>,
    trips: Vec<OldTrip>,
    departed: u32,
    steps: u64,
    worst_overlap: f32,
}

#[derive(Deserialize)]
struct OldTrip {
    id: u32,
    start: Vec2,
    goal: Vec2,
    has_arrived: bool,
}

impl OldPlaza {
    pub fn migrate(self, settings: &CrowdSettings) -> Result<Plaza> {
        let Self { ground, bounds, bodies, intents, trips, departed, steps, worst_overlap } = self;
        let is_whole = bodies.len() == trips.len() && intents.len() == trips.len();
        ensure!(is_whole, "it has lost part of an agent");
        let entry = |(body, trip): (&Body, &OldTrip)| {
            let mut unit = Unit::new(body.position, body.radius, body.max_speed);
            unit.velocity = body.velocity;
            Entry { unit, order: Order::GoTo(trip.goal) }
        };
        let entries: Vec<Entry> = bodies.iter().zip(&trips).map(entry).collect();
        let mut plaza = Plaza::with_agents(&entries, ground, Some(bounds), settings)?;
        for (trip, old) in plaza.trips.iter_mut().zip(trips) {
            (trip.id, trip.start, trip.has_arrived) = (old.id, old.start, old.has_arrived);
        }
        Ok(Plaza { departed, steps, worst_overlap, ..plaza })
    }
}
