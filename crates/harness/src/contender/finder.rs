//! The search for one solution, or for the cheapest, as a contender and as a referee.

use sudex_cover::Problem;
use sudex_pipeline::Threads;
use sudex_search::Finder;

use super::runner::{Abort, Answers, Claim, Contender, RunLimits, Runner};
use crate::run::saved::Mode;

/// What an exact-cover race asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CoverTask {
    Count,
    First,
    Cheapest,
}

/// What `auto` does for a task other than a count.
pub(crate) fn contender(name: &str, task: CoverTask) -> Contender<Problem> {
    Contender::new(name, Mode::InProcess, move || Finding { task, is_checked: false })
}

/// A least cost that an independent method has confirmed.
pub(crate) fn referee() -> Contender<Problem> {
    let make = || Finding { task: CoverTask::Cheapest, is_checked: true };
    Contender::new("recount", Mode::InProcess, make)
}

struct Finding {
    task: CoverTask,
    is_checked: bool,
}

impl Runner<Problem> for Finding {
    fn supports(&self, _: &Problem) -> bool {
        true
    }

    fn run(&mut self, problems: &[Problem], limits: &RunLimits<'_>) -> Result<Answers, Abort> {
        let monitor = limits.monitor();
        let mut answers = Answers::default();
        for problem in problems {
            let finder = Finder::new(problem).with_threads(Threads::ONE).with_monitor(&monitor);
            let (found, time) = limits.time(|| match self.task {
                CoverTask::Cheapest if self.is_checked => finder.with_cross_check(None).minimize(),
                CoverTask::Cheapest => finder.minimize(),
                _ => finder.first(),
            });
            // A finder checks its own solution.
            let found = found.map_err(|error| Abort::Wrong(0, error.to_string()))?;
            if found.halt.is_some() || found.checkers.is_some_and(|it| !it.confirmed_any()) {
                return Err(Abort::TimedOut);
            }
            let cost = found.solution.map(|solution| problem.total_cost(&solution));
            answers.time += time;
            answers.add(self.task.claim(cost), found.steps);
        }
        Ok(answers)
    }
}

impl CoverTask {
    /// The claim of one who has shown a solution of this cost, or has said that there is none.
    pub(crate) fn claim(self, cost: Option<u64>) -> Claim {
        match self {
            Self::Cheapest => Claim::of_cost(cost),
            _ => Claim::exactly(cost.is_some().into(), 1),
        }
    }
}
