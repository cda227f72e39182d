//! Jobs on whole datasets of puzzles.

pub mod audit;
pub mod canon;
mod deduction;
pub mod difficulty;
pub mod generate;
pub mod scramble;
