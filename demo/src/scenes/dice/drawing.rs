//! Draws the ring with its pieces, and a chart of the moves' values.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use npcraft_boardgames::race::{Action, HOME, RING, Race};
use npcraft_boardgames::{ExtensiveGame, Turn};

use super::state::{DiceRace, NAMES};
use crate::picture::chart::{Bar, bar_chart};
use crate::picture::colour::{AMBER, BLUE, CORAL, GREEN, MUTED_TEXT, WALL};
use crate::picture::map_shapes::marker;
use crate::picture::{Align, Colour, DrawList, LegendEntry, Panel, Shape};
use crate::wording::counted;

/// In pixels, which are also the board's units.
const PANEL_SIZE: Vec2 = vec2(440.0, 440.0);
const RING_RADIUS: f32 = 185.0;
const COLOURS: [Colour; 4] = [AMBER, CORAL, BLUE, GREEN];

pub fn draw(scene: &DiceRace, depth: u32) -> DrawList {
    let race = &scene.race;
    let mover = if let Turn::Player(mover) = race.turn() { Some(mover) } else { None };
    let board = Panel::new(PANEL_SIZE)
        .titled("The ring", "Pieces go clockwise, from the square of their colour.")
        .layer("board", squares(race))
        .layer("board", [label(vec2(PANEL_SIZE.x / 2.0, 135.0), dice_text(scene))])
        .layer("board", pieces(race));

    let best = scene.best_move();
    let bars = scene.values.iter().map(|&(action, value)| Bar {
        name: move_name(race, mover.unwrap_or(0), action),
        value,
        label: format!("{:.1}%{}", 100.0 * value, if Some(action) == best { " *" } else { "" }),
    });
    let title = mover
        .map_or("No move is left".to_owned(), |mover| format!("The moves of {}", NAMES[mover]));
    let caption = format!(
        "Its estimated chance to win, {} on; * is the best",
        counted(depth.into(), "action")
    );
    let chart =
        bar_chart(PANEL_SIZE, bars.collect(), COLOURS[mover.unwrap_or(0)]).titled(title, caption);

    let players = COLOURS.into_iter().zip(NAMES).take(race.player_count());
    DrawList {
        panel_size: PANEL_SIZE,
        columns: 2,
        panels: vec![board, chart],
        legend: players.map(|(colour, name)| LegendEntry::disc("board", colour, name)).collect(),
        ..DrawList::default()
    }
}

/// The squares, with their numbers.
fn squares(race: &Race) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for square in 0..RING {
        let entrant = (0..race.player_count()).find(|&player| race.square(player, 1) == square);
        let colour = entrant.map_or(WALL, |player| WALL.mix(COLOURS[player], 0.35));
        shapes.push(Shape::disc(place(square, RING_RADIUS), 22.0, colour));
        shapes.push(label(place(square, RING_RADIUS - 36.0), (square + 1).to_string()));
    }
    shapes
}

/// The pieces on the ring, and in its middle a row for each player, with its yard and its home.
fn pieces(race: &Race) -> Vec<Shape> {
    let first_row = PANEL_SIZE / 2.0 - vec2(0.0, 12.0 * (race.player_count() - 1) as f32);
    let heading = |x, text: &str| label(first_row + vec2(x, -26.0), text.to_owned());
    let mut shapes = vec![heading(-55.0, "yard"), heading(55.0, "home")];
    for (player, pieces) in race.pieces().iter().enumerate() {
        for (number, &progress) in pieces.iter().enumerate() {
            let in_row =
                |x| first_row + vec2(x + 20.0 * (number as f32 - 1.5), 24.0 * player as f32);
            let centre = match progress {
                0 => in_row(-55.0),
                HOME => in_row(55.0),
                // Several players may share a square, so each has its own offset there.
                _ => {
                    let in_square = vec2([-8.0, 8.0][number % 2], [-8.0, 8.0][number / 2]);
                    place(race.square(player, progress), RING_RADIUS)
                        + in_square
                        + 2.0 * player as f32
                        - 2.0
                }
            };
            shapes.extend(marker(centre, 6.5, COLOURS[player]));
        }
    }
    shapes
}

/// The point in the direction of a square, at `radius` from the middle. Square 0 is at the top.
fn place(square: u8, radius: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(TAU * f32::from(square) / f32::from(RING));
    PANEL_SIZE / 2.0 + radius * vec2(sine, -cosine)
}

fn label(anchor: Vec2, text: String) -> Shape {
    Shape::Text { anchor, align: Align::Centre, size: 13.0, colour: MUTED_TEXT, text }
}

/// The dice that the mover may play next.
fn dice_text(scene: &DiceRace) -> String {
    let pips = scene.values.iter().filter_map(|&(action, _)| match action {
        Action::Advance { pips, .. } => Some(pips),
        Action::Roll(_) => None,
    });
    match [pips.clone().max(), pips.min()] {
        [Some(high), Some(low)] if high > low => format!("dice to play: {high} and {low}"),
        [Some(only), _] => format!("die to play: {only}"),
        _ => String::new(),
    }
}

/// A move by its two squares, such as "yard to 6".
fn move_name(race: &Race, mover: usize, action: Action) -> String {
    let Action::Advance { from, pips } = action else { return String::new() };
    let name = |progress: u8| match progress {
        0 => "yard".to_owned(),
        HOME.. => "home".to_owned(),
        _ => (race.square(mover, progress) + 1).to_string(),
    };
    format!("{} to {}", name(from), name(from + pips))
}
