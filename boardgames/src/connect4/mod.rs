//! Connect Four: a board, a readable evaluation, an exact solver, and players.
//!
//! ```
//! use npcraft_boardgames::connect4::{ConnectFour, Solver};
//!
//! let board: ConnectFour = "274552224131661".parse()?; // The columns played, from 1 to 7.
//! let mut solver = Solver::new(1 << 20)?;
//! assert_eq!(solver.solve(&board), 0); // A draw, if both play perfectly.
//! # Ok::<(), npcraft_boardgames::Error>(())
//! ```
//!
//! In code, columns count from 0. Only text counts them from 1.

mod bits;
mod board;
mod evaluation;
mod player;
mod solver;
mod threats;

pub use board::{Board, ConnectFour};
pub use evaluation::{Parts, evaluate, parts};
pub use player::{Level, Player, Thinker};
pub use solver::{Bounds, Solver};
pub use threats::evaluate_threats;
