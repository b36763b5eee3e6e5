//! What an agent makes of its neighbours: the tuned version of `meeting.rs`, which has the reasons.
//!
//! Each number here is eight, one for each of eight neighbours. Where the plain version branches, this
//! one works out both sides and selects. That gains more than the width does, since those branches
//! cannot be predicted.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::HalfPlane;
use super::manners::{BEHIND, LATER, MORE_BLOCKED, NEAR, Traffic};
use super::meeting::{Company, HARD, Meeting, SOFT, STACKED};
use super::snapshot::Walker;
use super::wide::{LANES, Wide};

/// Eight neighbours, as the agent sees them.
struct Others<S: Simd> {
    offset: Wide<S>,
    toward: Wide<S>,
    distance: f32x8<S>,
    radii: f32x8<S>,
    direction: Wide<S>,
    blocked: f32x8<S>,
}

/// One field of each of the walkers. It is a macro since a closure would lose the vector instructions.
macro_rules! gather {
    ($simd:ident, $walkers:ident, |$walker:ident| $field:expr) => {{
        let mut numbers = [0.0; LANES];
        for (number, $walker) in numbers.iter_mut().zip($walkers) {
            *number = $field;
        }
        f32x8::load_array($simd, numbers)
    }};
    ($simd:ident, $walkers:ident, $vector:ident) => {
        Wide {
            x: gather!($simd, $walkers, |one| one.$vector.x),
            y: gather!($simd, $walkers, |one| one.$vector.y),
        }
    };
}

/// `None`, with no limit added, if the agent is deep inside another. That is left to the plain version.
#[inline(always)]
pub(super) fn meet<S: Simd>(
    simd: S,
    meeting: &Meeting<'_>,
    hard: &mut Vec<HalfPlane>,
    soft: &mut Vec<HalfPlane>,
) -> Option<Company> {
    let (Meeting { me, pace, .. }, of_walls) = (meeting, [hard.len(), soft.len()]);
    let (mut overlap, mut pulls) = (f32x8::splat(simd, 0.0), [Wide::zero(simd); 3]);
    for places in meeting.places.chunks(LANES) {
        // Spare lanes repeat the last neighbour, and count for nothing.
        let mut walkers = [*me; LANES];
        for (lane, walker) in walkers.iter_mut().enumerate() {
            *walker = &meeting.walkers[places[lane.min(places.len() - 1)] as usize];
        }
        let lanes = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let is_used = lanes.simd_lt(places.len() as f32);

        let offset = gather!(simd, walkers, position) - Wide::splat(simd, me.position);
        let (distance, radii) =
            (offset.length(), gather!(simd, walkers, |one| one.radius) + me.radius);
        if me.temper.parting.seconds > 0.0
            || distance.simd_le((radii * STACKED).max(1e-15)).any_true()
        {
            hard.truncate(of_walls[0]);
            soft.truncate(of_walls[1]);
            return None;
        }
        let (direction, blocked) =
            (gather!(simd, walkers, direction), gather!(simd, walkers, |one| one.temper.blocked));
        let others =
            Others { offset, toward: offset / distance, distance, radii, direction, blocked };
        overlap = overlap.max(radii - distance);
        for (sum, pull) in pulls.iter_mut().zip(traffic(simd, me, walkers, &others)) {
            *sum = Wide::select(is_used, *sum - pull, *sum);
        }

        let approach = (distance - radii * HARD).max(0.0) * (0.5 / pace.dt);
        add_where(is_used & approach.simd_lt(me.max_speed), hard, -others.toward, -approach);

        let expected = Wide::splat(simd, me.expected);
        let (normal, depth) =
            way_out(simd, meeting, &others, expected - gather!(simd, walkers, expected));
        let share =
            depth.simd_gt(0.0).select(duty(simd, me, walkers, &others), f32x8::splat(simd, 1.0));
        let least = normal.dot(expected) + depth * share;
        add_where(is_used & least.simd_gt(-me.max_speed), soft, normal, least);
    }
    let traffic = Traffic {
        to_the_right: pulls[0].sum(),
        into_lane: pulls[1].sum(),
        out_of_the_way: pulls[2].sum(),
    };
    Some(Company { traffic, overlap: overlap.reduce_max(), ..Company::default() })
}

