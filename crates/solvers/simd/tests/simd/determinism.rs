//! An outcome depends on the puzzle and the task alone.

use sudex_board::{Budget, Ending, Halt, Outcome, SeededRng, Solver, Task};
use sudex_simd::Simd;

use crate::puzzles::{assorted, solvable};
use crate::{batch, every_level, listed};

#[test]
fn every_level_and_every_way_of_asking_gives_the_same_outcome() {
    let puzzles = assorted(112, 1);
    let tasks = [
        Task::first(),
        Task::unique(),
        Task::count(8),
        Task::count(9),
        Task::count(300),
        Task::unique().with_budget(Budget::steps(0)),
        Task::count(300).with_budget(Budget::steps(5)),
        Task::count(300).with_budget(Budget::steps(512)),
        Task::count(300).with_budget(Budget::steps(600)),
    ];
    for task in &tasks {
        let expected: Vec<_> =
            puzzles.iter().map(|puzzle| listed(&mut Simd::new(), puzzle, task).0).collect();
        for mut solver in every_level() {
            assert_eq!(batch(&mut solver, &puzzles, task), expected, "{solver:?}, {task:?}");
            let alone: Vec<_> = puzzles.iter().map(|puzzle| solver.solve(puzzle, task)).collect();
            assert_eq!(alone, expected, "{solver:?}, {task:?}");
        }
    }
}

#[test]
fn neighbours_and_the_length_of_a_batch_change_nothing() {
    let puzzles = assorted(130, 2);
    let task = Task::count(20);
    let expected = batch(&mut Simd::new(), &puzzles, &task);
    let rng = &mut SeededRng::new(2, 1);
    for mut solver in every_level() {
        for length in [0, 1, 3, 4, 5, 15, 16, 17, 63, 64, 65, 129] {
            let picks: Vec<_> = (0..length).map(|_| rng.below(puzzles.len())).collect();
            let picked: Vec<_> = picks.iter().map(|&pick| puzzles[pick].clone()).collect();
            let outcomes = batch(&mut solver, &picked, &task);
            assert!(outcomes.iter().eq(picks.iter().map(|&pick| &expected[pick])), "{solver:?}");
        }
    }
}

#[test]
fn solutions_come_in_the_same_order_at_every_level_and_limit() {
    let puzzle = solvable(18, &mut SeededRng::new(3, 0));
    let (_, expected) = listed(&mut Simd::new(), &puzzle, &Task::count(2000));
    for mut solver in every_level() {
        for limit in [1, 50, 2000] {
            let (_, found) = listed(&mut solver, &puzzle, &Task::count(limit as u64));
            assert_eq!(found, expected[..limit], "{solver:?}");
        }
    }
}

#[test]
fn a_batch_appends_and_leaves_unsupported_puzzles_in_their_place() {
    let puzzles = assorted(20, 4);
    let earlier = Outcome::halted(Halt::Cancelled);
    let mut outcomes = vec![earlier.clone()];
    Simd::new().solve_batch(&puzzles, &Task::unique(), &mut outcomes);
    assert_eq!((outcomes.len(), &outcomes[0]), (21, &earlier));
    for (puzzle, outcome) in puzzles.iter().zip(&outcomes[1..]) {
        assert_eq!(outcome.ending == Ending::Halted(Halt::Unsupported), puzzle.shape().size() == 4);
    }
}
