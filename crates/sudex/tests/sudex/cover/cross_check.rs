//! Wrong solvers are caught, and honest ones that give up are not blamed.

use std::ops::ControlFlow;

use sudex::cover::{
    Budget, Engine, Halt, Meter, OptionId, Scope, Search, SearchError, Solver, Unsupported,
    Violation, Visitor,
};

use super::problems::*;

type Tamper = fn(&[OptionId], &mut Visitor<'_>) -> ControlFlow<()>;

/// Dancing Links, with something done to each solution on its way out.
struct Faulty(Box<dyn Solver>, Tamper);

impl Solver for Faulty {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        self.0.search(scope, meter, &mut |solution| (self.1)(solution, visit))
    }
}

fn faulty(tamper: Tamper) -> Engine {
    Engine::new("faulty", move |problem| Ok(Faulty(Engine::dlx().solver(problem)?, tamper)))
}

const MISSES_CORNERS: Tamper = |solution, visit| {
    if solution.contains(&OptionId::new(0)) { ControlFlow::Continue(()) } else { visit(solution) }
};
const REPEATS: Tamper = |solution, visit| {
    visit(solution)?;
    visit(solution)
};

#[test]
fn a_wrong_count_is_disputed_on_either_side() {
    let problem = queens(8);
    for (tamper, wrong) in [(MISSES_CORNERS, 88), (REPEATS, 184)] {
        let answering =
            Search::new(&problem).with_engine(faulty(tamper)).with_checkers([Engine::cells()]);
        let message = answering.count().unwrap_err().to_string();
        assert_eq!(message, format!("solvers disagree: faulty counts {wrong}, cells counts 92"));
        let checking = Search::new(&problem).with_checkers([faulty(tamper)]);
        let listed = checking.list(|_| ControlFlow::Continue(()));
        assert!(matches!(listed, Err(SearchError::Disagreement(_))));
    }
}

#[test]
fn a_dispute_names_a_part_that_shows_it() {
    let problem = queens(11);
    let search = Search::new(&problem).with_checkers([faulty(MISSES_CORNERS)]);
    let Err(SearchError::Disagreement(part)) = search.count() else { panic!("no dispute") };
    let scope = Scope { forced: &part.forced, excluded: &part.excluded };
    let solutions = visit_all(&mut *Engine::cells().solver(&problem).unwrap(), scope);
    assert_ne!(scope, Scope::ALL);
    assert_eq!(part.claims[0].tally.count, solutions.len() as u64);
}

#[test]
fn a_checker_out_of_budget_still_disputes_a_count_that_it_has_passed() {
    let problem = queens(8);
    let search = Search::new(&problem)
        .with_engine(faulty(|_, _| ControlFlow::Continue(())))
        .with_checkers([Engine::dlx()]);
    let disputed = search.with_checker_budget(Budget::steps(100)).count().unwrap_err();
    assert!(disputed.to_string().contains("dlx counts at least"), "{disputed}");
}

#[test]
fn a_wrong_solution_is_never_listed() {
    let problem = queens(8);
    let search = Search::new(&problem).with_engine(faulty(|solution, visit| visit(&solution[1..])));
    let listed = search.list(|solution| panic!("{solution:?} was listed"));
    assert!(matches!(
        listed,
        Err(SearchError::WrongSolution { violation: Violation::OutOfBounds { times: 0, .. }, .. })
    ));
}

#[test]
fn checkers_confirm_abstain_or_say_what_they_lack() {
    let problem = cycle_colourings(6, 3);
    let plain = Engine::new("plain", |_| Err::<Faulty, _>(Unsupported::Colours));
    let checkers = [Engine::auto(), Engine::dlx(), Engine::dlx(), plain.clone()];
    let search = Search::new(&problem).with_checkers(checkers);
    let tallies = |search: Search<'_>| -> Vec<_> {
        let checkers = search.count().unwrap().checkers.into_iter();
        checkers.map(|(name, it)| (name, [it.confirmed, it.abstained, it.unsupported])).collect()
    };
    assert_eq!(tallies(search.clone()), [("dlx".into(), [1, 0, 0]), ("plain".into(), [0, 0, 1])]);
    assert_eq!(tallies(search.clone().with_limit(5))[0].1, [1, 0, 0]);
    assert_eq!(tallies(search.clone().with_checker_budget(Budget::steps(3)))[0].1, [0, 1, 0]);
    let refusal = search.with_engine(plain).count().unwrap_err().to_string();
    assert_eq!(refusal, "the plain solver cannot take this problem: colours are not supported");
}
