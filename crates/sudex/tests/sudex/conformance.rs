//! One suite for every Sudoku solver, and for the vector solvers at every level of this CPU.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::sync::LazyLock;

use sudex::Registry;
use sudex::board::{
    Budget, Digits, Ending, Grid, Halt, Outcome, Puzzle, SeededRng, Shape, Solver, Task, Transform,
    Verdict,
};
use sudex::check::verify;
use sudex::simd::Level;

use crate::constraints::mixed;
use crate::puzzles::{assorted, filled, shapes, solver, thinned};

const LIMIT: u64 = 60;
const COUNT: Task = Task::count(LIMIT);

/// Puzzles of every shape, with the reference's count.
static CASES: LazyLock<Vec<(Puzzle, u64)>> = LazyLock::new(|| {
    let how_many = |shape: &Shape| {
        if shape.is_classic() {
            90
        } else if shape.size() > 9 {
            3
        } else {
            12
        }
    };
    let puzzles = shapes().into_iter().flat_map(|shape| assorted(&shape, how_many(&shape)));
    puzzles
        .chain([(6, 12), (9, 6), (12, 3), (16, 3)].into_iter().flat_map(|(size, n)| mixed(size, n)))
        .map(|puzzle| (solver("backtrack").solve(&puzzle, &COUNT).count, puzzle))
        .map(|(count, puzzle)| (puzzle, count))
        .collect()
});

fn for_each_solver(test: impl Fn(&str, &mut dyn Solver)) {
    for engine in Registry::standard().engines() {
        test(engine.name(), &mut *engine.solver());
    }
    for level in Level::available() {
        for name in ["simd", "units", "constraints"] {
            let mut solver = Registry::with_level(level).get(name).unwrap().solver();
            test(&format!("{name} at {level}"), &mut *solver);
        }
    }
}

/// Runs a test on each case that a solver supports, with the case's own random stream.
fn for_each_case(test: impl Fn(&str, &mut dyn Solver, &Puzzle, u64, &mut SeededRng)) {
    for_each_solver(|name, solver| {
        for (stream, (puzzle, count)) in (0..).zip(CASES.iter()) {
            if solver.supports(puzzle) {
                let label = format!("{name} on {} {puzzle}", puzzle.shape());
                test(&label, solver, puzzle, *count, &mut SeededRng::new(1, stream));
            }
        }
    });
}

fn list(solver: &mut dyn Solver, puzzle: &Puzzle, task: &Task<'_>) -> (Vec<Grid>, Outcome) {
    let mut solutions = Vec::new();
    let outcome = solver.list(puzzle, task, &mut |solution| {
        solutions.push(solution.clone());
        ControlFlow::Continue(())
    });
    (solutions, outcome)
}

#[test]
fn the_cases_hold_every_kind_of_answer() {
    for classic in [true, false] {
        let counts: HashSet<_> =
            CASES.iter().filter(|it| it.0.shape().is_classic() == classic).map(|it| it.1).collect();
        assert!([0, 1, 2, LIMIT].iter().all(|count| counts.contains(count)), "{counts:?}");
    }
}

#[test]
fn every_task_gets_the_references_count_and_a_right_solution() {
    for_each_case(|label, solver, puzzle, count, _| {
        for task in [Task::first(), Task::unique(), COUNT] {
            let outcome = solver.solve(puzzle, &task);
            assert_eq!(verify(puzzle, &task, &outcome), Ok(()), "{label}");
            let ending =
                if count < task.limit() { Ending::Exhausted } else { Ending::ReachedLimit };
            assert_eq!(
                (outcome.count, outcome.ending),
                (count.min(task.limit()), ending),
                "{label}"
            );
        }
    });
}

#[test]
fn a_list_holds_each_solution_once() {
    for_each_case(|label, solver, puzzle, count, _| {
        let (solutions, outcome) = list(solver, puzzle, &COUNT);
        assert!(solutions.iter().all(|solution| puzzle.check(solution).is_ok()), "{label}");
        assert_eq!(solutions.iter().collect::<BTreeSet<_>>().len() as u64, count, "{label}");
        assert_eq!(
            (solutions.len() as u64, solutions.first()),
            (outcome.count, outcome.solution.as_ref()),
            "{label}"
        );
    });
}

#[test]
fn scrambling_keeps_the_count() {
    for_each_case(|label, solver, puzzle, count, rng| {
        let image = Transform::random(puzzle.shape(), rng).puzzle(puzzle);
        assert_eq!(solver.solve(&image, &COUNT).count, count, "{label}");
    });
}

#[test]
fn removing_clues_never_lowers_the_count() {
    for_each_case(|label, solver, puzzle, count, rng| {
        assert!(solver.solve(&thinned(puzzle, 3, rng), &COUNT).count >= count, "{label}");
    });
}

