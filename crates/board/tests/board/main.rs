//! Grids, shapes and the rules check, used through the public interface.

mod puzzles;
mod shapes;
