//! The leaves of the tree: what one ant can ask and do. A deed returns whether it could be done.

use glam::Vec2;
use npcraft_behavior_tree::Context;
use npcraft_steering::Near;

use super::ant::{Ant, Caste, Job, Remains, STOMACH};
use super::food::Heap;
use super::scents::Scent;
use super::{AntsSettings, Colony, GARBAGE_RADIUS, REACH, SIGHT};
use crate::scenes::crawler::{DT, Patience};

/// Where the scent of home is this strong, an ant is at home: about six cells from the queen.
const AT_HOME: f32 = 0.15;
/// How fast a trail weakens with the seconds since its source.
const FADE: f32 = 0.15;
/// The food that a scavenger takes in one step.
const MOUTHFUL: u32 = 200;
/// What the queen gives to each egg.
const YOLK: u32 = 1500;
const SOLDIERS_BITE: u32 = 2;
/// The queen lays no more when the colony has this many, living or not yet cleared away.
const MOST_ANTS: usize = 4000;

/// Where an ant wants to go in this step. It reads at most one scent.
#[derive(Clone, Copy, Default)]
pub enum Goal {
    #[default]
    Stay,
    Stroll,
    Search,
    Scent(Scent),
    Point(Vec2),
    Garbage,
}

#[derive(Clone, Copy, Default)]
pub struct Plan {
    pub goal: Goal,
    /// The strength with which it writes each scent.
    pub writes: [f32; 5],
}

pub struct Turn<'a> {
    pub colony: &'a mut Colony,
    pub settings: &'a AntsSettings,
    pub index: usize,
    pub plan: Plan,
}

impl Context for Turn<'static> {
    type Of<'a> = Turn<'a>;
}

/// What every ant can do.
impl Turn<'_> {
    pub fn me(&self) -> &Ant {
        &self.colony.ants[self.index]
    }

    pub fn head_for(&mut self, goal: Goal) -> bool {
        self.plan.goal = goal;
        true
    }

    /// Writes this share of its caste's strength.
    pub fn write(&mut self, scent: Scent, share: f32) -> bool {
        self.plan.writes[scent as usize] = share * self.me().caste.strength(scent);
        true
    }

    pub fn smells(&self, scent: Scent) -> bool {
        self.scent_here(scent) >= scent.faintest()
    }

    pub fn is_at_home(&self) -> bool {
        self.scent_here(Scent::Home) >= AT_HOME
    }

    /// What a dead ant does.
    pub fn drop_everything(&mut self) -> bool {
        self.release(Remains::Lying);
        let (position, amount) =
            (self.me().crawler.position, std::mem::take(&mut self.me_mut().stomach));
        self.colony.food.heaps.extend((amount > 0).then_some(Heap { position, amount }));
        true
    }

    fn me_mut(&mut self) -> &mut Ant {
        &mut self.colony.ants[self.index]
    }

    fn scent_here(&self, scent: Scent) -> f32 {
        self.colony.scents.layer(scent).get(self.me().crawler.cell())
    }

    fn is_near(&self, place: Vec2, distance: f32) -> bool {
        self.me().crawler.is_near(place, distance, &self.colony.ground.terrain)
    }

    /// Of the other ants that it can touch and that suit, the one of the highest caste, and then the oldest.
    fn within_reach(&self, suits: impl Fn(&Ant) -> bool) -> Option<usize> {
        let (ants, near) = (&self.colony.ants, Near::new(self.me().crawler.position, REACH));
        (self.colony.scratch.neighbours.within(near.except(self.index)).map(|other| other.index))
            .filter(|&other| {
                suits(&ants[other]) && self.is_near(ants[other].crawler.position, REACH)
            })
            .min_by_key(|&other| (ants[other].caste as u8, other))
    }
}

/// The queen and the soldiers.
impl Turn<'_> {
    pub fn lay(&mut self) -> bool {
        if self.colony.ants.len() >= MOST_ANTS {
            return false;
        }
        let [workers, soldiers] =
            [Caste::Worker, Caste::Soldier].map(|caste| self.colony.census.of(caste));
        let is_short_of_soldiers =
            soldiers * self.settings.workers < workers * self.settings.soldiers;
        let caste = if is_short_of_soldiers { Caste::Soldier } else { Caste::Worker };
        self.me_mut().energy -= YOLK;
        let place = self.me().crawler.position;
        self.colony.hatch(caste, place, YOLK, self.settings);
        self.colony.record.births += 1;
        true
    }

    /// Goes for the nearest intruder in sight, and bites it if it can.
    pub fn fight(&mut self) -> bool {
        let here = self.me().crawler.position;
        let places = self.colony.intruders.iter().map(|intruder| intruder.crawler.position);
        let in_sight = places.enumerate().filter(|&(_, place)| self.is_near(place, SIGHT));
        let nearest = in_sight.min_by(|a, b| here.distance(a.1).total_cmp(&here.distance(b.1)));
        let Some((index, place)) = nearest else { return false };
        if here.distance(place) > REACH {
            return self.head_for(Goal::Point(place));
        }
        let health = &mut self.colony.intruders[index].health;
        *health = health.saturating_sub(SOLDIERS_BITE);
        true
    }
}

