//! The lower of the two levels: one member finds its way to its slot.
//!
//! It goes straight there if it can, with rays to get round small obstacles. If a wall is in the way,
//! it follows the anchor's track, which is known to be open. If it cannot see that either, or gets
//! nowhere, it asks the planner.

use npcraft_steering::{GoTo, Journey, MAX_DT, Vector, arrive, seek};

use super::IN_PLACE;
use crate::anchor::unit;
use crate::track::Track;
use crate::{Body, Drill, Ground, Post, Vec2, Walls, vec2};

/// The share of its radius that a way must have free. It can brush past the rest.
pub(super) const SQUEEZE: f32 = 0.8;
/// How many points of the track a member looks at, to each side of the nearest.
const TRACK_SIGHT: i32 = 40;
/// Its rays fan out by this many radians each, this many to a side.
const FAN: (f32, i32) = (0.25, 7);

/// The share of its speed at which it steps back, to give way.
const BACKING: f32 = 0.4;

/// The value of `stalled` for a member that is inside a wall. It counts as stuck at once.
const WALLED_IN: f32 = f32::MAX;

/// What a member remembers.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Walker {
    pub id: u64,
    pub post: Option<Post>,
    /// How far it is to the right of the track, and how far along.
    pub on_track: Vec2,
    /// How far it has to go to its slot. While it waits for its slot to come, that is zero.
    pub lag: f32,
    pub is_in_place: bool,
    /// Where it last made headway, and the seconds since.
    mark: Vec2,
    stalled: f32,
    /// Its route from the planner, while it is lost.
    journey: Option<Journey>,
}

/// A slot in the world.
pub(super) struct Target {
    pub place: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    /// The place on the track from which it can be seen.
    pub along: f32,
    /// If it moves along the track, how far to the right.
    pub lane: Option<f32>,
}

/// A velocity, and whether a ray has shown that no wall is in its way.
type Motion = (Vec2, bool);

/// All that a member needs to know for one step.
pub(super) struct Errand<'a> {
    pub body: &'a Body,
    pub target: Target,
    pub track: &'a Track,
    pub drill: &'a Drill,
    pub ground: &'a Ground,
    /// The edges of avoided areas that the track does not cross.
    pub avoided: Option<&'a Walls>,
    /// Whether the whole group has stopped making progress.
    pub is_overdue: bool,
    pub dt: f32,
}

impl Walker {
    pub fn new(id: u64, along: f32) -> Self {
        let (on_track, mark) = (vec2(0.0, along), Vec2::ZERO);
        Self {
            id,
            post: None,
            on_track,
            lag: 0.0,
            is_in_place: false,
            mark,
            stalled: 0.0,
            journey: None,
        }
    }

    pub fn is_stuck(&self) -> bool {
        self.post.is_some_and(|post| post.is_stuck)
    }

    pub fn is_walled_in(&self) -> bool {
        self.stalled == WALLED_IN
    }

    pub fn set_walled_in(&mut self, is_walled_in: bool) {
        if is_walled_in != self.is_walled_in() {
            (self.stalled, self.journey) = (if is_walled_in { WALLED_IN } else { 0.0 }, None);
        }
    }

    pub fn steer<Route: IntoIterator<Item = Vec2>>(
        &mut self,
        errand: &Errand,
        plan: &mut impl FnMut(Vec2, Vec2) -> Option<Route>,
    ) {
        let Errand { body, target, drill, .. } = errand;
        let distance = body.position.distance(target.place);
        self.is_in_place = distance < IN_PLACE * drill.spacing;
        if self.is_walled_in() {
            self.lag = distance;
            return self.give_post(body, target, Vec2::ZERO, drill);
        }
        let waiting =
            if distance < drill.spacing / 2.0 { None } else { self.wait_for_slot(errand) };
        let lag = if waiting.is_some() { 0.0 } else { distance };
        self.note_headway(body, lag, drill, errand.dt);
        let (velocity, is_clear) = waiting.unwrap_or_else(|| self.go_to_slot(errand, plan));
        let velocity = match self.gives_way(drill) {
            true => errand.slide(-BACKING * velocity),
            false if is_clear => velocity,
            false => errand.slide(velocity),
        };
        self.give_post(body, target, velocity, drill);
    }

