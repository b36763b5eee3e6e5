//! `sheep`: grazing, wandering, running from a dog, and going home.

mod drawing;
mod field;
mod interaction;
mod moods;

use anyhow::{Result, ensure};
use glam::Vec2;
use npcraft_behavior_tree::machine::MachineState;
use npcraft_pathfinding::Search;
use npcraft_steering::{
    Avoidance, Body, Crowd, Flocking, Gait, Intent, Journey, Legs, Mixer, Near, NeighbourGrid,
    Share, Steering, WallAvoidance, Wander, WanderState, flee,
};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ground::Ground;
use crate::files::MapFile;
use crate::picture::DrawList;
use crate::runner::{About, Agent, BadSetting, Chance, Scene, Settings, within};
use moods::{BEHAVIOURS, MIND, Mood, PANIC_DISTANCE, Senses, WEIGHTS};

const STEPS_PER_SECOND: u32 = 20;
const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// The kinds in the grid of neighbours.
const SHEEP: u32 = 0;
const DOG: u32 = 1;
const DOG_RADIUS: f32 = 0.35;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SheepSettings {
    count: u32,
    /// When the dog goes to its kennel, and the sheep are called to the pen.
    call_seconds: f32,
    /// The middle of the pen, on a map of the user's.
    pen: Option<Vec2>,
}

impl Default for SheepSettings {
    fn default() -> Self {
        Self { count: 30, call_seconds: 14.0, pen: None }
    }
}

