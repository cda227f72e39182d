//! Other programs as contenders, timed as whole processes.

pub(crate) mod cover;
mod portable;
mod process;
mod program;
pub(crate) mod sudoku;

pub use program::{Program, ProgramError};