    /// It faces where it goes. A small correction at a slot that stands still does not turn it.
    #[inline]
    pub fn give_post(&mut self, body: &Body, target: &Target, velocity: Vec2, drill: &Drill) {
        let is_fast = |velocity: Vec2| velocity.length() > 0.1 * body.max_speed;
        let is_going = is_fast(velocity) && (!self.is_in_place || is_fast(target.velocity));
        let facing = if is_going { velocity } else { target.facing };
        self.post = Some(Post {
            id: self.id,
            place: target.place,
            velocity,
            facing: facing.direction().unwrap_or(body.heading),
            is_stuck: self.stalled > drill.patience,
        });
    }

    /// Whether it gets on well enough without the planner.
    pub fn is_on_course(&self, drill: &Drill) -> bool {
        self.stalled <= drill.patience / 3.0
    }

    /// The most that it may still have to walk: straight, by its planned route, and along the track.
    pub fn distance_bound(&self, anchor_along: f32) -> f32 {
        let route = self.journey.as_ref().map_or(&[][..], Journey::route);
        let planned: f32 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        self.lag + planned + (anchor_along - self.on_track.y).abs()
    }

    /// Counts the seconds for which it has got nowhere.
    #[inline]
    pub fn note_headway(&mut self, body: &Body, lag: f32, drill: &Drill, dt: f32) {
        // A slow member is asked for no more than it can easily do in the time.
        let headway = (drill.spacing / 2.0).min(body.max_speed * drill.patience / 4.0);
        let has_gained = lag < 0.25 * drill.spacing || body.position.distance(self.mark) > headway;
        if has_gained {
            self.mark = body.position;
        }
        (self.lag, self.stalled) = (lag, if has_gained { 0.0 } else { self.stalled + dt });
    }

    /// Two that are wedged in a door would push for ever. So one that gets nowhere steps back in about
    /// one second of four, which a hash of its id picks.
    fn gives_way(&self, drill: &Drill) -> bool {
        let mixed = |bits: u64| (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.stalled > drill.patience / 2.0
            && mixed(mixed(self.id) ^ self.stalled as u64) >> 62 == 0
    }

    /// When a group narrows down, its tail's slots begin far behind. A member does not walk back for
    /// one, but stands until it is time to step into its lane.
    fn wait_for_slot(&self, errand: &Errand) -> Option<Motion> {
        let Errand { body, target, track, drill, ground, .. } = errand;
        let (lane, ahead) = (target.lane?, self.on_track.y.max(0.0) - target.along);
        let meeting = track.at(self.on_track.y.max(0.0)).to_world(vec2(lane, 0.0));
        if ahead < drill.spacing / 2.0
            || !ground.large.is_clear(body.position, track.point(self.on_track.y), 0.0)
        {
            return None;
        }
        let is_time = body.position.distance(meeting) > ahead - drill.spacing / 2.0;
        Some(if is_time {
            errand.swerved(errand.arrive(meeting), meeting)
        } else {
            (Vec2::ZERO, true)
        })
    }

    pub fn go_to_slot<Route: IntoIterator<Item = Vec2>>(
        &mut self,
        errand: &Errand,
        plan: &mut impl FnMut(Vec2, Vec2) -> Option<Route>,
    ) -> Motion {
        let Errand { body, target, drill, ground, dt, .. } = errand;
        let keep_up = (target.velocity + errand.arrive(target.place)).limited(body.max_speed);
        if let Some(waypoint) = self.waypoint_around_avoided(errand) {
            self.journey = None;
            return errand.swerved(errand.seek(waypoint), waypoint);
        }
        if errand.sees(&ground.all, target.place) {
            self.journey = None;
            return errand.swerved(keep_up, target.place + target.velocity * dt.max(1.0));
        }
        let waypoint = match errand.sees(&ground.large, target.place) {
            true => Some(target.place),
            false => self.waypoint_on_track(errand, |_| true),
        };
        if waypoint.is_none() || errand.is_overdue || !self.is_on_course(drill) {
            self.journey.get_or_insert_default();
        }
        if let Some(journey) = &mut self.journey {
            let is_clear = |from, to, radius| ground.all.is_clear(from, to, radius);
            let (go_to, goal) = (GoTo::default().with_slack(2.0 * drill.spacing), target.place);
            // Where there are areas to avoid, only the planner knows which way is worth taking.
            let wish = match errand.avoided {
                Some(_) => go_to.steer_by_sight(*body, goal, journey, plan, is_clear, *dt),
                None => go_to.steer_with_shortcuts(*body, goal, journey, plan, is_clear, *dt),
            };
            if wish.velocity() != Vec2::ZERO {
                return (wish.velocity_over(*dt), false);
            }
        }
        let waypoint = waypoint.unwrap_or(target.place);
        errand.swerved(errand.seek(waypoint), waypoint)
    }

    /// A point of the track to go by, if the straight way to its slot leads through an avoided area.
    /// A member that is stuck takes any way. One that is only held up in a queue keeps to the detour.
    fn waypoint_around_avoided(&self, errand: &Errand) -> Option<Vec2> {
        let Errand { body, target, track, drill, .. } = errand;
        let is_needed = errand.enters_avoided(body.position, target.place)
            && !errand.enters_avoided(track.lookout(target.along), target.place);
        if !is_needed || errand.is_overdue || self.stalled > drill.patience {
            return None;
        }
        self.waypoint_on_track(errand, |point| !errand.enters_avoided(body.position, point))
    }

    /// Of the points of the track that it can see, the one that is nearest to its slot's, along the track.
    fn waypoint_on_track(
        &self,
        errand: &Errand,
        is_allowed: impl Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        let Errand { target, track, ground, .. } = errand;
        let strides = (target.along - self.on_track.y) / track.stride;
        let first = strides.abs().min(TRACK_SIGHT as f32 / 4.0);
        let onward = (0..TRACK_SIGHT).map(|back| (first - back as f32) * strides.signum());
        let others =
            (1..TRACK_SIGHT / 2).map(|further| (first + 2.0 * further as f32) * strides.signum());
        let mut points = onward
            .chain(others)
            .map(|strides| track.point(self.on_track.y + strides * track.stride));
        points.find(|&point| errand.sees(&ground.large, point) && is_allowed(point))
    }
}

impl Errand<'_> {
    /// The velocity to a point, which does not overshoot it in this step.
    #[inline]
    pub fn arrive(&self, point: Vec2) -> Vec2 {
        // `arrive` stops within a tolerance that grows with the top speed. This speed is never reached,
        // and keeps that tolerance below a slot's.
        let needed = (self.body.position.distance(point) + self.drill.spacing) / MAX_DT;
        let body = Body { max_speed: self.body.max_speed.min(needed), ..*self.body };
        arrive(&body, point).velocity_over(self.dt)
    }

