//! The ranges of numbers. NaN is in none of them.

use crate::{Agent, BadValue, Error, Vector};

/// The largest size of a coordinate, a radius or a speed. Products of four such fit in an `f32`.
pub const MAX_COORDINATE: f32 = 1e9;

pub(crate) type Check = Result<(), BadValue>;

#[inline]
pub(crate) fn that(holds: bool, name: &'static str, value: f32, expected: &'static str) -> Check {
    if holds { Ok(()) } else { Err(BadValue { name, value, expected }) }
}

#[inline(always)]
pub(crate) fn vector<V: Vector>(name: &'static str, vector: V) -> Check {
    for axis in 0..V::DIMENSIONS {
        that(vector[axis].abs() <= MAX_COORDINATE, name, vector[axis], "from -1e9 to 1e9")?;
    }
    Ok(())
}

/// A size, a speed, a time or a weight.
#[inline]
pub(crate) fn amount(name: &'static str, value: f32) -> Check {
    that((0.0..=MAX_COORDINATE).contains(&value), name, value, "from 0 to 1e9")
}

/// An amount that is divided by.
#[inline]
pub(crate) fn positive(name: &'static str, value: f32) -> Check {
    that((1e-6..=MAX_COORDINATE).contains(&value), name, value, "from 1e-6 to 1e9")
}

#[inline]
pub(crate) fn share(name: &'static str, value: f32) -> Check {
    that((0.0..=1.0).contains(&value), name, value, "from 0 to 1")
}

/// An amount that may be infinite.
#[inline]
pub(crate) fn limit(name: &'static str, value: f32) -> Check {
    that(value >= 0.0, name, value, "zero or more")
}

#[inline(always)]
pub(crate) fn agent(agent: &impl Agent) -> Check {
    vector("position", agent.position())?;
    vector("velocity", agent.velocity())?;
    amount("radius", agent.radius())?;
    amount("max_speed", agent.max_speed())?;
    limit("max_acceleration", agent.max_acceleration())?;
    vector("heading", agent.heading())
}

/// An agent that is only looked at, such as a quarry.
#[inline]
pub(crate) fn other(name: &'static str, other: &impl Agent) -> Check {
    agent(other).map_err(|cause| BadValue { name, ..cause })
}

pub(crate) fn count(count: usize) -> Result<(), Error> {
    if count <= 1 << 30 { Ok(()) } else { Err(Error::TooMany { count }) }
}

/// The position of an agent that is sound.
#[inline]
pub(crate) fn position_of<A: Agent>(one: &A) -> Option<A::Vector> {
    agent(one).is_ok().then(|| one.position())
}

/// The error for the agent that was left out, if one was.
pub(crate) fn left_out(agents: &[impl Agent], index: Option<usize>) -> Result<(), Error> {
    let Some(index) = index else { return Ok(()) };
    agent(&agents[index]).map_err(|cause| Error::BadAgent { index, cause })
}
