//! The state of `rooms`: a map, two ends, and three searches that get the same budget.

use anyhow::Result;
use glam::IVec2;
use npcraft_pathfinding::{Algorithm, BitGrid, Outcome, Path, Query, Search};
use serde::{Deserialize, Serialize};

use crate::wording::readable_cost;

/// Each search, with its name in the metrics, which is that of `npcraft path --algorithm`.
pub const SEARCHES: [(Algorithm, &str); 3] = [
    (Algorithm::AStar, "astar"),
    (Algorithm::JumpPoint, "jps"),
    (Algorithm::AnyAngle, "any-angle"),
];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rooms {
    pub grid: BitGrid,
    pub ends: [IVec2; 2],
    /// The expansions that each search has been allowed so far. A sliced search equals a whole one, so
    /// loading a save repeats the searches with this budget.
    pub budget: u64,
    #[serde(skip)]
    pub racers: [Racer; 3],
    /// Whether the user has restarted the race, and the clock has yet to follow.
    #[serde(skip)]
    pub has_restarted: bool,
}

#[derive(Default)]
pub struct Racer {
    pub search: Search,
    /// `None` while the search goes on.
    pub outcome: Option<Outcome>,
}

impl Racer {
    pub fn path(&self) -> Option<&Path> {
        self.outcome.as_ref()?.path()
    }

    pub fn result(&self) -> String {
        match (self.path(), &self.outcome) {
            (Some(path), _) => format!("length {}", readable_cost(path.cost())),
            (None, Some(_)) => "no path".to_owned(),
            (None, None) => "searching".to_owned(),
        }
    }
}

impl Rooms {
    pub fn start_race(&mut self) -> Result<()> {
        let [from, to] = self.ends;
        for (racer, (algorithm, _)) in self.racers.iter_mut().zip(SEARCHES) {
            racer.search.start(&self.grid, Query::new(from, to).with_algorithm(algorithm))?;
            racer.outcome = None;
        }
        self.budget = 0;
        Ok(())
    }

    pub fn resume_race(&mut self, budget: u64) -> Result<()> {
        self.budget = self.budget.saturating_add(budget);
        for racer in self.racers.iter_mut().filter(|racer| racer.outcome.is_none() && budget > 0) {
            let outcome = racer.search.resume(&self.grid, budget)?;
            racer.outcome = (!matches!(outcome, Outcome::Paused)).then_some(outcome);
        }
        Ok(())
    }

    /// The path of jump point search, smoothed.
    pub fn smoothed(&self) -> Option<Path> {
        self.racers[1].path()?.smoothed(&self.grid)
    }
}
