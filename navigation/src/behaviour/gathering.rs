//! A place for each member of a group that is sent to one point.
//!
//! If each member stopped on touching one that has arrived, the group would grow as a tail toward where it
//! came from. So a disc around the goal, of the group's area, is filled from its far side, by skyline
//! packing: each member that comes near is dropped along the direction of approach, into the column where
//! it gets furthest. Nobody then has to pass those who came before. Stopping by touch is the fallback, for
//! a member that finds its way closed.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use npcraft_pathfinding::Vec2;

use super::Decider;
use crate::geometry::hexagonal_spiral;
use crate::map::Map;
use crate::planning::Obstacles;
use crate::route::RouteEnd;
use crate::state::{Mode, UnitState};
use crate::{Order, Unit};

/// The disc's radius, as a multiple of √Σ radius². It is 1.05 for the densest packing of equal discs.
const DISC: f32 = 1.2;
/// Where walls take part of the disc, it is at most this multiple at first.
const WIDE_DISC: f32 = 1.45;
/// A member that is kept from its place may stop within this multiple.
const TOLERATED: f32 = 1.56;
/// How often a member presses inward, before it stays outside.
const MAX_PRESSES: u8 = 5;
/// How often it walks on along the rim, before it pushes through.
const MAX_DETOURS: u16 = 4;
/// The distance between places, as a share of the summed radii: in the open, and where walls leave less room.
const SPACING: f32 = 1.02;
const TIGHT_SPACING: f32 = 0.95;
/// The depth that a member gives up to walk one unit of length less to the side.
const SIDEWAYS_COST: f32 = 0.25;
/// How many points are tested, to see how much of the disc lies in walls.
const SAMPLES: usize = 55;
/// The most columns on each side of the middle.
const MAX_COLUMNS: f32 = 512.0;

/// A unit's part in a group.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Membership {
    /// The key of its gathering, and the squared radius that it added to the area.
    joined: Option<(u64, f32)>,
    place: Option<Vec2>,
    /// Whether it has a place, and is still on its way there.
    is_expected: bool,
    /// Whether it heads for the centre, to get within the tolerated distance, and how often it has done so.
    pub is_pressing: bool,
    presses: u8,
    /// A pursuer's place, from its target.
    pub offset: Vec2,
}

impl Membership {
    /// Units with the same number go to the same goal, or wait at barriers. They do not push each other
    /// from their places.
    #[inline]
    pub fn group(state: &UnitState) -> Option<u64> {
        match (state.route_end.0, state.membership.joined) {
            (RouteEnd::Barred, _) if state.status != crate::Status::Idle => Some(u64::MAX),
            (_, Some((key, _))) => Some(key),
            (RouteEnd::Nearest, None) if state.is_passing_through() => Some(key_of(state.goal)),
            _ => match *state.orders.front()? {
                Order::Follow { target, .. } => Some(!target.to_bits()),
                Order::Approach { point, .. } => Some(key_of(point)),
                _ => None,
            },
        }
    }

    pub fn has_place(&self) -> bool {
        self.place.is_some()
    }

    pub fn give_up_place(&mut self) {
        self.place = None;
    }
}

/// The groups, by goal.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Gatherings(BTreeMap<u64, Gathering>);

#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Gathering {
    members: u32,
    /// Σ radius².
    area: f64,
    /// How many members are on their way to a place.
    expected: u32,
    /// Whether members have come or gone since the skyline was laid out.
    is_stale: bool,
    skyline: Option<Skyline>,
}

/// Depths are measured from the centre, along `direction`.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Skyline {
    centre: Vec2,
    direction: Vec2,
    /// The members' centres lie within this.
    radius: f32,
    /// Whether the walls leave room for all within the tolerated distance.
    has_room: bool,
    /// The distance between places, as a share of the summed radii.
    spacing: f32,
    column_width: f32,
    columns: Vec<Column>,
}

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Column {
    /// The depth at which the places taken so far begin.
    front: f32,
    /// No centre fits deeper than this, because of walls or standing units.
    limit: f32,
}

fn key_of(goal: Vec2) -> u64 {
    // Adding zero turns −0 into 0.
    u64::from((goal.x + 0.0).to_bits()) << 32 | u64::from((goal.y + 0.0).to_bits())
}

