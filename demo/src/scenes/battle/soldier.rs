//! A soldier, and the one tree that all of them run in every step.

use std::sync::LazyLock;

use glam::Vec2;
use npcraft_behavior_tree::{
    Behavior, Context, State, Status, Tree, action, condition, force_success, reactive_selector,
    reactive_sequence,
};
use npcraft_formations::Formation;
use npcraft_navigation::{Layers, Order, Unit, UnitId};
use npcraft_pathfinding::{Grid, LiveMap, line_of_sight};
use npcraft_steering::{Agent, Body, Near, NeighbourGrid};
use serde::{Deserialize, Serialize};

use super::{Battle, STEPS_PER_SECOND};

pub const FULL_HEALTH: f32 = 100.0;
/// In cells, and cells a second. A soldier fits through a gap of one cell.
pub const RADIUS: f32 = 0.4;
pub const SPEED: f32 = 3.0;
/// In cells a second squared: what its formation plans with. Saves hold this value, and loading checks it.
const ACCELERATION: f32 = 6.0;
/// How far it sees an enemy, and how far it can strike one.
pub const SIGHT: f32 = 5.0;
const RANGE: f32 = 2.5;
/// It looks around this many times a second, and can strike on every other look.
const LOOKS_PER_SECOND: u64 = 2;

#[derive(Serialize, Deserialize)]
pub struct Soldier {
    pub id: u32,
    pub squad: u32,
    pub side: u8,
    pub unit: UnitId,
    /// Where its unit has moved it.
    pub body: Body,
    pub health: f32,
    /// Where it last saw an enemy.
    pub enemy: Option<Vec2>,
    /// The velocity that its formation asks for. It has none while it is stuck.
    pub to_slot: Option<Vec2>,
    pub is_falling_back: bool,
    pub mind: State,
    /// Whom it has struck in this step, by their place among the enemy.
    #[serde(skip)]
    pub blow: Option<u32>,
}

impl Soldier {
    /// Whether a battle on this map could have left it and its unit so.
    pub fn is_sound(&self, unit: &Unit, map: &LiveMap) -> bool {
        let Self { body, health, enemy, to_slot, .. } = self;
        let is_open = |place: Vec2| map.is_open(place.floor().as_ivec2());
        let is_possible = |velocity: Vec2| velocity.length() <= 2.0 * SPEED;
        *body == Body { velocity: body.velocity, ..new_body(body.position, self.side.into()) }
            && *unit == new_unit(body, self.side).with_heading(unit.heading)
            && is_open(body.position)
            && is_possible(body.velocity)
            && to_slot.is_none_or(is_possible)
            && enemy.is_none_or(|enemy| enemy.distance(body.position) <= 3.0 * SIGHT)
            && (0.0..=FULL_HEALTH).contains(health)
    }
}

/// At rest, and facing the other side.
pub fn new_body(position: Vec2, side: usize) -> Body {
    let heading = if side == 0 { Vec2::X } else { Vec2::NEG_X };
    let max_acceleration = ACCELERATION;
    Body { radius: RADIUS, max_speed: SPEED, max_acceleration, heading, ..Body::at(position) }
}

/// A body, for the navigator. It makes way only for its own side.
pub fn new_unit(body: &Body, side: u8) -> Unit {
    let mut unit = Unit::new(body.position, RADIUS, SPEED).with_heading(body.heading);
    unit.velocity = body.velocity;
    unit.with_layers(Layers::team(if side == 0 { 0b01 } else { 0b10 }))
}

impl Agent for Soldier {
    type Vector = Vec2;

    fn position(&self) -> Vec2 {
        self.body.position
    }

    fn velocity(&self) -> Vec2 {
        self.body.velocity
    }

    fn radius(&self) -> f32 {
        self.body.radius
    }

    fn max_speed(&self) -> f32 {
        self.body.max_speed
    }
}