    /// Top speed toward a point, but no further than that point in this step.
    fn seek(&self, point: Vec2) -> Vec2 {
        seek(self.body, point).velocity().limited(self.body.position.distance(point) / self.dt)
    }

    /// Whether a line crosses an edge that the track does not cross.
    #[inline]
    pub fn enters_avoided(&self, from: Vec2, to: Vec2) -> bool {
        self.avoided.is_some_and(|edges| !edges.is_clear(from, to, 0.0))
    }

    /// Takes out whatever part of a step would go into a wall.
    pub fn slide(&self, velocity: Vec2) -> Vec2 {
        // A little less than its radius lets it through a door of its own width. Even a point must
        // stop short, or it could not tell which side of the wall it is on.
        let skin = (0.9 * self.body.radius).max(0.01 * self.drill.spacing);
        self.ground.slide(self.body.position, velocity * self.dt, skin) / self.dt
    }

    fn sees(&self, walls: &Walls, place: Vec2) -> bool {
        walls.is_clear(self.body.position, place, SQUEEZE * self.body.radius)
    }

    /// The nearest velocity to `wish` whose ray is clear. Rays cover the step, and end at `goal`.
    fn swerved(&self, wish: Vec2, goal: Vec2) -> Motion {
        let Some(way) = wish.direction() else { return (wish, true) };
        let length = self.body.position.distance(goal).min(2.0 * self.drill.spacing);
        let ray = way * length.max(wish.length() * self.dt);
        // It tries the side that it already leans to first, so that it does not dither before a pillar.
        let side = way.perp_dot(self.body.velocity).signum();
        let angles = (0..=2 * FAN.1).map(|turn| {
            FAN.0 * side * if turn % 2 == 1 { (turn + 1) / 2 } else { -turn / 2 } as f32
        });
        let mut turns = angles.map(unit);
        let clear =
            turns.find(|turn| self.sees(&self.ground.all, self.body.position + ray.rotate(*turn)));
        clear.map_or((wish, false), |turn| (wish.rotate(turn), true))
    }
}
