//! Sudoku solvers as contenders.

use std::fmt::Write;
use std::ops::ControlFlow;

use sudex_board::{Ending, Halt, Outcome, Puzzle, SeededRng, Solver, Task, Transform};

use super::deck::Problem;
use super::player::{Claim, Entrant, Evidence, Player, Stop, Terms, Turn};
use super::saved::Mode;
use sudex_engine::Engine;

/// Puzzles between two stops of the timer: enough to fill any solver's lanes many times over,
/// and few enough for the answers to stay in the cache, as they do in a bulk run.
const BATCH: usize = 4096;

impl Problem for Puzzle {
    fn scrambled(&self, rng: &mut SeededRng) -> Self {
        Transform::random(self.shape(), rng).puzzle(self)
    }

    fn text(&self) -> String {
        let mut line = String::new();
        write_line(self, &mut line);
        line
    }

    fn capacity(&self) -> usize {
        if self.as_classic().is_some() { 1 << 18 } else { 1 << 16 }
    }
}

/// Appends the whole statement of a puzzle: its givens or its pencilmarks, and a jigsaw's regions.
pub(super) fn write_line(puzzle: &Puzzle, line: &mut String) {
    let symbol = |digit: u8| char::from(b".123456789ABCDEFGHIJKLMNOP"[usize::from(digit)]);
    match puzzle.pencilmarks() {
        None => line.extend(puzzle.givens().cells().iter().copied().map(symbol)),
        Some(cells) => {
            let digits = 1..=puzzle.shape().size() as u8;
            for marks in cells {
                line.extend(
                    digits.clone().map(|it| symbol(if marks.contains(it) { it } else { 0 })),
                );
            }
        }
    }
    if let Some(regions) = puzzle.shape().regions() {
        let labels: String = regions.iter().map(|&region| symbol(region + 1)).collect();
        let _ = write!(line, " {labels}");
    }
}

pub(super) fn entrant(engine: &Engine) -> Entrant<Puzzle> {
    let source = engine.clone();
    let make = move || InProcess { solver: source.solver(), outcomes: Vec::new() };
    Entrant::new(engine.name(), Mode::InProcess, make)
}

struct InProcess {
    solver: Box<dyn Solver>,
    outcomes: Vec<Outcome>,
}

impl Player<Puzzle> for InProcess {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        self.solver.supports(puzzle)
    }

    fn play(&mut self, puzzles: &[Puzzle], terms: &Terms<'_>) -> Result<Turn, Stop> {
        let alarm = terms.alarm();
        let task = Task::count(terms.limit).with_monitor(&alarm);
        let mut turn = Turn::default();
        for batch in puzzles.chunks(BATCH) {
            if alarm(0).is_break() {
                return Err(Stop::Overran);
            }
            self.outcomes.clear();
            self.outcomes.reserve(batch.len());
            let ((), time) = terms.time(|| match batch {
                [alone] => self.outcomes.push(self.solver.solve(alone, &task)),
                _ => self.solver.solve_batch(batch, &task, &mut self.outcomes),
            });
            turn.time += time;
            if self.outcomes.len() != batch.len() {
                let reason = format!("{} answers to {} puzzles", self.outcomes.len(), batch.len());
                return Err(Stop::Failed(reason));
            }
            for (puzzle, outcome) in batch.iter().zip(&self.outcomes) {
                inspect(puzzle, outcome, turn.claims.len())?;
                turn.add(Claim::exactly(outcome.count, terms.limit), outcome.guesses);
            }
        }
        Ok(turn)
    }

    fn testify(&mut self, puzzle: &Puzzle, terms: &Terms<'_>) -> Evidence {
        let alarm = terms.alarm();
        let task = Task::count(terms.limit).with_monitor(&alarm);
        let mut evidence = Evidence::default();
        let outcome = self.solver.list(puzzle, &task, &mut |solution| {
            if puzzle.check(solution).is_ok() {
                evidence.admit(solution);
            }
            ControlFlow::Continue(())
        });
        evidence.complete = !matches!(outcome.ending, Ending::Halted(_));
        evidence
    }
}

/// Everything that can be told of an outcome without another solver.
fn inspect(puzzle: &Puzzle, outcome: &Outcome, position: usize) -> Result<(), Stop> {
    let wrong = |reason| Stop::Wrong(position, reason);
    match (outcome.ending, &outcome.solution) {
        (Ending::Halted(Halt::Unsupported), _) => Err(Stop::Unsupported),
        (Ending::Halted(_), _) => Err(Stop::Overran),
        (_, Some(grid)) => puzzle.check(grid).map_err(|flaw| wrong(format!("in its grid, {flaw}"))),
        (_, None) if outcome.count > 0 => Err(wrong("it claims a solution, but shows none".into())),
        (_, None) => Ok(()),
    }
}
