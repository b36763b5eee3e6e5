//! Local avoidance: from each unit's preferred velocity to one that hits nothing.
//!
//! | file | holds |
//! |---|---|
//! | `intent` | a unit's preferred velocity, and its rank |
//! | `sensing` | its contacts, and the sidestep around collisions to come |
//! | `pushing` | the velocities, by priority inheritance |
//!
//! Reciprocal methods such as ORCA share the avoiding between two equals, and so both slow down until a
//! door locks up. Here the units are strictly ranked, and the lower gets out of the way of the higher.

mod intent;
mod pushing;
mod sensing;

use alloc::vec::Vec;

use crate::map::Map;
use crate::state::UnitState;
use crate::threads;
use crate::units::Handles;
use crate::world::World;
use intent::Intent;
pub(crate) use intent::rank;
pub(crate) use pushing::Motion;
use pushing::{Resolver, Workspace};
pub(crate) use sensing::Lookout;
use sensing::Sensed;

/// No two units come nearer than this share of their summed radii. They try to keep all of it, and the
/// rest is the slack that lets a packed crowd move.
pub(crate) const CONTACT: f32 = 0.9;
/// No unit comes nearer to a wall than this share of its radius. The slack lets it through a door of its
/// own width.
pub(crate) const WALL_CONTACT: f32 = 0.94;

/// The units that one thread senses for at a time.
const CHUNK: usize = 128;

/// Scratch.
#[derive(Debug, Clone, Default)]
pub(crate) struct Avoidance {
    /// By unit. That of a unit that is not awake is the default.
    intents: Vec<Intent>,
    /// By unit.
    motions: Vec<Motion>,
    /// The units that move or want to, and their ranks from the lowest up.
    movers: Vec<usize>,
    ranks: Vec<u64>,
    /// For each [`CHUNK`] of the movers.
    sensed: Vec<Sensed>,
    workspace: Workspace,
}

impl Avoidance {
    /// Chooses the velocities of the units that want to move, and of those that they push.
    pub fn run<M: Map>(
        &mut self,
        world: &World<'_, M>,
        handles: &Handles,
        states: &[UnitState],
        awake: &[usize],
    ) {
        let Self { intents, motions, movers, ranks, sensed, workspace } = self;
        for unit in workspace.resolved.drain(..).chain(movers.drain(..)) {
            (intents[unit], motions[unit]) = Default::default();
        }
        intents.resize(intents.len().max(states.len()), Intent::default());
        motions.resize(intents.len(), Motion::default());

        ranks.clear();
        for &unit in awake {
            if let Some(intent) = Intent::of(world, handles, unit, &states[unit]) {
                (intents[unit], motions[unit].mover) = (intent, Some(movers.len() as u32));
                movers.push(unit);
                ranks.push(rank(unit, &world.bodies[unit], &states[unit]));
            }
        }
        ranks.sort_unstable();

        let count = movers.len().div_ceil(CHUNK);
        sensed.resize_with(sensed.len().max(count), Sensed::default);
        threads::for_each(&mut sensed[..count], |chunk, sensed| {
            sensed.clear();
            movers
                .iter()
                .skip(chunk * CHUNK)
                .take(CHUNK)
                .for_each(|&unit| sensed.sense(world, intents, unit));
        });

        let mut resolver = Resolver { world, intents, motions, sensed, workspace };
        ranks.iter().rev().for_each(|&rank| resolver.resolve_root(intent::unit_of(rank)));
    }

    /// The units that the last run gave a velocity.
    pub fn resolved(&self) -> impl Iterator<Item = (usize, &Motion)> {
        self.workspace.resolved.iter().map(|&unit| (unit, &self.motions[unit]))
    }
}
