//! What every exact-cover solver must do.

use std::ops::ControlFlow;

use sudex::board::SeededRng;
use sudex::cover::{
    Budget, Checker, Ending, Engine, Halt, Meter, OptionId, Problem, Registry, Scope, Solver,
    Tally, Unsupported,
};

use super::problems::*;

fn solvers(problem: &Problem) -> Vec<(String, Box<dyn Solver>)> {
    let made = |engine: &Engine| match engine.solver(problem) {
        Err(_) if engine.name() == "fill" => None,
        solver => Some((engine.name().into(), solver.unwrap())),
    };
    Registry::standard().engines().iter().filter_map(made).collect()
}

fn count(solver: &mut dyn Solver, limit: u64, budget: Budget) -> (Tally, u64) {
    let mut meter = Meter::new(budget);
    (solver.count(Scope::ALL, limit, &mut meter), meter.spent())
}

#[test]
fn published_counts() {
    let known = [
        (queens(8), 92),
        (queens(3), 0),
        (dominoes(6, 6), 6728),
        (dominoes(5, 5), 0),
        // The tenth Bell number.
        (partitions(10), 115_975),
        // The chromatic polynomial of a cycle is (k - 1)^n + (-1)^n (k - 1).
        (cycle_colourings(7, 4), 2184),
        (regular_matrices(5, 2), 2040),
        // Long options: three queens dominate a 5x5 board in 186 ways.
        (dominating_queens(5, 3), 186),
    ];
    for (problem, solutions) in known {
        for (name, mut solver) in solvers(&problem) {
            let expected = Tally { count: solutions, ending: Ending::Exhausted };
            assert_eq!(count(&mut *solver, u64::MAX, Budget::UNLIMITED).0, expected, "{name}");
        }
    }
}

#[test]
fn degenerate_problems() {
    let known = [
        (Problem::builder().build(), 1),
        (parse("a"), 0),
        (parse("a b \n a"), 0),
        (parse("0:1|a"), 1),
        (parse("2|a \n a"), 0),
        (parse("a \n a \n a"), 2),
        (parse("0:4294967295|a \n a \n a \n a"), 8),
        (parse("4294967295|a \n a"), 0),
        (parse("a b | x \n a x \n b x:1"), 0),
    ];
    for (problem, solutions) in known {
        for (name, mut solver) in solvers(&problem) {
            assert_eq!(visit_all(&mut *solver, Scope::ALL).len(), solutions, "{name}: {problem}");
        }
    }
}

#[test]
fn random_problems_and_scopes_agree_with_brute_force() {
    for seed in 0..1500 {
        let rng = &mut SeededRng::new(seed, 0);
        let padding = if seed % 4 == 0 { 600 } else { 0 };
        let problem = random(rng, Size { primaries: 4, options: 10, padding });
        let all = brute_force(&problem);
        let mut solvers = solvers(&problem);
        let options = problem.options().len();
        for most in [1, 2, 2, 3, 4] {
            let mut some = || -> Vec<_> {
                (0..rng.below(most).min(options))
                    .map(|_| OptionId::new(rng.below(options)))
                    .collect()
            };
            let scope = Scope { forced: &some(), excluded: &some() };
            let mut expected = all.clone();
            expected.retain(|solution| {
                scope.forced.iter().all(|option| solution.contains(option))
                    && !scope.excluded.iter().any(|option| solution.contains(option))
            });
            for (name, solver) in &mut solvers {
                let found = sorted(visit_all(&mut **solver, scope));
                assert_eq!(found, expected, "{name}, {scope:?}:\n{problem}");
                let tally = solver.count(scope, u64::MAX, &mut Meter::default());
                assert_eq!(tally.count, found.len() as u64, "{name}, {scope:?}:\n{problem}");
            }
        }
    }
}

#[test]
fn the_check_accepts_just_what_brute_force_does() {
    for seed in 0..300 {
        let problem =
            random(&mut SeededRng::new(seed, 1), Size { primaries: 4, options: 8, padding: 0 });
        let mut checker = Checker::new(&problem);
        let accepted = subsets(&problem).filter(|subset| checker.check(subset).is_ok());
        assert_eq!(sorted(accepted.collect()), brute_force(&problem), "{problem}");
    }
}

#[test]
fn wide_random_problems_agree_between_solvers() {
    let mut compared = 0;
    for seed in 0..120 {
        let size = Size { primaries: 40, options: 1500, padding: seed as usize % 2 * 600 };
        let rng = &mut SeededRng::new(seed, 2);
        let problem = random(rng, size);
        // Most such problems have far too many solutions, so keep to the neighbours of one.
        let mut forced = Vec::new();
        let mut keep_most = |solution: &[OptionId]| {
            forced = solution[..solution.len() - solution.len().min(1 + rng.below(7))].to_vec();
            ControlFlow::Break(())
        };
        let meter = || Meter::new(Budget::steps(5000));
        let mut solvers = solvers(&problem);
        solvers[0].1.search(Scope::ALL, &mut meter(), &mut keep_most).ok();
        let scope = Scope { forced: &forced, excluded: &[] };
        solvers.retain_mut(|it| it.1.count(scope, 5000, &mut meter()).ending == Ending::Exhausted);
        let lists: Vec<_> =
            solvers.iter_mut().map(|it| sorted(visit_all(&mut *it.1, scope))).collect();
        assert!(lists.iter().all(|list| *list == lists[0]), "seed {seed}");
        compared += usize::from(lists.len() >= 4 && lists[0].len() > 1);
    }
    assert!(compared >= 30, "only {compared} problems were small enough to compare");
}

