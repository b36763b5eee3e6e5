//! The crowd at the start of a step, which all decisions read and none changes.

use alloc::vec::Vec;

use glam::Vec2;

use super::Intent;
use super::manners::{Temper, expected_velocity};
use super::pace::{Pace, Timing};
use crate::check::{self, Check, MAX_COORDINATE};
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

impl Walker {
    #[inline]
    fn new(index: u32, agent: &impl Agent<Vector = Vec2>, intent: &Intent) -> Self {
        let (velocity, max_speed) = (agent.velocity(), agent.max_speed());
        let (direction, speed) = intent.preferred.normalize_and_length();
        let (direction, speed) =
            if speed > 1e-15 { (direction, speed.min(max_speed)) } else { (Vec2::ZERO, 0.0) };
        Self {
            position: agent.position(),
            velocity,
            preferred: intent.preferred.limited(max_speed),
            direction,
            speed,
            expected: expected_velocity(velocity, direction * speed),
            radius: agent.radius(),
            max_speed,
            temper: intent.temper,
            index,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Snapshot {
    /// By class and then by cell, so that neighbours are close in memory too.
    walkers: Vec<Walker>,
    /// The small agents and the large. In one grid, a single giant would widen everyone's search.
    classes: [SizeClass; 2],
    /// By index. A bad agent has none.
    radii: Vec<Option<f32>>,
}

#[derive(Debug, Clone, Default)]
struct SizeClass {
    grid: NeighbourGrid,
    /// The place of its first walker.
    first: u32,
    /// `None` if the class is empty.
    largest: Option<f32>,
}

impl Snapshot {
    /// It leaves out bad agents, and returns the error for the first.
    pub fn take<A: Agent<Vector = Vec2> + Sync>(
        &mut self,
        agents: &[A],
        intents: &[Intent],
        timing: Timing,
    ) -> Result<(), Error> {
        let check_at = |index: usize| check_both(&agents[index], &intents[index]);
        threads::fill(&mut self.radii, agents.len(), |index| {
            check_at(index).ok().map(|()| agents[index].radius())
        });

        // The size of the cells decides the order of neighbours, so it must come from the agents alone.
        let (mut count, mut radii, mut reaches) = (0.0, 0.0, 0.0);
        for index in (0..agents.len()).step_by(agents.len() / 64 + 1) {
            let Some(radius) = self.radii[index] else { continue };
            let max_speed = agents[index].max_speed();
            let pace = Pace::new(timing, radius, max_speed);
            let reach = intents[index].temper.view.reach(max_speed, pace);
            (count, radii, reaches) = (count + 1.0, radii + radius, reaches + reach);
        }
        let (usual_radius, usual_reach) =
            (radii / f32::max(count, 1.0), reaches / f32::max(count, 1.0));

        let mut first = 0;
        for (class, is_large) in self.classes.iter_mut().zip([false, true]) {
            let member = |radius: &Option<f32>| {
                radius.filter(|&radius| (radius > 2.0 * usual_radius) == is_large)
            };
            (class.first, class.largest) =
                (first, self.radii.iter().filter_map(member).reduce(f32::max));
            let Some(largest) = class.largest else { continue };
            let cell_size = (2.0 * largest + usual_reach).clamp(1e-6, MAX_COORDINATE);
            let point = |index: usize| member(&self.radii[index]).map(|_| agents[index].position());
            class.grid.fill(agents.len(), cell_size, point, |_| 0);
            first += class.grid.order().len() as u32;
        }
        threads::fill(&mut self.walkers, first as usize, |place| {
            let class = &self.classes[usize::from(place >= self.classes[1].first as usize)];
            let index = class.grid.order()[place - class.first as usize];
            Walker::new(index, &agents[index as usize], &intents[index as usize])
        });

        let Some(index) = self.radii.iter().position(Option::is_none) else { return Ok(()) };
        check_at(index).map_err(|cause| Error::BadAgent { index, cause })
    }

    /// Whether the agent with this index was valid.
    #[inline]
    pub fn holds(&self, index: usize) -> bool {
        self.radii[index].is_some()
    }

    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// The places of all others that may be within `reach` of a walker, from edge to edge.
    #[inline]
    pub fn neighbours<'a>(&self, me: &Walker, reach: f32, found: &'a mut Vec<u32>) -> &'a [u32] {
        let mut count = 0;
        for class in &self.classes {
            let Some(largest) = class.largest else { continue };
            let near =
                Near::new(me.position, me.radius + largest + reach).except(me.index as usize);
            count = class.grid.write_places(near, class.first, found, count);
        }
        &found[..count]
    }
}

#[inline]
fn check_both(agent: &impl Agent, intent: &Intent) -> Check {
    check::agent(agent)?;
    check::vector("preferred", intent.preferred)?;
    check::share("blocked", intent.temper.blocked)?;
    check::amount("parting", intent.temper.parting.seconds)?;
    check::vector("parting", intent.temper.parting.velocity)?;
    check::share("view", intent.temper.view.narrowed)?;
    check::share("settled", intent.temper.settled)?;
    check::share("sidestep", intent.temper.sidestep)
}
