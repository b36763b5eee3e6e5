//! The settings of `forage`, and its built-in map.

use anyhow::Result;
use glam::{IVec2, Vec2, vec2};
use rand_pcg::Pcg64;

use crate::files::MapFile;
use crate::runner::settings;
use crate::scenes::world_map::WorldMap;

const SIZE: IVec2 = IVec2::new(60, 40);
/// Rectangles of wall: left, top, right and bottom, inclusive.
const WALLS: [[i32; 4]; 4] =
    [[18, 10, 19, 27], [12, 10, 19, 11], [32, 0, 33, 17], [42, 16, 43, 31]];
const NEST: Vec2 = vec2(7.5, 20.5);
const FOOD: Vec2 = vec2(52.5, 22.5);

settings! {
    pub struct ForageSettings {
        /// Ants. A picture shows the first 2,000.
        pub count: u32 = 50 => 0..=1_000_000,
        /// The centre of the nest, as `[x, y]` on open ground. Without it, a built-in place, or on your map a
        /// random cell.
        nest: Option<Vec2> = None,
        /// The centre of the food, in the same way.
        food: Option<Vec2> = None,
        /// Where the nest is from `move_seconds` on.
        pub moved_nest: Option<Vec2> = None,
        /// Where the food is from `move_seconds` on.
        pub moved_food: Option<Vec2> = None,
        /// When the nest and the food move.
        pub move_seconds: f32 = 200.0 => 0.0..=1e6,
        /// The weight of climbing the trail.
        pub seek: f32 = 0.9 => 0.0..=100.0,
        /// The weight of wandering.
        pub wander: f32 = 0.1 => 0.0..=100.0,
        /// How far an ant senses pheromone, in cells.
        pub range: f32 = 3.0 => 1.0..=10.0,
        /// An ant deposits e^(−fade × the seconds since it left its source).
        pub fade: f32 = 0.15 => 0.0..=100.0,
        /// The decay of the one propagation in each step. More makes a trail narrower.
        pub decay: f32 = 2.0 => 0.0..=100.0,
        /// The momentum of that propagation. A trail evaporates at about 10 × (1 − momentum) a second. Keep
        /// `fade` above that, or the fresh end of a trail is its strongest.
        pub momentum: f32 = 0.998 => 0.0..=1.0,
        /// Whether ants lay a constant amount and climb to the strongest neighbouring cell. They then circle on
        /// their own trails.
        pub naive: bool = false,
    }
}

impl ForageSettings {
    /// The map, and the positions of the nest and the food.
    pub fn build_world(
        &self,
        file: Option<&MapFile>,
        random: &mut Pcg64,
    ) -> Result<(WorldMap, Vec2, Vec2)> {
        let map = WorldMap::read_or_build(file, SIZE, &WALLS)?;
        map.check_open([
            ("nest", self.nest),
            ("food", self.food),
            ("moved_nest", self.moved_nest),
            ("moved_food", self.moved_food),
        ])?;
        let Some(file) = file else {
            return Ok((map, self.nest.unwrap_or(NEST), self.food.unwrap_or(FOOD)));
        };
        let nest = self.nest.map_or_else(|| map.random_open_position(file, random), Ok)?;
        let food = (self.food).unwrap_or_else(|| map.random_reachable_position(nest, random));
        Ok((map, nest, food))
    }
}
