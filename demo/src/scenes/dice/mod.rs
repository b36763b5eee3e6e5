//! `dice`: a race with two dice and captures. Yellow plays by expectimax, and the others by Monte
//! Carlo search at an adjustable strength. A chart has the expectimax value of each move.

mod drawing;
mod state;

use anyhow::{Result, ensure};
use npcraft_boardgames::race::Race;
use npcraft_boardgames::{Bot, ExtensiveGame, Turn};
use rand::RngExt;
use serde_json::json;

use crate::files::MapFile;
use crate::picture::DrawList;
use crate::runner::{About, Interactive, RngSource, Scene, Slider, settings, slider};
use crate::wording::counted;
pub use state::DiceRace;
use state::NAMES;

const STEPS_PER_MOVE: u32 = 5;
/// A bot's playouts for each move, at full strength.
const PLAYOUTS: u32 = 300;

settings! {
    pub struct DiceSettings {
        /// With more than two, expectimax assumes that all others play against the mover.
        players: u8 = 2 => 2..=4,
        /// How many actions expectimax looks past a move. A turn is three: a roll, and a move for each die.
        depth: u32 = 5 => 0..=8,
        /// The strength of every player but yellow.
        strength: f32 = 0.5 => 0.0..=1.0,
    }
}

impl Scene for DiceRace {
    type Settings = DiceSettings;

    const ABOUT: About = About {
        name: "dice",
        title: "A race with dice",
        watch: "Each player brings four pieces once round the ring. A piece that lands on a lone \
                opponent sends it back to its yard. The chart has each move's value, averaged over \
                the rolls to come. Yellow takes the best, and the others are Monte Carlo bots.",
        steps_per_second: 10,
        has_end: true,
        layers: &["board", "charts"],
    };

    fn new(settings: &DiceSettings, rng: RngSource, map: Option<&MapFile>) -> Result<Self> {
        ensure!(map.is_none(), "`dice` takes no --map");
        let race = Race::new(settings.players)?;
        let mut scene = Self { race, moves: 0, waited: 0, rng, values: Vec::new() };
        scene.roll_if_due();
        scene.update_values(settings.depth)?;
        Ok(scene)
    }

    fn restore(&mut self, settings: &DiceSettings) -> Result<()> {
        ensure!(self.race.turn() != Turn::Chance, "its dice have not been rolled");
        self.update_values(settings.depth)
    }

    fn default_seconds(_: &DiceSettings) -> f64 {
        15.0
    }

    fn step(&mut self, settings: &DiceSettings) -> Result<()> {
        self.waited = (self.waited % STEPS_PER_MOVE + 1) % STEPS_PER_MOVE;
        let (0, Some(best)) = (self.waited, self.best_move()) else { return Ok(()) };
        let action = match self.race.turn() {
            Turn::Player(0) => best,
            _ => Bot::new(settings.strength, self.rng.generator().random(), PLAYOUTS)?
                .choose(&self.race)?,
        };
        self.race.apply(action);
        self.moves = self.moves.saturating_add(1);
        self.roll_if_due();
        self.update_values(settings.depth)
    }

    fn is_over(&self) -> bool {
        self.race.turn() == Turn::Over
    }

    fn metrics(&self, _: &DiceSettings) -> serde_json::Value {
        let values = Vec::from_iter(self.values.iter().map(|&(_, value)| value));
        json!({
            "moves": self.moves,
            "pieces": self.race.pieces(),
            "values": values,
            "finished": self.is_over(),
            "winner": self.winner(),
        })
    }

    fn summary(&self, _: &DiceSettings) -> String {
        let state = match self.race.turn() {
            Turn::Player(mover) => format!("{} is to move", NAMES[mover]),
            _ => format!("{} has won", self.winner().unwrap_or("nobody")),
        };
        format!("after {}, {state}", counted(self.moves.into(), "move"))
    }

    fn draw(&self, settings: &DiceSettings) -> DrawList {
        drawing::draw(self, settings.depth)
    }
}

impl Interactive for DiceRace {
    fn sliders() -> Vec<Slider<DiceSettings>> {
        vec![
            slider!(
                depth,
                0.0..=7.0,
                Whole,
                "Search depth",
                "actions",
                "How far expectimax looks past a move. A turn is a roll and two moves."
            ),
            slider!(
                strength,
                0.0..=1.0,
                Linear,
                "Opponents' strength",
                "share of full",
                "A weaker bot runs fewer playouts, and more often takes a worse move."
            ),
        ]
    }

    fn settings_changed(&mut self, settings: &DiceSettings) -> Result<()> {
        self.update_values(settings.depth)
    }
}