/// As in `orca.rs`.
#[inline(always)]
fn way_out<S: Simd>(
    simd: S,
    meeting: &Meeting<'_>,
    others: &Others<S>,
    velocity: Wide<S>,
) -> (Wide<S>, f32x8<S>) {
    let (offset, radii) = (others.offset, others.radii * SOFT);
    let tangent_squared = offset.dot(offset) - radii * radii;
    let is_apart = tangent_squared.simd_gt(0.0);
    let urgency = is_apart.select(
        f32x8::splat(simd, 1.0 / meeting.pace.horizon),
        f32x8::splat(simd, 1.0 / meeting.pace.easing),
    );

    let from_tip = velocity - offset * urgency;
    let length = from_tip.length();
    let by_the_tip = Wide::select(length.simd_gt(1e-15), from_tip / length, -others.toward);

    let tangent = tangent_squared.abs().sqrt();
    let aside = offset.perp().dot(from_tip).simd_gt(0.0).select(tangent, -tangent);
    let by_a_flank = (offset.perp() * aside - offset * radii) / offset.dot(offset);

    let is_by_the_tip = from_tip.dot(offset).simd_lt(-radii * length) | !is_apart;
    let normal = Wide::select(is_by_the_tip, by_the_tip, by_a_flank);
    (normal, radii * urgency - from_tip.dot(normal))
}

/// As in `manners::duty`.
#[inline(always)]
fn duty<S: Simd>(simd: S, me: &Walker, walkers: [&Walker; LANES], others: &Others<S>) -> f32x8<S> {
    let later =
        gather!(simd, walkers, |one| (2 * i32::from(me.index > one.index) - 1) as f32) * LATER;
    let more_blocked = (-others.blocked + me.temper.blocked) * MORE_BLOCKED;
    let behind =
        others.toward.dot(Wide::splat(simd, me.direction) + others.direction) * (BEHIND / 2.0);
    let is_fixed = gather!(simd, walkers, |one| one.max_speed).simd_eq(0.0);
    is_fixed
        .select(f32x8::splat(simd, 1.0), (later + 0.5 + more_blocked + behind).max(0.0).min(1.0))
}

/// What `Traffic::add` takes from each of its three pulls.
#[inline(always)]
fn traffic<S: Simd>(
    simd: S,
    me: &Walker,
    walkers: [&Walker; LANES],
    others: &Others<S>,
) -> [Wide<S>; 3] {
    let (toward, direction) = (others.toward, others.direction);
    let closing = (Wide::splat(simd, me.direction) - direction) * f32x8::splat(simd, 0.5);
    let briskness = (gather!(simd, walkers, |one| one.speed) / me.speed.max(1e-15)).min(1.0);
    let left = closing.perp() * (toward.dot(closing).max(0.0) * briskness);

    let mut in_the_way = Wide::zero(simd);
    if me.temper.settled > 0.0 {
        let deference =
            (-gather!(simd, walkers, |one| one.temper.settled) + me.temper.settled).max(0.0);
        let pressure = others.blocked * (-toward.dot(direction)).max(0.0) * deference;
        let aside =
            direction.perp() * f32x8::splat(simd, 1.0).copysign(direction.perp().dot(toward));
        let is_near = others.distance.simd_lt(others.radii * NEAR);
        in_the_way = Wide::select(is_near, (toward + aside) * pressure, in_the_way);
    }
    [left, left * closing.perp().dot(toward), in_the_way]
}

/// Writes all eight limits, and moves on only past those that bind.
#[inline(always)]
fn add_where<S: Simd>(
    binds: mask32x8<S>,
    limits: &mut Vec<HalfPlane>,
    normal: Wide<S>,
    least: f32x8<S>,
) {
    let (bits, first, mut count) = (binds.to_bitmask(), limits.len(), 0);
    limits.extend([HalfPlane::default(); LANES]);
    let places = &mut limits[first..first + LANES];
    for lane in 0..LANES {
        places[count] = HalfPlane { normal: normal.lane(lane), least: least[lane] };
        count += (bits >> lane & 1) as usize;
    }
    limits.truncate(first + count);
}
