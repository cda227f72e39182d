//! The vector solver against the reference, against itself, and at its limits.

mod determinism;
mod limits;
mod opening;
mod puzzles;
mod reference;

use std::ops::ControlFlow;

use sudex_board::{Grid, Outcome, Puzzle, Solver, Task};
use sudex_simd::{Level, Simd};

fn every_level() -> impl Iterator<Item = Simd> {
    Level::available().into_iter().map(Simd::with_level)
}

fn batch(solver: &mut Simd, puzzles: &[Puzzle], task: &Task<'_>) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    solver.solve_batch(puzzles, task, &mut outcomes);
    outcomes
}

fn listed(solver: &mut dyn Solver, puzzle: &Puzzle, task: &Task<'_>) -> (Outcome, Vec<Grid>) {
    let mut solutions = Vec::new();
    let outcome = solver.list(puzzle, task, &mut |solution| {
        solutions.push(solution.clone());
        ControlFlow::Continue(())
    });
    (outcome, solutions)
}
