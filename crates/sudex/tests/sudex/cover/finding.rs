//! One solution, and one of least cost, against brute force and against listing them all.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudex::board::SeededRng;
use sudex::cover::{Bounds, Budget, Finder, Found, Halt, Problem, Search};
use sudex::pipeline::Threads;

use super::problems::{self, Size, brute_force, parse};

fn finder(problem: &Problem) -> Finder<'_> {
    Finder::new(problem).with_threads(Threads::ONE)
}

fn with_costs(problem: &Problem, mut cost: impl FnMut() -> u64) -> Problem {
    let text = problem.to_string();
    let (items, options) = text.split_once('\n').unwrap();
    let options: String = options.lines().map(|line| format!("{line} |{}\n", cost())).collect();
    parse(&format!("{items}\n{options}"))
}

fn with_random_costs(problem: &Problem, seed: u64) -> Problem {
    let mut rng = SeededRng::new(seed, 0);
    with_costs(problem, || rng.below(1000) as u64)
}

fn cost(problem: &Problem, found: &Found) -> Option<u64> {
    found.solution.as_ref().map(|solution| problem.total_cost(solution))
}

/// More pigeons than holes: no deduction shows that, so a search must try every way.
fn pigeons(holes: usize) -> Problem {
    let mut builder = Problem::builder();
    let pigeons: Vec<_> =
        (0..=holes).map(|it| builder.primary(format!("p{it}")).unwrap()).collect();
    for hole in 0..holes {
        let hole = builder.secondary(format!("h{hole}")).unwrap();
        pigeons.iter().for_each(|&pigeon| _ = builder.option_of([pigeon, hole]).unwrap());
    }
    builder.build()
}

#[test]
fn both_agree_with_brute_force() {
    let mut solvable = 0;
    for seed in 0..1200 {
        let rng = &mut SeededRng::new(seed, 0);
        let plain = problems::random(rng, Size { primaries: 5, options: 11, padding: 0 });
        // Ties, a common divisor, and differences too fine for floating point.
        let problem = match seed % 5 {
            0 => plain,
            1 => with_costs(&plain, || rng.below(3) as u64),
            2 => with_costs(&plain, || 50 * rng.below(20) as u64),
            3 => with_costs(&plain, || (1 << 60) + rng.below(4) as u64),
            _ => with_costs(&plain, || rng.next_u64() >> (4 + rng.below(60))),
        };
        let solutions = brute_force(&problem);
        let finder = finder(&problem).with_seed(seed);
        let first = finder.first().unwrap();
        let cheapest = finder.with_cross_check(None).minimize().unwrap();
        assert!(cheapest.checkers.as_ref().unwrap().confirmed_any(), "{problem}");
        let least = solutions.iter().map(|solution| problem.total_cost(solution)).min();
        assert_eq!(cost(&problem, &cheapest), least, "{problem}");
        for found in [first, cheapest] {
            assert_eq!(found.halt, None);
            let is_right =
                found.solution.map_or(solutions.is_empty(), |it| solutions.contains(&it));
            assert!(is_right, "{problem}");
        }
        solvable += usize::from(least.is_some());
    }
    assert!((300..900).contains(&solvable), "{solvable}");
}

/// The same problem with many copies of each item that is covered once, as if its tiles were large.
fn with_long_options(problem: &Problem) -> Problem {
    let is_once = |name: &str| {
        let item = problem.items().find(|&item| problem.item_name(item) == name);
        item.is_some_and(|item| problem.bounds(item) == Some(Bounds::ONCE))
    };
    let copies = |word: &str| match is_once(word) {
        true => (0..40).map(|copy| format!("{word}.{copy} ")).collect(),
        false => format!("{word} "),
    };
    let line = |line: &str| line.split(' ').map(copies).collect::<String>() + "\n";
    parse(&problem.to_string().lines().map(line).collect::<String>())
}

#[test]
fn long_options_change_no_answer() {
    let size = Size { primaries: 3, options: 7, padding: 0 };
    let mut plain = vec![
        problems::queens(3),
        problems::queens(7),
        parse("a b c 2|x 0:1|y\na\nb\nc\na x y\nb x y\nc x"),
        parse("a b c 3|x | y\na\nb\nc\na x y\nb x y\nc x\na b x"),
    ];
    plain.extend((0..300).map(|seed| problems::random(&mut SeededRng::new(seed, 2), size)));
    for problem in &plain {
        let found = finder(&with_long_options(problem)).first().unwrap();
        let count = Search::new(problem).count().unwrap().count;
        assert_eq!((found.solution.is_some(), found.halt), (count > 0, None), "{problem}");
    }
}

#[test]
fn the_least_cost_is_the_least_of_all_solutions_listed() {
    let mut plain = vec![
        problems::queens(10),
        problems::langford(11),
        problems::dominoes(6, 6),
        problems::partitions(9),
        problems::cycle_colourings(10, 3),
        problems::regular_matrices(5, 2),
        problems::dominating_queens(6, 4),
    ];
    let size = Size { primaries: 12, options: 40, padding: 0 };
    plain.extend((0..60).map(|seed| problems::random(&mut SeededRng::new(seed, 1), size)));
    for (seed, plain) in (0..).zip(&plain) {
        let problem = with_random_costs(plain, seed);
        let mut costs = Vec::new();
        let listed = Search::new(&problem).with_limit(50_000).list(|solution| {
            costs.push(problem.total_cost(solution));
            ControlFlow::Continue(())
        });
        if listed.unwrap().count < 50_000 {
            let found = finder(&problem).minimize().unwrap();
            assert_eq!(
                (cost(&problem, &found), found.halt),
                (costs.into_iter().min(), None),
                "{problem}"
            );
        }
    }
}

