//! Finds one exact cover quickly, or one of least cost.
//!
//! Each search here advances by *turns* of a millisecond or two, measured in work and not by a
//! clock. A caller that gives several of them turns, on any number of threads, and reads their
//! results in order, always comes to the same answer.
//!
//! ```
//! use sudex_cover::{Instance, Meter};
//! use sudex_optimise::{Matrix, Subtree};
//!
//! let instance: Instance = "a b \n a |2 \n b |3 \n a b |7".parse()?;
//! let matrix = Matrix::new(instance.problem());
//! let mut tree = Subtree::whole(&matrix, u64::MAX).ok_or("no solution")?;
//! while !tree.is_done() {
//!     tree.advance(&mut Meter::default())?;
//! }
//! let best = tree.take_best().ok_or("no solution")?;
//! assert_eq!(instance.problem().total_cost(&best), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod beliefs;
mod endgame;
mod lists;
mod matrix;
mod neighbourhood;
mod portfolio;
mod relaxation;
mod restarts;
mod simplex;
mod state;
mod subtree;
mod sweep;

pub use matrix::Matrix;
pub use portfolio::{Outcome, Portfolio, Searcher};
pub use simplex::best_prices;
pub use subtree::Subtree;

/// The work of one turn, in words, entries and items looked at.
const TURN: u64 = 500_000;
