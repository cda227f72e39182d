//! A 9x9 Sudoku solver that gives each vector lane a puzzle of its own.
//!
//! ```
//! use sudex_board::{Puzzle, Solver, Task, Verdict};
//! use sudex_simd::Simd;
//!
//! let puzzles: [Puzzle; 2] = [".".repeat(81).parse()?, "1".repeat(81).parse()?];
//! let mut outcomes = Vec::new();
//! Simd::new().solve_batch(&puzzles, &Task::unique(), &mut outcomes);
//! assert_eq!(outcomes[0].verdict(), Verdict::Multiple);
//! assert_eq!(outcomes[1].verdict(), Verdict::None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod choose;
mod deduce;
mod lanes;
mod level;
mod node;
mod tree;

use fearless_simd::dispatch;
use sudex_board::{Halt, Meter, Outcome, Puzzle, Solver, Task, Visitor};

use crate::batch::Batch;
pub use crate::level::{Level, UnavailableLevel};
use crate::node::Node;
use crate::tree::{Forks, Tree};

/// The vector solver, for classic 9x9 puzzles with givens or pencilmarks.
///
/// It is fastest through [`solve_batch`](Solver::solve_batch). An outcome is the same at every
/// [`Level`], alone or in a batch.
#[derive(Debug, Default)]
pub struct Simd {
    level: Level,
    batch: Batch,
    tree: Tree,
    forks: Forks,
}

impl Simd {
    /// A solver at the best level that this CPU has.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver at a chosen level.
    pub fn with_level(level: Level) -> Self {
        Self { level, ..Self::default() }
    }

    /// The level that the solver runs at.
    pub fn level(&self) -> Level {
        self.level
    }
}

impl Solver for Simd {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        puzzle.shape().is_classic()
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let Self { level, tree, forks, .. } = self;
        dispatch!(level.token(), simd => {
            tree.restart();
            tree.open.push(Node::of(puzzle).ok_or(Halt::Unsupported)?);
            tree.explore(simd, forks, meter, |node| visit(&node.solution()))
        })
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        let Self { level, batch, forks, .. } = self;
        dispatch!(level.token(), simd => batch.solve(simd, forks, puzzles, task, outcomes));
    }
}
