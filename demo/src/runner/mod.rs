//! The runner: settings, seeding, stepping, recording, saving and hashing, shared by all scenes.
//!
//! A scene implements [`Scene`]. Its [`Registration`] starts or loads it as a [`Simulation`], a
//! trait object that hides the scene's type from the commands. [`play()`] steps a simulation and
//! records its trace and GIF.

mod hash;
#[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only the window calls them"))]
mod hooks;
mod inspection;
#[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only the window reads it all"))]
mod interaction;
#[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only the window calls them"))]
mod interactive;
mod play;
mod rng_source;
mod save;
mod saved_state;
mod scene;
#[cfg(any(feature = "window", test))]
mod selection;
mod settings;
mod simulation;
mod stages;
mod threads;
mod timing;

pub use hooks::Hooks;
pub use inspection::Inspection;
pub(crate) use interaction::slider;
pub use interaction::{Command, Handle, Notice, Scale, Slider, SliderText};
pub use interactive::Interactive;
pub use play::{Recorders, gif_seconds, play};
pub use rng_source::RngSource;
pub use saved_state::SavedState;
pub use scene::{About, Agent, Scene};
#[cfg(any(feature = "window", test))]
pub use selection::{Input, Selection};
pub(crate) use settings::settings;
pub use settings::{BadSetting, Field, Overrides, Settings, within};
pub use simulation::{Registration, Setup, Simulation};
pub use stages::Stages;
pub use threads::with_threads;
pub use timing::Timing;
#[cfg(feature = "window")]
pub use {interaction::SliderState, simulation::DEFAULT_SEED};
