//! Probes: problems on which a contender that skips part of the task gives a wrong answer.
//!
//! On a corpus of proper puzzles, a solver that stops at the first solution and calls it unique is
//! always right. Sudoku probes are nearly full grids, so even the naive solver answers at once.

use std::time::Duration;

use sudex_board::{Grid, Puzzle, SeededRng, Task};
use sudex_cover::{Format, Instance};
use sudex_engine::Engine;

use crate::contender::RunLimits;
use crate::workload::{Case, Probes, Workload};

/// The time that may go on solving records to make probes from.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(2);
/// Probes of each kind.
const PROBES: usize = 8;
/// Records to look at in search of one with a solution.
const CANDIDATES: usize = 16;

/// Adds two tiny instances. They expose a program that ignores its input, and time its start-up.
pub(crate) fn add_for_cover(workload: &mut Workload<sudex_cover::Problem>) -> Probes {
    let [five_solutions, none] =
        ["a b c\na\nb\nc\na b\na c\nb c\na b c\n", "a b c\na b\na c\nb c\n"].map(|text| {
            let instance = Instance::read(text, Format::Dlx).expect("the text is valid");
            vec![Case { line: 1, problem: instance.problem().clone() }]
        });
    workload.add_probes(five_solutions, none)
}

/// Adds probes made from a record, unless the referees cannot even fill an empty grid of its shape.
pub(crate) fn add_for_sudoku(
    workload: &mut Workload<Puzzle>,
    referees: &[Engine],
    limits: &RunLimits<'_>,
    seed: u64,
) -> Probes {
    let monitor = limits.monitor();
    let mut emptied = workload.records()[0].clone();
    (0..emptied.problem.shape().cell_count()).for_each(|cell| emptied.problem.set(cell, 0));
    let candidates =
        workload.records().iter().take(CANDIDATES).take_while(|_| monitor(0).is_continue());
    let solved = |case| Some((case, solution(case, referees, limits)?));
    let Some((source, grid)) = candidates.chain([&emptied]).find_map(solved) else {
        return Probes::default();
    };

    let mut rng = SeededRng::new(seed, u64::MAX - 1);
    let mut solvable = Vec::new();
    let mut unsolvable = Vec::new();
    for _ in 0..PROBES {
        let case = |problem| Case { line: source.line, problem };
        let thinned = thinned(&source.problem, &grid, &mut rng);
        solvable.push(case(with_two_digits_open(&thinned, &grid, &mut rng)));
        unsolvable.push(case(with_a_false_given(&thinned, &grid, &mut rng)));
        solvable.push(case(thinned));
    }
    workload.add_probes(solvable, unsolvable)
}

/// A valid solution, from whichever referee finds one first.
fn solution(
    Case { problem: puzzle, .. }: &Case<Puzzle>,
    referees: &[Engine],
    limits: &RunLimits<'_>,
) -> Option<Grid> {
    let tries =
        [128, 16, 4].into_iter().flat_map(|share| referees.iter().map(move |it| (it, share)));
    tries.into_iter().find_map(|(referee, share)| {
        let limits = RunLimits { timeout: limits.timeout / share, ..*limits };
        let monitor = limits.monitor();
        let grid = referee.solver().solve(puzzle, &Task::first().with_monitor(&monitor)).solution?;
        puzzle.check(&grid).is_ok().then_some(grid)
    })
}

/// The solved puzzle with a few cells blank. It most likely has one solution.
fn thinned(puzzle: &Puzzle, solution: &Grid, rng: &mut SeededRng) -> Puzzle {
    let mut probe = puzzle.clone();
    for (cell, &digit) in solution.cells().iter().enumerate() {
        probe.set(cell, digit);
    }
    for _ in 0..2 * solution.size() {
        probe.set(rng.below(solution.cells().len()), 0);
    }
    probe
}

/// Blanks every cell of two digits. Swapping the two gives a second solution in any shape.
fn with_two_digits_open(puzzle: &Puzzle, solution: &Grid, rng: &mut SeededRng) -> Puzzle {
    let mut digits: Vec<_> = (1..=solution.size() as u8).collect();
    rng.shuffle(&mut digits);
    let mut probe = puzzle.clone();
    for (cell, digit) in solution.cells().iter().enumerate() {
        if digits[..2].contains(digit) {
            probe.set(cell, 0);
        }
    }
    probe
}

/// Changes one cell, and blanks the givens that would clash with it. It most likely has no solution.
fn with_a_false_given(puzzle: &Puzzle, solution: &Grid, rng: &mut SeededRng) -> Puzzle {
    let size = solution.size();
    let cells = solution.cells();
    let cell = rng.below(cells.len());
    let digit = ((usize::from(cells[cell]) + rng.below(size - 1)) % size + 1) as u8;
    let mut probe = puzzle.clone();
    let units = puzzle.shape().units().filter(|unit| unit.contains(&(cell as u16)));
    for peer in units.flatten().map(|&peer| usize::from(peer)).filter(|&it| cells[it] == digit) {
        probe.set(peer, 0);
    }
    probe.set(cell, digit);
    probe
}
