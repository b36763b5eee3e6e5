//! The settings of the `city` scene.

use glam::{IVec2, ivec2};

use crate::runner::settings;

pub const STEPS_PER_SECOND: u32 = 20;

settings! {
    pub struct CitySettings {
        /// Units with goals of their own.
        pub walkers: u32 = 30 => 0..=10_000,
        /// Units that share one goal, the fair.
        pub crowd: u32 = 300 => 0..=100_000,
        /// Units that need streets two cells wide.
        pub trucks: u32 = 2 => 0..=100,
        /// The top speed, in cells a second. The crowd is up to 40% slower.
        pub speed: f32 = 6.0 => 0.0..=100.0,
        /// How often each walker and truck gets an order: a new goal if it needs one, or else the same again.
        pub plans_per_second: u32 = 4 => 1..=STEPS_PER_SECOND,
        /// The most barriers at one time.
        pub barriers: u32 = 16 => 0..=1000,
        /// A barrier's mean lifetime.
        pub barrier_seconds: f64 = 4.0 => 0.1..=3600.0,
        /// The most doors.
        pub doors: u32 = 10 => 0..=1000,
        /// How long a door stays open, and how long shut.
        pub door_seconds: f64 = 3.0 => 0.1..=3600.0,
        /// The width and height of the generated map, in cells. An even side loses one.
        pub size: IVec2 = ivec2(83, 47) => 15..=1024,
    }
}
