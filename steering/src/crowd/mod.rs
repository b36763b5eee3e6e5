//! Crowd avoidance: each agent takes the velocity nearest to the one it prefers that hits nobody.
//!
//! | file | holds |
//! |---|---|
//! | `orca` | the velocities that keep one agent clear of another |
//! | `program` | the best velocity within all such limits |
//! | `manners` | what keeps a crowd from locking up: right of way, lanes, and a sidestep |
//! | `stack` | parting agents that start on one spot |
//! | `view` | how far each agent looks |
//! | `snapshot` | the crowd at the start of a step, sorted by cell |
//! | `meeting` | the limits and pulls from all of an agent's neighbours |
//! | `lanes`, `wide` | the same with vector instructions |
//! | `decision` | one agent's step, from those parts |

mod decision;
mod lanes;
mod manners;
mod meeting;
mod orca;
mod program;
mod snapshot;
mod stack;
mod view;
mod wide;

use alloc::vec::Vec;

use glam::Vec2;

use crate::settings::with_methods;
use crate::{Agent, Error, Walls, check, simd, threads};
pub use decision::CrowdDecision;
use decision::{Choice, Pace};
use manners::Temper;
pub use program::HalfPlane;
use snapshot::Snapshot;

/// The agents that one thread takes at a time.
const CHUNK: usize = 256;

/// The settings of a [`Crowd`]. They are times, so the defaults suit any unit of length.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Avoidance {
    /// How many seconds ahead agents keep clear of each other: more than zero, and 0.75 by default.
    /// More swerves earlier, and is timid in a throng.
    pub horizon: f32,
    /// A longer step counts as this many seconds, so that a pause scatters nobody: more than zero, and
    /// 0.2 by default. Raise it if your steps are longer.
    pub max_dt: f32,
}

impl Default for Avoidance {
    fn default() -> Self {
        Self { horizon: 0.75, max_dt: 0.2 }
    }
}

with_methods!(Avoidance { with_horizon => horizon: f32, with_max_dt => max_dt: f32 });

/// One agent's wish, and its memory of being held up. Keep it with the agent, from frame to frame.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Intent {
    /// The velocity that it would take if it were alone. Set it before each step.
    pub preferred: Vec2,
    temper: Temper,
}

impl Intent {
    /// That of an agent that joins.
    pub fn new(preferred: Vec2) -> Self {
        Self { preferred, temper: Temper::default() }
    }

    /// How much the agent has lately been held up, from 0 to 1.
    pub fn blocked(&self) -> f32 {
        self.temper.blocked
    }
}

/// Keeps agents out of each other and out of walls, on a plane. It is scratch space: keep it between
/// frames, and it allocates nothing. Agents may join, leave or change between any two steps.
///
/// If all move by their [`velocity`](Self::velocity), then no two come nearer than 90% of their summed
/// radii, and none comes nearer to a wall than 94% of its radius. Those that start nearer part.
///
/// An agent that prefers to stand makes way for others. One whose top speed is zero does not.
/// Acceleration is not limited, since that would break the promise above.
#[derive(Debug, Clone, Default)]
pub struct Crowd {
    is_baseline: bool,
    snapshot: Snapshot,
    pace: Pace,
    chunks: Vec<Chunk>,
    /// By index.
    choices: Vec<Choice>,
}

#[derive(Debug, Clone)]
struct Chunk {
    decision: CrowdDecision,
    choices: [Choice; CHUNK],
}

impl Crowd {
    /// An empty crowd.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses only the vector instructions that the program was compiled for. The results are the same.
    #[must_use]
    pub fn with_baseline_simd(self, is_baseline: bool) -> Self {
        Self { is_baseline, ..self }
    }

    /// Chooses each agent's [`velocity`](Self::velocity) for the next `dt` seconds. `intents` has an
    /// item for each agent. Of two that are otherwise equal, the earlier in the list has right of way.
    ///
    /// # Errors
    /// [`Error::BadAgent`], after which the bad agents stand, unseen, and all others have their
    /// velocities. [`Error::BadValue`], [`Error::UnequalLengths`] or [`Error::TooMany`], after which all
    /// stand.
    pub fn step<A: Agent<Vector = Vec2> + Sync>(
        &mut self,
        avoidance: &Avoidance,
        walls: &Walls,
        agents: &[A],
        intents: &mut [Intent],
        dt: f32,
    ) -> Result<(), Error> {
        self.choices.clear();
        check::positive("horizon", avoidance.horizon)?;
        check::positive("max_dt", avoidance.max_dt)?;
        check::amount("dt", dt)?;
        check::count(agents.len())?;
        if agents.len() != intents.len() {
            return Err(Error::UnequalLengths { agents: agents.len(), intents: intents.len() });
        }
        self.pace = Pace { horizon: avoidance.horizon, dt: dt.min(avoidance.max_dt).max(1e-6) };
        let verdict = self.snapshot.take(agents, intents, self.pace);

        let (snapshot, pace, walkers) = (&self.snapshot, self.pace, self.snapshot.walkers());
        let level = simd::level(self.is_baseline);
        let new_chunk =
            || Chunk { decision: CrowdDecision::new(), choices: [Choice::default(); CHUNK] };
        self.chunks.resize_with(self.chunks.len().max(walkers.len().div_ceil(CHUNK)), new_chunk);
        threads::for_each_chunk(&mut self.chunks, 1, |number, chunks| {
            let Chunk { decision, choices } = &mut chunks[0];
            for (walker, choice) in walkers.iter().skip(number * CHUNK).zip(choices) {
                *choice = decision.make(snapshot, walker, walls, pace, Some(level));
            }
        });

        self.choices.resize(agents.len(), Choice::default());
        for (walker, &choice) in
            walkers.iter().zip(self.chunks.iter().flat_map(|chunk| &chunk.choices))
        {
            let index = walker.index as usize;
            self.choices[index] = choice;
            if dt == 0.0 {
                self.choices[index].velocity = walker.velocity;
                continue;
            }
            intents[index].temper = choice.temper;
            if dt > pace.dt {
                self.choices[index].velocity *= pace.dt / dt;
            }
        }
        verdict
    }

    /// The velocity that the last step chose for the agent with this index, or zero. Move the agent by
    /// `velocity * dt`: after a step that was too long, it has been scaled down to suit.
    #[inline]
    pub fn velocity(&self, index: usize) -> Vec2 {
        self.choices.get(index).map_or(Vec2::ZERO, |choice| choice.velocity)
    }

    /// How deep the agent was in any other, as the last step found them. It is zero if it was in none.
    #[inline]
    pub fn overlap(&self, index: usize) -> f32 {
        self.choices.get(index).map_or(0.0, |choice| choice.overlap)
    }

    /// The reasons for an agent's last velocity, for drawing. It works them out again, the plain way, and allocates.
    pub fn explain(&self, index: usize, walls: &Walls) -> Option<CrowdDecision> {
        self.choices.get(index)?;
        let walker =
            self.snapshot.walkers().iter().find(|walker| walker.index as usize == index)?;
        let mut decision = CrowdDecision::new();
        decision.make(&self.snapshot, walker, walls, self.pace, None);
        Some(decision)
    }
}
