//! Obstacle avoidance: going round discs and spheres.

use glam::Vec2;

use super::arrive::braking_distance;
use crate::agent::course;
use crate::check::{self, Check};
use crate::vector::side_toward;
use crate::{Agent, Steering, Vector};

/// The gap that an agent aims to leave, as a share of its radius.
const MARGIN: f32 = 0.5;

/// A disc, or in space a sphere.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Obstacle<V = Vec2> {
    /// Where it is.
    pub centre: V,
    /// Zero or more.
    pub radius: f32,
}

impl<V: Vector> Obstacle<V> {
    pub(super) fn check(&self) -> Check {
        check::vector("an obstacle's centre", self.centre)?;
        check::amount("an obstacle's radius", self.radius)
    }
}

/// Heads past the first obstacle in the agent's way, along its edge. It looks `seconds` of travel
/// beyond its braking distance; 1 is a good start. The weight grows from 0 at that distance to 1 on
/// contact. Aimed dead at the centre, it goes right.
pub fn avoid_obstacles<A: Agent>(
    agent: &A,
    obstacles: &[Obstacle<A::Vector>],
    seconds: f32,
) -> Steering<A::Vector> {
    let (ahead, speed) = (course(agent), agent.velocity().length());
    let sight = braking_distance(agent, speed) + speed * seconds + agent.radius();
    let in_the_way = obstacles.iter().filter_map(|obstacle| {
        let offset = obstacle.centre - agent.position();
        let clearance = obstacle.radius + agent.radius() * (1.0 + MARGIN);
        let along = offset.dot(ahead);
        let half_chord_squared = clearance * clearance - (offset.dot(offset) - along * along);
        let is_touching = offset.length() < obstacle.radius + agent.radius();
        let is_hit = half_chord_squared > 0.0 && along > 0.0 || is_touching;
        let distance = (along - libm::sqrtf(half_chord_squared.max(0.0))).max(0.0);
        (is_hit && distance < sight).then_some((distance, offset, clearance))
    });
    let pass = |(distance, offset, clearance): (f32, A::Vector, f32)| {
        let inward = offset.direction().unwrap_or(-ahead);
        // The tangent from outside. From inside, it turns outward the deeper the agent is.
        let sine = offset.length() / clearance;
        let (forward, sideways) = match sine >= 1.0 {
            true => (libm::sqrtf(sine * sine - 1.0), 1.0),
            false => (4.0 * (sine - 1.0), sine),
        };
        let way = inward * forward + side_toward(inward, ahead) * sideways;
        Steering::new(way.with_length(agent.max_speed())).with_weight(1.0 - distance / sight)
    };
    (in_the_way.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Steering::NONE, pass))
        .given(obstacles.iter().try_for_each(Obstacle::check))
        .given(check::amount("seconds", seconds))
        .for_agent(agent)
}
