//! `flock`: boids (Reynolds, 1987), and a hawk that scatters them.
//!
//! Each boid steers by separation, cohesion and alignment with its neighbours, which [`Flock`]
//! computes for all boids at once. The scene blends in two more steering behaviors: evading the
//! hawk, and turning back at the edge of the world. The hawk pursues a random boid.
//! A `serde(rename)` keeps a stored name, so that old saves open.

mod interaction;

use anyhow::{Result, bail, ensure};
use glam::{Vec2, vec2};
use npcraft_steering::{Body, Flock, Flocking, Legs, Mixer, Weights, evade, pursue, seek};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::files::MapFile;
use crate::picture::colour::{AMBER, BLUE, CORAL};
use crate::picture::map_shapes::{marker, stroke};
use crate::picture::{DrawList, LegendEntry, Panel};
use crate::runner::{About, Agent, RngSource, Scene, settings};
use crate::wording::{counted, grouped};

const STEPS_PER_SECOND: u32 = 30;
const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// The world grows with the flock, to keep this area for each boid.
const AREA_PER_BOID: f32 = 12.0;
/// The width of the band along the world's edge in which a boid turns back.
const MARGIN: f32 = 12.0;
/// The number of boids in one parallel task.
const CHUNK: usize = 2048;

settings! {
    pub struct FlockSettings {
        /// Boids.
        count: u32 = 1000 => 0..=1_000_000,
        /// The radius of a boid's neighbourhood.
        range: f32 = default_rules().range => 0.1..=50.0,
        /// The range of separation.
        spacing: f32 = default_rules().spacing => 0.1..=50.0,
        /// The weight of separation. Keeping the current heading has a weight of 1.
        separation: f32 = default_rules().separation => 0.0..=100.0,
        /// The weight of cohesion.
        cohesion: f32 = default_rules().cohesion => 0.0..=100.0,
        /// The weight of alignment.
        alignment: f32 = default_rules().alignment => 0.0..=100.0,
        /// A boid evades the hawk within this distance.
        panic_distance: f32 = 12.0 => 0.0..=1000.0,
    }
}

