//! Headless tests of the plug-in, through its public API.

#![allow(clippy::type_complexity, reason = "queries and tables of cases are written out")]

mod baking;
mod common;
mod deciding;
mod faults;
mod files;
mod gizmos;
mod influence;
mod navigation;
mod obstacles;
mod properties;
mod schedule;
mod senses;
mod settings;
mod squads;
mod steering;
