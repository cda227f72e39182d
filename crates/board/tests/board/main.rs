//! Grids, shapes and the rules check, used through the public interface.

mod constraints;
mod puzzles;
mod shapes;
