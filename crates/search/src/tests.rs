//! The shortcuts against brute force. `auto` takes none on problems this small, so they are called
//! directly.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudex_cover::{Meter, OptionId, Problem, Scope, SeededRng};
use sudex_learn::{Finding, Learner};

use crate::auto::SearchCost;
use crate::plan::Plan;
use crate::split::Cut;
use crate::{Engine, Solution, list, orbits};

/// Items in rings, and options that are turned round them, with their colours turned too. One in
/// four has a stray option, which spoils the symmetry.
fn planted(rng: &mut SeededRng) -> Problem {
    let turns = 2 + rng.below(3);
    let primary_rings = 1 + rng.below(2);
    let is_bounded = rng.below(2) == 0;
    let mut builder = Problem::builder();
    for ring in 0..primary_rings + 1 {
        let lower = if is_bounded { rng.below(3) as u32 } else { 1 };
        let upper = if is_bounded { lower.max(1) + rng.below(2) as u32 } else { 1 };
        for name in (0..turns).map(|place| format!("{ring}.{place}")) {
            let is_primary = ring < primary_rings;
            if is_primary {
                builder.primary_within(name, lower..=upper)
            } else {
                builder.secondary(name)
            }
            .unwrap();
        }
    }
    let strays = usize::from(rng.below(4) == 0);
    for copies in std::iter::repeat_n(turns, 12 / turns).chain(std::iter::repeat_n(1, strays)) {
        let entries: Vec<_> = (0..1 + rng.below(3))
            .map(|_| (rng.below(primary_rings + 1), rng.below(turns), rng.below(turns + 1)))
            .collect();
        for turn in 0..copies {
            let text = |&(ring, place, colour): &(usize, usize, usize)| {
                let name = format!("{ring}.{}", (place + turn) % turns);
                let is_coloured = ring == primary_rings && colour < turns;
                if is_coloured { format!("{name}:{}", (colour + turn) % turns) } else { name }
            };
            // An option that repeats an item, or has no primary one, is left out.
            builder.option(entries.iter().map(text)).ok();
        }
    }
    builder.build()
}

fn brute_force(problem: &Problem) -> Vec<Solution> {
    let subset = |bits: u32| -> Solution {
        problem.options().filter(|option| bits >> option.index() & 1 == 1).collect()
    };
    let mut checker = sudex_cover::Checker::new(problem);
    let subsets = (0..1 << problem.options().len()).map(subset);
    let mut solutions: Vec<_> = subsets.filter(|it| checker.check(it).is_ok()).collect();
    solutions.sort();
    solutions
}

