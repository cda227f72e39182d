//! Sudoku solvers as contenders.

use std::ops::ControlFlow;

use sudex_board::{Ending, Outcome, Puzzle, Solver, Task};
use sudex_engine::Engine;
use sudex_engine::check::{self, Fault};

use super::runner::{Abort, Answers, Claim, Contender, RunLimits, Runner, Solutions};
use crate::run::saved::Mode;

/// Puzzles between two stops of the timer: enough to fill any solver's lanes many times over,
/// and few enough for the answers to stay in the cache, as they do in a bulk run.
const BATCH: usize = 4096;

pub(crate) fn contender(engine: &Engine) -> Contender<Puzzle> {
    let source = engine.clone();
    let make = move || SudokuSolver { solver: source.solver(), outcomes: Vec::new() };
    Contender::new(engine.name(), Mode::InProcess, make)
}

struct SudokuSolver {
    solver: Box<dyn Solver>,
    outcomes: Vec<Outcome>,
}

impl Runner<Puzzle> for SudokuSolver {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        self.solver.supports(puzzle)
    }

    fn run(&mut self, puzzles: &[Puzzle], limits: &RunLimits<'_>) -> Result<Answers, Abort> {
        let monitor = limits.monitor();
        let task = Task::count(limits.count).with_monitor(&monitor);
        let mut answers = Answers::default();
        for batch in puzzles.chunks(BATCH) {
            if monitor(0).is_break() {
                return Err(Abort::TimedOut);
            }
            self.outcomes.clear();
            self.outcomes.reserve(batch.len());
            let ((), time) = limits.time(|| match batch {
                [alone] => self.outcomes.push(self.solver.solve(alone, &task)),
                _ => self.solver.solve_batch(batch, &task, &mut self.outcomes),
            });
            answers.time += time;
            if self.outcomes.len() != batch.len() {
                let reason = format!("{} answers to {} puzzles", self.outcomes.len(), batch.len());
                return Err(Abort::Failed(reason));
            }
            for (puzzle, outcome) in batch.iter().zip(&self.outcomes) {
                if let Ending::Halted(halt) = outcome.ending {
                    return Err(halt.into());
                }
                let position = answers.claims.len();
                check::verify(puzzle, &task, outcome).map_err(|fault| wrong(position, fault))?;
                answers.add(Claim::exactly(outcome.count, limits.count), outcome.guesses);
            }
        }
        Ok(answers)
    }

    fn list_solutions(&mut self, puzzle: &Puzzle, limits: &RunLimits<'_>) -> Solutions {
        let monitor = limits.monitor();
        let task = Task::count(limits.count).with_monitor(&monitor);
        let mut solutions = Solutions::default();
        let outcome = self.solver.list(puzzle, &task, &mut |solution| {
            if puzzle.check(solution).is_ok() {
                solutions.insert(solution);
            }
            ControlFlow::Continue(())
        });
        solutions.complete = !matches!(outcome.ending, Ending::Halted(_));
        solutions
    }
}

/// Turns a fault in the answer at this position into the reason that a report gives.
pub(crate) fn wrong(position: usize, fault: Fault) -> Abort {
    match fault {
        Fault::WrongSolution(it) => Abort::Wrong(position, format!("in its grid, {it}")),
        _ => Abort::Wrong(position, fault.to_string()),
    }
}
