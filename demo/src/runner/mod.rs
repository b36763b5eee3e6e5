//! What the runner does once, for all scenes.
//!
//! A scene implements [`Scene`]. A [`Registration`] starts or loads it as a [`Simulation`], which
//! hides its type from the commands, and [`play()`] steps that while it records traces and GIFs.

mod chance;
mod hash;
mod play;
mod save;
mod scene;
mod settings;
mod simulation;
mod threads;
mod timing;

pub use chance::Chance;
pub use play::{Recorders, play, seconds_to_film};
pub use scene::{About, Agent, Scene};
pub use settings::{BadSetting, Overrides, Settings, within};
pub use simulation::{Registration, Setup, Simulation};
pub use threads::with_threads;
pub use timing::Timing;
