//! The solver that picks a solver for each puzzle.

use std::collections::HashSet;
use std::ops::ControlFlow;

use sudex_board::{
    Budget, Ending, EvidenceSink, Grid, Halt, Meter, Outcome, Puzzle, Solver, Task, Visitor,
};
use sudex_cdcl::Cdcl;
use sudex_constraints::Constraints;
use sudex_simd::{Level, Simd};
use sudex_units::Units;

use crate::reduction::Reduction;

/// With this many solutions a puzzle is a counting job, at which search is far better than
/// clause learning.
pub(crate) const MANY: u64 = 100;

/// The best built-in solver for each puzzle.
///
/// Classic 9x9 goes to `simd`, and a puzzle with constraints to `constraints`. Any other gets a
/// short run on a search solver, `units` up to 9x9 and `bitset` beyond, which settles the easy ones,
/// and then goes to the clause learner. A puzzle that turns out to have many solutions goes back to
/// the search solver.
///
/// ```
/// use sudex_board::{Solver, Task};
///
/// let empty = ".".repeat(16).parse()?;
/// assert_eq!(sudex_engine::Auto::new().solve(&empty, &Task::count(1000)).count, 288);
/// # Ok::<(), sudex_board::PuzzleError>(())
/// ```
pub struct Auto {
    simd: Simd,
    units: Units,
    constraints: Constraints,
    bitset: Option<Reduction>,
    cdcl: Cdcl,
    /// The name of the solver that was asked last.
    latest: Option<&'static str>,
}

/// The steps that search may take before clause learning takes over: about what it costs that to
/// get started, or for 9x9 pencilmarks to finish.
fn short_run(puzzle: &Puzzle) -> Option<u64> {
    let steps = match puzzle.shape().size() {
        _ if puzzle.shape().has_constraints() => return None,
        _ if puzzle.shape().is_classic() => 2_000_000,
        ..=9 => 5_000,
        10..=12 => 1_000,
        _ => 10,
    };
    puzzle.as_classic().is_none().then_some(steps)
}

impl Auto {
    /// The solver, at the best vector level of this CPU.
    pub fn new() -> Self {
        Self::with_level(Level::best())
    }

    /// The solver, at this vector level.
    pub fn with_level(level: Level) -> Self {
        Self {
            simd: Simd::with_level(level),
            units: Units::with_level(level),
            constraints: Constraints::with_level(level),
            bitset: None,
            cdcl: Cdcl::new(),
            latest: None,
        }
    }

    fn searcher(&mut self, puzzle: &Puzzle) -> &mut dyn Solver {
        let (name, searcher): (_, &mut dyn Solver) = if self.simd.supports(puzzle) {
            ("simd", &mut self.simd)
        } else if puzzle.shape().has_constraints() {
            ("constraints", &mut self.constraints)
        } else if self.units.supports(puzzle) {
            ("units", &mut self.units)
        } else {
            (
                "bitset",
                self.bitset.get_or_insert_with(|| Reduction::new(sudex_search::Engine::bitset())),
            )
        };
        self.latest = Some(name);
        searcher
    }

    /// Has search alone answer a task.
    fn solve_by_search(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
        let mut outcome = self.searcher(puzzle).solve(puzzle, task);
        outcome.answered_by = self.latest;
        outcome
    }

    /// Hands each run of classic puzzles to the vector solver as a batch.
    fn solve_runs(
        &mut self,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
        mut sink: Option<&mut EvidenceSink<'_>>,
    ) {
        let is_other = |puzzle: &Puzzle| puzzle.as_classic().is_none();
        let batch_start = outcomes.len();
        for run in puzzles.split_inclusive(is_other) {
            let other = run.last().filter(|last| is_other(last));
            let classics = &run[..run.len() - usize::from(other.is_some())];
            let start = outcomes.len();
            match &mut sink {
                Some(sink) => self.simd.solve_batch_with_evidence(
                    classics,
                    task,
                    outcomes,
                    &mut |position, evidence| sink(start - batch_start + position, evidence),
                ),
                None => self.simd.solve_batch(classics, task, outcomes),
            }
            outcomes[start..].iter_mut().for_each(|outcome| outcome.answered_by = Some("simd"));
            outcomes.extend(other.map(|other| self.solve(other, task)));
        }
    }

    /// Searches for a few steps, and then with clause learning, until `visit` breaks or nothing is
    /// left. A solution may be shown twice.
    fn relay(
        &mut self,
        puzzle: &Puzzle,
        steps: u64,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let budget = meter.remaining().min(Budget::steps(steps));
        let mut short_meter = Meter::new(budget);
        let searched = self.searcher(puzzle).search(puzzle, &mut short_meter, visit);
        meter.spend(short_meter.spent())?;
        if searched == Err(Halt::OutOfBudget) && budget.get() == steps {
            self.latest = Some("cdcl");
            return self.cdcl.search(puzzle, meter, visit);
        }
        searched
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
        let mut shown = HashSet::<Grid>::new();
        if let Some(steps) = short_run(puzzle) {
            let mut flow = ControlFlow::Continue(());
            self.relay(puzzle, steps, meter, &mut |solution| {
                if shown.insert(solution.clone()) {
                    flow = visit(solution);
                }
                if shown.len() as u64 == MANY { ControlFlow::Break(()) } else { flow }
            })?;
            if flow.is_break() || (shown.len() as u64) < MANY {
                return Ok(());
            }
        }
        self.searcher(puzzle).search(puzzle, meter, &mut |solution| {
            if !shown.is_empty() && shown.remove(solution) {
                ControlFlow::Continue(())
            } else {
                visit(solution)
            }
        })
    }

    /// Takes the same path as a search, but lets the search solver count without writing out grids.
    fn solve(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
        if short_run(puzzle).is_none() {
            return self.solve_by_search(puzzle, task);
        }
        let few = self.list(puzzle, &task.with_limit(task.limit().min(MANY)), &mut |_| {
            ControlFlow::Continue(())
        });
        if few.ending != Ending::ReachedLimit || few.count == task.limit() {
            return few;
        }
        let rest = task.with_budget(task.budget().less(few.guesses));
        let mut all = self.solve_by_search(puzzle, &rest);
        (all.count, all.solution) = (all.count.max(few.count), few.solution);
        all.guesses += few.guesses;
        all
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        self.solve_runs(puzzles, task, outcomes, None);
    }

    fn solve_batch_with_evidence(
        &mut self,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
        sink: &mut EvidenceSink<'_>,
    ) {
        self.solve_runs(puzzles, task, outcomes, Some(sink));
    }

    fn answered_by(&self) -> Option<&'static str> {
        self.latest
    }
}
