//! The settings of `ants`, and its built-in map.

use anyhow::Result;
use glam::{IVec2, Vec2, vec2};
use rand_pcg::Pcg64;

use super::food::FOOD_DISTANCES;
use super::pheromones::{TRAIL_DECAY, TRAIL_MOMENTUM};
use crate::files::MapFile;
use crate::runner::{BadSetting, settings};
use crate::scenes::world_map::WorldMap;

const SIZE: IVec2 = IVec2::new(66, 44);
/// Rectangles of wall: left, top, right and bottom, inclusive.
#[rustfmt::skip]
const WALLS: [[i32; 4]; 15] = [
    // The nest, with a gate to the east and one to the north.
    [4, 11, 21, 11], [25, 11, 28, 11], [4, 32, 28, 32], [4, 11, 4, 32], [28, 11, 28, 24], [28, 28, 28, 32],
    // The queen's chamber, and two more between it and the gates.
    [14, 11, 14, 15], [14, 19, 14, 24], [14, 28, 14, 32], [14, 22, 19, 22], [23, 22, 28, 22],
    // Rocks.
    [40, 6, 42, 12], [46, 20, 53, 22], [38, 31, 40, 37], [56, 32, 58, 34],
];
const QUEEN: Vec2 = vec2(8.5, 21.5);
const GARBAGE: Vec2 = vec2(5.5, 39.5);

settings! {
    pub struct AntsSettings {
        /// Workers at the start.
        pub workers: u32 = 40 => 0..=1000,
        /// Soldiers at the start. The queen lays eggs so as to keep their ratio to workers.
        pub soldiers: u32 = 8 => 0..=1000,
        /// Whether feeders pass food to other ants.
        pub feeding: bool = true,
        /// Whether cleaners remove bodies.
        pub cleaning: bool = true,
        /// The time between two eggs, up to 4,000 ants and bodies.
        pub lay_seconds: f32 = 6.0 => 1.0..=1e6,
        /// A worker's mean life.
        pub life_seconds: f32 = 480.0 => 1.0..=1e6,
        /// The time between two heaps of food, while less than five heaps' worth lies about.
        pub food_seconds: f32 = 30.0 => 1.0..=1e6,
        /// The time between two waves of intruders.
        pub wave_seconds: f32 = 110.0 => 1.0..=1e6,
        /// The intruders in a wave.
        pub wave_size: u32 = 4 => 0..=200,
        /// The weight of going somewhere, for an ant that follows no route.
        pub seek: f32 = 0.9 => 0.0..=100.0,
        /// The weight of wandering.
        pub wander: f32 = 0.1 => 0.0..=100.0,
        /// The decay of the food trail. More makes it narrower.
        pub decay: f32 = TRAIL_DECAY => 0.0..=100.0,
        /// The momentum of the food trail. More makes it last longer.
        pub momentum: f32 = TRAIL_MOMENTUM => 0.0..=1.0,
        /// The queen's position, as `[x, y]` on open ground. Without it, a built-in place, or on your map a
        /// random cell.
        queen: Option<Vec2> = None,
        /// The garbage site, in the same way.
        garbage: Option<Vec2> = None,
    }
}

impl AntsSettings {
    /// The map, and the positions of the queen and the garbage site.
    pub fn build_world(
        &self,
        file: Option<&MapFile>,
        random: &mut Pcg64,
    ) -> Result<(WorldMap, Vec2, Vec2)> {
        let map = WorldMap::read_or_build(file, SIZE, &WALLS)?;
        map.check_open([("queen", self.queen), ("garbage", self.garbage)])?;
        let queen = self.queen.map_or_else(
            || file.map_or(Ok(QUEEN), |file| map.random_open_position(file, random)),
            Ok,
        )?;
        let garbage = self.garbage.unwrap_or_else(|| match file {
            Some(_) => map.random_position_in_ring(queen, FOOD_DISTANCES, random),
            None => GARBAGE,
        });
        if !map.are_joined(queen, garbage) {
            let reason = format!("is {garbage}, and no path leads there from the queen");
            return Err(BadSetting { key: "garbage", reason }.into());
        }
        Ok((map, queen, garbage))
    }
}
