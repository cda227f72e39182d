//! What Sudoku and exact-cover solvers have in common: a name to be asked for by, and a record of
//! what each confirmed when it checked another.

mod checkers;
mod names;
mod opinions;

pub use checkers::{Abstention, Checker, Checkers};
pub use names::{UnknownSolver, find};
pub use opinions::{Opinion, Opinions};
