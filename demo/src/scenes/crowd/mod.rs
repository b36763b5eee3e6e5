//! `crowd`: agents that must all get past each other.

mod drawing;
mod interaction;
mod trips;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::Vec2;
use npcraft_pathfinding::Search;
use npcraft_steering::{Avoidance, Body, Crowd, Intent, Journey, Walls, arrive};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ground::Ground;
use crate::files::{InputFile, MapFile};
use crate::picture::DrawList;
use crate::runner::{About, Agent, BadSetting, Chance, Scene, Settings, within};
use crate::wording::{counted, grouped};

const STEPS_PER_SECOND: u32 = 10;
const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// An agent has arrived once it has been this near its goal.
const ARRIVAL: f32 = 0.5;
/// Agents that start on one spot get this many steps to part, before overlap is measured.
const GRACE_STEPS: u64 = 20;
const MAX_AGENTS: u32 = 1_000_000;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CrowdSettings {
    /// A CSV of `x,y,goal_x,goal_y`.
    agents: Option<PathBuf>,
    /// How many there are without that file.
    count: u32,
    /// Whether an agent leaves on arrival.
    leave: bool,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self { agents: None, count: 80, leave: false }
    }
}

impl Settings for CrowdSettings {
    fn check(&self) -> Result<(), BadSetting> {
        within("count", self.count, 0..=100_000)
    }

    fn input_file(&self) -> Option<&PathBuf> {
        self.agents.as_ref()
    }
}

/// The three lists have an item for each agent that has not left.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plaza {
    /// `None` is an open plane.
    ground: Option<Ground>,
    /// The lowest and highest corner of all starts and goals.
    bounds: [Vec2; 2],
    bodies: Vec<Body>,
    intents: Vec<Intent>,
    trips: Vec<Trip>,
    departed: u32,
    steps: u64,
    /// As a share of the radius.
    worst_overlap: f32,
    #[serde(skip)]
    crowd: Crowd,
    #[serde(skip)]
    search: Search,
}

#[derive(Serialize, Deserialize)]
struct Trip {
    id: u32,
    start: Vec2,
    goal: Vec2,
    has_arrived: bool,
    journey: Journey,
}

impl Scene for Plaza {
    type Settings = CrowdSettings;

    const ABOUT: About = About {
        name: "crowd",
        title: "A crowd that never locks up",
        watch: "Everyone heads for the far side of the circle. Nobody is in charge, and nothing is \
                random. Those who are held up bear to one side, so the jam in the middle turns \
                into a roundabout.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: true,
        layers: &["map", "goals", "agents", "velocities"],
    };

    fn new(settings: &CrowdSettings, mut chance: Chance, map: Option<&MapFile>) -> Result<Self> {
        let ground = map.map(|file| anyhow::Ok(Ground::try_from(file.walls()?)?)).transpose()?;
        let ends = match (&settings.agents, ground.as_ref().zip(map)) {
            (Some(path), _) => trips::read(&InputFile::read(path)?, ground.as_ref())?,
            (None, Some((ground, file))) => {
                trips::scattered(settings.count, ground, file, &mut chance.generator())?
            }
            (None, None) => trips::circle(settings.count, &mut chance.generator()),
        };
        let corner = |pick| ends.iter().flatten().copied().reduce(pick).unwrap_or_default();
        let trip = |(id, &[start, goal]): (u32, &[Vec2; 2])| Trip {
            id,
            start,
            goal,
            has_arrived: false,
            journey: Journey::new(),
        };
        Ok(Self {
            ground,
            bounds: [Vec2::min, Vec2::max].map(corner),
            // Avoidance changes a velocity at once, so there is no need to brake early.
            bodies: ends
                .iter()
                .map(|&[start, _]| Body { max_acceleration: 1e3, ..Body::at(start) })
                .collect(),
            intents: vec![Intent::default(); ends.len()],
            trips: (0..).zip(&ends).map(trip).collect(),
            departed: 0,
            steps: 0,
            worst_overlap: 0.0,
            crowd: Crowd::new(),
            search: Search::new(),
        })
    }

