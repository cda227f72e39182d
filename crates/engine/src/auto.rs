//! The solver that picks a solver for each puzzle.

use std::collections::HashSet;
use std::ops::ControlFlow;

use sudex_board::{Budget, Ending, Grid, Halt, Meter, Outcome, Puzzle, Solver, Task, Visitor};
use sudex_simd::{Level, Simd};

use crate::cover::{self, Reduction};

/// With this many solutions a puzzle is a counting job, at which search is far better than SAT.
const MANY: u64 = 100;

/// The best built-in solver for each puzzle.
///
/// Classic 9x9 goes to the vector solver. Any other puzzle gets a short run on a search solver,
/// which settles the easy ones, and then goes to the SAT solver if the `sat` feature is on. A
/// puzzle that turns out to have many solutions goes back to the search solver.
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
    bitset: Reduction,
    #[cfg(feature = "sat")]
    sat: sudex_sat::Sat,
}

/// The steps that search may take before SAT takes over: about what it costs SAT to get started,
/// or for 9x9 pencilmarks what it costs SAT to finish.
fn short_run(puzzle: &Puzzle) -> Option<u64> {
    let steps = match puzzle.shape().size() {
        _ if puzzle.shape().is_classic() => 2_000_000,
        ..=9 => 5_000,
        10..=12 => 1_000,
        _ => 100,
    };
    (cfg!(feature = "sat") && puzzle.as_classic().is_none()).then_some(steps)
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
            bitset: Reduction::new(cover::Engine::bitset()),
            #[cfg(feature = "sat")]
            sat: sudex_sat::Sat::new(),
        }
    }

    /// The name of the solver that finished the search.
    pub(crate) fn answered_by(puzzle: &Puzzle, outcome: &Outcome) -> &'static str {
        match short_run(puzzle) {
            Some(steps) if outcome.guesses >= steps && outcome.count <= MANY => "sat",
            _ if puzzle.shape().is_classic() => "simd",
            _ => "bitset",
        }
    }

    fn searcher(&mut self, puzzle: &Puzzle) -> &mut dyn Solver {
        if puzzle.shape().is_classic() { &mut self.simd } else { &mut self.bitset }
    }

    /// Searches for a few steps, and then with SAT, until `visit` breaks or nothing is left.
    /// A solution may be shown twice.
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
        #[cfg(feature = "sat")]
        if searched == Err(Halt::OutOfBudget) && budget.get() == steps {
            return self.sat.search(puzzle, meter, visit);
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
            return self.searcher(puzzle).solve(puzzle, task);
        }
        let few = self.list(puzzle, &task.with_limit(task.limit().min(MANY)), &mut |_| {
            ControlFlow::Continue(())
        });
        if few.ending != Ending::ReachedLimit || few.count == task.limit() {
            return few;
        }
        let rest = task.with_budget(task.budget().less(few.guesses));
        let all = self.searcher(puzzle).solve(puzzle, &rest);
        Outcome::new(all.count.max(few.count), few.solution, few.guesses + all.guesses, all.ending)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        let is_other = |puzzle: &Puzzle| puzzle.as_classic().is_none();
        for run in puzzles.split_inclusive(is_other) {
            let other = run.last().filter(|last| is_other(last));
            let classics = &run[..run.len() - usize::from(other.is_some())];
            self.simd.solve_batch(classics, task, outcomes);
            outcomes.extend(other.map(|other| self.solve(other, task)));
        }
    }
}
