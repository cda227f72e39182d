//! The summaries of a count and of a search for one solution, as `--summary` writes them.

use std::time::Duration;

use serde::Serialize;
use sudex_cover::{Ending, Instance};

use crate::{Found, Report, Search};
use sudex_pipeline::Threads;
use sudex_roster::Checkers;

/// The version of every summary of an exact-cover run.
pub(crate) const SUMMARY_VERSION: u32 = 1;

/// How a count, a list or a sample went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    version: u32,
    /// The name of the solver that was asked.
    pub solver: String,
    /// The name of the one that answered.
    pub answered_by: String,
    /// The threads allowed.
    pub threads: usize,
    /// The shard, as `K/N`.
    pub shard: String,
    /// The size of the problem.
    #[serde(flatten)]
    pub size: Size,
    /// The solutions found, or `u64::MAX` if they are more.
    pub count: u64,
    /// Whether `count` is the number of all solutions.
    pub exact: bool,
    /// The solutions found, in decimal digits, which no reader of JSON rounds.
    pub total: String,
    /// Whether `total` is the number of all solutions.
    pub complete: bool,
    /// The steps of the solver that answered.
    pub guesses: u64,
    /// The parts that were searched.
    pub parts: u64,
    /// The time taken.
    pub seconds: f64,
    /// What the checkers confirmed, if a cross-check was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkers: Option<Checkers>,
    #[serde(skip)]
    has_answer: bool,
}

/// How a search for one solution went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundSummary {
    version: u32,
    /// The seed.
    pub seed: u64,
    /// The threads allowed.
    pub threads: usize,
    /// The size of the problem.
    #[serde(flatten)]
    pub size: Size,
    /// The cost of the solution, if one was found.
    pub cost: Option<u64>,
    /// Whether the solution is what was asked for, or there is none at all.
    pub proved: bool,
    /// The steps taken.
    pub guesses: u64,
    /// The time taken.
    pub seconds: f64,
    /// Whether a least cost was confirmed, if a cross-check was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkers: Option<Checkers>,
}

/// The size of a problem as it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// Its items.
    pub items: usize,
    /// Its options.
    pub options: usize,
    /// The options that were dropped for having no primary item.
    pub dropped: usize,
}

impl Size {
    fn of(instance: &Instance) -> Self {
        let problem = instance.problem();
        Self {
            items: problem.items().len(),
            options: problem.options().len(),
            dropped: instance.dropped_lines().len(),
        }
    }
}

impl Summary {
    /// The summary of a search of this instance.
    pub fn new(
        instance: &Instance,
        search: &Search<'_>,
        report: &Report,
        elapsed: Duration,
    ) -> Self {
        let tallies = report.checkers.iter().map(|(name, tally)| (name.as_str(), *tally));
        let is_checked = search.has_usual_checkers || search.named_checkers.is_some();
        Self {
            version: SUMMARY_VERSION,
            solver: if search.is_auto { "auto" } else { search.engine.name() }.into(),
            answered_by: report.solver.clone(),
            threads: search.threads.get(),
            shard: search.shard.to_string(),
            size: Size::of(instance),
            count: report.count,
            exact: report.ending == Ending::Exhausted,
            total: report.total.to_string(),
            complete: report.is_complete(),
            guesses: report.steps,
            parts: report.parts,
            seconds: elapsed.as_secs_f64(),
            checkers: is_checked.then(|| Checkers::new(tallies, !search.has_usual_checkers)),
            has_answer: report.parts > 0 && !matches!(report.ending, Ending::Halted(_)),
        }
    }

    /// The checkers, if a cross-check was asked for and there is an answer for it to check.
    pub fn cross_check(&self) -> Option<&Checkers> {
        self.checkers.as_ref().filter(|_| self.has_answer)
    }

    /// Whether a cross-check was asked for, and confirmed nothing of the answer that there is.
    pub fn cross_check_is_void(&self) -> bool {
        self.cross_check().is_some_and(|checkers| !checkers.confirmed_any())
    }
}

impl FoundSummary {
    /// The summary of what a [`Finder`](crate::Finder) with this seed came to on this instance.
    pub fn new(
        instance: &Instance,
        found: &Found,
        seed: u64,
        threads: Threads,
        elapsed: Duration,
    ) -> Self {
        Self {
            version: SUMMARY_VERSION,
            seed,
            threads: threads.get(),
            size: Size::of(instance),
            cost: found.solution.as_ref().map(|options| instance.problem().total_cost(options)),
            proved: found.halt.is_none(),
            guesses: found.steps,
            checkers: found.checkers.clone(),
            seconds: elapsed.as_secs_f64(),
        }
    }
}
