//! Playing against the computer with the mouse.

use anyhow::Result;
use glam::Vec2;
use npcraft_boardgames::Game;
use npcraft_boardgames::connect4::{Level, Player};

use super::{Duel, DuelSettings};
use crate::runner::{Interactive, Scale, Scene, Slider, slider};

/// The perfect level is left to `--set`. A browser has no second thread for it to think on.
const LEVELS: [Level; 3] = [Level::Easy, Level::Medium, Level::Hard];

impl Interactive for Duel {
    fn sliders() -> Vec<Slider<DuelSettings>> {
        vec![
            Slider {
                name: "red",
                range: 0.0..=2.0,
                scale: Scale::Named(&["easy", "medium", "hard"]),
                // Any other player has no name in the list, and so an index beyond it.
                get: |settings| {
                    let is_other = |&&level: &&Level| settings.second != Player::Level(level);
                    LEVELS.iter().take_while(is_other).count() as f32
                },
                set: |settings, index| settings.second = Player::Level(LEVELS[index as usize]),
            },
            slider!(depth, 1.0..=10.0, Whole),
        ]
    }

    fn settings_changed(&mut self, settings: &DuelSettings) -> Result<()> {
        self.thinkers = [None, None];
        self.appraise(settings.depth)
    }

    const CLICK_HINT: Option<&'static str> =
        Some("Click a column to begin a game of your own with that move.");

    fn click(&mut self, settings: &DuelSettings, point: Vec2) -> Result<()> {
        if !(0.0..7.0).contains(&point.x) {
            return Ok(());
        }
        if self.person.is_none() || self.is_over() {
            self.moves.clone_from(&settings.moves);
            self.person = Some(self.board().side_to_move() as u8);
        }
        let column = point.x as u8;
        if self.is_persons_turn() && self.board().legal_moves().contains(&column) {
            self.moves.push(char::from(b'1' + column));
            // The stone gets its moment on the screen before the computer begins to think.
            self.waited = 0;
        }
        self.appraise(settings.depth)
    }
}
