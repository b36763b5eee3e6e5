//! Crowd avoidance: each agent takes the velocity nearest to the one it prefers that hits nobody.
//!
//! | file | holds |
//! |---|---|
//! | `orca` | the velocities that keep one agent clear of another |
//! | `program` | the best velocity within all such limits |
//! | `manners` | what keeps a crowd from locking up: right of way, lanes, and a sidestep |
//! | `stack` | parting agents that start on one spot |
//! | `pace` | each agent's time scale, from its radius and top speed |
//! | `view` | how far each agent looks |
//! | `snapshot` | the crowd at the start of a step, sorted by cell |
//! | `meeting` | the limits and pulls from all of an agent's neighbours |
//! | `lanes`, `wide` | the same with vector instructions |
//! | `decision` | one agent's step, from those parts |
//! | `intent` | what is kept of an agent between steps |

mod decision;
mod intent;
mod lanes;
mod manners;
mod meeting;
mod orca;
mod pace;
mod program;
mod snapshot;
mod stack;
mod view;
mod wide;

use alloc::vec::Vec;

use glam::Vec2;

use crate::settings::with_methods;
use crate::time::count_substeps;
use crate::{Agent, Body, Error, MAX_DT, Walls, check, scale, simd, threads};
use decision::Choice;
pub use decision::CrowdDecision;
pub use intent::Intent;
use pace::Timing;
pub use program::{HalfPlane, LinearProgram};
use snapshot::Snapshot;

/// The agents that one thread takes at a time.
const CHUNK: usize = 256;

/// The settings of a [`Crowd`]. The defaults suit agents of any size and speed.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Avoidance {
    /// How many seconds ahead agents keep clear of each other: more than zero. More swerves earlier, and is
    /// timid in a throng.
    ///
    /// By default each agent has its own time horizon: 2.25 × radius / top speed, which is 0.75 s for
    /// [`Body::at`], and at least three steps. The field then holds a marker near 0.75. A value that you
    /// set holds for all agents.
    pub horizon: f32,
    /// The longest substep, in seconds: more than zero, and [`MAX_DT`] by default. A step takes at most
    /// [`MAX_SUBSTEPS`](crate::MAX_SUBSTEPS). More allows longer steps, and is coarser.
    pub max_dt: f32,
}

impl Default for Avoidance {
    fn default() -> Self {
        Self { horizon: scale::HORIZON, max_dt: MAX_DT }
    }
}

with_methods!(Avoidance { with_horizon => horizon: f32, with_max_dt => max_dt: f32 });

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
    timing: Timing,
    chunks: Vec<Chunk>,
    /// By index.
    choices: Vec<Choice>,
    substeps: Substeps,
}

