//! Sudoku and exact-cover solvers that check each other.

pub mod cover;
mod registry;

pub use registry::{Engine, Registry, UnknownSolver};
pub use sudex_board as board;
