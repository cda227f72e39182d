//! A clause-learning Sudoku solver, for grids on which backtracking gets lost, and for constraints.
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

mod constraints;
mod encoding;
mod formula;
mod integer;
mod segments;
mod sets;
mod singles;

use sudex_board::{Halt, Meter, Puzzle, Solver, Visitor};

use crate::formula::Formula;
use crate::segments::Segments;

/// The SAT solver, for pencilmarks and every shape, unless its sums have enormous weights.
#[derive(Debug, Default)]
pub struct Sat {
    /// Kept for as long as the puzzles have the same units.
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
        constraints::are_within_reach(puzzle.shape())
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let shape = puzzle.shape();
        let units = shape.without_constraints();
        self.segments.take_if(|segments| segments.shape != units);
        let segments = self.segments.get_or_insert_with(|| Segments::of(&units));

        let candidates = singles::narrow(puzzle);
        if !shape.units().all(|unit| singles::can_be_filled(&candidates, unit)) {
            return Ok(());
        }
        let mut formula = Formula::new();
        let placements = encoding::encode(&mut formula, shape, segments, &candidates);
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
