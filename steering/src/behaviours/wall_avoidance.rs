//! Wall avoidance, by three rays: one ahead, and one a little to each side.
//!
//! Before one wall, the agent turns to run along it, and away as it gets close. In a corner that
//! would be a trap, since each wall turns it toward the other. So when the way ahead is shut, and
//! the two side rays see different walls, it backs out between them.

use glam::{Vec2, vec2};

use super::arrive::braking_distance;
use crate::agent::course;
use crate::check::{self, Check};
use crate::settings::with_methods;
use crate::vector::side_toward;
use crate::{Agent, Hit, RayCast, Steering, Vector};

/// Walls this near on both sides make a corner, even if its tip is out of sight.
const TOO_TIGHT: f32 = 0.6;

/// Turns away from walls, which it sees through your [`RayCast`]. Its weight grows from 0 at the tip
/// of a ray to 1 on contact, so give it a large external one, such as 100.
///
/// Rays can miss a thin post between them. Where an agent must never enter a wall, pass its velocity
/// through a [`Crowd`](crate::Crowd).
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct WallAvoidance {
    /// How far the middle ray reaches beyond the braking distance, in seconds of travel: zero or more,
    /// and 0.5 by default. More turns earlier and more gently.
    pub seconds: f32,
    /// The angle of the side rays, in radians: from 0 to π/2, and 0.6 by default. More keeps further
    /// from a wall alongside, and balks at narrow doors.
    pub angle: f32,
}

/// One of the three rays, from the agent's centre.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Of length 1.
    pub direction: Vec2,
    /// How far it reaches.
    pub length: f32,
}

impl Default for WallAvoidance {
    fn default() -> Self {
        Self { seconds: 0.5, angle: 0.6 }
    }
}

with_methods!(WallAvoidance { with_seconds => seconds: f32, with_angle => angle: f32 });

impl WallAvoidance {
    /// Along or away from the walls that the rays hit. If none does, it has nothing to say.
    pub fn steer(&self, agent: &impl Agent<Vector = Vec2>, walls: &impl RayCast) -> Steering {
        let cast = |ray: Ray| {
            let Some(Hit { distance, normal }) =
                walls.cast(agent.position(), ray.direction, ray.length)
            else {
                return Ok(None);
            };
            check::amount("a hit's distance", distance)
                .and(check::vector("a hit's normal", normal))?;
            let room = (ray.length - agent.radius()).max(1e-6);
            let nearness = ((ray.length - distance) / room).clamp(0.0, 1.0);
            Ok(Some((nearness, normal.direction().unwrap_or(-ray.direction))))
        };
        let hits = self.check(agent).and_then(|()| {
            let [ahead, left, right] = self.rays(agent).map(cast);
            Ok([ahead?, left?, right?])
        });
        hits.map_or_else(Steering::flawed, |hits| turn_away(agent, hits))
    }

    /// The rays that [`steer`](Self::steer) casts, for drawing: the middle one first.
    pub fn rays(&self, agent: &impl Agent<Vector = Vec2>) -> [Ray; 3] {
        let (ahead, speed) = (course(agent), agent.velocity().length());
        let travel = braking_distance(agent, speed) + speed * self.seconds;
        let (sine, cosine) = libm::sincosf(self.angle);
        [(Vec2::X, 1.0), (vec2(cosine, sine), 0.5), (vec2(cosine, -sine), 0.5)].map(
            |(turn, share)| Ray {
                direction: ahead.rotate(turn),
                length: 2.0 * agent.radius() + share * travel,
            },
        )
    }

    fn check(&self, agent: &impl Agent) -> Check {
        let is_forward = (0.0..=core::f32::consts::FRAC_PI_2).contains(&self.angle);
        check::that(is_forward, "angle", self.angle, "from 0 to π/2")?;
        check::amount("seconds", self.seconds).and(check::agent(agent))
    }
}

/// `hits` has the nearness, from 0 to 1, and the normal of each ray's wall.
fn turn_away(agent: &impl Agent<Vector = Vec2>, hits: [Option<(f32, Vec2)>; 3]) -> Steering {
    let nearness = hits.iter().flatten().fold(0.0, |most, hit| hit.0.max(most));
    let way = match hits {
        [ahead, Some((near_left, left)), Some((near_right, right))]
            if left.dot(right) < 0.9
                && (ahead.is_some() || near_left.min(near_right) > TOO_TIGHT) =>
        {
            // Parallel walls cancel, and leave the end of the passage, or else the way on.
            (left + right).direction().or(ahead.map(|hit| hit.1)).unwrap_or(course(agent))
        }
        _ => {
            let away: Vec2 =
                hits.iter().flatten().map(|&(nearness, normal)| normal * nearness).sum();
            let along =
                away.direction().map_or(course(agent), |away| side_toward(away, course(agent)));
            along + away.limited(1.0)
        }
    };
    Steering::new(way.with_length(agent.max_speed())).with_weight(nearness * nearness)
}
