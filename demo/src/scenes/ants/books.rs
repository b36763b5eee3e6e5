//! Counting the colony, and checking that its books balance.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Colony;
use super::ant::{Ant, Caste, Job, Life, Remains, STOMACH};
use super::mind::MIND;
use crate::scenes::crawler::STEPS_PER_SECOND;
use crate::scenes::units::check_handles;

/// A body is old after two minutes. By then it should be at the garbage site.
const OLD: u32 = 120 * STEPS_PER_SECOND;

/// The living by caste and the workers by job, as of now.
#[derive(Default)]
pub struct Census {
    castes: [u32; 3],
    jobs: [u32; 4],
    pub bodies_lying: u32,
}

impl Census {
    pub fn take(ants: &[Ant]) -> Self {
        let mut census = Self::default();
        for ant in ants {
            census.castes[ant.caste as usize] += u32::from(ant.is_alive());
            census.jobs[ant.job as usize] +=
                u32::from(ant.is_alive() && ant.caste == Caste::Worker);
            census.bodies_lying += u32::from(ant.remains() == Some(Remains::Lying));
        }
        census
    }

    pub fn of(&self, caste: Caste) -> u32 {
        self.castes[caste as usize]
    }

    pub fn population(&self) -> u32 {
        self.castes.iter().sum()
    }

    pub fn working_as(&self, job: Job) -> u32 {
        self.jobs[job as usize]
    }

    pub fn change_job(&mut self, from: Job, to: Job) {
        self.jobs[from as usize] -= 1;
        self.jobs[to as usize] += 1;
    }
}

/// What has happened since the start.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub births: u64,
    pub died_of_age: u64,
    pub starved: u64,
    pub killed: u64,
    pub intruders_killed: u64,
    /// Old bodies at the garbage site, which are no longer in the list of ants.
    pub buried: u64,
    /// How the queen died.
    pub end: Option<Cause>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Age,
    Starved,
    Killed,
}

impl Record {
    pub fn note_death(&mut self, caste: Caste, cause: Cause) {
        *match cause {
            Cause::Age => &mut self.died_of_age,
            Cause::Starved => &mut self.starved,
            Cause::Killed => &mut self.killed,
        } += 1;
        self.end = self.end.or((caste == Caste::Queen).then_some(cause));
    }
}

impl Ant {
    pub fn is_old_body(&self, now: u32) -> bool {
        matches!(self.life, Life::Dead { since, .. } if now.saturating_sub(since) > OLD)
    }
}

impl Colony {
    fn food_in_ants(&self) -> u64 {
        self.ants.iter().map(|ant| u64::from(ant.energy) + u64::from(ant.stomach)).sum()
    }

    /// What must hold after every step: food is conserved, and a carried body has exactly one carrier.
    pub(super) fn audit(&self) -> Result<()> {
        let found = self.food.used.saturating_add(self.food.in_heaps() + self.food_in_ants());
        ensure!(
            found == self.food.provided,
            "of {} food, {found} is accounted for",
            self.food.provided
        );
        let mut carried = 0;
        for (index, id) in
            self.ants.iter().enumerate().filter_map(|(index, ant)| Some((index, ant.load?)))
        {
            let remains = self.index_of(id).and_then(|body| self.ants[body].remains());
            let is_shared = self.ants[..index].iter().any(|other| other.load == Some(id));
            ensure!(
                remains == Some(Remains::Carried) && !is_shared,
                "body {id} is not its carrier's alone"
            );
            carried += 1;
        }
        let bodies = self.ants.iter().filter(|ant| ant.remains() == Some(Remains::Carried));
        ensure!(bodies.count() == carried, "a body is carried by nobody");
        Ok(())
    }

    /// What a save must satisfy besides.
    pub(super) fn check_loaded(&self) -> Result<()> {
        let (terrain, record) = (&self.ground.terrain, &self.record);
        let counts = [record.births, record.died_of_age, record.starved, record.killed];
        let more_counts =
            [record.intruders_killed, record.buried, self.next_id, self.food.provided];
        ensure!(
            counts.iter().chain(&more_counts).all(|&count| count < 1 << 60),
            "a count is too large"
        );
        let ids = self.ants.iter().map(|ant| ant.id).chain([self.next_id]);
        ensure!(ids.is_sorted_by(|one, next| one < next), "the ants' ids are out of order");
        ensure!(self.ants.len() <= 10_000, "it has too many ants");
        ensure!(
            self.ground.is_open(self.throne) && self.ground.is_open(self.garbage),
            "a site is not open"
        );
        for ant in &self.ants {
            ensure!(ant.stomach <= STOMACH, "ant {} is too full", ant.id);
            MIND.check(&ant.mind)?;
            ant.crawler.check(terrain)?;
        }
        self.intruders.iter().try_for_each(|intruder| intruder.crawler.check(terrain))?;
        let (carriers, intruders) =
            (self.ants.iter().filter_map(|ant| ant.unit), self.intruders.iter());
        check_handles(&self.navigator, carriers.chain(intruders.map(|intruder| intruder.unit)))?;
        self.scents.check(terrain)?;
        self.audit()
    }

    pub(super) fn report(&self) -> serde_json::Value {
        let (census, record) = (Census::take(&self.ants), &self.record);
        let old_elsewhere =
            self.ants.iter().filter(|ant| ant.is_old_body(self.steps)).count() as u64;
        json!({
            "queen_alive": record.end.is_none(),
            "queen_died": record.end,
            "population": census.population(),
            "workers": census.of(Caste::Worker),
            "soldiers": census.of(Caste::Soldier),
            "jobs": {
                "idle": census.working_as(Job::Idle),
                "scavenger": census.working_as(Job::Scavenger),
                "feeder": census.working_as(Job::Feeder),
                "cleaner": census.working_as(Job::Cleaner),
            },
            "births": record.births,
            "deaths": { "age": record.died_of_age, "starved": record.starved, "killed": record.killed },
            "old_bodies": record.buried + old_elsewhere,
            "old_bodies_at_garbage": record.buried,
            "intruders": self.intruders.len(),
            "intruders_killed": record.intruders_killed,
            "food": {
                "provided": self.food.provided,
                "used": self.food.used,
                "in_heaps": self.food.in_heaps(),
                "in_ants": self.food_in_ants(),
            },
        })
    }
}