#[test]
fn independent_parts_add_their_steps() {
    let items: String = (0..40).map(|i| format!("a{i} b{i} c{i} ")).collect();
    let triangle = "a b |2\nb c |2\na c |2\na |3\nb |3\nc |3\nc |4\n";
    let numbered = |i| {
        ["a", "b", "c"]
            .iter()
            .fold(triangle.to_string(), |text, name| text.replace(name, &format!("{name}{i}")))
    };
    let problem = parse(&format!("{items}\n{}", (0..40).map(numbered).collect::<String>()));
    let finder = finder(&problem).with_budget(Budget::steps(1000)).with_cross_check(None);
    let found = finder.minimize().unwrap();
    assert_eq!((cost(&problem, &found), found.halt), (Some(200), None));
    assert!(found.checkers.unwrap().confirmed_any());
}

#[test]
fn too_many_items_for_the_linear_programme_change_no_cost() {
    for seed in 0..30 {
        let [narrow, wide] = [0, 1100].map(|padding| {
            let size = Size { primaries: 12, options: 40, padding };
            // A last item joins the padding to the rest, at a cost that is never worth paying.
            let text =
                with_random_costs(&problems::random(&mut SeededRng::new(seed, 3), size), seed)
                    .to_string();
            let unused: String = (0..padding).map(|i| format!("unused{i} ")).collect();
            let link = text.lines().nth(1).unwrap_or_default();
            parse(&format!("0:1|link {text}link {unused}{link} |99999"))
        });
        let least = |problem| cost(problem, &finder(problem).minimize().unwrap());
        assert_eq!(least(&narrow), least(&wide), "{narrow}");
    }
}

#[test]
fn a_solution_may_cost_all_that_64_bits_hold() {
    let problem = parse(&format!("a b\na |{}\nb |1", u64::MAX - 1));
    assert_eq!(cost(&problem, &finder(&problem).minimize().unwrap()), Some(u64::MAX));
}

#[test]
fn threads_change_nothing_and_the_steps_are_just_enough() {
    let hopeless = pigeons(8);
    let priced = with_random_costs(&problems::queens(18), 1);
    let langford = problems::langford(40);
    for (problem, minimizes) in [(&hopeless, false), (&langford, false), (&priced, true)] {
        let run = |threads, budget| {
            let finder = finder(problem).with_threads(Threads::new(threads)).with_budget(budget);
            if minimizes { finder.minimize() } else { finder.first() }.unwrap()
        };
        let whole = run(1, Budget::UNLIMITED);
        assert_eq!((whole.halt, whole.solution.is_none()), (None, problem == &hopeless));
        assert_eq!(run(3, Budget::steps(whole.steps)), whole);
        let half = Budget::steps(whole.steps / 2);
        let halted = run(1, half);
        assert_eq!((halted.halt, halted.steps), (Some(Halt::OutOfBudget), half.get()));
        assert_eq!(run(5, half), halted);
    }
}

#[test]
fn a_board_without_two_opposite_corners_is_proved_to_have_no_tiling() {
    let problem = parse(&problems::dominoes(14, 14).to_string().replacen(
        "\n",
        " nw se\nnw 0,0\nse 13,13\n",
        1,
    ));
    let found = finder(&problem).with_budget(Budget::steps(2_000_000)).first().unwrap();
    assert_eq!((found.solution, found.halt), (None, None));
}

#[test]
fn seeds_give_different_solutions() {
    let problem = problems::queens(30);
    let solution = |seed| finder(&problem).with_seed(seed).first().unwrap().solution.unwrap();
    assert_eq!(solution(1), solution(1));
    assert_ne!(solution(1), solution(2));
}

#[test]
fn a_larger_budget_gives_a_better_solution() {
    let problem = with_random_costs(&problems::queens(40), 2);
    let [worse, better] = [100, 1000].map(|steps| {
        let found = finder(&problem).with_budget(Budget::steps(steps)).minimize().unwrap();
        assert_eq!(found.halt, Some(Halt::OutOfBudget));
        cost(&problem, &found).unwrap()
    });
    assert!(better < worse);
}

#[test]
fn a_monitor_can_cancel() {
    let heard = AtomicU64::new(0);
    let monitor = |steps| match heard.fetch_add(steps, Relaxed) + steps {
        ..500 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let found = finder(&pigeons(30)).with_monitor(&monitor).first().unwrap();
    assert_eq!((found.solution, found.halt), (None, Some(Halt::Cancelled)));
    assert_eq!(heard.swap(0, Relaxed), found.steps);
    let problem = with_random_costs(&problems::queens(40), 2);
    let found = finder(&problem).with_monitor(&monitor).minimize().unwrap();
    assert_eq!((found.solution.is_some(), found.halt), (true, Some(Halt::Cancelled)));
}

#[test]
fn a_deep_solution_among_many_items_is_found() {
    let problem = problems::dominoes(4, 2100);
    assert_eq!(finder(&problem).first().unwrap().solution.unwrap().len(), 4200);
}