#[test]
fn a_budget_is_exact() {
    for_each_case(|label, solver, puzzle, _, _| {
        let free = solver.solve(puzzle, &Task::unique());
        let mut with_budget =
            |steps| solver.solve(puzzle, &Task::unique().with_budget(Budget::steps(steps)));
        assert_eq!(with_budget(free.guesses), free, "{label}");
        if let Some(too_few) = free.guesses.checked_sub(1) {
            let cut = with_budget(too_few);
            assert_eq!(
                (cut.ending, cut.guesses),
                (Ending::Halted(Halt::OutOfBudget), too_few),
                "{label}"
            );
        }
    });
}

#[test]
fn a_batch_equals_its_puzzles_alone_in_any_order() {
    let mut puzzles: Vec<_> = CASES.iter().map(|(puzzle, _)| puzzle.clone()).collect();
    SeededRng::new(2, 0).shuffle(&mut puzzles);
    for_each_solver(|name, solver| {
        for task in [Task::unique(), COUNT.with_budget(Budget::steps(30))] {
            let mut outcomes = vec![Outcome::halted(Halt::Cancelled)];
            solver.solve_batch(&puzzles, &task, &mut outcomes);
            solver.solve_batch(&[], &task, &mut outcomes);
            assert_eq!(outcomes.len(), puzzles.len() + 1, "{name} does not append");
            for (puzzle, outcome) in puzzles.iter().zip(&outcomes[1..]).rev() {
                assert_eq!(solver.solve(puzzle, &task), *outcome, "{name} on {puzzle}");
                assert_eq!(
                    outcome.ending == Ending::Halted(Halt::Unsupported),
                    !solver.supports(puzzle),
                    "{name}"
                );
            }
        }
    });
}

#[test]
fn degenerate_puzzles_are_answered() {
    for_each_solver(|name, solver| {
        for shape in shapes() {
            let full = filled(&shape, &mut SeededRng::new(3, 0));
            let cells = full.givens().cells();
            let mut wrong_full = full.clone();
            wrong_full.set(0, cells[1]);
            let mut clashing = Puzzle::empty(shape.clone());
            [cells.len() - 1, cells.len() - 2].into_iter().for_each(|cell| clashing.set(cell, 1));
            let mut marks: Vec<_> = cells.iter().map(|&digit| Digits::only(digit)).collect();
            marks[5] = Digits::NONE;
            let no_candidate = Puzzle::with_pencilmarks(full.shape().clone(), &marks).unwrap();

            for (puzzle, verdict) in [
                (&full, Verdict::Unique),
                (&wrong_full, Verdict::None),
                (&clashing, Verdict::None),
                (&no_candidate, Verdict::None),
            ] {
                if solver.supports(puzzle) {
                    assert_eq!(
                        solver.solve(puzzle, &Task::unique()).verdict(),
                        verdict,
                        "{name} on {shape} {puzzle}"
                    );
                }
            }
        }
        assert_eq!(
            solver.solve(&Puzzle::empty(Shape::CLASSIC), &Task::unique()).verdict(),
            Verdict::Multiple,
            "{name}"
        );
    });
}

#[test]
fn a_monitor_or_a_visitor_cancels_an_endless_search() {
    let empty = Puzzle::empty(Shape::CLASSIC);
    let endless = Task::count(u64::MAX);
    for_each_solver(|name, solver| {
        let mut outcomes = vec![solver.list(&empty, &endless, &mut |_| ControlFlow::Break(()))];
        let task = endless.with_monitor(&|_| ControlFlow::Break(()));
        outcomes.push(solver.solve(&empty, &task));
        solver.solve_batch(&[empty.clone(), empty.clone()], &task, &mut outcomes);
        assert!(
            outcomes.iter().all(|outcome| outcome.ending == Ending::Halted(Halt::Cancelled)),
            "{name}"
        );
    });
}

#[test]
fn published_counts_are_reached() {
    let latin_squares_in_reduced_form = |size| {
        let mut puzzle = Puzzle::empty(
            Shape::new(format!("1x{size}").parse().unwrap(), Default::default()).unwrap(),
        );
        (0..size)
            .flat_map(|i| [(i, i), (i * size, i)])
            .for_each(|(cell, i)| puzzle.set(cell, i as u8 + 1));
        puzzle
    };
    let sixteen_clues =
        ".1....7.....3..2...7...........71...6......4.3........4..5....3.2..8...........6.";
    let facts = [
        (Puzzle::empty(Shape::usual(4).unwrap()), 288),
        (latin_squares_in_reduced_form(5), 56),
        (sixteen_clues.parse().unwrap(), 10_106),
    ];
    for_each_solver(|name, solver| {
        for (puzzle, count) in &facts {
            if solver.supports(puzzle) {
                assert_eq!(
                    solver.solve(puzzle, &Task::count(u64::MAX)).count,
                    *count,
                    "{name} on {puzzle}"
                );
            }
        }
    });
}