impl Gatherings {
    pub fn join(&mut self, state: &mut UnitState, goal: Vec2, radius: f32) {
        self.leave(state);
        let gathering = self.0.entry(key_of(goal)).or_default();
        gathering.members = gathering.members.saturating_add(1);
        gathering.area += f64::from(radius * radius);
        gathering.is_stale = true;
        state.membership.joined = Some((key_of(goal), radius * radius));
    }

    pub fn leave(&mut self, state: &mut UnitState) {
        self.settle(state);
        let Some((key, area)) = core::mem::take(&mut state.membership).joined else { return };
        let Some(gathering) = self.0.get_mut(&key) else { return };
        gathering.members = gathering.members.saturating_sub(1);
        gathering.area = (gathering.area - f64::from(area)).max(0.0);
        gathering.is_stale = true;
        if gathering.members == 0 {
            self.0.remove(&key);
        }
    }

    /// Notes that a member is no longer on its way.
    pub fn settle(&mut self, state: &mut UnitState) {
        (state.membership.place, state.membership.is_pressing) = (None, false);
        if core::mem::take(&mut state.membership.is_expected)
            && let Some(gathering) =
                state.membership.joined.and_then(|joined| self.0.get_mut(&joined.0))
        {
            gathering.expected = gathering.expected.saturating_sub(1);
        }
    }

    /// Whether the walls leave room for a member's group around its goal, once that is known.
    pub fn has_room(&self, state: &UnitState) -> Option<bool> {
        let skyline = self.0.get(&state.membership.joined?.0)?.skyline.as_ref()?;
        (skyline.centre.distance(state.route_end.1)
            <= skyline.radius.max(4.0 * skyline.column_width))
        .then_some(skyline.has_room)
    }

    /// How far from the goal a member may stop, if it is one of several.
    pub fn tolerated_distance(&self, state: &UnitState, radius: f32) -> Option<f32> {
        let gathering =
            self.0.get(&state.membership.joined?.0).filter(|gathering| gathering.members > 1)?;
        Some(TOLERATED * libm::sqrtf(gathering.area as f32) + 0.9 * radius)
    }

    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        let is_sound = |skyline: &Skyline| skyline.column_width > 0.0 && skyline.radius.is_finite();
        self.0.values().all(|gathering| {
            gathering.area >= 0.0 && gathering.skyline.as_ref().is_none_or(is_sound)
        })
    }
}

