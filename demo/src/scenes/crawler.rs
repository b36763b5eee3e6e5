//! How an ant moves: toward the best scent that it smells, with a little wandering, along walls.

use anyhow::{Result, ensure};
use glam::{IVec2, Vec2, vec2};
use npcraft_influence_map::{Layer, Reach, Spot, Terrain};
use npcraft_navigation::Unit;
use npcraft_steering::{Body, Mixer, Steering, Wander, WanderState, Weights, seek};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use crate::picture::{Colour, Shape};

pub const STEPS_PER_SECOND: u32 = 10;
pub const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// In cells a second.
pub const SPEED: f32 = 2.5;
const RADIUS: f32 = 0.2;
/// After this many seconds in which a scent got no stronger, an ant gives up on it...
const PATIENCE: f32 = 3.0;
/// ...and one of the scene `ants` then wanders for this many.
const DOUBT: f32 = 20.0;

/// An ant is a point, and turns on the spot.
#[derive(Serialize, Deserialize)]
pub struct Crawler {
    pub position: Vec2,
    heading: Vec2,
    wander: WanderState,
    /// For its next turn away from a wall.
    seed: u64,
}

/// Notices a trail that leads nowhere, as one does when its food has gone. Without this a colony
/// mills about at the top of that trail for ever.
#[derive(Default, Serialize, Deserialize)]
pub struct Patience {
    /// The strongest scent so far, and the seconds since that.
    best: f32,
    seconds: f32,
}

impl Patience {
    /// Takes the scent where the ant is, and says whether to follow it in this step.
    pub fn trusts(&mut self, scent: f32) -> bool {
        let is_trusting = self.seconds < PATIENCE;
        if is_trusting && scent >= self.best {
            *self = Self { best: scent, seconds: 0.0 };
        } else if self.seconds < PATIENCE + DOUBT {
            self.seconds += DT;
        } else {
            *self = Self::default();
        }
        is_trusting
    }

    /// Takes the scent where the ant is, and says whether it has long been no stronger than the best.
    pub fn has_run_out(&mut self, scent: f32) -> bool {
        if scent > self.best {
            *self = Self { best: scent, seconds: 0.0 };
        } else {
            self.seconds += DT;
        }
        self.seconds >= PATIENCE
    }
}

/// What an ant blends. `Explore` leads it to fresh ground, and `Spread` keeps it off other ants.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Urge {
    Seek,
    Wander,
    Explore,
    Spread,
}

/// What all ants share for a step.
#[derive(Default)]
pub struct Scratch {
    pub reach: Reach,
    mixer: Mixer<Urge>,
}

impl Crawler {
    pub fn new(position: Vec2, seed: u64) -> Self {
        let mut random = Pcg64::seed_from_u64(seed);
        let (sine, cosine) = libm::sincosf(random.random_range(0.0..std::f32::consts::TAU));
        let wander = WanderState::new(random.random());
        Self { position, heading: vec2(cosine, sine), wander, seed: random.random() }
    }

    pub fn check(&self, terrain: &Terrain) -> Result<()> {
        ensure!(terrain.is_open(self.cell()), "an ant is at {}, which is not open", self.position);
        Ok(())
    }

    /// Whether a place is within `distance`, with no wall between.
    pub fn is_near(&self, place: Vec2, distance: f32, terrain: &Terrain) -> bool {
        self.position.distance(place) <= distance && terrain.is_clear(self.position, place)
    }

    pub fn cell(&self) -> IVec2 {
        self.position.floor().as_ivec2()
    }

    pub fn body(&self) -> Body {
        Body { max_speed: SPEED, heading: self.heading, radius: RADIUS, ..Body::at(self.position) }
    }

    /// Its body, for a navigator to move at this share of its speed.
    pub fn to_unit(&self, pace: f32) -> Unit {
        Unit::new(self.position, RADIUS, pace * SPEED).with_heading(self.heading)
    }

    /// Takes the place to which a navigator has moved it.
    pub fn move_to(&mut self, unit: &Unit) {
        (self.position, self.heading) = (unit.position, unit.heading);
    }

    /// Seeks the strongest scent within `range`. It says nothing if that is right here.
    pub fn smell(
        &self,
        scent: &Layer,
        terrain: &Terrain,
        range: f32,
        scratch: &mut Scratch,
    ) -> Result<Steering> {
        Ok(self.seek(scent.uphill(terrain, self.position, range, &mut scratch.reach)?))
    }

    pub fn seek(&self, spot: Option<Spot>) -> Steering {
        spot.map_or(Steering::NONE, |spot| seek(&self.body(), spot.cell.as_vec2() + 0.5))
    }

    /// Blends the wishes with wandering, and takes a step at this share of its speed.
    pub fn crawl(
        &mut self,
        wishes: impl IntoIterator<Item = (Urge, Steering)>,
        weights: &Weights<Urge>,
        pace: f32,
        terrain: &Terrain,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let wander = Wander::default().with_spread(0.5).steer(&self.body(), &mut self.wander, DT);
        let blend =
            scratch.mixer.blend(weights, wishes.into_iter().chain([(Urge::Wander, wander)]))?;
        let Some(way) = blend.velocity().try_normalize() else { return Ok(()) };

        // Against a wall it slides, along the axis that is nearer to its way.
        let (along_x, along_y) = (vec2(way.x.signum(), 0.0), vec2(0.0, way.y.signum()));
        let slides =
            if way.x.abs() > way.y.abs() { [along_x, along_y] } else { [along_y, along_x] };
        let end_of = |way: Vec2| self.position + way * (pace * SPEED * DT);
        let free = [way]
            .into_iter()
            .chain(slides)
            .find(|&way| terrain.is_clear(self.position, end_of(way)));
        let position = free.map_or(self.position, end_of);
        if free == Some(way) {
            (self.position, self.heading) = (position, way);
        } else {
            // A new heading at random, or else wandering would keep it in a corner.
            *self = Self::new(position, self.seed);
        }
        Ok(())
    }

    /// A body and a head.
    pub fn shapes(&self, radius: f32, colour: Colour) -> [Shape; 2] {
        [(-0.5, 1.0), (0.9, 0.7)].map(|(ahead, size)| Shape::Disc {
            centre: self.position + self.heading * ahead * radius,
            radius: size * radius,
            colour,
        })
    }
}
