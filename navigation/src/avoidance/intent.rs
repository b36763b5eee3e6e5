//! A unit's preferred velocity, and its rank.

use npcraft_pathfinding::Vec2;
use npcraft_steering::MAX_COORDINATE;

use super::Lookout;
use crate::behaviour::Manoeuvre;
use crate::map::Map;
use crate::route::Route;
use crate::state::{Mode, UnitState};
use crate::units::Handles;
use crate::world::World;
use crate::{MAX_UNITS, Order, Unit};

/// How far a unit may swing wide of a corner, in radii.
const SWING: f32 = 0.7;

/// What a unit means to do in this step.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Intent {
    pub preferred: Vec2,
    /// Of length 1 along its route, also while it pauses. It is zero without a route.
    pub direction: Vec2,
    /// How far it keeps that direction.
    pub leg: f32,
    pub lookout: Lookout,
    /// The unit that it follows, and does not push.
    pub target: Option<u32>,
    /// Whether it pushes the members of its group from their places.
    pub insists: bool,
    /// Whether it does not push those who wait at a passage, since it will wait there too.
    pub is_queueing: bool,
    /// Whether it is on its way back to its place, and so does not push those who have been away for longer.
    pub is_returning: bool,
    /// Whether it leaves a wall, and so makes way for nobody.
    pub leaves_wall: bool,
    /// Whether its way out leads through a wall.
    pub ignores_walls: bool,
    /// Whether it walks through the units that it overlaps.
    pub leaves_heap: bool,
}

impl Intent {
    /// `None` for a unit that stands, and wants to.
    #[inline]
    pub fn of<M: Map>(
        world: &World<'_, M>,
        handles: &Handles,
        unit: usize,
        state: &UnitState,
    ) -> Option<Self> {
        let (body, route) = (&world.bodies[unit], state.active_route());
        let escape = match state.manoeuvre {
            Some(Manoeuvre::Escape(escape)) => Some(escape),
            _ => None,
        };
        let mut intent = Self {
            lookout: state.lookout,
            insists: state.progress.insists || state.manoeuvre.is_some(),
            is_queueing: state.passage.is_closed,
            is_returning: state.mode == Mode::Returning && state.manoeuvre.is_none(),
            leaves_wall: escape.is_some_and(|escape| escape.is_from_wall),
            ignores_walls: escape.is_some_and(|escape| escape.is_from_wall)
                && route.next().is_some_and(|place| {
                    !world.map.is_clear(body.position, place, 0.5 * body.radius)
                }),
            leaves_heap: escape.is_some_and(|escape| !escape.is_from_wall),
            ..Self::default()
        };
        if let (None, Some(&Order::Steer(velocity))) = (escape, state.orders.front()) {
            intent.preferred = velocity.clamp_length_max(body.max_speed);
            (intent.direction, intent.leg) = (velocity.normalize_or_zero(), MAX_COORDINATE);
        }
        let Some(next) = route.next().filter(|_| !state.passage.is_waiting) else {
            return (intent.preferred != Vec2::ZERO
                || body.velocity != Vec2::ZERO
                || state.is_overlapping)
                .then_some(intent);
        };
        (intent.direction, intent.leg) = match (next - body.position).normalize_and_length() {
            (_, 0.0) => (Vec2::ZERO, 0.0),
            found => found,
        };
        let mut stopping_distance = route.remaining(body.position);
        if state.manoeuvre.is_none() {
            match state.orders.front() {
                Some(&Order::Follow { target, .. }) => {
                    intent.target = handles.index(target).map(|target| target as u32)
                }
                _ if state.is_passing_through() => {
                    stopping_distance += 2.0 * body.radius + state.spread
                }
                _ => {}
            }
        }
        if state.yielding.pause == 0.0 || state.manoeuvre.is_some() {
            let speed = speed_along(body, route, &intent, stopping_distance, world.dt);
            intent.preferred = intent.direction * state.pace.map_or(speed, |pace| pace.min(speed));
        }
        Some(intent)
    }
}

/// The highest speed from which a unit can stop in time, and take the next corner.
#[inline]
fn speed_along(
    body: &Unit,
    route: &Route,
    intent: &Intent,
    stopping_distance: f32,
    dt: f32,
) -> f32 {
    let (acceleration, top) = (body.acceleration(), body.max_speed);
    if intent.leg >= top * (top / (2.0 * acceleration) + dt) {
        return top;
    }
    // In steps of dt, a body brakes from v to u within (v² − u²) / 2a + (v − u) dt / 2.
    let half_step = acceleration * dt / 2.0;
    let approach_speed = |distance: f32, end_speed: f32| {
        libm::sqrtf(
            (end_speed + half_step) * (end_speed + half_step) + 2.0 * acceleration * distance,
        ) - half_step
    };
    let mut speed = approach_speed(stopping_distance, 0.0).min(top).min(intent.leg / dt);
    if let (Some(next), Some(after)) = (route.next(), route.after_next()) {
        // A turn by θ at speed v swings wide by about v² (1 − cos θ) / 2a.
        let bend = 1.0 - intent.direction.dot((after - next).normalize_or_zero());
        let corner_speed = libm::sqrtf(2.0 * acceleration * SWING * body.radius / bend.max(1e-6));
        speed = speed.min(approach_speed(intent.leg, corner_speed.min(top)));
    }
    speed
}

/// A unit's right of way. No two are equal, and the higher is decided first.
///
/// The class comes first, and then the game's priority. Among equals, the shorter route wins: its owner
/// gains and the other loses ground, so the order stays as it is until the winner is through. Last comes
/// the lower index.
#[inline]
pub(crate) fn rank(unit: usize, body: &Unit, state: &UnitState) -> u64 {
    let shorter = || !state.route.remaining(body.position).to_bits();
    let (class, priority, order): (u64, u8, u32) = match (state.manoeuvre, state.mode) {
        (None, Mode::Steered) => (3, body.priority, 0),
        _ if state.active_route().is_empty() || state.passage.is_waiting => (0, 0, 0),
        (Some(Manoeuvre::Escape(_)), _) => (5, 0, 0),
        (Some(Manoeuvre::GiveWay(give_way)), _) => (4, 0, give_way.age.to_bits()),
        (None, Mode::Travelling) => {
            (if state.passage.is_closed { 2 } else { 3 }, body.priority, shorter())
        }
        (None, _) => (1, body.priority, state.yielding.absence.to_bits()),
    };
    class << 61
        | u64::from(priority) << 53
        | u64::from(order >> 3) << 24
        | (MAX_UNITS - 1 - unit) as u64
}

#[inline]
pub(super) fn unit_of(rank: u64) -> usize {
    MAX_UNITS - 1 - rank as usize % MAX_UNITS
}
