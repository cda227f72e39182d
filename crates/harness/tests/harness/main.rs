//! Benchmarks, on a clock that only the contenders advance, so that every figure is exact.

#[cfg(unix)]
mod cover_programs;
mod measuring;
#[cfg(unix)]
mod programs;
mod reports;
mod verifying;

use std::cell::Cell;
use std::time::Duration;

use sudex_board::{Halt, Meter, Outcome, Puzzle, SeededRng, Shape, Solver, Task, Verdict, Visitor};
use sudex_engine::{Engine, Registry};
use sudex_harness::{Bench, Corpus, Run, Standing};

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn spend(micros: u64) {
    NOW.set(NOW.get() + Duration::from_micros(micros));
}

/// A cap of 1.6 s, which makes a turn 100 ms.
fn bench() -> Bench {
    Bench::new().with_clock(|| NOW.get()).with_time_cap(Duration::from_millis(1600))
}

fn solver(name: &str) -> Box<dyn Solver> {
    built_in(name).solver()
}

/// A solved grid of this shape, as a puzzle.
fn solved(shape: &Shape) -> Puzzle {
    let solution = solver("dlx").solve(&Puzzle::empty(shape.clone()), &Task::first()).solution;
    Puzzle::new(shape.clone(), solution.unwrap()).unwrap()
}

fn with_blanks(solved: &Puzzle, blanks: usize, rng: &mut SeededRng) -> Puzzle {
    let mut puzzle = solved.clone();
    let cells = solved.shape().cell_count();
    while puzzle.givens().filled() + blanks > cells {
        puzzle.set(rng.below(cells), 0);
    }
    puzzle
}

/// Puzzles with one solution each, and from 40 to 49 blanks in turn: more than any probe has.
fn proper_puzzles(count: usize) -> Vec<Puzzle> {
    let rng = &mut SeededRng::new(4, 0);
    let mut simd = solver("simd");
    let full = solved(&Shape::CLASSIC);
    let mut proper = |blanks| {
        std::iter::repeat_with(|| with_blanks(&full, blanks, rng))
            .find(|puzzle| simd.solve(puzzle, &Task::unique()).verdict() == Verdict::Unique)
    };
    (0..count).filter_map(|index| proper(40 + index % 10)).collect()
}

fn corpus(count: usize) -> Corpus {
    Corpus::of("proper", proper_puzzles(count))
}

/// What tells puzzles apart however they are scrambled.
fn blanks(puzzle: &Puzzle) -> u64 {
    81 - puzzle.givens().filled() as u64
}

fn built_in(name: &str) -> Engine {
    Registry::standard().get(name).unwrap().clone()
}

/// A solver that follows a script, with an honest solver at hand.
struct Scripted<F> {
    honest: Box<dyn Solver>,
    script: F,
    /// What a call costs before its first puzzle.
    micros_a_batch: u64,
}

trait Script:
    Fn(&mut dyn Solver, &Puzzle, &mut Meter<'_>, &mut Visitor<'_>) -> Result<(), Halt>
    + Clone
    + Send
    + Sync
    + 'static
{
}

impl<F> Script for F where
    F: Fn(&mut dyn Solver, &Puzzle, &mut Meter<'_>, &mut Visitor<'_>) -> Result<(), Halt>
        + Clone
        + Send
        + Sync
        + 'static
{
}

impl<F: Script> Solver for Scripted<F> {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        self.honest.supports(puzzle)
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        (self.script)(&mut *self.honest, puzzle, meter, visit)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], task: &Task<'_>, outcomes: &mut Vec<Outcome>) {
        spend(self.micros_a_batch);
        outcomes.extend(puzzles.iter().map(|puzzle| self.solve(puzzle, task)));
    }
}

fn batched(name: &str, micros_a_batch: u64, script: impl Script) -> Engine {
    Engine::new(name, move || Scripted {
        honest: solver("simd"),
        script: script.clone(),
        micros_a_batch,
    })
}

/// A solver that takes a millisecond a puzzle.
fn scripted(name: &str, script: impl Script) -> Engine {
    batched(name, 0, move |honest, puzzle, meter, visit| {
        spend(1000);
        script(honest, puzzle, meter, visit)
    })
}

/// An honest solver that takes so many microseconds on each puzzle.
fn costing(name: &str, micros: fn(&Puzzle) -> u64) -> Engine {
    batched(name, 0, move |honest, puzzle, meter, visit| {
        spend(micros(puzzle));
        honest.search(puzzle, meter, visit)
    })
}

/// A contender's result on the first corpus.
#[track_caller]
fn standing<'a>(run: &'a Run, name: &str) -> Standing<'a> {
    run.standings().into_iter().find(|standing| standing.name == name).unwrap()
}

/// Asserts that a line of the report holds this text, whatever the widths of the columns.
#[track_caller]
fn assert_shows(report: impl ToString, text: &str) {
    let report = report.to_string();
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(report.lines().any(|line| squeezed(line).contains(text)), "no {text:?} in\n{report}");
}