/// Searches this long make `bitset` move into smaller tables, and correct its counts piecemeal.
#[test]
fn long_searches_list_the_same_solutions() {
    for problem in [queens(10), partitions(9), cycle_colourings(7, 4), dominoes(3, 14), langford(8)]
    {
        let mut solvers = solvers(&problem);
        solvers.retain(|it| it.0 != "backtrack");
        let lists: Vec<_> =
            solvers.iter_mut().map(|it| sorted(visit_all(&mut *it.1, Scope::ALL))).collect();
        assert!(lists[0].len() >= 300 && lists.iter().all(|list| *list == lists[0]));
        assert!(lists[0].iter().all(|solution| problem.check(solution).is_ok()));
    }
}

/// These have few recurring subproblems, so a count soon stops remembering them.
#[test]
fn long_counts_reach_the_published_figures() {
    for (problem, solutions) in [(queens(12), 14_200), (langford(11), 2 * 17_792)] {
        let mut solver = Engine::bitset().solver(&problem).unwrap();
        let (tally, steps) = count(&mut *solver, u64::MAX, Budget::UNLIMITED);
        assert_eq!(tally, Tally { count: solutions, ending: Ending::Exhausted });
        assert_eq!(count(&mut *solver, u64::MAX, Budget::UNLIMITED), (tally, steps));
    }
}

#[test]
fn counting_and_visiting_agree_under_any_limit_and_budget() {
    let rng = &mut SeededRng::new(0, 3);
    for problem in [dominoes(6, 6), partitions(8), cycle_colourings(6, 4), regular_matrices(4, 2)] {
        for (name, mut solver) in solvers(&problem) {
            let (whole, steps) = count(&mut *solver, u64::MAX, Budget::UNLIMITED);
            assert_eq!(count(&mut *solver, u64::MAX, Budget::steps(steps)), (whole, steps));
            let short = count(&mut *solver, u64::MAX, Budget::steps(steps - 1)).0;
            assert_eq!(short.ending, Ending::Halted(Halt::OutOfBudget), "{name}");
            for _ in 0..20 {
                let limit = 1 + rng.below(whole.count as usize + 9) as u64;
                let budget = Budget::steps(rng.below(steps as usize + 9) as u64);
                let mut meter = Meter::new(budget);
                let mut seen = 0;
                let searched = solver.search(Scope::ALL, &mut meter, &mut |_| {
                    seen += 1;
                    if seen < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                let visited = (Tally::of(seen, limit, searched), meter.spent());
                assert_eq!(count(&mut *solver, limit, budget), visited, "{name}");
            }
        }
    }
}

#[test]
fn a_search_does_not_depend_on_earlier_ones() {
    for problem in [queens(7), partitions(7), cycle_colourings(5, 3), regular_matrices(4, 2)] {
        for (name, mut solver) in solvers(&problem) {
            let first = visit_all(&mut *solver, Scope::ALL);
            count(&mut *solver, 7, Budget::UNLIMITED);
            visit_all(&mut *solver, Scope { forced: &first[1][..1], excluded: &first[2][..1] });
            count(&mut *solver, u64::MAX, Budget::steps(9));
            assert_eq!(visit_all(&mut *solver, Scope::ALL), first, "{name}");
        }
    }
}

#[test]
fn forced_moves_are_free_and_guesses_are_not() {
    let cases =
        [("a b c \n a b \n b c \n c", 0), ("3|a \n a \n a \n a", 0), ("a \n a \n a \n a", 2)];
    for (text, steps) in cases {
        for (name, mut solver) in solvers(&parse(text)).into_iter().filter(|it| it.0 != "backtrack")
        {
            assert_eq!(count(&mut *solver, u64::MAX, Budget::UNLIMITED).1, steps, "{name}: {text}");
        }
    }
}

#[test]
fn a_monitor_can_cancel() {
    for (name, mut solver) in solvers(&queens(21)) {
        let cancel = |_| ControlFlow::Break(());
        let tally =
            solver.count(Scope::ALL, u64::MAX, &mut Meter::default().with_monitor(Some(&cancel)));
        assert_eq!(tally.ending, Ending::Halted(Halt::Cancelled), "{name}");
    }
}

#[test]
fn depth_is_not_limited_by_the_call_stack() {
    let deep = independent(4000, 2);
    let on_a_small_stack = std::thread::Builder::new().stack_size(96 << 10).spawn(move || {
        for (name, mut solver) in solvers(&deep) {
            let mut length = 0;
            let mut measure = |solution: &[OptionId]| {
                length = solution.len();
                ControlFlow::Break(())
            };
            solver.search(Scope::ALL, &mut Meter::default(), &mut measure).unwrap();
            assert_eq!(length, 4000, "{name}");
        }
    });
    on_a_small_stack.unwrap().join().unwrap();
}

#[test]
fn auto_leaves_large_sparse_problems_to_cells() {
    let huge = independent(100_000, 2);
    assert!(matches!(Engine::bitset().solver(&huge), Err(Unsupported::TooLarge { .. })));
    assert_eq!(Engine::best_for(&huge).name(), "cells");
    assert_eq!(Engine::best_for(&queens(20)).name(), "bitset");
    let (tally, steps) = count(&mut *Engine::auto().solver(&huge).unwrap(), 1, Budget::UNLIMITED);
    assert_eq!((tally.count, steps), (1, 100_000));
}
