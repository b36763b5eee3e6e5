//! What can be set in the battle.

use serde::{Deserialize, Serialize};

use crate::runner::{BadSetting, Settings, within};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BattleSettings {
    /// Soldiers, both sides together. The built-in map grows with them.
    pub count: u32,
    /// The most soldiers in a squad.
    pub squad_size: u32,
    /// What a blow takes of 100 health, on average.
    pub damage: f32,
    /// From one wall's fall to the next. At 0 none falls.
    pub breach_seconds: f64,
    /// From one of a squad's decisions to the next. In each step that share of them decides.
    pub decision_seconds: f64,
    /// What a step may spend on the index, in expansions for every 1,000 cells of the map.
    pub index_budget: u32,
}

impl Default for BattleSettings {
    fn default() -> Self {
        Self {
            count: 600,
            squad_size: 20,
            damage: 3.0,
            breach_seconds: 10.0,
            decision_seconds: 2.0,
            index_budget: 15,
        }
    }
}

impl Settings for BattleSettings {
    fn check(&self) -> Result<(), BadSetting> {
        within("count", self.count, 2..=200_000)?;
        within("squad_size", self.squad_size, 1..=100)?;
        within("damage", self.damage, 0.0..=100.0)?;
        within("breach_seconds", self.breach_seconds, 0.0..=3600.0)?;
        within("decision_seconds", self.decision_seconds, 0.05..=60.0)?;
        within("index_budget", self.index_budget, 0..=10_000)
    }
}