impl<M: Map> Decider<'_, M> {
    /// Whether a member stands beyond the tolerated distance, although there should be room within it.
    pub(super) fn is_crowded_out(&self, unit: usize) -> bool {
        let (body, state, gatherings) =
            (&self.world.bodies[unit], &self.states[unit], &self.dispatcher.gatherings);
        gatherings.has_room(state) == Some(true)
            && state.route_end.0 == RouteEnd::Goal
            && state.membership.presses < MAX_PRESSES
            && gatherings
                .tolerated_distance(state, body.radius)
                .is_some_and(|tolerated| body.position.distance(state.goal) > tolerated)
    }

    /// Leads a member whom the others keep from its place along the rim of the group, toward that place. Returns
    /// false if it has tried that often enough, or if a wall is in the way.
    pub(super) fn walk_around_group(&mut self, unit: usize) -> bool {
        let (body, map, state) = (&self.world.bodies[unit], self.world.map, &mut self.states[unit]);
        let Some(place) = state
            .membership
            .place
            .filter(|_| !state.progress.insists && state.progress.failures <= MAX_DETOURS)
        else {
            return false;
        };
        let (centre, outward) = (state.route_end.1, body.position - state.route_end.1);
        let along_rim =
            outward.normalize_or_zero().perp() * outward.perp_dot(place - centre).signum();
        let via =
            body.position + (2.5 * along_rim + 0.5 * outward.normalize_or_zero()) * body.radius;
        let is_clear = map.fits(via, body.radius)
            && map.is_clear(body.position, via, 0.9 * body.radius)
            && map.is_clear(via, place, 0.9 * body.radius);
        if is_clear {
            state.route.set(&[body.position, via, place]);
            state.progress.restart(state.route.remaining(body.position));
        }
        is_clear
    }

    /// Sends a member toward the centre. The others move up into the gaps between them.
    pub(super) fn press_inward(&mut self, unit: usize) {
        let state = &mut self.states[unit];
        self.dispatcher.set_out(state);
        state.membership.presses += 1;
        (state.membership.place, state.membership.is_pressing) = (Some(state.route_end.1), true);
        state.progress.insists = true;
    }

    /// Whether a member that presses inward has come far enough.
    pub(super) fn has_pressed_in(&self, unit: usize) -> bool {
        let (body, state) = (&self.world.bodies[unit], &self.states[unit]);
        let is_within =
            |tolerated: f32| state.route.remaining(body.position) < tolerated - 0.7 * body.radius;
        state.membership.is_pressing
            && self
                .dispatcher
                .gatherings
                .tolerated_distance(state, body.radius)
                .is_none_or(is_within)
    }

    /// Claims a place when the unit is near its group's goal, and heads for it when it is in sight.
    pub(super) fn gather(&mut self, unit: usize) {
        let has_budget = self.has_budget();
        let (body, state) = (&self.world.bodies[unit], &mut self.states[unit]);
        let (Some((key, _)), (kind, end)) = (state.membership.joined, state.route_end) else {
            return;
        };
        let remaining = state.route.remaining(body.position);
        if state.mode != Mode::Travelling
            || kind == RouteEnd::Barred
            || state.request.planned_for != state.goal
        {
            return;
        }
        let obstacles = Obstacles::new(self.world, unit);
        if state.membership.place.is_none() {
            let Some(gathering) =
                self.dispatcher.gatherings.0.get_mut(&key).filter(|found| found.members > 1)
            else {
                return;
            };
            let spread = libm::sqrtf(gathering.area as f32);
            if remaining > DISC * spread + 5.0 * body.radius
                || !has_budget && remaining > 2.0 * body.radius
            {
                return;
            }
            let is_elsewhere =
                |skyline: &Skyline| skyline.centre.distance(end) > 4.0 * body.radius + spread / 2.0;
            // One that was laid out short of the goal gives way to one at the goal.
            let is_outdated = |skyline: &Skyline| {
                is_elsewhere(skyline) && (gathering.expected == 0 || kind == RouteEnd::Goal)
            };
            if gathering.expected == 0 && gathering.is_stale
                || gathering.skyline.as_ref().is_some_and(is_outdated)
            {
                (gathering.skyline, gathering.is_stale) = (None, false);
            }
            let approach = end - state.route.before_last().unwrap_or(body.position);
            let skyline = gathering.skyline.get_or_insert_with(|| {
                self.local.spent += 4 * SAMPLES as u64;
                Skyline::new(self.world.map, end, approach, spread, body.radius)
            });
            let place = (!is_elsewhere(skyline))
                .then(|| skyline.claim(&obstacles, body, &mut self.local.spent));
            state.membership.place = Some(place.flatten().unwrap_or(end));
            gathering.expected +=
                u32::from(!core::mem::replace(&mut state.membership.is_expected, true));
        }
        if let Some(place) =
            state.membership.place.filter(|&place| state.route.last() != Some(place))
            && self.world.map.is_clear(body.position, place, 0.9 * body.radius)
            && obstacles.is_clear_of_units(body.position, place, false)
        {
            state.route.set(&[body.position, place]);
            state.passage.forget_gates();
            state.progress.restart(state.route.remaining(body.position));
        }
    }
}

