//! Symmetry, `fill` and clause learning change no count and no list.

use std::ops::ControlFlow;

use sudex::board::SeededRng;
use sudex::cover::{Budget, Engine, Finder, OptionId, Problem, Search};
use sudex::pipeline::Threads;

use super::problems::*;

fn listed(search: &Search<'_>) -> (Vec<Solution>, String) {
    let mut solutions = Vec::new();
    let report = search.list(|solution| {
        solutions.push(solution.to_vec());
        ControlFlow::Continue(())
    });
    (solutions, report.unwrap().solver)
}

/// The problem with all but the first few options of a solution forced.
fn with_few_solutions(problem: &Problem, solution: &[OptionId], free: usize) -> Problem {
    let pins = &solution[free..];
    let text = problem.to_string();
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    for (pin, option) in pins.iter().enumerate() {
        lines[0].insert_str(0, &format!("pin{pin} "));
        lines[1 + option.index()] += &format!(" pin{pin}");
    }
    parse(&lines.join("\n"))
}

#[test]
fn symmetry_spares_steps_and_a_cross_check_does_without_it() {
    for (problem, solutions) in [(queens(13), 73_712), (shuffled(&langford(12), 1), 216_288)] {
        let search = Search::new(&problem);
        let plain = search.count().unwrap();
        let report = search.total().unwrap();
        assert_eq!((report.count, plain.count), (solutions, solutions));
        assert!(report.steps < plain.steps * 3 / 4, "{} of {}", report.steps, plain.steps);
        assert_eq!(search.clone().with_threads(Threads::new(3)).total().unwrap(), report);
        let checked = search.with_checkers([Engine::cells()]).with_checker_budget(Budget::steps(0));
        assert_eq!(checked.total().unwrap().steps, plain.steps);
    }
}

#[test]
fn a_learner_counts_and_lists_as_the_search_would() {
    let mut learnt = 0;
    for seed in 0..12 {
        let mut problem = graph_colourings(150, 345, &mut SeededRng::new(seed, 30));
        if let Some(solution) = Finder::new(&problem).first().unwrap().solution {
            problem = with_few_solutions(&problem, &solution, 110);
        }
        let search = Search::new(&problem).with_limit(20_000);
        let plain = search.clone().with_engine(search.engine().clone());
        let (solutions, solver) = listed(&search);
        assert_eq!(solutions, listed(&plain).0, "seed {seed}");
        let report = search.total().unwrap();
        assert_eq!(report.count, solutions.len() as u64, "seed {seed}");
        learnt += usize::from(solver == "learn") + usize::from(report.solver == "learn");
    }
    assert!(learnt > 0);
}

#[test]
fn a_list_ends_where_a_count_sees_that_there_is_no_solution() {
    let text = dominoes(14, 14).to_string().replacen("\n", " nw se\nnw 0,0\nse 13,13\n", 1);
    assert_eq!(listed(&Search::new(&parse(&text))), (Vec::new(), "frontier".into()));
}
