//! The settings of the `stealth` scene.

use crate::runner::settings;

settings! {
    pub struct StealthSettings {
        /// Guards.
        pub guards: u32 = 5 => 0..=40,
        /// The scheduler's budget: how many guards think in one step.
        pub turns: u32 = 2 => 1..=40,
        /// The hits after which the intruder is caught.
        pub health: u32 = 30 => 1..=1000,
        /// Whether a script plays the intruder until the user does. If not, the intruder waits at the entrance.
        pub script: bool = true,
        /// How long the script waits after its stones, before it shows itself.
        pub lure_seconds: f32 = 5.0 => 0.0..=3600.0,
    }
}
