//! The things that lie about, and come back some time after they are taken.

use anyhow::Result;
use glam::Vec2;
use npcraft_utility_ai::shooter::Weapon;
use serde::{Deserialize, Serialize};

use super::bot::{Bot, Punch};
use super::mind::{AMMO, HEALTH_PACK, WEAPON};

const HEALING: f32 = 50.0;
const AWAY_STEPS: u32 = 150;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Item {
    HealthPack,
    Ammo,
    Weapon(Weapon),
}

/// What the arena holds for every two bots.
pub const STOCK: [Item; 11] = [
    Item::HealthPack,
    Item::HealthPack,
    Item::HealthPack,
    Item::Ammo,
    Item::Ammo,
    Item::Ammo,
    Item::Weapon(Weapon::KNIFE),
    Item::Weapon(Weapon::SWORD),
    Item::Weapon(Weapon::PISTOL),
    Item::Weapon(Weapon::ASSAULT_RIFLE),
    Item::Weapon(Weapon::ROCKET_LAUNCHER),
];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pickup {
    pub item: Item,
    pub place: Vec2,
    /// The steps until it is back.
    pub away: u32,
}

impl Pickup {
    pub fn tag(&self) -> usize {
        match self.item {
            Item::HealthPack => HEALTH_PACK,
            Item::Ammo => AMMO,
            Item::Weapon(_) => WEAPON,
        }
    }

    pub fn give_to(&mut self, bot: &mut Bot) -> Result<()> {
        self.away = AWAY_STEPS;
        match self.item {
            Item::HealthPack => bot.fighter.heal(HEALING)?,
            Item::Weapon(weapon) => bot.fighter.pick_up(weapon, Punch::of(weapon).rounds),
            Item::Ammo => {
                for (weapon, _) in bot.fighter.weapons().to_vec() {
                    bot.fighter.pick_up(weapon, Punch::of(weapon).rounds);
                }
            }
        }
        bot.arm(true).or_else(|| bot.arm(false));
        Ok(())
    }
}
