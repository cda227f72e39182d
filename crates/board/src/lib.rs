//! Sudoku grids, shapes, the rules check, symmetries and the solver trait.
//!
//! Cells are numbered from 0 in reading order. Digits run from 1 to the grid's size, and 0 is a
//! blank. Nothing here searches, so the rules check is independent of every solver.
//!
//! ```
//! use sudex_board::{Grid, Puzzle};
//!
//! let puzzle: Puzzle = "1... ..1. .1.. ...1".parse()?;
//! let solution: Grid = "1234 3412 2143 4321".parse()?;
//! assert!(puzzle.check(&solution).is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boxes;
mod check;
mod constraint;
mod digits;
mod evidence;
mod grid;
mod jigsaw;
mod outcome;
mod puzzle;
mod shape;
mod solver;
mod transform;
mod variant;

pub use boxes::BoxSize;
pub use check::{Clash, Violation, are_solutions};
pub use constraint::{Cells, Constraint, ConstraintError, GlobalRule, Relation};
pub use digits::Digits;
pub use evidence::{Evidence, EvidenceSink, Guess};
pub use grid::{Grid, GridError, Position};
pub use outcome::{Outcome, Verdict};
pub use puzzle::{Puzzle, PuzzleError};
pub use shape::{Shape, ShapeError, Unit};
pub use solver::{Solver, Task, Visitor};
pub use sudex_meter::{Budget, Ending, Halt, Meter, Monitor, SeededRng};
pub use transform::Transform;
pub use variant::Variant;

/// The side of the smallest grid.
pub const MIN_SIZE: usize = 4;
/// The side of the largest grid.
pub const MAX_SIZE: usize = 25;
/// The side of the largest grid that can have [constraints](Constraint).
pub const MAX_CONSTRAINED_SIZE: usize = 16;