/// What a soldier's tree may see and do in one step.
pub struct Turn<'a> {
    body: Body,
    to_slot: Option<Vec2>,
    is_falling_back: bool,
    /// The number of the step, plus the soldier's id: so not all look around at once.
    beat: u64,
    map: &'a LiveMap,
    formation: &'a Formation,
    enemies: &'a NeighbourGrid,
    /// Whom it has seen in this very step.
    target: Option<u32>,

    pub enemy: Option<Vec2>,
    pub blow: Option<u32>,
    pub order: Order,
}

impl Context for Turn<'static> {
    type Of<'a> = Turn<'a>;
}

pub static MIND: LazyLock<Tree<Turn>> = LazyLock::new(|| {
    let melee = reactive_sequence([
        when("in range", |turn| turn.is_within(RANGE)),
        act("strike", |turn| turn.strike()),
    ]);
    let charge = reactive_sequence([
        when("in sight", |turn| turn.enemy.is_some() && !turn.is_falling_back),
        act("close in", |turn| turn.close_in()),
    ]);
    let straggle = reactive_sequence([
        when("lost", |turn| turn.to_slot.is_none()),
        act("rejoin its squad", |turn| turn.rejoin()),
    ]);
    let duty = reactive_selector([
        melee.named("melee"),
        charge.named("charge"),
        straggle.named("straggle"),
        act("keep its slot", |turn| turn.keep_slot()),
    ]);
    let watch = reactive_sequence([
        when("time to look", |turn| turn.is_due(LOOKS_PER_SECOND)),
        act("look", |turn| turn.look()),
    ]);
    let parts = [force_success(watch.named("watch")).named("if it can"), duty.named("duty")];
    Tree::new(reactive_sequence(parts).named("soldier")).expect("the tree is within the limits")
});

impl<'a> Turn<'a> {
    pub fn new(soldier: &Soldier, battle: &'a Battle) -> Self {
        let side = usize::from(soldier.side);
        Self {
            body: soldier.body,
            to_slot: soldier.to_slot,
            is_falling_back: soldier.is_falling_back,
            beat: battle.steps + u64::from(soldier.id),
            map: &battle.land.map,
            formation: &battle.squads[soldier.squad as usize].formation,
            enemies: &battle.sides[1 - side],
            target: None,
            enemy: soldier.enemy,
            blow: None,
            order: Order::Stop,
        }
    }

    fn is_due(&self, times_a_second: u64) -> bool {
        self.beat.is_multiple_of(u64::from(STEPS_PER_SECOND) / times_a_second)
    }

    fn is_within(&self, range: f32) -> bool {
        self.enemy.is_some_and(|enemy| enemy.distance_squared(self.body.position) <= range * range)
    }

    fn look(&mut self) {
        let (here, cell) = (self.body.position, |place: Vec2| place.floor().as_ivec2());
        let enemies = self.enemies.within(Near::new(here, SIGHT));
        let nearest = (enemies.min_by_key(|other| (other.distance_squared.to_bits(), other.index)))
            .filter(|other| line_of_sight(self.map, cell(here), cell(other.position)));
        (self.enemy, self.target) =
            nearest.map(|other| (other.position, other.index as u32)).unzip();
    }

    fn strike(&mut self) {
        self.blow = self.target.filter(|_| self.is_due(1));
        match self.is_falling_back {
            true => self.keep_slot(),
            false => self.order = Order::Hold,
        }
    }

    fn close_in(&mut self) {
        self.order =
            self.enemy.map_or(Order::Stop, |point| Order::Approach { point, range: RANGE / 2.0 });
    }

    fn rejoin(&mut self) {
        self.order = Order::Approach { point: self.formation.anchor().position(), range: RANGE };
    }

    fn keep_slot(&mut self) {
        self.order = self.to_slot.map_or(Order::Stop, Order::Steer);
    }
}

fn when(name: &str, holds: fn(&Turn) -> bool) -> Behavior<Turn<'static>> {
    condition(move |turn: &Turn| holds(turn)).named(name)
}

/// A deed that always succeeds.
fn act(name: &str, deed: fn(&mut Turn)) -> Behavior<Turn<'static>> {
    let run = move |turn: &mut Turn| {
        deed(turn);
        Status::Success
    };
    action(run).named(name)
}
