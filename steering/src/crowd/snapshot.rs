//! The crowd at the start of a step, which all decisions read and none changes.

use alloc::vec::Vec;

use glam::Vec2;

use super::Intent;
use super::decision::Pace;
use super::manners::{Temper, expected_velocity};
use crate::check::{self, Check, MAX_COORDINATE};
use crate::neighbours::buckets::Buckets;
use crate::{Agent, Error, Near, NeighbourGrid, Vector, threads};

/// An agent with its intent.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Walker {
    pub position: Vec2,
    pub velocity: Vec2,
    pub preferred: Vec2,
    /// Those of `preferred`. With no speed, the direction is zero.
    pub direction: Vec2,
    pub speed: f32,
    /// The velocity that others count on.
    pub expected: Vec2,
    pub radius: f32,
    pub max_speed: f32,
    pub temper: Temper,
    pub index: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Snapshot {
    buckets: Buckets,
    /// Sorted by cell, so that neighbours are close in memory too.
    walkers: Vec<Walker>,
    /// The small agents and the large. In one grid, a single giant would widen everyone's search.
    classes: [SizeClass; 2],
}

#[derive(Debug, Clone, Default)]
struct SizeClass {
    /// Its indices are places in `walkers`.
    grid: NeighbourGrid,
    /// `None` if the class is empty.
    largest: Option<f32>,
}

impl Snapshot {
    /// It leaves out bad agents, and returns the error for the first.
    pub fn take<A: Agent<Vector = Vec2> + Sync>(
        &mut self,
        agents: &[A],
        intents: &[Intent],
        pace: Pace,
    ) -> Result<(), Error> {
        let check_at = |index: usize| check_both(&agents[index], &intents[index]);
        // The size of the cells decides the order of neighbours, so it must come from the agents alone.
        let sample = (0..agents.len())
            .step_by(agents.len() / 64 + 1)
            .filter(|&index| check_at(index).is_ok());
        let (mut count, mut radii, mut speeds) = (0.0, 0.0, 0.0);
        for agent in sample.map(|index| &agents[index]) {
            (count, radii, speeds) =
                (count + 1.0, radii + agent.radius(), speeds + agent.max_speed());
        }
        let (radius, speed) = (radii / f32::max(count, 1.0), speeds / f32::max(count, 1.0));
        let cell_size =
            |radius: f32| (2.0 * radius + pace.reach(speed)).clamp(1e-6, MAX_COORDINATE);

        self.buckets.sort(agents.len(), cell_size(radius), |index| {
            check_at(index).ok().map(|()| agents[index].position())
        });
        let order = self.buckets.order();
        threads::fill(&mut self.walkers, order.len(), |place| {
            let index = order[place];
            let (agent, Intent { preferred, temper }) =
                (&agents[index as usize], intents[index as usize]);
            let (position, velocity, max_speed) =
                (agent.position(), agent.velocity(), agent.max_speed());
            let (preferred, direction) = (preferred.limited(max_speed), preferred.with_length(1.0));
            Walker {
                position,
                velocity,
                preferred,
                direction,
                speed: preferred.length(),
                expected: expected_velocity(velocity, preferred),
                radius: agent.radius(),
                max_speed,
                temper,
                index,
            }
        });

        for (class, is_large) in self.classes.iter_mut().zip([false, true]) {
            let belongs = |walker: &&Walker| (walker.radius > 2.0 * radius) == is_large;
            class.largest =
                self.walkers.iter().filter(belongs).map(|walker| walker.radius).reduce(f32::max);
            if let Some(largest) = class.largest {
                let point = |place: usize| {
                    Some(&self.walkers[place]).filter(belongs).map(|walker| walker.position)
                };
                class.grid.fill(self.walkers.len(), cell_size(largest), point, |_| 0);
            }
        }
        let Some(index) = self.buckets.first_left_out() else { return Ok(()) };
        check_at(index).map_err(|cause| Error::BadAgent { index, cause })
    }

    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// Adds the places of all others that may be within `reach` of a walker, from edge to edge.
    #[inline]
    pub fn neighbours(&self, place: usize, reach: f32, found: &mut Vec<u32>) {
        let me = &self.walkers[place];
        for class in &self.classes {
            let Some(largest) = class.largest else { continue };
            let near = Near::new(me.position, me.radius + largest + reach).except(place);
            class.grid.append_indices(near, found);
        }
    }
}

#[inline]
fn check_both(agent: &impl Agent, intent: &Intent) -> Check {
    check::agent(agent)?;
    check::vector("preferred", intent.preferred)?;
    check::share("blocked", intent.temper.blocked)?;
    check::amount("parting", intent.temper.parting)?;
    check::share("settled", intent.temper.settled)?;
    check::share("sidestep", intent.temper.sidestep)
}
