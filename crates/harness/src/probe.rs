//! Probes: puzzles derived from a corpus, on which a lazy answer is a wrong one.
//!
//! On a corpus of proper puzzles, a solver that stops at the first solution and calls it unique is
//! always right. Probes are nearly full grids, so that even the naive solver answers them at once.

use std::time::Duration;

use sudex_board::{Grid, Puzzle, SeededRng, Task};

use super::deck::{Case, Deck};
use super::meet::Probes;
use super::player::Terms;
use sudex_engine::Engine;

/// The time that may go on solving records to make probes from.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
/// Probes of each kind.
const PROBES: usize = 8;
/// Records to look at in search of one with a solution.
const CANDIDATES: usize = 16;

/// Adds probes to the deck, unless the referees cannot even fill an empty grid of its shape.
pub(super) fn add(
    deck: &mut Deck<Puzzle>,
    referees: &[Engine],
    terms: &Terms<'_>,
    seed: u64,
) -> Probes {
    let alarm = terms.alarm();
    let mut emptied = deck.records()[0].clone();
    (0..emptied.problem.shape().cell_count()).for_each(|cell| emptied.problem.set(cell, 0));
    let candidates = deck.records().iter().take(CANDIDATES).take_while(|_| alarm(0).is_continue());
    let solved = |case| Some((case, solution(case, referees, terms)?));
    let Some((source, grid)) = candidates.chain([&emptied]).find_map(solved) else {
        return Probes::default();
    };

    let mut rng = SeededRng::new(seed, u64::MAX - 1);
    let (mut solvable, mut unsolvable) = (Vec::new(), Vec::new());
    for _ in 0..PROBES {
        let case = |problem| Case { line: source.line, problem };
        let thinned = thinned(&source.problem, &grid, &mut rng);
        solvable.push(case(with_two_digits_open(&thinned, &grid, &mut rng)));
        unsolvable.push(case(with_a_false_given(&thinned, &grid, &mut rng)));
        solvable.push(case(thinned));
    }
    Probes { solvable: deck.add_probes(solvable), unsolvable: deck.add_probes(unsolvable) }
}

/// A valid solution, from whichever referee finds one first.
fn solution(
    Case { problem: puzzle, .. }: &Case<Puzzle>,
    referees: &[Engine],
    terms: &Terms<'_>,
) -> Option<Grid> {
    let tries =
        [128, 16, 4].into_iter().flat_map(|share| referees.iter().map(move |it| (it, share)));
    tries.into_iter().find_map(|(referee, share)| {
        let terms = Terms { patience: terms.patience / share, ..*terms };
        let alarm = terms.alarm();
        let grid = referee.solver().solve(puzzle, &Task::first().with_monitor(&alarm)).solution?;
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

/// Changes one cell, and blanks the givens that would betray it. It most likely has no solution.
fn with_a_false_given(puzzle: &Puzzle, solution: &Grid, rng: &mut SeededRng) -> Puzzle {
    let (size, cells) = (solution.size(), solution.cells());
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
