//! The library, used through its public interface.

mod auto;
mod conformance;
mod constraints;
mod cover;
mod cross_check;
mod difficulty;
mod generate;
mod operations;
mod puzzles;
