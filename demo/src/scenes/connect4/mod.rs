//! `connect4`: a game of Connect Four between two computer players. After each move, a
//! depth-limited alpha-beta search gives the minimax value of every column.
//! A `serde(rename)` keeps a stored name, so that old saves open.

mod drawing;
mod interaction;

use anyhow::{Result, ensure};
use npcraft_boardgames::connect4::{ConnectFour, Level, Player, Thinker, evaluate_threats};
use npcraft_boardgames::{Engine, Game, Outcome, Value};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::files::MapFile;
use crate::picture::DrawList;
use crate::runner::{About, BadSetting, RngSource, Scene, settings};
use crate::wording::{counted, ending};

const STEPS_PER_MOVE: u32 = 5;
const NAMES: [&str; 2] = ["yellow", "red"];

settings! {
    pub struct ConnectFourSettings {
        /// The player who moves first, as for `npcraft connect4 match`.
        first: Player = Player::AlphaBeta(6),
        /// The other player.
        second: Player = Player::Level(Level::Medium),
        /// The columns that have been played when the scene begins.
        moves: String = String::new(); serde(deserialize_with = "digits"),
        /// The search depth for the columns' values, in plies.
        depth: u32 = 8 => 1..=16,
    }

    impl Settings {
        fn check_rest(&self) -> Result<(), BadSetting> {
            let bad_moves =
                |error| BadSetting { key: "moves", reason: format!("has an error at {error}") };
            self.moves.parse::<ConnectFour>().map(drop).map_err(bad_moves)
        }
    }
}

/// Reads the moves from a string or a number, since TOML parses `--set moves=4453` as a number.
fn digits<'de, D: serde::Deserializer<'de>>(setting: D) -> Result<String, D::Error> {
    let value = toml::Value::deserialize(setting)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), String::from))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConnectFourScene {
    /// The columns played, from 1 to 7.
    moves: String,
    /// The value of each column for the side to move, or `None` if it cannot be played.
    values: [Option<Value>; 7],
    /// The steps since the last move.
    waited: u32,
    #[serde(rename = "chance")]
    rng: RngSource,
    /// The side that the user plays with the mouse: 0 for the first.
    #[serde(rename = "person")]
    human: Option<u8>,
    /// Created when first needed, and not saved.
    #[serde(skip)]
    players: [Option<Thinker<7, 6>>; 2],
}

impl Scene for ConnectFourScene {
    type Settings = ConnectFourSettings;

    const ABOUT: About = About {
        name: "connect4",
        title: "Connect Four",
        watch: "Above each column is its value for the side to move, from a search of limited \
                depth. Watch the estimates turn into a forced win or loss, some moves before it \
                happens.",
        steps_per_second: 10,
        has_end: true,
        layers: &["board", "values"],
    };

    fn new(settings: &ConnectFourSettings, rng: RngSource, map: Option<&MapFile>) -> Result<Self> {
        ensure!(map.is_none(), "`connect4` takes no --map; give a position with --set moves=4453");
        let mut scene = Self {
            moves: settings.moves.clone(),
            values: [None; 7],
            waited: 0,
            rng,
            human: None,
            players: [None, None],
        };
        scene.update_values(settings.depth)?;
        Ok(scene)
    }

    fn restore(&mut self, _: &ConnectFourSettings) -> Result<()> {
        ensure!(self.human.is_none_or(|side| side < 2), "`person` must be 0 or 1");
        Ok(self.moves.parse::<ConnectFour>().map(drop)?)
    }

    fn default_seconds(_: &ConnectFourSettings) -> f64 {
        21.0
    }

    fn step(&mut self, settings: &ConnectFourSettings) -> Result<()> {
        self.waited = (self.waited % STEPS_PER_MOVE + 1) % STEPS_PER_MOVE;
        if self.waited > 0 || self.is_humans_turn() {
            return Ok(());
        }
        let board = self.board();
        let side = board.side_to_move() as usize;
        let player = match &mut self.players[side] {
            Some(player) => player,
            empty => empty.insert(Thinker::new([settings.first, settings.second][side])?),
        };
        let column = player.choose(&board, self.rng.generator().random());
        self.moves.extend(column.map(|column| char::from(b'1' + column)));
        self.update_values(settings.depth)
    }

    fn is_over(&self) -> bool {
        self.board().outcome().is_some()
    }

    fn metrics(&self, _: &ConnectFourSettings) -> serde_json::Value {
        let winner = match self.board().outcome() {
            Some(Outcome::Win(side)) => Some(["first", "second"][side as usize]),
            _ => None,
        };
        let values = self.values.map(|value| value.map(|value| value.to_string()));
        json!({ "moves": self.moves, "finished": self.is_over(), "winner": winner, "values": values })
    }

    fn summary(&self, settings: &ConnectFourSettings) -> String {
        let board = self.board();
        let to_move = || format!("{} is to move", NAMES[board.side_to_move() as usize]);
        let state = board.outcome().map_or_else(to_move, |outcome| ending(outcome, NAMES));
        let [first, second] = [(0, settings.first), (1, settings.second)].map(|(side, player)| {
            if self.human == Some(side) { "you".to_owned() } else { player.to_string() }
        });
        format!(
            "{first} against {second}; after {}, {state}",
            counted(board.stones().into(), "move")
        )
    }

    fn draw(&self, _: &ConnectFourSettings) -> DrawList {
        drawing::draw(
            &self.board(),
            self.moves.bytes().last().map(|digit| digit - b'1'),
            &self.values,
        )
    }
}

impl ConnectFourScene {
    fn board(&self) -> ConnectFour {
        self.moves.parse().expect("the moves have been checked")
    }

    fn is_humans_turn(&self) -> bool {
        self.human == Some(self.board().side_to_move() as u8)
    }

    fn update_values(&mut self, depth: u32) -> Result<()> {
        let (board, mut engine) = (self.board(), Engine::new(1 << 18)?);
        self.values = [None; 7];
        for (column, value) in engine.analyze_moves(&board, &evaluate_threats, depth) {
            self.values[usize::from(column)] = Some(value);
        }
        Ok(())
    }
}