/// The workers.
impl Turn<'_> {
    /// Takes the most urgent job that is short of hands. Food for others has to be fetched first, so
    /// hands for feeding begin as scavengers.
    pub fn take_job(&mut self) -> bool {
        let census = &self.colony.census;
        let (workers, hands) = (census.of(Caste::Worker), |job| census.working_as(job));
        let cleaners_needed = (1 + census.bodies_lying).min(workers.div_ceil(4));
        let job = if 2 * (hands(Job::Feeder) + hands(Job::Scavenger)) < workers {
            Job::Scavenger
        } else if self.settings.cleaning && hands(Job::Cleaner) < cleaners_needed {
            Job::Cleaner
        } else if 3 * hands(Job::Scavenger) < workers {
            Job::Scavenger
        } else {
            return false;
        };
        self.change_job(job)
    }

    pub fn change_job(&mut self, job: Job) -> bool {
        self.colony.census.change_job(self.me().job, job);
        let me = self.me_mut();
        (me.job, me.trail_age, me.patience) = (job, None, Patience::default());
        true
    }

    /// A home trail begins at home. A food trail begins at the food, and ends at home.
    pub fn lay_trail(&mut self, scent: Scent) -> bool {
        self.me_mut().trail_age = match self.is_at_home() {
            true => (scent == Scent::Home).then_some(0),
            false => self.me().trail_age.map(|steps| steps.saturating_add(1)),
        };
        let share = self.me().trail_age.map(|steps| libm::expf(-FADE * DT * steps as f32));
        share.is_some_and(|share| self.write(scent, share))
    }

    pub fn trusts(&mut self, scent: Scent) -> bool {
        let here = if self.smells(scent) { self.scent_here(scent) } else { 0.0 };
        self.me_mut().patience.trusts(here)
    }

    pub fn approach_food(&mut self) -> bool {
        let heap = self.colony.food.heaps.iter().find(|heap| self.is_near(heap.position, SIGHT));
        heap.map(|heap| heap.position).is_some_and(|place| self.head_for(Goal::Point(place)))
    }

    pub fn take_food(&mut self) -> bool {
        let heaps = &self.colony.food.heaps;
        let Some(heap) = heaps.iter().position(|heap| self.is_near(heap.position, REACH)) else {
            return false;
        };
        let taken = self.colony.food.take(heap, MOUTHFUL.min(STOMACH - self.me().stomach));
        self.me_mut().stomach += taken;
        true
    }

    pub fn become_feeder(&mut self) -> bool {
        let has_changed = self.me().stomach == STOMACH && self.change_job(Job::Feeder);
        if has_changed {
            self.me_mut().trail_age = Some(0);
        }
        has_changed
    }

    pub fn feed_another(&mut self) -> bool {
        let other = self.within_reach(Ant::is_hungry).filter(|_| self.settings.feeding);
        other.is_some_and(|other| self.feed(other))
    }

    pub fn eat_own_store(&mut self) -> bool {
        self.feed(self.index)
    }

    fn feed(&mut self, eater: usize) -> bool {
        let store = self.me().stomach;
        let eaten = self.colony.ants[eater].eat(store);
        self.me_mut().stomach -= eaten;
        eaten > 0
    }

    pub fn pick_up(&mut self) -> bool {
        let body = self.within_reach(|other| other.remains() == Some(Remains::Lying));
        let Some(body) = body.map(|index| &mut self.colony.ants[index]) else { return false };
        body.set_remains(Remains::Carried);
        self.me_mut().load = Some(body.id);
        true
    }

    pub fn put_down(&mut self) -> bool {
        self.is_near(self.colony.garbage, GARBAGE_RADIUS) && self.release(Remains::AtGarbage)
    }

    fn release(&mut self, remains: Remains) -> bool {
        let body = self.me_mut().load.take().and_then(|id| self.colony.index_of(id));
        body.map(|index| self.colony.ants[index].set_remains(remains)).is_some()
    }
}
