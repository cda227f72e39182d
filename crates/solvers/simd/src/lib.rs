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
//!
//! The modules, from the data up:
//!
//! | Module | Job |
//! |---|---|
//! | `node` | The candidates of one grid, packed into words |
//! | `convert` | Puzzles into nodes, and nodes into grids |
//! | `lanes`, `transpose` | Several nodes side by side in vectors |
//! | `sweep`, `choose` | Deduction and the choice of a guess, in all lanes at once |
//! | `round`, `seats` | Those two steps for up to 64 nodes, whatever the vector width |
//! | `tree`, `pigeonhole` | The search of one puzzle, and its way out of dead ends |
//! | `trace` | The guesses of a search, kept as evidence for its answer |
//! | `batch` | Many searches in step |
//!
#![doc = include_str!("design.md")]

mod batch;
mod choose;
mod convert;
mod lanes;
mod level;
mod node;
mod pigeonhole;
mod round;
mod seats;
mod sweep;
mod trace;
mod transpose;
mod tree;

use std::fmt;

use sudex_board::{EvidenceSink, Halt, Meter, Outcome, Puzzle, Solver, Task, Visitor};

use crate::batch::{Batch, Workspace};
pub use crate::level::{Level, UnavailableLevel};
use crate::node::Node;
use crate::tree::{SpareRound, Tree};

/// The vector solver, for classic 9x9 puzzles with givens or pencilmarks.
///
/// It is fastest through [`solve_batch`](Solver::solve_batch). An outcome is the same at every
/// [`Level`], alone or in a batch.
#[derive(Default)]
pub struct Simd {
    level: Level,
    tree: Tree,
    round: SpareRound,
    /// Making it takes longer than solving a puzzle, so it waits for the first batch.
    workspace: Option<Box<Workspace>>,
}

impl fmt::Debug for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simd").field("level", &self.level).finish_non_exhaustive()
    }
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

    /// Writes the outcome of each supported puzzle, and leaves the others as they are.
    fn answer(
        &mut self,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut [Outcome],
        sink: Option<&mut EvidenceSink<'_>>,
    ) {
        let Self { level, workspace, round, .. } = self;
        Batch::new(
            *level,
            workspace.get_or_insert_default(),
            round,
            puzzles,
            *task,
            outcomes,
            sink,
        )
        .run();
    }
}

/// Appends this many outcomes that say "unsupported", and returns them.
fn append_unsupported(outcomes: &mut Vec<Outcome>, count: usize) -> &mut [Outcome] {
    let start = outcomes.len();
    outcomes.resize_with(start + count, || Outcome::halted(Halt::Unsupported));
    &mut outcomes[start..]
}

impl Solver for Simd {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        Node::can_hold(puzzle)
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
        let level = self.level;
        self.tree.start(level, puzzle);
        self.tree.explore(level, &mut self.round, meter, &mut |node| visit(&node.solution(level)))
    }

    fn solve(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
        let mut outcome = Outcome::halted(Halt::Unsupported);
        if self.supports(puzzle) {
            let Self { level, tree, round, .. } = self;
            tree.start(*level, puzzle);
            outcome.ending = tree.run_to_end(*level, round, task, &mut outcome.solution);
            (outcome.count, outcome.guesses) = (tree.solutions, tree.guesses);
        }
        outcome
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        match puzzles {
            [only] => outcomes.push(self.solve(only, task)),
            _ => self.answer(puzzles, task, append_unsupported(outcomes, puzzles.len()), None),
        }
    }

    fn solve_batch_with_evidence(
        &mut self,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
        sink: &mut EvidenceSink<'_>,
    ) {
        self.answer(puzzles, task, append_unsupported(outcomes, puzzles.len()), Some(sink));
    }
}
