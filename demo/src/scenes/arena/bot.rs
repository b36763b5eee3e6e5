//! One bot, and what its weapons do.

use anyhow::Result;
use glam::{IVec2, Vec2};
use npcraft_navigation::{Layers, Navigator, Unit, UnitId};
use npcraft_steering::Body;
use npcraft_utility_ai::ReasonerState;
use npcraft_utility_ai::senses::{Eye, Knowledge};
use npcraft_utility_ai::shooter::{Fighter, Temper, Weapon};
use serde::{Deserialize, Serialize};

use super::mind::Rules;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Team {
    Blue,
    Red,
}

impl Team {
    pub fn name(self) -> &'static str {
        ["blue", "red"][self as usize]
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bot {
    /// A bot that comes back to life gets a new one.
    pub id: u64,
    pub team: Team,
    /// It has one while it lives.
    pub unit: Option<UnitId>,
    /// Where its unit has moved it, and the way that it looks.
    pub body: Body,
    pub fighter: Fighter,
    pub knowledge: Knowledge,
    pub state: ReasonerState,
    /// The index of the task that it ran last.
    pub task: Option<usize>,
    /// For a bot that picks at random: the steps until it does so again.
    pub whim: u32,
    /// Where it explores or flees to.
    pub goal: Option<Vec2>,
    /// The steps until it can strike again or, once it is dead, until it comes back.
    pub delay: u32,
}

impl Bot {
    /// It has a club, and knows nothing.
    pub fn new(
        id: u64,
        team: Team,
        place: Vec2,
        seed: u64,
        rules: &Rules,
        navigator: &mut Navigator,
    ) -> Result<Self> {
        let mut fighter = Fighter::new(100.0, Temper::default())?;
        fighter.pick_up(Weapon::CLUB, 0);
        let mut bot = Self {
            id,
            team,
            unit: None,
            body: Body { radius: 0.4, max_acceleration: 20.0, ..Body::at(place) },
            fighter,
            knowledge: rules.perception.senses.new_knowledge(),
            state: rules.minds[team as usize].reasoner.new_state(seed),
            task: None,
            whim: 0,
            goal: None,
            delay: 0,
        };
        bot.unit = Some(navigator.add(bot.to_unit())?);
        Ok(bot)
    }

    /// Its body, for the navigator. It makes way only for its own side.
    pub fn to_unit(&self) -> Unit {
        let Body { position, velocity, radius, max_speed, max_acceleration, heading } = self.body;
        let mut unit = Unit::new(position, radius, max_speed).with_heading(heading);
        unit.velocity = velocity;
        unit.with_max_acceleration(max_acceleration)
            .with_layers(Layers::team(1 << self.team as u32))
    }

    pub fn is_alive(&self) -> bool {
        self.fighter.health() > 0.0
    }

    pub fn eye(&self) -> Eye {
        Eye::new(self.body.position, self.body.heading)
    }

    pub fn cell(&self) -> IVec2 {
        self.body.position.floor().as_ivec2()
    }

    /// Takes in hand the strongest gun that is loaded, or else the strongest melee weapon.
    pub fn arm(&mut self, with_gun: bool) -> Option<Weapon> {
        let usable = self.fighter.weapons().iter().filter(|(weapon, rounds)| match with_gun {
            true => weapon.is_gun() && *rounds > 0,
            false => !weapon.is_gun(),
        });
        let best =
            usable.map(|carried| carried.0).max_by(|a, b| a.strength().total_cmp(&b.strength()))?;
        self.fighter.equip(best).then_some(best)
    }
}

/// What a weapon does in this game.
pub struct Punch {
    pub damage: f32,
    /// From one blow to the next.
    pub steps: u32,
    /// In cells.
    pub range: f32,
    /// How many come with the weapon, or in a box of ammunition.
    pub rounds: u32,
}

impl Punch {
    pub fn of(weapon: Weapon) -> Self {
        let (damage, steps, range, rounds) = match weapon {
            Weapon::PISTOL => (16.0, 5, 9.0, 10),
            Weapon::ASSAULT_RIFLE => (8.0, 2, 10.0, 20),
            Weapon::ROCKET_LAUNCHER => (55.0, 12, 11.0, 4),
            melee => (0.35 * melee.strength(), 6, 1.4, 0),
        };
        Self { damage, steps, range, rounds }
    }
}