fn default_rules() -> Flocking {
    Flocking::default().scaled_to(&Body::at(Vec2::ZERO))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlockScene {
    boids: Vec<Body>,
    hawk: Body,
    /// The index of the boid that the hawk pursues.
    #[serde(rename = "quarry")]
    prey: u32,
    /// The steps until the hawk picks another boid.
    steps_left: u32,
    #[serde(rename = "chance")]
    rng: RngSource,
    #[serde(skip)]
    flock: Flock,
}

impl Scene for FlockScene {
    type Settings = FlockSettings;

    const ABOUT: About = About {
        name: "flock",
        title: "Boids and a hawk",
        watch: "Each boid sees only its neighbours: it keeps clear of them, stays with them, and \
                flies their way. Flocks come of that alone. The hawk aims ahead of its prey, and \
                the amber boids are those that are getting out of its path.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: false,
        layers: &["boids", "hawk"],
    };

    fn new(settings: &FlockSettings, mut rng: RngSource, map: Option<&MapFile>) -> Result<Self> {
        if let Some(file) = map {
            bail!("{}: `flock` has no walls, and takes no map", file.name());
        }
        let (mut random, size) = (rng.generator(), world_size(settings));
        let mut bird = |max_speed, max_acceleration| {
            let [position, direction] = [(); 2].map(|()| vec2(random.random(), random.random()));
            let heading = (direction - 0.5).normalize_or(Vec2::X);
            let velocity = heading * max_speed;
            Body { velocity, heading, max_speed, max_acceleration, ..Body::at(position * size) }
        };
        let hawk = bird(13.0, 14.0);
        let boids = (0..settings.count).map(|_| bird(10.0, 30.0)).collect();
        Ok(Self { boids, hawk, prey: 0, steps_left: 0, rng, flock: Flock::new() })
    }

    fn restore(&mut self, settings: &FlockSettings) -> Result<()> {
        ensure!(self.boids.len() == settings.count as usize, "it has lost or gained boids");
        Ok(())
    }

    fn default_seconds(_: &FlockSettings) -> f64 {
        12.0
    }

    fn use_baseline_simd(&mut self) {
        self.flock = Flock::new().with_baseline_simd(true);
    }

    fn step(&mut self, settings: &FlockSettings) -> Result<()> {
        let rules = (Flocking::default().with_range(settings.range).with_spacing(settings.spacing))
            .with_separation(settings.separation)
            .with_cohesion(settings.cohesion)
            .with_alignment(settings.alignment);
        self.flock.steer(&rules, &self.boids, None)?;

        let (legs, size) = (Legs::default(), world_size(settings));
        let weights = Weights::from([("evade", 4.0), ("turn back", 2.0)]);
        self.boids.par_chunks_mut(CHUNK).enumerate().try_for_each(|(number, boids)| {
            let mut mixer = Mixer::new();
            for (index, boid) in (number * CHUNK..).zip(boids) {
                let mut steering = self.flock.wish(index);
                let outside =
                    boid.position.distance(boid.position.clamp(Vec2::splat(MARGIN), size - MARGIN));
                // Most boids only flock, and skip the blend.
                if outside > 0.0 || is_fleeing(boid, &self.hawk, settings) {
                    let behaviors = [
                        ("flock", steering),
                        ("evade", evade(boid, &self.hawk, settings.panic_distance)),
                        ("turn back", seek(boid, size / 2.0).with_weight(outside / MARGIN)),
                    ];
                    steering = mixer.blend(&weights, behaviors)?;
                }
                *boid = legs.step(boid, steering, DT)?;
            }
            anyhow::Ok(())
        })?;

        if self.steps_left == 0 {
            self.prey = self.rng.generator().random_range(0..settings.count.max(1));
            self.steps_left = 4 * STEPS_PER_SECOND;
        }
        self.steps_left -= 1;
        let prey = self.boids.get(self.prey as usize).unwrap_or(&self.hawk);
        self.hawk = legs.step(&self.hawk, pursue(&self.hawk, prey), DT)?;
        Ok(())
    }

    fn metrics(&self, settings: &FlockSettings) -> serde_json::Value {
        json!({ "boids": self.boids.len(), "fleeing": self.fleeing(settings), "mean_speed": self.mean_speed() })
    }

    fn summary(&self, settings: &FlockSettings) -> String {
        let (boids, fleeing) =
            (counted(self.boids.len() as u64, "boid"), grouped(self.fleeing(settings)));
        format!(
            "{boids} at a mean speed of {:.1}, and {fleeing} of them fleeing",
            self.mean_speed()
        )
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        let birds = self.boids.iter().map(|boid| ("boid", boid)).chain([("predator", &self.hawk)]);
        (0..).zip(birds).map(|(id, (kind, bird))| Agent { id, kind, position: bird.position })
    }

    fn draw(&self, settings: &FlockSettings) -> DrawList {
        let (size, panel_size) = (world_size(settings), vec2(990.0, 660.0));
        let pixel = size.x / panel_size.x;
        let boids = self.boids.iter().map(|boid| {
            let colour = if is_fleeing(boid, &self.hawk, settings) { AMBER } else { BLUE };
            stroke(boid.position, boid.heading * -1.0, (0.35 / pixel).clamp(0.5, 2.5), colour)
        });
        let tail = stroke(self.hawk.position, self.hawk.heading * -18.0 * pixel, 3.0, CORAL);
        let hawk = marker(self.hawk.position, 5.0 * pixel, CORAL).into_iter().chain([tail]);
        let legend = vec![
            LegendEntry::line("boids", BLUE, "boid"),
            LegendEntry::line("boids", AMBER, "fleeing"),
            LegendEntry::disc("hawk", CORAL, "hawk"),
        ];
        DrawList::single(
            Panel::new(size).layer("boids", boids).layer("hawk", hawk),
            panel_size,
            legend,
        )
    }
}

impl FlockScene {
    fn fleeing(&self, settings: &FlockSettings) -> u64 {
        self.boids.iter().filter(|boid| is_fleeing(boid, &self.hawk, settings)).count() as u64
    }

    fn mean_speed(&self) -> f64 {
        let total =
            self.boids.iter().fold(0.0, |sum, boid| sum + f64::from(boid.velocity.length()));
        total / self.boids.len().max(1) as f64
    }
}

fn is_fleeing(boid: &Body, hawk: &Body, settings: &FlockSettings) -> bool {
    boid.position.distance(hawk.position) <= settings.panic_distance
}

fn world_size(settings: &FlockSettings) -> Vec2 {
    vec2(1.5, 1.0) * ((settings.count as f32 * AREA_PER_BOID / 1.5).sqrt() + 2.0 * MARGIN)
}
