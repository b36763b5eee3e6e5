//! The scenes. To add one, implement [`Scene`](crate::runner::Scene) and
//! [`Interactive`](crate::runner::Interactive), and give it a line in [`ALL`].

mod ant_body;
mod ants;
pub mod arena;
mod battle;
mod city;
mod connect4;
mod crowd;
mod dice;
mod editing;
mod flock;
mod floors;
mod forage;
mod formations;
#[cfg(test)]
mod interaction_tests;
mod old_state;
mod rooms;
mod sheep;
mod stealth;
mod terrain;
mod units;
mod world_map;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::runner::Registration;

/// Every scene, in the order of the tour.
#[rustfmt::skip]
pub static ALL: &[Registration] = &[
    Registration::of::<city::City>(),
    Registration::of::<terrain::Terrain>(),
    Registration::of::<rooms::Rooms>(),
    Registration::of::<sheep::SheepScene>(),
    Registration::of::<flock::FlockScene>(),
    Registration::of::<crowd::CrowdScene>(),
    Registration::of::<floors::Floors>(),
    Registration::of::<forage::Forage>(),
    Registration::of::<ants::Colony>(),
    Registration::of::<formations::FormationScene>(),
    Registration::of::<arena::Arena>(),
    Registration::of::<stealth::Stealth>(),
    Registration::of::<connect4::ConnectFourScene>(),
    Registration::of::<dice::DiceRace>(),
    Registration::of::<battle::Battle>(),
];

/// Reads a scene's name on the command line. The help and the errors then list the scenes.
pub fn parser() -> impl TypedValueParser<Value = &'static Registration> {
    let names =
        ALL.iter().map(|scene| PossibleValue::new(scene.about.name).help(scene.about.title));
    PossibleValuesParser::new(names).try_map(|name| named(&name).ok_or("no such scene"))
}

pub fn named(name: &str) -> Option<&'static Registration> {
    ALL.iter().find(|scene| scene.about.name == name)
}
