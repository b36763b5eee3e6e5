//! The state of `dice`: a position whose dice have been rolled, and the value of each move.

use anyhow::Result;
use npcraft_boardgames::race::{Action, Race, evaluate};
use npcraft_boardgames::{Expectimax, ExtensiveGame, Turn};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::runner::RngSource;

pub const NAMES: [&str; 4] = ["yellow", "red", "blue", "green"];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiceRace {
    /// The dice have been rolled, unless the game is over.
    pub race: Race,
    pub moves: u32,
    /// The steps since the last move.
    pub waited: u32,
    pub rng: RngSource,
    /// Each legal move, with the mover's estimated chance to win after it.
    #[serde(skip)]
    pub values: Vec<(Action, f64)>,
}

impl DiceRace {
    pub fn roll_if_due(&mut self) {
        if self.race.turn() == Turn::Chance {
            let mut random = self.rng.generator();
            self.race.apply(Action::Roll([(); 2].map(|()| random.random_range(1..=6))));
        }
    }

    pub fn update_values(&mut self, depth: u32) -> Result<()> {
        self.values.clear();
        let Turn::Player(mover) = self.race.turn() else { return Ok(()) };
        let (mut search, mut actions) = (Expectimax::new(1 << 18)?, Vec::new());
        self.race.actions(&mut actions);
        for action in actions {
            let mut next = self.race;
            next.apply(action);
            self.values.push((action, search.analyze(&next, mover, &evaluate, depth)?.value));
        }
        Ok(())
    }

    /// Of equal moves, the last.
    pub fn best_move(&self) -> Option<Action> {
        self.values.iter().max_by(|one, other| one.1.total_cmp(&other.1)).map(|&(action, _)| action)
    }

    pub fn winner(&self) -> Option<&'static str> {
        let has_won =
            |&player: &usize| self.race.turn() == Turn::Over && self.race.payoff(player) > 0.0;
        (0..self.race.player_count()).find(has_won).map(|player| NAMES[player])
    }
}
