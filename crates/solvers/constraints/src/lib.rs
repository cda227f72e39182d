//! A solver for killer and other variant Sudoku, which gives each vector lane a node of one search.
//!
//! Constraints are compiled to a few kinds of rule. A *sweep* applies every rule to sixteen nodes at
//! once, in straight-line code: no queue of rules, and no branch that depends on a digit. A lane in
//! which nothing changes makes a guess, and a lane that fails takes the next node from the stack.
//!
//! ```
//! use sudex_board::{Constraint, Puzzle, Shape, Solver, Task};
//! use sudex_constraints::Constraints;
//!
//! let cage = Constraint::Cage { cells: [0, 1].into_iter().collect(), total: 3 };
//! let killer = Puzzle::empty(Shape::usual(4)?.with_constraints([cage])?);
//! assert_eq!(Constraints::new().solve(&killer, &Task::count(1000)).count, 48);
//! # Ok::<(), sudex_board::ShapeError>(())
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `compile` | From constraints to rules |
//! | `derive` | Rules that follow from those, and make them deduce more |
//! | `model`, `combinations` | The rules, and the sets of digits that cages can hold |
//! | `lanes`, `nodes` | The candidates of one cell, and of every cell, in sixteen nodes |
//! | `rule` | What each kind of rule deduces |
//! | `choose`, `search` | The choice of a guess, and the search |
//!
//! Whatever touches a vector is `#[inline(always)]`, because only code inlined into a dispatched
//! function is compiled for its level.

mod cell_set;
mod choose;
mod combinations;
mod compile;
mod derive;
mod lanes;
mod model;
mod nodes;
mod rule;
mod search;

use fearless_simd::Level;
use sudex_board::{Halt, MAX_CONSTRAINED_SIZE, Meter, Puzzle, Solver, Visitor};

use crate::search::Search;

/// The propagating solver, for every shape up to 16x16, with any constraints.
///
/// An outcome is the same at every vector level.
#[derive(Debug)]
pub struct Constraints {
    level: Level,
    /// Made for the first puzzle, so that a solver that is never used costs nothing.
    search: Option<Box<Search>>,
}

impl Constraints {
    /// A solver at the best vector level that this CPU has.
    pub fn new() -> Self {
        Self::with_level(Level::new())
    }

    /// A solver at a chosen vector level, such as a `sudex_simd::Level`.
    pub fn with_level(level: impl Into<Level>) -> Self {
        Self { level: level.into(), search: None }
    }
}

impl Default for Constraints {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver for Constraints {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        puzzle.shape().size() <= MAX_CONSTRAINED_SIZE
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        if !self.supports(puzzle) {
            return Err(Halt::Unsupported);
        }
        self.search.get_or_insert_default().run(self.level, puzzle, meter, visit)
    }
}
