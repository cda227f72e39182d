//! Budgets, cancellation, and the grids that trap a plain search.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudex_board::{Budget, Ending, Halt, Puzzle, SeededRng, Shape, Solver, Task, Verdict};
use sudex_simd::Simd;

use crate::batch;
use crate::puzzles::{assorted, crowded_box, crowded_cells, crowded_digit};

#[test]
fn a_budget_of_the_guesses_needed_is_enough_and_one_fewer_is_not() {
    let mut solver = Simd::new();
    for puzzle in assorted(96, 5) {
        let within = |steps| Task::count(100).with_budget(Budget::steps(steps));
        let free = solver.solve(&puzzle, &Task::count(100));
        assert_eq!(solver.solve(&puzzle, &within(free.guesses)), free);
        if let Some(fewer) = free.guesses.checked_sub(1) {
            let short = solver.solve(&puzzle, &within(fewer));
            assert_eq!((short.ending, short.guesses), (Ending::Halted(Halt::OutOfBudget), fewer));
        }
    }
}

#[test]
fn a_monitor_hears_of_a_long_search_and_can_cancel_it() {
    let heard = AtomicU64::new(0);
    let monitor = |steps| match heard.fetch_add(steps, Relaxed) + steps {
        ..10_000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let task = Task::count(u64::MAX).with_monitor(&monitor);
    let outcome = &batch(&mut Simd::new(), &[Puzzle::empty(Shape::CLASSIC)], &task)[0];
    assert_eq!(outcome.ending, Ending::Halted(Halt::Cancelled));
    assert_eq!(outcome.guesses, heard.load(Relaxed));
    assert!(outcome.guesses < 12_000);
}

#[test]
fn too_few_holes_for_the_pigeons_is_soon_refuted() {
    let rng = &mut SeededRng::new(6, 0);
    let mut puzzles: Vec<_> = (0..140).map(|i| crowded_cells(3 + i % 7, rng)).collect();
    puzzles.extend((0..60).map(|_| crowded_box(rng)));
    puzzles.extend((0..60).map(|_| crowded_digit(rng)));
    let outcomes =
        batch(&mut Simd::new(), &puzzles, &Task::unique().with_budget(Budget::steps(2000)));
    assert!(outcomes.iter().all(|outcome| outcome.verdict() == Verdict::None));
    assert!(outcomes.iter().any(|outcome| outcome.guesses > 512), "no search went wide");
}
