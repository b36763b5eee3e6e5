//! Separation: keeping clear of neighbours.

use super::flocking::others;
use crate::{Agent, Steering, Vector, check};

/// A neighbour pushes no harder than at this share of the range, squared.
pub(crate) const NEAREST: f32 = 1e-4;

/// Top speed away from the neighbours within `range`. The weight grows from 0, at the edge of the
/// range, to 1 for one neighbour at about 0.6 of it.
///
/// Like all group behaviours it passes over a neighbour that is not finite, or on the agent's very
/// spot. So the list may hold the agent itself.
pub fn separation<A: Agent>(
    agent: &A,
    neighbours: impl IntoIterator<Item: Agent<Vector = A::Vector>>,
    range: f32,
) -> Steering<A::Vector> {
    let mut sum = A::Vector::ZERO;
    others(agent, neighbours).for_each(|(offset, _)| sum += push(offset, range));
    from_push(sum, agent.max_speed()).given(check::positive("range", range)).for_agent(agent)
}

/// The push of one neighbour. At distance d its length is range / d − d / range, which needs no root.
#[inline]
pub(super) fn push<V: Vector>(offset: V, range: f32) -> V {
    let nearness = range * range / offset.dot(offset).max(NEAREST * range * range);
    offset * -((nearness - 1.0).max(0.0) / range)
}

#[inline]
pub(super) fn from_push<V: Vector>(push: V, speed: f32) -> Steering<V> {
    Steering::new(push.with_length(speed)).with_weight(push.length().min(1.0))
}
