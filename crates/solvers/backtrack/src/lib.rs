//! Naive backtracking: the reference that the fast solvers are checked against.
//!
//! The code is kept plain enough to be right by inspection, and shares nothing with any other
//! solver. It is slow: a sparse puzzle can take it minutes.

mod cover;
mod leetcode;
mod sudoku;

pub use cover::BacktrackCover;
pub use leetcode::{BoardError, solve_sudoku};
pub use sudoku::Backtrack;