impl Skyline {
    /// `spread` is √Σ radius², and `radius` that of the first member.
    fn new(map: &impl Map, centre: Vec2, approach: Vec2, spread: f32, radius: f32) -> Self {
        // Where walls take part of the disc, it grows until as many samples are in sight as fill it in the
        // open. A sample stands for √3/2 of its spacing squared.
        let spacing = DISC * spread * libm::sqrtf(core::f32::consts::PI / (0.866 * SAMPLES as f32));
        let is_in_sight = |offset: &Vec2| map.is_clear(centre, centre + *offset, 0.0);
        let samples =
            hexagonal_spiral().take(12 * SAMPLES).map(|point| point * spacing).filter(is_in_sight);
        let (found, furthest) =
            samples.take(SAMPLES).fold((0, 0f32), |(found, furthest), offset| {
                (found + 1, furthest.max(offset.length()))
            });
        let disc = (0.97 * furthest).clamp(DISC * spread, WIDE_DISC * spread) - 0.5 * radius;
        let spacing = if furthest > 1.1 * DISC * spread { TIGHT_SPACING } else { SPACING };

        // There are columns for a disc of twice that radius, since it grows when it is full.
        let column_width = (0.25 * radius).max(2.0 * disc / MAX_COLUMNS);
        let count = 2 * (2.0 * disc / column_width) as usize + 3;
        let columns = alloc::vec![Column { front: 4.0 * disc + radius, limit: 2.0 * disc }; count];
        Self {
            centre,
            direction: approach.normalize_or(Vec2::X),
            radius: disc,
            has_room: found == SAMPLES && furthest < 1.25 * TOLERATED * spread,
            spacing,
            column_width,
            columns,
        }
    }

    fn offset(&self, column: usize) -> f32 {
        (column as f32 - (self.columns.len() / 2) as f32) * self.column_width
    }

    /// The columns that a disc covers, each with half the disc's chord there.
    fn footprint(&self, column: usize, radius: f32) -> impl Iterator<Item = (usize, f32)> + use<> {
        let (width, count) = (self.column_width, (radius / self.column_width) as usize);
        let covered =
            column.saturating_sub(count)..self.columns.len().min(column.saturating_add(count) + 1);
        covered.map(move |other| {
            let aside = other.abs_diff(column) as f32 * width;
            (other, libm::sqrtf((radius * radius - aside * aside).max(0.0)))
        })
    }

    /// How deep a disc gets in a column, if that is inside the group's disc.
    fn depth(&self, column: usize, radius: f32) -> Option<f32> {
        let half_chord_squared =
            self.radius * self.radius - self.offset(column) * self.offset(column);
        let half_chord = (half_chord_squared >= 0.0).then(|| libm::sqrtf(half_chord_squared))?;
        let resting =
            self.footprint(column, radius).map(|(other, reach)| self.columns[other].front - reach);
        Some(resting.fold(half_chord.min(self.columns[column].limit), f32::min))
            .filter(|&depth| depth >= -half_chord)
    }

    /// Takes the best place for a member. There is none if walls leave no room in sight of the centre.
    fn claim<M: Map>(
        &mut self,
        obstacles: &Obstacles<'_, M>,
        body: &Unit,
        spent: &mut u64,
    ) -> Option<Vec2> {
        let (radius, map) = (self.spacing * body.radius, obstacles.world.map);
        let own_offset = self.direction.perp_dot(body.position - self.centre);
        while self.radius < self.offset(self.columns.len().checked_sub(1)?) {
            let mut best = None::<(f32, usize, f32)>;
            for column in 0..self.columns.len() {
                let detour = SIDEWAYS_COST * (self.offset(column) - own_offset).abs();
                while let Some(depth) = self.depth(column, radius)
                    && best.is_none_or(|best| depth - detour > best.0)
                {
                    let place = self.point(column, depth);
                    *spent += 2;
                    if map.is_clear(self.centre, place, 0.8 * body.radius)
                        && obstacles.is_vacant(place, 0.98 * self.spacing)
                    {
                        best = Some((depth - detour, column, depth));
                    } else {
                        self.columns[column].limit =
                            depth - self.column_width.max(1e-3 * self.radius);
                    }
                }
            }
            *spent += self.columns.len() as u64 / 4;
            if let Some((_, column, depth)) = best {
                for (other, reach) in self.footprint(column, radius) {
                    self.columns[other].front = self.columns[other].front.min(depth - reach);
                }
                return Some(self.point(column, depth));
            }
            self.radius += (0.5 * body.radius).max(0.02 * self.radius);
        }
        None
    }

    fn point(&self, column: usize, depth: f32) -> Vec2 {
        self.centre + self.direction * depth + self.direction.perp() * self.offset(column)
    }
}
