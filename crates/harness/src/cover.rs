//! Exact-cover solvers as contenders.

use std::ops::ControlFlow;

use sha2::{Digest, Sha256};
use sudex_board::SeededRng;
use sudex_cover::{Budget, Checker, Ending, Meter, OptionId, Problem, Scope, Violation};

use super::corpus::hex;
use super::deck;
use super::player::{Claim, Entrant, Evidence, Player, Stop, Terms, Turn};
use super::saved::{Kind, Mode, Source};
use sudex_engine::cover::Engine;

/// A count shows no solution, so this many are listed and checked besides.
const SOLUTIONS_CHECKED: u64 = 100;

impl deck::Problem for Problem {
    /// The order of the items steers the search, and is part of how the author modelled the task.
    fn scrambled(&self, _: &mut SeededRng) -> Self {
        self.clone()
    }

    fn text(&self) -> String {
        String::new()
    }

    fn capacity(&self) -> usize {
        1 << 16
    }
}

pub(super) fn source(name: &str, problem: &Problem) -> Source {
    let shape = format!("{} items, {} options", problem.items().len(), problem.options().len());
    let sha256 = hex(Sha256::new_with_prefix(problem.to_string()));
    Source { name: name.into(), kind: Kind::Cover, shape, records: 1, sha256 }
}

pub(super) fn entrant(engine: &Engine) -> Entrant<Problem> {
    let source = engine.clone();
    let make = move || Counter { engine: source.clone(), has_shown_solutions: false };
    Entrant::new(engine.name(), Mode::InProcess, make)
}

/// Plays one problem, any number of times.
struct Counter {
    engine: Engine,
    has_shown_solutions: bool,
}

impl Player<Problem> for Counter {
    fn supports(&self, problem: &Problem) -> bool {
        self.engine.solver(problem).is_ok()
    }

    fn play(&mut self, problems: &[Problem], terms: &Terms<'_>) -> Result<Turn, Stop> {
        let alarm = terms.alarm();
        let mut turn = Turn::default();
        for problem in problems {
            let mut meter = Meter::new(Budget::UNLIMITED).with_monitor(Some(&alarm));
            // A fresh solver for each search, so that none can use what the last one learnt.
            let (tally, time) = terms.time(|| {
                let mut solver = self.engine.solver(problem).map_err(|_| Stop::Unsupported)?;
                Ok(solver.count(Scope::ALL, terms.limit, &mut meter))
            });
            let tally = tally?;
            if matches!(tally.ending, Ending::Halted(_)) {
                return Err(Stop::Overran);
            }
            if !self.has_shown_solutions {
                self.show_solutions(problem, tally.count.min(SOLUTIONS_CHECKED), terms)?;
            }
            turn.time += time;
            turn.add(Claim::exactly(tally.count, terms.limit), meter.spent());
            if turn.claims.len() < problems.len() && alarm(0).is_break() {
                return Err(Stop::Overran);
            }
        }
        Ok(turn)
    }

    fn testify(&mut self, problem: &Problem, terms: &Terms<'_>) -> Evidence {
        self.list(problem, terms.limit, terms).0
    }
}

impl Counter {
    fn show_solutions(&mut self, problem: &Problem, count: u64, terms: &Terms) -> Result<(), Stop> {
        self.has_shown_solutions = true;
        if count == 0 {
            return Ok(());
        }
        match self.list(problem, count, terms) {
            (_, Some(flaw)) => Err(Stop::Wrong(0, format!("in one of its solutions, {flaw}"))),
            (evidence, None) if evidence.complete && evidence.count() < count => {
                Err(Stop::Wrong(0, "it counts more solutions than it can list".into()))
            }
            _ => Ok(()),
        }
    }

    /// The valid ones among the first `most` solutions, and the first flaw in any other.
    fn list(&self, problem: &Problem, most: u64, terms: &Terms) -> (Evidence, Option<Violation>) {
        let (mut evidence, mut flaw) = (Evidence::default(), None);
        let Ok(mut solver) = self.engine.solver(problem) else { return (evidence, flaw) };
        let (alarm, mut checker) = (terms.alarm(), Checker::new(problem));
        let mut meter = Meter::new(Budget::UNLIMITED).with_monitor(Some(&alarm));
        let (mut listed, mut sorted) = (0, Vec::<OptionId>::new());
        let searched = solver.search(Scope::ALL, &mut meter, &mut |solution| {
            solution.clone_into(&mut sorted);
            sorted.sort_unstable();
            match checker.check(solution) {
                Ok(()) => evidence.admit(&sorted),
                Err(violation) => drop(flaw.get_or_insert(violation)),
            }
            listed += 1;
            if listed < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        evidence.complete = searched.is_ok();
        (evidence, flaw)
    }
}
