//! The solver that picks a solver for each puzzle.

use sudex_board::{Halt, Meter, Outcome, Puzzle, Solver, Task, Visitor};
use sudex_simd::{Level, Simd};

use crate::cover::{self, Reduction};

/// The best built-in solver for each puzzle.
pub struct Auto {
    simd: Simd,
    search: Reduction,
}

impl Auto {
    /// The solver, at the best vector level of this CPU.
    pub fn new() -> Self {
        Self::with_level(Level::best())
    }

    /// The solver, at this vector level.
    pub fn with_level(level: Level) -> Self {
        Self { simd: Simd::with_level(level), search: Reduction::new(cover::Engine::dlx()) }
    }

    pub(crate) fn answered_by(puzzle: &Puzzle, _: &Task<'_>, _: &Outcome) -> &'static str {
        if puzzle.shape().is_classic() { "simd" } else { "dlx" }
    }
}

impl Default for Auto {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver for Auto {
    fn supports(&self, _: &Puzzle) -> bool {
        true
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        if self.simd.supports(puzzle) {
            self.simd.search(puzzle, meter, visit)
        } else {
            self.search.search(puzzle, meter, visit)
        }
    }

    fn solve(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
        if self.simd.supports(puzzle) {
            self.simd.solve(puzzle, task)
        } else {
            self.search.solve(puzzle, task)
        }
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        for run in puzzles.chunk_by(|a, b| a.as_classic().is_some() && b.as_classic().is_some()) {
            match run {
                [alone] => outcomes.push(self.solve(alone, task)),
                classics => self.simd.solve_batch(classics, task, outcomes),
            }
        }
    }
}
