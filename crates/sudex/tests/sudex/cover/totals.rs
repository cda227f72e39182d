//! Counts of any size, `auto`'s choice of a method, and cross-checks of counts too large to visit.

use std::ops::ControlFlow;

use sudex::board::SeededRng;
use sudex::cover::{
    BigUint, Budget, Ending, Engine, Forecast, Halt, Meter, Problem, Report, Scope, Search,
    SearchError, Solver, Total, Visitor,
};
use sudex::pipeline::{Shard, Threads};

use super::problems::*;

/// The domino tilings of square boards (OEIS A004003).
const TILINGS_12: &str = "53060477521960000";
const TILINGS_14: &str = "112202208776036178000000";

fn total(search: &Search<'_>) -> String {
    let report = search.total().unwrap();
    assert!(report.is_complete(), "{report:?}");
    report.total.to_string()
}

fn confirmers(report: &Report) -> Vec<&str> {
    report.checkers.iter().filter(|it| it.1.confirmed == report.parts).map(|it| &*it.0).collect()
}

#[test]
fn random_totals_agree_with_brute_force_and_every_usual_checker() {
    for seed in 0..600 {
        let size = Size { primaries: 5, options: 11, padding: 0 };
        let problem = random(&mut SeededRng::new(seed, 20), size);
        let search = Search::new(&problem).with_threads(Threads::ONE);
        let expected = brute_force(&problem).len().to_string();
        assert_eq!(total(&search), expected, "{problem}");
        let report = search.with_engine(Engine::frontier()).with_usual_checkers().total().unwrap();
        assert_eq!(report.total.to_string(), expected, "{problem}");
        assert_eq!(confirmers(&report), ["recount", "bitset", "dlx", "backtrack"], "{problem}");
    }
}

#[test]
fn a_total_passes_64_bits_and_the_count_stays_within_them() {
    let report = Search::new(&dominoes(14, 14)).total().unwrap();
    assert_eq!((report.total.to_string(), report.is_complete()), (TILINGS_14.into(), true));
    assert_eq!((report.count, report.ending), (u64::MAX, Ending::ReachedLimit));
    let power = BigUint::from(3_u8).pow(700);
    assert_eq!(total(&Search::new(&independent(700, 3))), power.to_string());
}

#[test]
fn a_limit_cuts_a_total_off() {
    let problem = dominoes(14, 14);
    let limit = 1_000_000_000_000_000;
    let report = Search::new(&problem).with_limit(limit).total().unwrap();
    assert_eq!((report.count, report.ending), (limit, Ending::ReachedLimit));
    assert_eq!((report.is_complete(), report.total), (false, limit.into()));
}

#[test]
fn the_order_is_found_however_the_problem_is_shuffled() {
    let board = dominoes(12, 12);
    let plain = Search::new(&board).total().unwrap();
    for seed in 0..4 {
        let report = Search::new(&shuffled(&board, seed)).total().unwrap();
        assert_eq!((&*report.total.to_string(), &*report.solver), (TILINGS_12, "frontier"));
        assert!(report.steps < 4 * plain.steps, "{} steps for {}", report.steps, plain.steps);
    }
}

#[test]
fn auto_searches_where_nothing_recurs_and_never_minds_the_threads() {
    for (problem, solver) in [(queens(12), "fill"), (regular_matrices(8, 3), "frontier")] {
        let search = Search::new(&problem).with_threads(Threads::ONE);
        let whole = search.total().unwrap();
        assert_eq!(whole.solver, solver);
        for budget in [u64::MAX, whole.steps, whole.steps / 9, 9].map(Budget::steps) {
            let search = search.clone().with_budget(budget);
            let report = search.total().unwrap();
            // Another method may need fewer steps, though it would have taken longer.
            assert!(report.is_complete() || budget.get() < whole.steps);
            assert_eq!(report.is_complete(), report.total == whole.total);
            assert!(report.steps <= budget.get());
            assert_eq!(search.with_threads(Threads::new(4)).total().unwrap(), report);
        }
    }
}

#[test]
fn steps_are_work_done_and_so_are_their_forecasts() {
    let problem = dominoes(12, 12);
    for engine in [Engine::auto(), Engine::bitset()] {
        let report = Search::new(&problem).with_engine(engine).total().unwrap();
        assert_eq!((&*report.total.to_string(), report.parts), (TILINGS_12, 1));
        assert!(report.steps < 10_000_000, "{report:?}");
    }
    let forecast = Forecast::of(&problem, Some(9), 0);
    let report = Search::new(&problem).total().unwrap();
    assert_eq!((forecast.solutions.value, forecast.solutions.error), (report.count as f64, 0.0));
    assert_eq!((forecast.steps.value, forecast.solver), (report.steps as f64, report.solver));
}

#[test]
fn shards_of_a_huge_count_add_up_whichever_solver_each_uses() {
    let problem = dominoes(10, 10);
    let shard = |(part, engine)| {
        let search = Search::new(&problem).with_engine(engine);
        search.with_shard(Shard::new(part, 3).unwrap()).total().unwrap().total
    };
    let totals = (1..).zip([Engine::auto(), Engine::bitset(), Engine::frontier()]).map(shard);
    assert_eq!(totals.sum::<BigUint>(), 258_584_046_368_u64.into());
}

/// The frontier solver, but for one solution too many.
struct OneMore(Box<dyn Solver>);

impl Solver for OneMore {
    fn search(&mut self, _: Scope<'_>, _: &mut Meter<'_>, _: &mut Visitor<'_>) -> Result<(), Halt> {
        Err(Halt::Unsupported)
    }

    fn total(&mut self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Total {
        let Total { count, ending } = self.0.total(scope, meter);
        Total { count: count + 1_u8, ending }
    }
}

#[test]
fn a_huge_count_is_confirmed_or_disputed_to_its_last_digit() {
    let problem = independent(80, 2);
    let search = Search::new(&problem).with_checker_budget(Budget::steps(5000));
    assert_eq!(confirmers(&search.clone().with_usual_checkers().total().unwrap()), ["recount"]);
    let wrong =
        Engine::new("wrong", |problem: &Problem| Ok(OneMore(Engine::frontier().solver(problem)?)));
    let Err(SearchError::Disagreement(dispute)) = search.with_checkers([wrong]).total() else {
        panic!("no dispute")
    };
    assert!(dispute.to_string().ends_with("wrong counts 1208925819614629174706177"), "{dispute}");
}

#[test]
fn a_monitor_cancels_any_method() {
    let cancel = |_| ControlFlow::Break(());
    for problem in [queens(30), dominoes(40, 40)] {
        for engine in [Engine::auto(), Engine::bitset(), Engine::frontier()] {
            let report = Search::new(&problem).with_engine(engine).with_monitor(&cancel).total();
            assert!(!report.unwrap().is_complete());
        }
    }
}