/// The agents during a long step, by index.
#[derive(Debug, Clone, Default)]
struct Substeps {
    bodies: Vec<Body>,
    intents: Vec<Intent>,
    /// Each one's displacement so far, and its overlap at the start.
    totals: Vec<(Vec2, f32)>,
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
    /// A long step is divided into substeps, and the velocity is the mean over those.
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
        let count = count_substeps(dt, avoidance.max_dt)?;
        check::count(agents.len())?;
        if agents.len() != intents.len() {
            return Err(Error::UnequalLengths { agents: agents.len(), intents: intents.len() });
        }
        self.timing = Timing { horizon: avoidance.horizon, dt: (dt / count as f32).max(1e-6) };
        if dt == 0.0 {
            let verdict = self.choose(walls, agents, intents);
            for walker in self.snapshot.walkers() {
                self.choices[walker.index as usize].velocity = walker.velocity;
            }
            return verdict;
        }
        let verdict = match count > 1 || dt > MAX_DT {
            true => self.choose_in_substeps(walls, agents, intents, count, dt),
            false => self.choose(walls, agents, intents),
        };
        for (index, (intent, choice)) in intents.iter_mut().zip(&mut self.choices).enumerate() {
            if self.snapshot.holds(index) {
                intent.temper = choice.temper;
                choice.velocity = intent.finish_step(&agents[index], choice.velocity, dt);
            }
        }
        verdict
    }

    /// Like [`choose`](Self::choose), on copies of the agents that it moves after each substep.
    fn choose_in_substeps(
        &mut self,
        walls: &Walls,
        agents: &[impl Agent<Vector = Vec2>],
        intents: &mut [Intent],
        count: u32,
        dt: f32,
    ) -> Result<(), Error> {
        let Substeps { mut bodies, intents: mut copies, mut totals } =
            core::mem::take(&mut self.substeps);
        bodies.clear();
        bodies.extend(agents.iter().map(Body::of));
        copies.clear();
        for (agent, intent) in agents.iter().zip(intents) {
            let mut copy = *intent;
            if dt > MAX_DT
                && check::agent(agent).and(check::vector("preferred", copy.preferred)).is_ok()
            {
                copy.preferred = intent.preferred_over(agent, dt);
            }
            copies.push(copy);
        }
        totals.clear();
        totals.resize(agents.len(), (Vec2::ZERO, 0.0));

        let mut verdict = Ok(());
        for substep in 0..count {
            verdict = verdict.and(self.choose(walls, &bodies, &copies));
            for index in (0..agents.len()).filter(|&index| self.snapshot.holds(index)) {
                let (choice, (displacement, overlap)) = (self.choices[index], &mut totals[index]);
                *displacement += choice.velocity * self.timing.dt;
                *overlap = if substep == 0 { choice.overlap } else { *overlap };
                bodies[index].position = agents[index].position() + *displacement;
                (bodies[index].velocity, copies[index].temper) = (choice.velocity, choice.temper);
            }
        }
        for (choice, &(displacement, overlap)) in self.choices.iter_mut().zip(&totals) {
            (choice.velocity, choice.overlap) = (displacement / dt, overlap);
        }
        self.substeps = Substeps { bodies, intents: copies, totals };
        verdict
    }

    /// Makes every agent's choice for one step of the current timing.
    fn choose<A: Agent<Vector = Vec2> + Sync>(
        &mut self,
        walls: &Walls,
        agents: &[A],
        intents: &[Intent],
    ) -> Result<(), Error> {
        let verdict = self.snapshot.take(agents, intents, self.timing);

        let (snapshot, timing, walkers) = (&self.snapshot, self.timing, self.snapshot.walkers());
        let level = simd::level(self.is_baseline);
        let new_chunk =
            || Chunk { decision: CrowdDecision::new(), choices: [Choice::default(); CHUNK] };
        self.chunks.resize_with(self.chunks.len().max(walkers.len().div_ceil(CHUNK)), new_chunk);
        threads::for_each_chunk(&mut self.chunks, 1, |number, chunks| {
            let Chunk { decision, choices } = &mut chunks[0];
            for (walker, choice) in walkers.iter().skip(number * CHUNK).zip(choices) {
                *choice = decision.make(snapshot, walker, walls, timing, Some(level));
            }
        });

        self.choices.clear();
        self.choices.resize(agents.len(), Choice::default());
        for (walker, &choice) in
            walkers.iter().zip(self.chunks.iter().flat_map(|chunk| &chunk.choices))
        {
            self.choices[walker.index as usize] = choice;
        }
        verdict
    }

    /// The velocity that the last step chose for the agent with this index, or zero. Move the agent by
    /// `velocity * dt`. Far from the origin it varies from step to step, so that the rounded positions
    /// advance at the right speed.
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
    /// After a long step they are those of the last substep.
    pub fn explain(&self, index: usize, walls: &Walls) -> Option<CrowdDecision> {
        self.choices.get(index)?;
        let walker =
            self.snapshot.walkers().iter().find(|walker| walker.index as usize == index)?;
        let mut decision = CrowdDecision::new();
        decision.make(&self.snapshot, walker, walls, self.timing, None);
        Some(decision)
    }
}
