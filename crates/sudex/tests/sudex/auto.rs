//! The hand-overs between search and clause learning lose no solution and repeat none.

use std::collections::HashSet;
use std::ops::ControlFlow;

use sudex::board::{Budget, Puzzle, SeededRng, Shape, Task, Verdict};
use sudex::check::CrossCheck;

use crate::puzzles::{filled, solver, thinned};

#[test]
fn counts_on_either_side_of_each_hand_over_match_dancing_links() {
    let shape = Shape::usual(16).unwrap();
    let task = Task::count(400);
    let mut kinds = HashSet::new();
    for stream in 0..40 {
        let rng = &mut SeededRng::new(6, stream);
        let puzzle = thinned(&filled(&shape, rng), 125 + stream as usize, rng);
        let mut solutions = HashSet::new();
        let listed = solver("auto").list(&puzzle, &task, &mut |solution| {
            assert!(
                puzzle.check(solution).is_ok() && solutions.insert(solution.clone()),
                "{puzzle}"
            );
            ControlFlow::Continue(())
        });
        assert_eq!(listed.count, solver("dlx").solve(&puzzle, &task).count, "{puzzle}");
        let counted = solver("auto").solve(&puzzle, &task);
        assert_eq!((counted.count, counted.ending), (listed.count, listed.ending), "{puzzle}");
        assert_eq!(counted.solution, listed.solution, "{puzzle}");
        kinds.insert(listed.count.div_ceil(100).min(4) + u64::from(listed.count == 400));
    }
    assert!(kinds.len() >= 3, "{kinds:?}");
}

#[test]
fn the_solver_that_finished_a_puzzle_does_not_check_it() {
    let registry = sudex::Registry::standard();
    let engine = |name| registry.get(name).unwrap().clone();
    let plan = CrossCheck::new(engine("auto")).with_checkers(["bitset", "cdcl"].map(engine));
    let plan = plan.with_checker_budget(Budget::steps(100_000));
    let checked_by = |puzzle: Puzzle| {
        let mut solver = plan.solver();
        let checked = solver.solve_batch(&[puzzle], 0.., &Task::unique());
        assert_eq!(checked.outcomes[0].verdict(), Verdict::Multiple);
        checked.tallies.iter().map(|tally| tally.confirmed + tally.abstained).collect::<Vec<_>>()
    };
    assert_eq!(checked_by(Puzzle::empty(Shape::usual(6).unwrap())), [1, 1]);
    assert_eq!(checked_by(Puzzle::empty(Shape::usual(10).unwrap())), [0, 1]);
    // Filling an empty 20x20 grid takes more guesses than the short run allows.
    assert_eq!(checked_by(Puzzle::empty(Shape::usual(20).unwrap())), [1, 0]);
}
