//! The contents of the window's inspector for one agent: lines of text, and debug shapes over the
//! scene.

use glam::Vec2;
use npcraft_behavior_tree::{Context, Event, NodeId, Status, Tree};
use npcraft_utility_ai::{Blackboard, Reasoner, Standing};

use crate::picture::colour::{AMBER, CORAL, GREEN, MUTED_TEXT};
use crate::picture::map_shapes::stroke;
use crate::picture::{Colour, Shape};

/// The debug view of one agent.
#[derive(Default)]
pub struct Inspection {
    /// What the agent has chosen to do. These lines stay in sight while the others scroll.
    pub pinned: Vec<String>,
    /// Shown in a monospace font, so that columns and indents line up.
    pub lines: Vec<(String, Colour)>,
    /// Drawn over the scene.
    pub shapes: Vec<Shape>,
}

impl Inspection {
    pub fn add_line(&mut self, line: impl Into<String>) {
        self.add_coloured_line(MUTED_TEXT, line);
    }

    /// Adds a line, with its long decimals rounded.
    pub fn add_coloured_line(&mut self, colour: Colour, line: impl Into<String>) {
        let line: String = line.into();
        self.lines.push((line.split_inclusive([' ', ',']).map(rounded).collect(), colour));
    }

    /// Adds a line with a named number, aligned with other such lines.
    pub fn show_number(&mut self, name: &str, value: f32, colour: Colour) {
        self.add_coloured_line(colour, format!("{name:<12}{value:6.2}"));
    }

    /// Like [`show_number`](Self::show_number), with a unit.
    pub fn show_measure(&mut self, name: &str, value: f32, unit: &str, colour: Colour) {
        self.add_coloured_line(colour, format!("{name:<12}{value:6.2} {unit}"));
    }

    /// Adds a line with the strength of a pheromone, where 1 is freshly laid.
    pub fn show_pheromone(&mut self, name: &str, strength: f32, colour: Colour) {
        match strength {
            0.0 => self.add_coloured_line(colour, format!("{name:<12}  none")),
            ..1e-4 => self.add_coloured_line(colour, format!("{name:<12}  a trace")),
            _ => self.show_measure(name, 100.0 * strength, "% of a fresh mark", colour),
        }
    }

    /// Draws a velocity as the distance covered in half a second, and adds a line with the speed.
    pub fn show_velocity(&mut self, name: &str, from: Vec2, velocity: Vec2, colour: Colour) {
        self.show_measure(name, velocity.length(), "cells/s", colour);
        self.shapes.push(stroke(from, velocity / 2.0, 2.5, colour));
    }

    /// Draws a route that starts at the agent, and adds a line with its length.
    pub fn show_path(&mut self, points: impl IntoIterator<Item = Vec2>, colour: Colour) {
        let points: Vec<Vec2> = points.into_iter().collect();
        if points.len() < 2 {
            return self.add_line("no route of its own");
        }
        let length: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        self.show_measure("route", length, "cells", colour);
        self.shapes.push(Shape::line(points, 2.5, colour));
    }

    /// Explains the utility score of each task, the chosen one first. `standing` gives the state
    /// under which a task is scored.
    pub fn show_scores<'a>(
        &mut self,
        reasoner: &Reasoner,
        board: &impl Blackboard,
        chosen: Option<usize>,
        standing: impl Fn(usize) -> Standing<'a>,
    ) {
        let name = chosen.and_then(|task| reasoner.tasks().get(task)).map(|task| &task.name);
        self.pinned.extend(name.map(|name| format!("task: {name}")));
        let others = (0..reasoner.tasks().len()).filter(|&task| chosen != Some(task));
        for task in chosen.into_iter().chain(others) {
            let text = (reasoner.explain(task, board, standing(task)))
                .map_or_else(|error| error.to_string(), |explanation| explanation.to_string());
            let colour = if chosen == Some(task) { AMBER } else { MUTED_TEXT };
            self.add_line("");
            text.lines().for_each(|line| self.add_coloured_line(colour, line));
        }
    }

    /// Lists a behavior tree with each node's result in one tick: `+` success, `-` failure, `>`
    /// running.
    pub fn show_tree<C: Context>(&mut self, tree: &Tree<C>, events: &[Event]) {
        self.add_line("");
        let (mut stack, mut running) = (vec![(NodeId::ROOT, 0)], None);
        let mut succeeded = None;
        while let Some((node, depth)) = stack.pop() {
            let last = events.iter().rfind(|event| event.node() == node);
            let (sign, colour) = match last {
                None => (' ', MUTED_TEXT.with_opacity(0.5)),
                Some(Event::Finished(_, Status::Success)) => ('+', GREEN),
                Some(Event::StillRunning(_)) => ('>', AMBER),
                Some(_) => ('-', CORAL),
            };
            let label = tree.label(node);
            let name = if label.name.is_empty() { &label.kind } else { &label.name };
            if sign == '>' {
                running = Some(format!("running: {name}"));
            } else if sign == '+' && tree.children(node).next().is_none() {
                succeeded = Some(format!("last success: {name}"));
            }
            self.add_coloured_line(
                colour,
                format!("{sign} {:indent$}{name}", "", indent = 2 * depth),
            );
            // A branch that the tick did not enter stays folded.
            if last.is_some() {
                let children: Vec<_> = tree.children(node).collect();
                stack.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            }
        }
        self.pinned.extend(running.or(succeeded));
    }
}

/// Rounds a word that is a decimal number to two places, or to three if it is below 1. Any other
/// word is unchanged.
fn rounded(word: &str) -> String {
    let number = word.trim_end_matches([' ', ',', ':']);
    let (Ok(value), Some((_, decimals))) = (number.parse::<f64>(), number.split_once('.')) else {
        return word.to_owned();
    };
    let places = if value.abs() < 1.0 { 3 } else { 2 };
    if decimals.len() <= places || decimals.contains('e') {
        return word.to_owned();
    }
    format!("{value:.places$}{}", &word[number.len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_decimals_are_rounded_and_nothing_else_changes() {
        let mut inspection = Inspection::default();
        inspection.add_line("  +7.50  Danger is 12.3456789, scaled to 0.12345: 1.25e-7 at 3,4.");
        let expected = "  +7.50  Danger is 12.35, scaled to 0.123: 1.25e-7 at 3,4.";
        assert_eq!(inspection.lines[0].0, expected);
    }
}
