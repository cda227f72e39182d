//! A clause-learning Sudoku solver, for grids on which backtracking gets lost.
//!
//! It has its own encoding and shares no search code with any other solver, so it is an independent
//! voice in a cross-check. Solutions are counted by forbidding each one found, which suits small
//! counts only. A search step is a decision of the SAT solver.
//!
//! ```
//! use sudex_board::{Puzzle, Shape, Solver, Task, Verdict};
//!
//! let empty = Puzzle::empty(Shape::usual(16)?);
//! assert_eq!(sudex_sat::Sat::new().solve(&empty, &Task::unique()).verdict(), Verdict::Multiple);
//! # Ok::<(), sudex_board::ShapeError>(())
//! ```

mod encoding;
mod formula;
mod segments;
mod singles;

use sudex_board::{Halt, Meter, Puzzle, Solver, Visitor};

use crate::formula::Formula;
use crate::segments::Segments;

/// The SAT solver, for every shape and for pencilmarks.
#[derive(Debug, Default)]
pub struct Sat {
    /// Kept for as long as the puzzles have the same shape.
    segments: Option<Segments>,
}

impl Sat {
    /// The solver.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Solver for Sat {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        !puzzle.shape().has_constraints()
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        self.segments.take_if(|segments| segments.shape != *puzzle.shape());
        let segments = self.segments.get_or_insert_with(|| Segments::of(puzzle.shape()));

        let mut formula = Formula::new();
        let placements = encoding::encode(&mut formula, segments, &singles::narrow(puzzle));
        let mut solution = puzzle.givens().clone();
        while formula.solve(meter)? {
            let chosen: Vec<_> =
                placements.iter().filter(|placement| formula.holds(placement.literal)).collect();
            debug_assert_eq!(chosen.len(), solution.cells().len(), "a model fills each cell once");
            chosen.iter().for_each(|placement| solution.set(placement.cell, placement.digit));
            if visit(&solution).is_break() {
                break;
            }
            formula.at_least_one(chosen.iter().map(|placement| !placement.literal));
        }
        Ok(())
    }
}
