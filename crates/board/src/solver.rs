//! The Sudoku solver trait, and the question put to it.

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use crate::{Budget, Ending, EvidenceSink, Grid, Halt, Meter, Monitor, Outcome, Puzzle};

/// Receives each solution of a search; `Break` ends the search.
pub type Visitor<'a> = dyn FnMut(&Grid) -> ControlFlow<()> + 'a;

/// A question for a solver: how many solutions to look for, and at what cost for each puzzle.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    limit: NonZeroU64,
    budget: Budget,
    monitor: Option<&'a dyn Monitor>,
}

impl<'a> Task<'a> {
    /// Find any solution.
    pub const fn first() -> Self {
        Self::count(1)
    }

    /// Find a solution and settle whether it is the only one.
    pub const fn unique() -> Self {
        Self::count(2)
    }

    /// Count solutions, stopping at `limit`. A limit of 0 is taken as 1.
    pub const fn count(limit: u64) -> Self {
        let limit = NonZeroU64::MIN.saturating_add(limit.saturating_sub(1));
        Self { limit, budget: Budget::UNLIMITED, monitor: None }
    }

    /// Sets the count at which a search stops. A limit of 0 is taken as 1.
    #[must_use]
    pub const fn with_limit(self, limit: u64) -> Self {
        Self { limit: Self::count(limit).limit, ..self }
    }

    /// Sets the budget of each puzzle.
    #[must_use]
    pub const fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets a monitor for progress and cancellation.
    #[must_use]
    pub const fn with_monitor(self, monitor: &'a dyn Monitor) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// The count at which a search stops; at least 1.
    #[inline]
    pub const fn limit(&self) -> u64 {
        self.limit.get()
    }

    /// The budget of each puzzle.
    #[inline]
    pub const fn budget(&self) -> Budget {
        self.budget
    }

    /// The monitor, if there is one.
    #[inline]
    pub const fn monitor(&self) -> Option<&'a dyn Monitor> {
        self.monitor
    }

    /// A fresh meter for one puzzle.
    #[inline]
    pub fn meter(&self) -> Meter<'a> {
        Meter::new(self.budget).with_monitor(self.monitor)
    }
}

/// A Sudoku solver. Each worker thread owns one, so it can keep its buffers between calls.
///
/// Only [`search`](Solver::search) has to be written. An outcome must depend on the puzzle and
/// the task alone: not on earlier calls, nor on the other puzzles of a batch.
pub trait Solver: Send {
    /// Whether the solver handles this kind of puzzle. The default is classic 9x9 with givens.
    fn supports(&self, puzzle: &Puzzle) -> bool {
        puzzle.as_classic().is_some()
    }

    /// Shows every solution to `visit` once, until it breaks, and asks `meter` before each guess.
    /// Being stopped by the visitor is `Ok`.
    ///
    /// The provided methods call this only for puzzles that the solver
    /// [supports](Solver::supports).
    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt>;

    /// Answers a task for one puzzle.
    fn solve(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
        self.list(puzzle, task, &mut |_| ControlFlow::Continue(()))
    }

    /// Answers a task for many puzzles, appending an outcome for each in order.
    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        outcomes.extend(puzzles.iter().map(|puzzle| self.solve(puzzle, task)));
    }

    /// Does as [`solve_batch`](Solver::solve_batch), and hands `sink` the evidence for any answers
    /// that it has some for, once each and in any order. The default has none.
    fn solve_batch_with_evidence(
        &mut self,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
        sink: &mut EvidenceSink<'_>,
    ) {
        let _ = sink;
        self.solve_batch(puzzles, task, outcomes);
    }

    /// For a solver that only chooses among others: the one that finished its latest search.
    fn answered_by(&self) -> Option<&'static str> {
        None
    }

    /// Answers a task for one puzzle, and shows each solution that it counts to `visit`.
    /// If the visitor breaks before the limit, the search ends as [`Halt::Cancelled`].
    fn list(&mut self, puzzle: &Puzzle, task: &Task<'_>, visit: &mut Visitor<'_>) -> Outcome {
        if !self.supports(puzzle) {
            return Outcome::halted(Halt::Unsupported);
        }
        let mut meter = task.meter();
        let mut outcome = Outcome::new(0, None, 0, Ending::Exhausted);
        let searched = self.search(puzzle, &mut meter, &mut |solution| {
            outcome.count += 1;
            outcome.solution.get_or_insert_with(|| solution.clone());
            outcome.ending = match (visit(solution), outcome.count >= task.limit()) {
                (_, true) => Ending::ReachedLimit,
                (ControlFlow::Break(()), false) => Ending::Halted(Halt::Cancelled),
                (ControlFlow::Continue(()), false) => return ControlFlow::Continue(()),
            };
            ControlFlow::Break(())
        });
        if let Err(halt) = searched {
            outcome.ending = Ending::Halted(halt);
        }
        outcome.guesses = meter.spent();
        outcome.answered_by = self.answered_by();
        outcome
    }
}
