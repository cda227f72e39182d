//! `sudex.cover`.

pub(crate) mod listing;
mod problem;

use pyo3::prelude::*;
use sudex::board::Monitor;
use sudex::cover::{
    Budget, Ending, Engine, Finder, Found, Halt, Problem, Registry, Report, Search, SearchError,
};
use sudex::pipeline::Threads;
use sudex::solve::Checking;

use self::problem::Numbered;
use crate::error::{OutOfBudgetError, Raise, value_error, warn};
use crate::interrupt;
use crate::keywords::Keywords;

/// The keywords of a [`Search`].
#[derive(Clone)]
pub(crate) struct Settings {
    engine: Engine,
    cross_check: Checking,
    /// The checkers that `cross_check` names.
    checkers: Vec<Engine>,
    checker_budget: Option<Budget>,
    budget: Budget,
    limit: Option<u64>,
    pub threads: Threads,
}

impl Settings {
    /// Takes all the keywords that are left.
    pub(crate) fn take(limit: Option<u64>, keywords: Keywords<'_>) -> PyResult<Self> {
        let registry = Registry::standard();
        let named = |name: &str| registry.get(name).cloned().map_err(value_error);
        let cross_check = keywords.cross_check()?;
        let checkers = match &cross_check {
            Checking::Named(names) => names.iter().map(|name| named(name)).collect(),
            _ => Ok(Vec::new()),
        };
        let settings = Self {
            engine: named(keywords.parsed::<String>("solver")?.as_deref().unwrap_or("auto"))?,
            checkers: checkers?,
            cross_check,
            checker_budget: keywords.budget("cross_check_budget")?,
            budget: keywords.budget("budget")?.unwrap_or_default(),
            limit,
            threads: keywords.threads()?.unwrap_or_default(),
        };
        keywords.finish().map(|()| settings)
    }

    pub(crate) fn search<'a>(&self, problem: &'a Problem, monitor: &'a dyn Monitor) -> Search<'a> {
        let mut search = Search::new(problem)
            .with_engine(self.engine.clone())
            .with_checkers(self.checkers.clone())
            .with_budget(self.budget)
            .with_threads(self.threads)
            .with_monitor(monitor);
        if self.cross_check == Checking::Usual {
            search = search.with_usual_checkers();
        }
        if let Some(limit) = self.limit {
            search = search.with_limit(limit);
        }
        if let Some(budget) = self.checker_budget {
            search = search.with_checker_budget(budget);
        }
        search
    }

    /// The report of a search that came to its end or its limit.
    pub(crate) fn conclude(
        &self,
        py: Python<'_>,
        result: Result<Report, SearchError>,
    ) -> PyResult<Report> {
        let report = result.map_err(Raise::raise)?;
        if let Ending::Halted(halt) = report.ending {
            return Err(halted(halt));
        }
        let confirmed_any = report.checkers.iter().any(|(_, tally)| tally.confirmed > 0);
        if self.cross_check != Checking::Off && report.parts > 0 && !confirmed_any {
            warn(py, "the cross-check confirmed nothing")?;
        }
        Ok(report)
    }
}

/// The count's bytes, the least significant first.
#[pyfunction]
pub(crate) fn cover_count(
    py: Python<'_>,
    numbered: Numbered,
    keywords: Keywords<'_>,
) -> PyResult<Vec<u8>> {
    let settings = Settings::take(keywords.positive("limit")?, keywords)?;
    let result = interrupt::run(py, settings.threads, |monitor| {
        settings.search(&numbered.problem, monitor).total()
    });
    Ok(settings.conclude(py, result?)?.total.to_bytes_le())
}

#[pyfunction]
pub(crate) fn cover_sample(
    py: Python<'_>,
    numbered: Numbered,
    keywords: Keywords<'_>,
) -> PyResult<Vec<Vec<usize>>> {
    let draws = keywords.number("n")?.unwrap_or(1);
    let seed = keywords.seed()?;
    let settings = Settings::take(None, keywords)?;
    let mut drawn = Vec::new();
    let result = interrupt::run(py, settings.threads, |monitor| {
        settings.search(&numbered.problem, monitor).sample(draws, seed, |solution| {
            drawn.push(numbered.indices(solution));
            monitor.poll(0)
        })
    });
    settings.conclude(py, result?)?;
    Ok(drawn)
}

#[pyfunction]
pub(crate) fn cover_first(
    py: Python<'_>,
    numbered: Numbered,
    keywords: Keywords<'_>,
) -> PyResult<Option<Vec<usize>>> {
    let found = find(py, &numbered.problem, keywords, |finder| finder.first())?;
    Ok(found.solution.map(|solution| numbered.indices(&solution)))
}

/// A solution's cost, its options, and whether none costs less.
#[pyfunction]
pub(crate) fn cover_minimize(
    py: Python<'_>,
    numbered: Numbered,
    keywords: Keywords<'_>,
) -> PyResult<Option<(u64, Vec<usize>, bool)>> {
    let problem = &numbered.problem;
    let is_checked = match keywords.cross_check()? {
        Checking::Off => false,
        Checking::Usual => true,
        _ => return Err(value_error("a least cost has one checker: pass cross_check=True")),
    };
    let checker_budget = keywords.budget("cross_check_budget")?;
    let Found { solution, halt, checkers, .. } = find(py, problem, keywords, |finder| {
        if is_checked { finder.with_cross_check(checker_budget) } else { *finder }.minimize()
    })?;
    if checkers.is_some_and(|checkers| !checkers.confirmed_any()) {
        warn(py, "the cross-check confirmed nothing")?;
    }
    Ok(solution.map(|it| (problem.total_cost(&it), numbered.indices(&it), halt.is_none())))
}

/// What a finder found, which is a solution or that there is none.
pub(crate) fn find(
    py: Python<'_>,
    problem: &Problem,
    keywords: Keywords<'_>,
    ask: impl Fn(&Finder<'_>) -> Result<Found, SearchError> + Send + Sync,
) -> PyResult<Found> {
    let seed = keywords.seed()?;
    let budget = keywords.budget("budget")?.unwrap_or_default();
    let threads = keywords.threads()?.unwrap_or_default();
    keywords.finish()?;
    let result = interrupt::run(py, threads, |monitor| {
        let finder = Finder::new(problem).with_seed(seed).with_budget(budget);
        ask(&finder.with_threads(threads).with_monitor(monitor))
    });
    match result?.map_err(Raise::raise)? {
        Found { solution: None, halt: Some(halt), .. } => Err(halted(halt)),
        found => Ok(found),
    }
}

fn halted(halt: Halt) -> PyErr {
    OutOfBudgetError::new_err(halt.to_string())
}
