//! The command line. `docs/cli.md` is its manual, and `docs/reference.md` is generated from the doc
//! comments of the flags.

mod connect4;
mod path;
mod plan;
mod reference;
mod run;
mod score;
mod setup_flags;
mod tour;
mod tree;
mod tune;
mod view;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Game AI at work.
///
/// With no command, takes the tour: runs every scene briefly, and writes npcraft-tour/index.html
/// with an animation of each.
#[derive(Parser)]
#[command(name = "npcraft", version)]
pub struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run one scene, and draw, trace or save it
    Run(run::Arguments),
    /// Find paths on a map, a navigation mesh or a 3D level
    Path(path::Arguments),
    /// Check, show or dry-run a behavior tree in BehaviorTree.CPP XML
    #[command(subcommand)]
    Tree(tree::Command),
    /// Score the tasks of a TOML file, and explain each score
    Score(score::Arguments),
    /// Find the cheapest plan for a goal, or say what keeps it out of reach
    Plan(plan::Arguments),
    /// Search for a scene's best weights, and print them as TOML for --config
    Tune(tune::Arguments),
    /// Solve, analyze or play Connect Four
    #[command(subcommand)]
    Connect4(connect4::Command),
    /// Watch and change the scenes in a window, in a build with the feature `window`
    View(view::Arguments),
    /// Print every command's flags and every scene's settings, as Markdown
    Reference,
}

impl CommandLine {
    pub fn execute(self) -> Result<()> {
        match self.command {
            None => tour::execute(),
            Some(Command::Run(arguments)) => run::execute(&arguments),
            Some(Command::Path(arguments)) => path::execute(&arguments),
            Some(Command::Tree(command)) => tree::execute(&command),
            Some(Command::Score(arguments)) => score::execute(&arguments),
            Some(Command::Plan(arguments)) => plan::execute(&arguments),
            Some(Command::Tune(arguments)) => tune::execute(&arguments),
            Some(Command::Connect4(command)) => connect4::execute(&command),
            Some(Command::View(arguments)) => view::execute(&arguments),
            Some(Command::Reference) => reference::execute(&Self::command()),
        }
    }
}
