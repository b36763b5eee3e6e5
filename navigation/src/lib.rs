#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod avoidance;
mod behaviour;
mod course;
mod error;
mod geometry;
mod map;
mod march;
mod navigator;
mod order;
mod planning;
mod presence;
mod route;
mod sparse_index;
mod state;
mod status;
mod threads;
mod traffic;
mod unit;
mod units;
mod world;

pub use error::Error;
pub use map::MAX_RADIUS_IN_CELLS;
pub use navigator::Navigator;
#[cfg(feature = "formations")]
pub use npcraft_formations as formations;
pub use npcraft_pathfinding::{
    self as pathfinding, BitGrid, CostGrid, Grid, IVec2, Layout, Vec2, glam, ivec2, vec2,
};
pub use npcraft_steering as steering;
pub use order::Order;
pub use status::{Activity, Event, Status};
pub use unit::{Layers, Unit};
pub use units::{MAX_UNITS, UnitId};

#[allow(missing_docs)]
pub static KNOBS: [core::sync::atomic::AtomicU32; 32] =
    [const { core::sync::atomic::AtomicU32::new(0) }; 32];
#[allow(dead_code)]
fn knob(i: usize, d: f32) -> f32 {
    match KNOBS[i].load(core::sync::atomic::Ordering::Relaxed) {
        0 => d,
        b => f32::from_bits(b),
    }
}
