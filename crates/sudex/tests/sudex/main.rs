//! The library, used through its public interface.

mod conformance;
mod cross_check;
mod pipeline;
mod puzzles;
