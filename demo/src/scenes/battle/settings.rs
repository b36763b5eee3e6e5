//! The battle's settings, and its fixed time step.

use crate::runner::settings;

pub const STEPS_PER_SECOND: u32 = 20;
pub const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;

settings! {
    pub struct BattleSettings {
        /// Soldiers, both sides together. The built-in map has 20 cells for each.
        pub count: u32 = 600 => 2..=200_000,
        /// The most soldiers in a squad.
        pub squad_size: u32 = 20 => 1..=100,
        /// The mean damage of an attack. Full health is 100. At 0 the battle never ends.
        pub damage: f32 = 3.0 => 0.0..=100.0,
        /// The time between two breaches of a wall. At 0 there are none.
        pub breach_seconds: f64 = 10.0 => 0.0..=3600.0,
        /// The time between two decisions of a squad. The squads are staggered evenly over that time.
        pub decision_seconds: f64 = 2.0 => 0.05..=60.0,
        /// The budget for rebuilding the pathfinding index in each step, in node expansions per 1,000
        /// cells of the map.
        pub index_budget: u32 = 15 => 0..=10_000,
    }
}