/// The learner is kept to the scopes only after this much work.
fn learnt(problem: &Problem, scopes: &[Scope<'_>], work: u64) -> Vec<Solution> {
    let mut learner = Learner::new(problem);
    let mut solutions = Vec::new();
    while let Finding::Solution(it) = learner.advance(work, &mut Meter::default()).unwrap() {
        solutions.push(it);
    }
    solutions.retain(|solution| scopes.iter().any(|scope| scope.contains(solution)));
    learner.restrict(scopes);
    while let Finding::Solution(it) = learner.advance(u64::MAX, &mut Meter::default()).unwrap() {
        solutions.push(it);
    }
    solutions.sort();
    solutions
}

#[test]
fn the_weighted_parts_of_a_plan_add_up_to_all_solutions() {
    let mut planned = 0;
    for seed in 0..500 {
        let problem = &planted(&mut SeededRng::new(seed, 0));
        let solutions = brute_force(problem);
        let roots = orbits::roots(problem, SearchCost::new(problem, 1 << 24), &[], f64::MAX);
        planned += usize::from(!roots.is_empty() && !solutions.is_empty());
        let mut plan = Plan::default();
        plan.roots = roots;
        let held = |scope: Scope<'_>| solutions.iter().filter(|it| scope.contains(it)).count();
        let parts = Cut::Fine.parts(problem, &plan, Default::default());
        let total: u64 = parts.map(|part| part.weight * held(part.scope()) as u64).sum();
        assert_eq!(total, solutions.len() as u64, "{problem}");
    }
    assert!(planned > 100, "only {planned} problems had symmetry and solutions");
}

#[test]
fn a_learner_finds_just_the_solutions_in_its_scopes() {
    for seed in 0..300 {
        let rng = &mut SeededRng::new(seed, 1);
        let problem = &planted(rng);
        let mut solutions = brute_force(problem);
        assert_eq!(learnt(problem, &[Scope::ALL], 0), solutions, "{problem}");
        let options: Vec<OptionId> = problem.options().collect();
        if let [a, b, c, ..] = options[..] {
            let scopes =
                [Scope { forced: &[a], excluded: &[b] }, Scope { forced: &[c], excluded: &[a] }];
            solutions.retain(|solution| scopes.iter().any(|scope| scope.contains(solution)));
            for work in [0, 1, 10, 120] {
                assert_eq!(learnt(problem, &scopes, work), solutions, "{problem}");
            }
        }
    }
}

#[test]
fn known_solutions_are_sorted_as_the_search_finds_them() {
    for seed in 0..300 {
        let problem = &planted(&mut SeededRng::new(seed, 2));
        for engine in [Engine::bitset(), Engine::cells()] {
            let search = crate::Search::new(problem).with_engine(engine);
            let mut listed = Vec::new();
            let keep = |solution: &[_]| {
                listed.push(solution.to_vec());
                ControlFlow::Continue(())
            };
            search.list(keep).unwrap();
            let go_on = |_| ControlFlow::Continue(());
            let sorted = list::in_search_order(&search, brute_force(problem), &go_on);
            assert_eq!(sorted, Ok(listed), "{problem}");
        }
    }
}

/// The 3-colourings of a random graph with 300 vertices, and so many edges that there are none.
fn uncolourable(rng: &mut SeededRng) -> Problem {
    let edges: Vec<_> = (0..760).map(|_| [rng.below(300), rng.below(300)]).collect();
    let mut builder = Problem::builder();
    let vertices: Vec<_> = (0..300).map(|it| builder.primary(format!("v{it}")).unwrap()).collect();
    for colour in 0..3 {
        let ends = |edge| builder.secondary(format!("{edge}.{colour}")).unwrap();
        let items: Vec<_> = (0..edges.len()).map(ends).collect();
        for (index, &vertex) in vertices.iter().enumerate() {
            let own = items.iter().zip(&edges).filter(|(_, edge)| edge.contains(&index));
            builder.option_of(own.map(|(&item, _)| item).chain([vertex])).unwrap();
        }
    }
    builder.build()
}

#[test]
fn a_frontier_count_that_makes_no_headway_gives_way_to_the_learner() {
    for seed in 0..4 {
        let problem = uncolourable(&mut SeededRng::new(seed, 3));
        let steps_of_all = AtomicU64::new(0);
        let monitor = |steps| {
            steps_of_all.fetch_add(steps, Relaxed);
            ControlFlow::Continue(())
        };
        let report = crate::Search::new(&problem).with_monitor(&monitor).total().unwrap();
        assert_eq!((report.count, &*report.solver), (0, "learn"));
        assert!(steps_of_all.load(Relaxed) < 200_000, "seed {seed}: {steps_of_all:?}");
    }
}

#[test]
fn a_count_like_an_earlier_one_is_right_by_any_method() {
    let mut solvers = BTreeSet::new();
    for seed in 0..300 {
        let problem = &planted(&mut SeededRng::new(seed, 4));
        let expected = brute_force(problem).len() as u64;
        for steps in [0, 1, 1000] {
            let search =
                crate::Search { frontier_steps_before: Some(steps), ..crate::Search::new(problem) };
            let report = search.total().unwrap();
            assert_eq!((report.count, report.is_complete()), (expected, true), "{problem}");
            solvers.insert(report.solver);
        }
    }
    assert!(solvers.contains("fill") && solvers.contains("frontier"), "{solvers:?}");
}
