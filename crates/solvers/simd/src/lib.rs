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
//! | `lanes`, `transpose`, `logic` | Several nodes side by side in vectors, and logic on those |
//! | `sweep`, `choose` | Deduction and the choice of a guess, in all lanes at once |
//! | `round`, `seats` | Those two steps for up to 64 nodes, whatever the vector width |
//! | `tree`, `pigeonhole` | The search of one puzzle, and its way out of dead ends |
//! | `trace` | The guesses of a search, kept as evidence for its answer |
//! | `slices`, `opening` | Deduction before the first guess, in hundreds of puzzles at once |
//! | `entries`, `queue`, `batch` | Many puzzles, and their searches in step |
//!
#![doc = include_str!("design.md")]

mod batch;
mod choose;
mod convert;
mod entries;
mod lanes;
mod level;
mod logic;
mod node;
mod opening;
mod pigeonhole;
mod queue;
mod round;
mod seats;
mod slices;
mod sweep;
mod trace;
mod transpose;
mod tree;

use std::fmt;

use sudex_board::{EvidenceSink, Halt, Meter, Outcome, Puzzle, Solver, Task, Visitor};

use crate::batch::{Batch, Workspace};
pub use crate::entries::BareOutcome;
use crate::entries::Entries;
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

    /// Answers puzzles that are given as their digits, with 0 for a blank, and replaces `outcomes`.
    ///
    /// They are what a batch of [`Puzzle`]s gives, but far less memory is touched on the way.
    pub fn solve_bare(
        &mut self,
        givens: &[[u8; 81]],
        task: &Task<'_>,
        outcomes: &mut Vec<BareOutcome>,
        sink: Option<&mut EvidenceSink<'_>>,
    ) {
        outcomes.iter_mut().for_each(|outcome| outcome.ending = BareOutcome::UNANSWERED.ending);
        outcomes.resize(givens.len(), BareOutcome::UNANSWERED);
        self.answer(Entries::Bare(givens, outcomes), task, sink);
    }

    fn answer(
        &mut self,
        entries: Entries<'_>,
        task: &Task<'_>,
        sink: Option<&mut EvidenceSink<'_>>,
    ) {
        let Self { level, workspace, round, .. } = self;
        Batch::new(*level, workspace.get_or_insert_default(), round, entries, *task, sink).run();
    }
}

/// The puzzles with outcomes that say "unsupported", which are appended to `outcomes`.
fn with_outcomes<'a>(puzzles: &'a [Puzzle], outcomes: &'a mut Vec<Outcome>) -> Entries<'a> {
    let start = outcomes.len();
    outcomes.resize_with(start + puzzles.len(), || Outcome::halted(Halt::Unsupported));
    Entries::Whole(puzzles, &mut outcomes[start..])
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
        if !self.supports(puzzle) {
            return Outcome::halted(Halt::Unsupported);
        }
        let Self { level, tree, round, .. } = self;
        tree.start(*level, puzzle);
        let (solution, ending) = tree.run_to_end(*level, round, task);
        Outcome::new(tree.solutions, solution, tree.guesses, ending)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        match puzzles {
            [only] => outcomes.push(self.solve(only, task)),
            _ => self.answer(with_outcomes(puzzles, outcomes), task, None),
        }
    }

    fn solve_batch_with_evidence(
        &mut self,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
        sink: &mut EvidenceSink<'_>,
    ) {
        self.answer(with_outcomes(puzzles, outcomes), task, Some(sink));
    }
}
