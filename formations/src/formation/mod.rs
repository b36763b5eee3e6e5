//! A group on the move. One step goes through these files in order:
//!
//! | file | does |
//! |---|---|
//! | `orders` | takes up a new route, with an about-turn if it leads back |
//! | `shape` | chooses the pattern, by zones or by the room ahead |
//! | `seating` | decides when to assign the slots again |
//! | `deputy` | lets another lead while the leader is hemmed in |
//! | `pace` | limits the speed and the turn to what all can follow |
//! | `scalable` | moves the leader, and everyone with it; or else: |
//! | `two_level` | moves the anchor, and lays out the slots |
//! | `parking` | finds free places for slots that come to rest in a wall |
//! | `member` | steers one member to its slot |

mod deputy;
mod member;
mod orders;
mod pace;
mod parking;
#[cfg(feature = "serde")]
mod saved;
mod scalable;
mod seating;
mod shape;
mod two_level;

use alloc::vec::Vec;

use npcraft_steering::{Vector, seek};

use crate::error::{check_amount, check_point};
use crate::track::Track;
use crate::{
    Agent, Anchor, Body, Drill, Error, Ground, Member, Mode, Roster, Shortage, Slot, Steering, Vec2,
};
use member::Walker;
use shape::Extent;

/// A longer step counts as this many seconds, as it does for legs and crowds.
const MAX_STEP: f32 = 0.2;

/// The planner for a game that has none. A member that is cut off then looks for the anchor's track.
pub fn no_planner(_from: Vec2, _to: Vec2) -> Option<Vec<Vec2>> {
    None
}

/// One group: its members, its route, and how far it has got.
///
/// It moves nobody. Each [`step`](Self::step) gives every member a [`Post`], and you move them, or
/// let a [`Troop`](crate::Troop) do that.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Formation {
    roster: Roster,
    /// One for each member of the roster, in its order.
    walkers: Vec<Walker>,
    anchor: Anchor,
    track: Track,
    /// How far along the track the anchor is, and how fast it goes.
    along: f32,
    speed: f32,
    /// The route of an order that the next step takes up.
    order: Option<Vec<Vec2>>,
    /// Whether the members stand while the heading comes round.
    is_turning_about: bool,
    pattern: usize,
    /// For each zone, whether the anchor is in it.
    in_zones: Vec<bool>,
    /// The seconds since the slots were assigned, or `None` if they must be now.
    seated_for: Option<f32>,
    /// Set while a deputy leads in this member's place.
    rightful_leader: Option<u64>,
    shortage: Option<Shortage>,
    /// By slot, while the anchor rests: where each has come to lie.
    parked: Vec<Vec2>,
    /// A fingerprint of what they were parked for.
    parked_mark: u64,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: Scratch,
}

/// What each step works out afresh.
#[derive(Debug, Clone, Default)]
struct Scratch {
    /// By member.
    bodies: Vec<Body>,
    /// By pattern.
    extents: Vec<Extent>,
    /// Of the pattern in force.
    slots: Vec<Slot>,
    /// The largest of any member.
    radius: f32,
}

/// What one member should do, as of the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Post {
    /// The member's.
    pub id: u64,
    /// Where its slot is in the world. One that would be in a wall has been moved.
    pub place: Vec2,
    /// The velocity that it should take.
    pub velocity: Vec2,
    /// The way that it should face: where it is going, or at rest as its slot does.
    pub facing: Vec2,
    /// Whether it has got nowhere for so long that the group no longer waits for it.
    pub is_stuck: bool,
}

impl Post {
    /// The velocity and the facing, to mix with other behaviours.
    pub fn wish(&self) -> Steering {
        Steering::new(self.velocity).with_facing(self.facing)
    }
}

impl Formation {
    /// A formation with no members, at rest, in its drill's first pattern.
    pub fn new(anchor: Anchor) -> Self {
        let track = Track::up_to(anchor);
        Self {
            roster: Roster::new(),
            walkers: Vec::new(),
            anchor,
            along: track.length(),
            track,
            speed: 0.0,
            order: None,
            is_turning_about: false,
            pattern: 0,
            in_zones: Vec::new(),
            seated_for: None,
            rightful_leader: None,
            shortage: None,
            parked: Vec::new(),
            parked_mark: 0,
            scratch: Scratch::default(),
        }
    }

    /// Keeps to the processor's baseline vector instructions. The results are the same.
    #[must_use]
    pub fn with_baseline_simd(mut self, is_baseline: bool) -> Self {
        self.roster.assigner.is_baseline = is_baseline;
        self
    }

    /// Adds a member, who gets a post in the next step. Give the role 0 if you use no roles.
    ///
    /// # Errors
    /// [`Error::AlreadyMember`] or [`Error::TooMany`].
    pub fn join(&mut self, id: u64, role: u32) -> Result<(), Error> {
        self.roster.join(id, role)?;
        let index = self.roster.find(id).unwrap_or_else(|index| index);
        self.walkers.insert(index, Walker::new(id, self.along));
        self.reshape();
        Ok(())
    }

    /// Removes a member, and says whether there was one. The others close ranks in the next step.
    pub fn leave(&mut self, id: u64) -> bool {
        let Ok(index) = self.roster.find(id) else { return false };
        self.walkers.remove(index);
        self.rightful_leader.take_if(|leader| *leader == id);
        self.reshape();
        self.roster.leave(id)
    }

    /// Pins this member to slot 0. While others are ahead of it in a passage too narrow to pass, the
    /// one in front leads in its place.
    ///
    /// # Errors
    /// [`Error::NoMember`].
    pub fn set_leader(&mut self, id: u64) -> Result<(), Error> {
        self.roster.set_leader(id).map(|()| (self.seated_for, self.rightful_leader) = (None, None))
    }

