//! The settings of the `sheep` scene.

use glam::Vec2;

use crate::runner::settings;

settings! {
    pub struct SheepSettings {
        /// Sheep. Over 100 need `--map`.
        pub count: u32 = 30 => 0..=1000,
        /// When the dog goes to its kennel, and the sheep are called to the pen.
        pub call_seconds: f32 = 14.0 => 0.0..=1e6,
        /// The centre of the pen, as `[x, y]` on open ground. Without it, a built-in place, or on your map a
        /// random cell.
        pub pen: Option<Vec2> = None,
    }
}
