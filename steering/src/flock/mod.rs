//! Flocking for very many agents at once. The rules are those of `behaviours/flocking.rs`.
//!
//! The agents are sorted by cell and copied into **blocks** of 16, which are the lanes of a vector.
//! The agents of a block are near each other, so they have nearly the same candidates for neighbours,
//! and each candidate is tested against all 16 in one go. Each lane adds up its own neighbours in the
//! sorted order, so the result is the same for any width of vector and any number of threads.

mod kernel;

use alloc::vec::Vec;

use fearless_simd::dispatch;
use glam::Vec2;

use crate::behaviours::flocking::sought;
use crate::neighbours::buckets::Buckets;
use crate::vector::fanned;
use crate::{Agent, Error, Flocking, Steering, Vector, check, simd, threads};
use kernel::{LANES, Wishes};

/// The blocks that one thread takes at a time.
const CHUNK: usize = 64;

/// Works out [`Flocking`] for a whole flock, with vector instructions, and with the feature `rayon`
/// on threads. It is scratch space: keep it between frames, and it allocates nothing.
///
/// It equals [`Flocking::steer`] within rounding, but for one thing that only a list allows: agents
/// on the very same spot are pushed apart, each in a direction that comes from its index.
#[derive(Debug, Clone, Default)]
pub struct Flock<V = Vec2> {
    is_baseline: bool,
    buckets: Buckets,
    /// In the order of the buckets.
    boids: Vec<Boid<V>>,
    wishes: Vec<Wishes>,
    /// The place of each agent in that order.
    places: Vec<u32>,
}

/// What the rules need of an agent.
#[derive(Debug, Clone, Copy, Default)]
struct Boid<V> {
    position: V,
    velocity: V,
    sought: V,
    max_speed: f32,
}

impl<V: Vector> Flock<V> {
    /// An empty flock.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses only the vector instructions that the program was compiled for. The results are the same.
    #[must_use]
    pub fn with_baseline_simd(self, is_baseline: bool) -> Self {
        Self { is_baseline, ..self }
    }

    /// Works out the [wish](Self::wish) of every agent, with all the others as its neighbours.
    ///
    /// # Errors
    /// [`Error::BadAgent`], after which all the sound agents have their wishes. [`Error::BadValue`] or
    /// [`Error::TooMany`], after which nobody has.
    pub fn steer<A: Agent<Vector = V> + Sync>(
        &mut self,
        rules: &Flocking,
        agents: &[A],
        target: Option<V>,
    ) -> Result<(), Error> {
        self.places.clear();
        rules.check(target)?;
        check::count(agents.len())?;
        // A little wider, since the test of distance rounds.
        self.buckets
            .sort(agents.len(), rules.range * 1.0001, |index| check::position_of(&agents[index]));
        let (buckets, order) = (&self.buckets, self.buckets.order());
        threads::fill(&mut self.boids, order.len(), |place| {
            let agent = &agents[order[place] as usize];
            let (position, velocity) = (agent.position(), agent.velocity());
            Boid { position, velocity, sought: sought(agent, target), max_speed: agent.max_speed() }
        });

        let level = simd::level(self.is_baseline);
        let parting = |place: usize| fanned(order[place] as usize);
        self.wishes.resize(order.len().div_ceil(LANES), Wishes::default());
        threads::for_each_chunk(&mut self.wishes, CHUNK, |first, chunk| {
            for (block, wishes) in (first..).zip(chunk) {
                let own = block * LANES..order.len().min((block + 1) * LANES);
                let runs = buckets.runs_around::<V>(own.clone());
                dispatch!(level, simd => kernel::steer(simd, rules, &self.boids, own, &runs, &parting, wishes));
            }
        });

        self.places.resize(agents.len(), u32::MAX);
        (0..).zip(order).for_each(|(place, &index)| self.places[index as usize] = place);
        check::left_out(agents, buckets.first_left_out())
    }

    /// The wish of the agent with this index, as of the last [`steer`](Self::steer). An agent that was
    /// not there, or was left out, has nothing to say.
    #[inline]
    pub fn wish(&self, index: usize) -> Steering<V> {
        let place = self.places.get(index).map_or(usize::MAX, |&place| place as usize);
        let Some(wishes) = self.wishes.get(place / LANES) else { return Steering::NONE };
        let lane = place % LANES;
        if wishes.has_say >> lane & 1 == 0 {
            return Steering::NONE;
        }
        let velocity = V::from_axes(|axis| wishes.velocity[lane][axis]);
        Steering { velocity: Some(velocity), weight: 1.0, ..Steering::NONE }
    }
}