    /// Takes the pattern with this number in the drill, until a zone or the automatic choice says otherwise.
    pub fn set_pattern(&mut self, pattern: usize) {
        if pattern != self.pattern {
            self.pattern = pattern;
            self.reshape();
        }
    }

    /// Orders a march from the anchor along these points, such as the cells of a path. With no
    /// points, the group halts. Order it again when walls have changed on its way.
    ///
    /// The anchor rounds the route's corners, keeps to the middle of passages, and goes around a small
    /// obstacle that the route crosses. It follows a route through any other wall, and its members do not.
    ///
    /// # Errors
    /// [`Error::BadValue`], after which the old order stands.
    pub fn march(&mut self, route: impl IntoIterator<Item = Vec2>) -> Result<(), Error> {
        let route: Vec<Vec2> = route.into_iter().collect();
        route.iter().try_for_each(|&point| check_point("route", point))?;
        self.order = Some(route);
        Ok(())
    }

    /// Moves the group on by `dt` seconds, and gives each member its post. With no members it waits.
    ///
    /// `agent` looks up a member by its id. One for which it has `None` has died, and leaves.
    /// `plan(from, to)` gives a route for a member that is cut off, or is [`no_planner`].
    ///
    /// # Errors
    /// [`Error::BadValue`], [`Error::BadMember`] or [`Error::NoPattern`]. The group has then not moved.
    pub fn step<A: Agent<Vector = Vec2>, Route: IntoIterator<Item = Vec2>>(
        &mut self,
        drill: &Drill,
        ground: &Ground,
        agent: impl FnMut(u64) -> Option<A>,
        mut plan: impl FnMut(Vec2, Vec2) -> Option<Route>,
        dt: f32,
    ) -> Result<(), Error> {
        drill.check().and(drill.check_pattern(self.pattern)).and(check_amount("dt", dt))?;
        self.muster(agent)?;
        self.measure_patterns(drill)?;
        if self.walkers.is_empty() || dt == 0.0 {
            return Ok(());
        }
        let dt = dt.min(MAX_STEP);
        self.take_order(drill, ground);
        for (walker, body) in self.walkers.iter_mut().zip(&self.scratch.bodies) {
            walker.on_track = self.track.locate(body.position, walker.on_track.y);
        }
        if drill.mode == Mode::TwoLevel && self.turn_about(drill, dt) {
            return Ok(());
        }
        self.choose_pattern(drill, dt)?;
        self.seat_members(drill, ground, dt)?;
        match drill.mode {
            Mode::Scalable => self.follow_the_leader(drill, ground, dt),
            Mode::TwoLevel => self.follow_the_anchor(drill, ground, &mut plan, dt),
        }
        Ok(())
    }

    /// Each member's post, in the order of their ids. One who has joined since the last step has none.
    pub fn posts(&self) -> impl Iterator<Item = Post> {
        self.walkers.iter().filter_map(|walker| walker.post)
    }

    /// One member's post.
    pub fn post(&self, id: u64) -> Option<Post> {
        self.walkers[self.roster.find(id).ok()?].post
    }

    /// The members, their slots and their leader.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Where the group is, and which way it faces. Plan a new route from here.
    pub fn anchor(&self) -> Anchor {
        self.anchor
    }

    /// The number of the pattern in force.
    pub fn pattern(&self) -> usize {
        self.pattern
    }

    /// The line that the anchor follows, with some of the way that it has come.
    pub fn track(&self) -> &[Vec2] {
        self.track.points()
    }

    /// A demand for a role that cannot be met. Somebody else stands in, and the group goes on.
    pub fn shortage(&self) -> Option<Shortage> {
        self.shortage
    }

    /// Whether the anchor is at the end of its route, and every member that is not stuck has come to
    /// within a tenth of a spacing of its slot. With no members, there is nobody to wait for.
    pub fn has_arrived(&self) -> bool {
        let is_done = |walker: &Walker| walker.is_in_place || walker.is_stuck();
        let is_at_rest = self.order.is_none() && self.is_at_end() && self.seated_for.is_some();
        self.walkers.is_empty() || (is_at_rest && self.walkers.iter().all(is_done))
    }

    fn is_at_end(&self) -> bool {
        self.along >= self.track.length() && !self.is_turning_about
    }

    /// The slots have changed.
    fn reshape(&mut self) {
        self.seated_for = None;
        self.parked.clear();
    }

    /// Copies the members' agents, and lets the dead go.
    fn muster<A: Agent<Vector = Vec2>>(
        &mut self,
        mut agent: impl FnMut(u64) -> Option<A>,
    ) -> Result<(), Error> {
        self.scratch.bodies.clear();
        self.scratch.radius = 0.0;
        while let Some(&Member { id, .. }) = self.roster.members().get(self.scratch.bodies.len()) {
            let Some(body) = agent(id).map(|agent| Body::of(&agent)) else {
                self.leave(id);
                continue;
            };
            check_body(id, &body)?;
            self.scratch.radius = self.scratch.radius.max(body.radius);
            self.scratch.bodies.push(body);
        }
        Ok(())
    }
}

pub(crate) fn check_body(id: u64, body: &Body) -> Result<(), Error> {
    // Every behaviour checks its agent.
    seek(body, body.position).flaw().map_or(Ok(()), |cause| Err(Error::BadMember { id, cause }))
}

/// Where it is going, or else as it should at rest.
fn facing(body: &Body, velocity: Vec2, at_rest: Vec2) -> Vec2 {
    let is_going = velocity.length() > 0.1 * body.max_speed;
    (if is_going { velocity } else { at_rest }).direction().unwrap_or(body.heading)
}
