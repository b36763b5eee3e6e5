//! One ant. Food and health are whole numbers, so that the books balance exactly.

use npcraft_behavior_tree::State;
use npcraft_navigation::UnitId;
use serde::{Deserialize, Serialize};

use super::scents::Scent;
use crate::scenes::crawler::{Crawler, Patience};

/// What the social stomach holds: food for others.
pub const STOMACH: u32 = 3600;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Caste {
    Queen,
    Soldier,
    Worker,
}

/// Only a worker has one.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Job {
    Idle,
    Scavenger,
    Feeder,
    Cleaner,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Life {
    Living,
    Dead { since: u32, state: Remains },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Remains {
    Lying,
    Carried,
    AtGarbage,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ant {
    pub id: u64,
    pub caste: Caste,
    pub job: Job,
    pub life: Life,
    pub mind: State,
    pub crawler: Crawler,
    /// Its own food. It starves at zero.
    pub energy: u32,
    pub stomach: u32,
    pub health: u32,
    /// The steps that a worker has left.
    pub span: u32,
    /// The steps for which it still counts as attacked.
    pub shock: u32,
    /// The steps since it left the source of the trail that it lays, if it lays one.
    pub trail_age: Option<u32>,
    /// The id of the body that it carries.
    pub load: Option<u64>,
    /// It has one only while it walks to the garbage site. Otherwise it crawls by scent.
    pub unit: Option<UnitId>,
    pub patience: Patience,
}

impl Caste {
    pub fn name(self) -> &'static str {
        ["queen", "soldier", "worker"][self as usize]
    }

    pub fn full_health(self) -> u32 {
        [1200, 100, 40][self as usize]
    }

    pub fn full_energy(self) -> u32 {
        [18_000, 3600, 2400][self as usize]
    }

    /// The energy that one step takes.
    pub fn appetite(self) -> u32 {
        [4, 1, 1][self as usize]
    }

    /// How strongly it writes. A call that is ten times as strong is heard over another from
    /// 2.3 ÷ decay cells further away.
    pub fn strength(self, scent: Scent) -> f32 {
        match (self, scent) {
            (Self::Queen, Scent::Hunger | Scent::Threat) => 1000.0,
            (Self::Soldier, Scent::Hunger | Scent::Threat | Scent::Death) => 3.0,
            (Self::Soldier | Self::Worker, Scent::Home) => 0.1,
            _ => 1.0,
        }
    }
}

impl Ant {
    pub fn is_alive(&self) -> bool {
        self.life == Life::Living
    }

    pub fn is_hungry(&self) -> bool {
        self.is_alive() && self.energy < self.caste.full_energy() / 2
    }

    pub fn remains(&self) -> Option<Remains> {
        match self.life {
            Life::Living => None,
            Life::Dead { state, .. } => Some(state),
        }
    }

    pub fn set_remains(&mut self, remains: Remains) {
        if let Life::Dead { state, .. } = &mut self.life {
            *state = remains;
        }
    }

    /// Eats as much of `food` as it has room for, and returns that.
    pub fn eat(&mut self, food: u32) -> u32 {
        let eaten = food.min(self.caste.full_energy().saturating_sub(self.energy));
        self.energy += eaten;
        eaten
    }
}
