//! The settings of the `rooms` scene.

use glam::IVec2;

use crate::runner::settings;

settings! {
    pub struct RoomsSettings {
        /// The pace: the simulated seconds in which one search could expand the whole map.
        pub sweep_seconds: f64 = 20.0 => 0.05..=3600.0,
        /// The start, as `[x, y]` on open ground. Without it, a corner room, or on your map a random cell.
        pub from: Option<IVec2> = None,
        /// The goal, in the same way.
        pub to: Option<IVec2> = None,
    }
}
