//! Every level finds exactly the solutions that naive backtracking finds.

use sudex_backtrack::Backtrack;
use sudex_board::{Digits, Ending, Puzzle, SeededRng, Shape, Task, Verdict};

use crate::puzzles::{full_grid, pencilmarked, solvable, spoiled};
use crate::{batch, every_level, listed};

/// Returns the number of solutions of each puzzle.
fn compare_with_reference(puzzles: &[Puzzle]) -> Vec<usize> {
    let task = Task::count(u64::MAX);
    let expected: Vec<_> =
        puzzles.iter().map(|puzzle| listed(&mut Backtrack::new(), puzzle, &task).1).collect();
    for mut solver in every_level() {
        let outcomes = batch(&mut solver, puzzles, &task);
        for ((puzzle, expected), outcome) in puzzles.iter().zip(&expected).zip(outcomes) {
            let (_, mut found) = listed(&mut solver, puzzle, &task);
            assert_eq!(outcome.solution.as_ref(), found.first(), "{solver:?} on {puzzle}");
            assert_eq!((outcome.count, outcome.ending), (expected.len() as u64, Ending::Exhausted));
            found.sort();
            assert_eq!(&found, expected, "{solver:?} on {puzzle}");
        }
    }
    expected.iter().map(Vec::len).collect()
}

#[test]
fn on_puzzles_with_one_solution_or_many() {
    let rng = &mut SeededRng::new(1, 0);
    let puzzles: Vec<_> = (0..120).map(|i| solvable(28 + i % 20, rng)).collect();
    let counts = compare_with_reference(&puzzles);
    assert!(counts.contains(&1) && counts.iter().any(|&count| count > 500), "{counts:?}");
}

#[test]
fn on_spoiled_puzzles() {
    let rng = &mut SeededRng::new(2, 0);
    let puzzles: Vec<_> = (0..200).map(|i| spoiled(29 + i % 10, rng)).collect();
    let counts = compare_with_reference(&puzzles);
    assert!(puzzles.iter().zip(counts).any(|(puzzle, n)| n == 0 && puzzle.clash().is_none()));
}

#[test]
fn on_pencilmarks() {
    let rng = &mut SeededRng::new(3, 0);
    let puzzles: Vec<_> = (0..30).map(|_| pencilmarked(3, rng)).collect();
    let counts = compare_with_reference(&puzzles);
    assert!(counts.iter().any(|&count| count > 1), "{counts:?}");
}

#[test]
fn a_full_grid_with_any_cell_wrong_or_without_candidates_has_no_solution() {
    let grid = full_grid(&mut SeededRng::new(4, 0));
    let mut puzzles = Vec::new();
    for cell in 0..81 {
        let mut marks: Vec<_> = grid.cells().iter().map(|&digit| Digits::only(digit)).collect();
        for digit in (0..=9).filter(|&digit| digit != grid.cells()[cell]) {
            marks[cell] = Digits::only(digit);
            puzzles.push(Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).unwrap());
        }
    }
    for mut solver in every_level() {
        let outcomes = batch(&mut solver, &puzzles, &Task::unique());
        assert!(outcomes.iter().all(|outcome| outcome.verdict() == Verdict::None), "{solver:?}");
    }
}