impl Settings for SheepSettings {
    fn check(&self) -> Result<(), BadSetting> {
        within("count", self.count, 0..=1000)?;
        within("call_seconds", self.call_seconds, 0.0..=1e6)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pasture {
    ground: Ground,
    pen: Vec2,
    kennel: Vec2,
    /// One for each sheep, and then the dog's.
    bodies: Vec<Body>,
    intents: Vec<Intent>,
    journeys: Vec<Journey>,
    sheep: Vec<Sheep>,
    steps: u32,
    frights: u32,
    #[serde(skip)]
    scratch: Scratch,
}

#[derive(Serialize, Deserialize)]
struct Sheep {
    mind: MachineState,
    wander: WanderState,
    patience: f32,
    /// Each behaviour's part in its last wish, to be drawn.
    pulls: [Vec2; BEHAVIOURS.len()],
}

struct Scratch {
    neighbours: NeighbourGrid,
    mixer: Mixer,
    crowd: Crowd,
    search: Search,
}

impl Default for Scratch {
    fn default() -> Self {
        let neighbours =
            NeighbourGrid::new(Flocking::default().range).expect("the range is positive");
        Self { neighbours, mixer: Mixer::new(), crowd: Crowd::new(), search: Search::new() }
    }
}

impl Scene for Pasture {
    type Settings = SheepSettings;

    const ABOUT: About = About {
        name: "sheep",
        title: "Sheep and a dog",
        watch: "Every sheep blends the same six behaviours, and its mood only sets their weights. \
                The lines from the ringed sheep are each behaviour's share. When the dog goes to \
                its kennel, each sheep plans a route to the pen.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: true,
        layers: &["map", "routes", "rays", "animals", "pulls"],
    };

    fn new(settings: &SheepSettings, mut chance: Chance, map: Option<&MapFile>) -> Result<Self> {
        let mut random = chance.generator();
        let field::Field { ground, pen, kennel, starts } =
            field::lay_out(settings, map, &mut random)?;
        let animal = |place, radius, max_speed| Body {
            radius,
            max_speed,
            max_acceleration: 12.0,
            ..Body::at(place)
        };
        let flock = starts.into_iter().map(|place| animal(place, 0.4, 5.0));
        let bodies: Vec<Body> = flock.chain([animal(kennel, DOG_RADIUS, 5.5)]).collect();
        let sheep = (0..settings.count).map(|_| Sheep {
            mind: MIND.new_state(),
            wander: WanderState::new(random.random()),
            patience: random.random_range(1.0..5.0),
            pulls: Default::default(),
        });
        Ok(Self {
            ground,
            pen,
            kennel,
            intents: vec![Intent::default(); bodies.len()],
            journeys: vec![Journey::new(); bodies.len()],
            bodies,
            sheep: sheep.collect(),
            steps: 0,
            frights: 0,
            scratch: Scratch::default(),
        })
    }

    fn restore(&mut self, settings: &SheepSettings) -> Result<()> {
        let counts =
            [self.bodies.len(), self.intents.len(), self.journeys.len(), self.sheep.len() + 1];
        ensure!(counts == [settings.count as usize + 1; 4], "it has lost or gained animals");
        Ok(self.sheep.iter().try_for_each(|sheep| MIND.check(&sheep.mind))?)
    }

    fn own_steps(&self) -> Option<u64> {
        Some(self.steps.into())
    }

    fn brief_seconds(settings: &SheepSettings) -> f64 {
        f64::from(settings.call_seconds) + 60.0
    }

    fn use_baseline_simd(&mut self) {
        self.scratch.crowd = Crowd::new().with_baseline_simd(true);
    }

    fn step(&mut self, settings: &SheepSettings) -> Result<()> {
        let is_called = self.steps as f32 * DT >= settings.call_seconds;
        self.steps = self.steps.saturating_add(1);
        let kind = |body: &Body| if body.radius == DOG_RADIUS { DOG } else { SHEEP };
        self.scratch.neighbours.rebuild_by_kind(&self.bodies, kind)?;

        // Legs say how each would like to move, and the crowd keeps it out of walls and of others.
        let legs = Legs::default().with_gait(Gait::Forward).with_max_turn_rate(6.0);
        for index in 0..self.bodies.len() {
            let wish = match index < self.sheep.len() {
                true => self.sheeps_wish(index, is_called)?,
                false => self.dogs_wish(index, is_called),
            };
            let unhindered = Body { velocity: self.intents[index].preferred, ..self.bodies[index] };
            let moved = legs.step(&unhindered, wish, DT)?;
            (self.bodies[index].heading, self.intents[index].preferred) =
                (moved.heading, moved.velocity);
        }
        let crowd = &mut self.scratch.crowd;
        crowd.step(
            &Avoidance::default(),
            &self.ground.walls,
            &self.bodies,
            &mut self.intents,
            DT,
        )?;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            body.velocity = crowd.velocity(index);
            body.position += body.velocity * DT;
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.count(Mood::Rest) == self.sheep.len()
    }

    fn metrics(&self, _: &SheepSettings) -> serde_json::Value {
        json!({
            "sheep": self.sheep.len(),
            "frights": self.frights,
            "grazing": self.count(Mood::Graze),
            "wandering": self.count(Mood::Wander),
            "running": self.count(Mood::Run),
            "going_home": self.count(Mood::GoHome),
            "in_pen": self.count(Mood::Rest),
        })
    }

    fn summary(&self, _: &SheepSettings) -> String {
        let frights = crate::wording::counted(self.frights.into(), "fright");
        format!(
            "{} of {} sheep in the pen, after {frights}",
            self.count(Mood::Rest),
            self.sheep.len()
        )
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        let kinds = self.sheep.iter().map(|_| "sheep").chain(["dog"]);
        (0..).zip(kinds).zip(&self.bodies).map(|((id, kind), body)| Agent {
            id,
            kind,
            position: body.position,
        })
    }

    fn draw(&self, settings: &SheepSettings) -> DrawList {
        DrawList { subtitle: self.summary(settings), ..drawing::draw(self) }
    }
}

impl Pasture {
    fn count(&self, mood: Mood) -> usize {
        self.sheep.iter().filter(|sheep| MIND.current(&sheep.mind) == Some(mood)).count()
    }

    /// A disc of this radius has room for the whole flock, if no wall cuts into it.
    fn pen_radius(&self) -> f32 {
        1.0 + 0.6 * (self.sheep.len() as f32).sqrt()
    }

    fn sheeps_wish(&mut self, index: usize, is_called: bool) -> Result<Steering> {
        let (body, dog, walls) =
            (&self.bodies[index], self.bodies[self.sheep.len()].position, &self.ground.walls);
        let is_in_pen = body.position.distance(self.pen) < self.pen_radius()
            && walls.is_clear(body.position, self.pen, 0.0);
        let (sheep, scratch) = (&mut self.sheep[index], &mut self.scratch);
        // A dog that has been called off frightens nobody.
        let dog_distance = if is_called { f32::INFINITY } else { body.position.distance(dog) };
        let before = MIND.current(&sheep.mind);
        MIND.tick(
            &mut sheep.mind,
            &mut Senses { dog_distance, is_called, is_in_pen, patience: sheep.patience },
            DT,
        )?;
        let mood = MIND.current(&sheep.mind).unwrap_or(Mood::Graze);
        self.frights =
            self.frights.saturating_add((mood == Mood::Run && before != Some(mood)).into());

        let flocking = Flocking::default();
        let near =
            scratch.neighbours.within(Near::new(body.position, flocking.range).of_kind(SHEEP));
        let homeward = match mood {
            Mood::GoHome | Mood::Rest => self.ground.go_to(
                body,
                self.pen,
                &mut self.journeys[index],
                &mut scratch.search,
                DT,
            ),
            _ => Steering::NONE,
        };
        let wishes = [
            Steering::new(Vec2::ZERO),
            Wander::default().steer(body, &mut sheep.wander, DT),
            flocking.steer(body, near.map(|other| &self.bodies[other.index]), None),
            flee(body, dog, 1.5 * PANIC_DISTANCE),
            homeward,
            WallAvoidance::default().steer(body, walls),
        ];
        let wish =
            scratch.mixer.blend(&WEIGHTS[mood as usize], BEHAVIOURS.into_iter().zip(wishes))?;
        for (pull, Share { wish, share, .. }) in sheep.pulls.iter_mut().zip(scratch.mixer.shares())
        {
            *pull = wish.velocity() * *share;
        }
        Ok(wish)
    }

    /// It goes after each sheep in turn, for a few seconds.
    fn dogs_wish(&mut self, index: usize, is_called: bool) -> Steering {
        let quarry =
            self.bodies[(self.steps / (5 * STEPS_PER_SECOND)) as usize % self.bodies.len()];
        let goal = if is_called { self.kennel } else { quarry.position };
        self.ground.go_to(
            &self.bodies[index],
            goal,
            &mut self.journeys[index],
            &mut self.scratch.search,
            DT,
        )
    }
}
