//! A long batch of easy puzzles goes through the opening, which must change no outcome.

use sudex_board::{Budget, Puzzle, SeededRng, Solver, Task};
use sudex_simd::Simd;

use crate::puzzles::{assorted, solvable, spoiled};
use crate::{batch, every_level};

/// A block of the widest level, and so a whole number of blocks at any other.
const BLOCK: usize = 512;

/// Enough of them are easy for every block to be opened, and the last block is not full.
fn mostly_easy(seed: u64) -> Vec<Puzzle> {
    let rng = &mut SeededRng::new(seed, 1);
    let mut puzzles = assorted(96, seed);
    puzzles.extend((0..400).map(|_| spoiled(22 + rng.below(14), rng)));
    puzzles.extend((0..940).map(|_| solvable(45 + rng.below(37), rng)));
    rng.shuffle(&mut puzzles);
    puzzles
}

#[test]
fn each_puzzle_gets_the_outcome_that_it_has_alone() {
    let puzzles = mostly_easy(1);
    for task in [Task::first(), Task::count(9), Task::unique().with_budget(Budget::steps(1))] {
        let mut alone = Simd::new();
        let expected: Vec<_> = puzzles.iter().map(|puzzle| alone.solve(puzzle, &task)).collect();
        for mut solver in every_level() {
            assert_eq!(batch(&mut solver, &puzzles, &task), expected, "{solver:?}, {task:?}");
        }
    }
}

/// In each of these, one order of deductions meets a contradiction, and another leaves two digits
/// that have the same cell as their only place.
const CONTRADICTORY: [&str; 4] = [
    ".........289.6.......2...5...1.9..78...1..5..6.37.....45.....9.....3...7.6..2..4.",
    "......4......95.3.7..1....8.....8.27..6..4..92.1..6....5.8....1..4...5.2.1.5.....",
    ".....7..63...2..........58......2.7..4..6...81.8.9..637..1.......6.....95.4.8...2",
    "....36.....4....27.8..2...1...........68..9.....941.7.4.....6.51673.........9..3.",
];

#[test]
fn so_does_one_whose_contradiction_depends_on_the_order_of_deductions() {
    let rng = &mut SeededRng::new(5, 0);
    for text in CONTRADICTORY {
        let puzzle: Puzzle = text.parse().unwrap();
        let alone = Simd::new().solve(&puzzle, &Task::unique());
        // The harder its neighbours, the more sweeps the opening makes.
        for givens in [24, 30, 36, 50] {
            let pair = [puzzle.clone(), solvable(givens, rng)];
            let puzzles: Vec<_> = pair.into_iter().cycle().take(BLOCK).collect();
            for mut solver in every_level() {
                let outcomes = batch(&mut solver, &puzzles, &Task::unique());
                assert_eq!(outcomes[0], alone, "{solver:?}, {text}");
            }
        }
    }
}

#[test]
fn each_puzzle_gets_the_evidence_that_it_has_in_a_short_batch() {
    let puzzles = mostly_easy(2);
    let evidence = |task: &Task<'_>, length: usize| {
        let mut solver = Simd::new();
        let mut all = vec![Vec::new(); puzzles.len()];
        for (puzzles, all) in puzzles.chunks(length).zip(all.chunks_mut(length)) {
            solver.solve_batch_with_evidence(puzzles, task, &mut Vec::new(), &mut |index, it| {
                all[index].push(format!("{it:?}"));
            });
        }
        all
    };
    for task in [Task::first(), Task::unique()] {
        assert_eq!(evidence(&task, puzzles.len()), evidence(&task, 50), "{task:?}");
    }
}

#[test]
fn a_full_grid_is_a_solution_only_if_its_rows_and_columns_are_right() {
    let rng = &mut SeededRng::new(3, 0);
    let full = solvable(81, rng);
    let swapped = |one: usize, other: usize| {
        let mut cells = *full.as_classic().unwrap();
        cells.swap(one, other);
        Puzzle::classic(cells).unwrap()
    };
    // With every other puzzle solved, every block is opened.
    let puzzles: Vec<_> =
        (0..81 * 81).flat_map(|pair| [swapped(pair / 81, pair % 81), full.clone()]).collect();
    for mut solver in every_level() {
        for (puzzle, outcome) in puzzles.iter().zip(batch(&mut solver, &puzzles, &Task::unique())) {
            assert_eq!(outcome.count, u64::from(*puzzle == full), "{solver:?}, {puzzle}");
        }
    }
}

#[test]
fn a_byte_that_is_no_digit_spoils_no_other_puzzle() {
    let rng = &mut SeededRng::new(4, 0);
    let easy = solvable(78, rng);
    let solution = Simd::new().solve(&easy, &Task::unique()).solution.unwrap();
    let mut givens = vec![*easy.as_classic().unwrap(); BLOCK];
    givens[0] = [0xf1; 81];
    for mut solver in every_level() {
        let mut outcomes = Vec::new();
        solver.solve_bare(&givens, &Task::unique(), &mut outcomes, None);
        assert!(outcomes[1..].iter().all(|outcome| outcome.solution() == solution.as_9x9()));
    }
}