    fn restore(&mut self, _: &CrowdSettings) -> Result<()> {
        let count = self.trips.len();
        ensure!(
            self.bodies.len() == count && self.intents.len() == count,
            "it has lost part of an agent"
        );
        ensure!(self.bounds[0].cmple(self.bounds[1]).all(), "its bounds are inside out");
        Ok(())
    }

    fn own_steps(&self) -> Option<u64> {
        Some(self.steps)
    }

    fn brief_seconds(settings: &CrowdSettings) -> f64 {
        if settings.agents.is_some() { 3600.0 } else { 120.0 }
    }

    fn use_baseline_simd(&mut self) {
        self.crowd = Crowd::new().with_baseline_simd(true);
    }

    fn step(&mut self, settings: &CrowdSettings) -> Result<()> {
        // They leave a step late, so that a trace shows their arrival.
        if settings.leave {
            self.remove_arrivals();
        }
        for ((body, intent), trip) in self.bodies.iter().zip(&mut self.intents).zip(&mut self.trips)
        {
            let wish = match &self.ground {
                Some(ground) => {
                    ground.go_to(body, trip.goal, &mut trip.journey, &mut self.search, DT)
                }
                None => arrive(body, trip.goal),
            };
            intent.preferred = wish.velocity();
        }
        let no_walls = Walls::default();
        let walls = self.ground.as_ref().map_or(&no_walls, |ground| &ground.walls);
        self.crowd.step(&Avoidance::default(), walls, &self.bodies, &mut self.intents, DT)?;

        for (index, (body, trip)) in self.bodies.iter_mut().zip(&mut self.trips).enumerate() {
            body.velocity = self.crowd.velocity(index);
            body.position += body.velocity * DT;
            trip.has_arrived |= body.position.distance(trip.goal) <= ARRIVAL;
            if self.steps >= GRACE_STEPS {
                self.worst_overlap =
                    self.worst_overlap.max(self.crowd.overlap(index) / body.radius);
            }
        }
        self.steps = self.steps.saturating_add(1);
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.trips.iter().all(|trip| trip.has_arrived)
    }

    fn metrics(&self, _: &CrowdSettings) -> serde_json::Value {
        json!({
            "agents": self.count(|_| true),
            "arrived": self.count(|trip| trip.has_arrived),
            "finished": self.is_over(),
            "worst_overlap": self.worst_overlap,
        })
    }

    fn summary(&self, _: &CrowdSettings) -> String {
        format!(
            "{} of {} arrived in {}; the worst overlap was {:.0}% of a radius",
            grouped(self.count(|trip| trip.has_arrived)),
            counted(self.count(|_| true), "agent"),
            counted(self.steps, "step"),
            100.0 * self.worst_overlap
        )
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        (self.trips.iter().zip(&self.bodies)).map(|(trip, body)| Agent {
            id: trip.id.into(),
            kind: "agent",
            position: body.position,
        })
    }

    fn draw(&self, settings: &CrowdSettings) -> DrawList {
        DrawList { subtitle: self.summary(settings), ..drawing::draw(self) }
    }
}

impl Plaza {
    /// Those who have left count too.
    fn count(&self, counts: impl Fn(&Trip) -> bool) -> u64 {
        u64::from(self.departed) + self.trips.iter().filter(|trip| counts(trip)).count() as u64
    }

    fn remove_arrivals(&mut self) {
        let stays = || self.trips.iter().map(|trip| !trip.has_arrived);
        let (mut bodies_stay, mut intents_stay) = (stays(), stays());
        self.bodies.retain(|_| bodies_stay.next() == Some(true));
        self.intents.retain(|_| intents_stay.next() == Some(true));
        let left = self.trips.extract_if(.., |trip| trip.has_arrived).count();
        self.departed = self.departed.saturating_add(left as u32);
    }
}
