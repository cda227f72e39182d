//! Exact-cover solvers as contenders.

use std::ops::ControlFlow;

use sudex_cover::{Budget, Checker, Ending, Meter, OptionId, Problem, Scope, Violation};
use sudex_search::Engine;

use super::finder::{self, CoverTask};
use super::runner::{Abort, Answers, Claim, Contender, RunLimits, Runner, Solutions};
use crate::run::saved::Mode;

/// A count shows no solution, so this many are listed and checked besides.
const SOLUTIONS_CHECKED: u64 = 100;

pub(crate) fn contender(engine: &Engine, task: CoverTask) -> Contender<Problem> {
    if engine.name() == Engine::auto().name() && task != CoverTask::Count {
        return finder::contender(engine.name(), task);
    }
    let source = engine.clone();
    let make = move || CoverSolver { engine: source.clone(), task, has_listed: false };
    Contender::new(engine.name(), Mode::InProcess, make)
}

struct CoverSolver {
    engine: Engine,
    task: CoverTask,
    /// Whether the first solutions of a count have been checked, which is done once.
    has_listed: bool,
}

impl Runner<Problem> for CoverSolver {
    fn supports(&self, problem: &Problem) -> bool {
        self.task != CoverTask::Cheapest && self.engine.solver(problem).is_ok()
    }

    fn run(&mut self, problems: &[Problem], limits: &RunLimits<'_>) -> Result<Answers, Abort> {
        let monitor = limits.monitor();
        let mut answers = Answers::default();
        for problem in problems {
            let mut meter = Meter::new(Budget::UNLIMITED).with_monitor(Some(&monitor));
            // A fresh solver for each search, so that none can use what the last one learnt.
            let (tally, time) = limits.time(|| {
                let solver = self.engine.solver(problem);
                solver.map(|mut solver| solver.count(Scope::ALL, limits.count, &mut meter))
            });
            let tally = tally.map_err(|_| Abort::Unsupported)?;
            if let Ending::Halted(halt) = tally.ending {
                return Err(halt.into());
            }
            if !self.has_listed {
                self.check_list(problem, tally.count.min(SOLUTIONS_CHECKED), limits)?;
            }
            answers.time += time;
            answers.add(Claim::exactly(tally.count, limits.count), meter.spent());
            if answers.claims.len() < problems.len() && monitor(0).is_break() {
                return Err(Abort::TimedOut);
            }
        }
        Ok(answers)
    }

    fn list_solutions(&mut self, problem: &Problem, limits: &RunLimits<'_>) -> Solutions {
        self.list(problem, limits.count, limits).0
    }
}

impl CoverSolver {
    fn check_list(
        &mut self,
        problem: &Problem,
        count: u64,
        limits: &RunLimits,
    ) -> Result<(), Abort> {
        if count == 0 {
            return Ok(());
        }
        self.has_listed = true;
        match self.list(problem, count, limits) {
            (_, Some(violation)) => {
                Err(Abort::Wrong(0, format!("in one of its solutions, {violation}")))
            }
            (solutions, None) if solutions.complete && solutions.count() < count => {
                Err(Abort::Wrong(0, "it counts more solutions than it can list".into()))
            }
            _ => Ok(()),
        }
    }

    /// The valid ones among the first `most` solutions, and the first violation in any other.
    fn list(
        &self,
        problem: &Problem,
        most: u64,
        limits: &RunLimits,
    ) -> (Solutions, Option<Violation>) {
        let mut solutions = Solutions::default();
        let mut violation = None;
        let Ok(mut solver) = self.engine.solver(problem) else { return (solutions, violation) };
        let monitor = limits.monitor();
        let mut checker = Checker::new(problem);
        let mut meter = Meter::new(Budget::UNLIMITED).with_monitor(Some(&monitor));
        let mut listed = 0;
        let mut sorted = Vec::<OptionId>::new();
        let searched = solver.search(Scope::ALL, &mut meter, &mut |solution| {
            solution.clone_into(&mut sorted);
            sorted.sort_unstable();
            match checker.check(solution) {
                Ok(()) => solutions.insert(&sorted),
                Err(found) => drop(violation.get_or_insert(found)),
            }
            listed += 1;
            if listed < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        solutions.complete = searched.is_ok();
        (solutions, violation)
    }
}
