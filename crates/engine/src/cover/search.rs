//! One search on many threads: its settings and its entry points.

use std::fmt;
use std::ops::ControlFlow;

use sudex_cover::{Budget, OptionId, Problem};

use super::merge::Run;
use super::{Engine, Progress, Report, SearchError};
use crate::pipeline::{Shard, Threads};

type Watcher<'a> = dyn Fn(Progress) -> ControlFlow<()> + Sync + 'a;

/// A search of one problem. By default `auto` finds every solution, on every core.
///
/// The tree is cut into parts without regard to the threads, and their results are merged in
/// order. So counts, the order of solutions, and what a limit or a budget reaches are the same for
/// any number of threads.
///
/// ```
/// use std::ops::ControlFlow;
/// use sudex_engine::cover::{Engine, Instance, Search};
///
/// let instance: Instance = "a b \n a \n b \n a b".parse()?;
/// let search = Search::new(instance.problem()).with_checkers([Engine::dlx()]);
/// let mut sizes = Vec::new();
/// let report = search.list(|solution| {
///     sizes.push(solution.len());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(sizes, [2, 1]);
/// assert_eq!(report.checkers[0].1.confirmed, report.parts);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Search<'a> {
    pub(super) problem: &'a Problem,
    pub(super) engine: Engine,
    pub(super) threads: Threads,
    pub(super) limit: u64,
    pub(super) budget: Budget,
    pub(super) shard: Shard,
    checkers: Vec<Engine>,
    pub(super) checker_budget: Option<Budget>,
    pub(super) watcher: Option<&'a Watcher<'a>>,
}

impl<'a> Search<'a> {
    /// A search with the default settings.
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            engine: Engine::best_for(problem),
            threads: Threads::default(),
            limit: u64::MAX,
            budget: Budget::UNLIMITED,
            shard: Shard::WHOLE,
            checkers: Vec::new(),
            checker_budget: None,
            watcher: None,
        }
    }

    /// Sets the solver that answers.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine: engine.resolved(self.problem), ..self }
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn with_threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Stops at this many solutions. A limit of 0 is taken as 1.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit: limit.max(1), ..self }
    }

    /// Limits the steps of the whole search.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Searches only one shard. The `N` shards of a problem share out its solutions, whichever
    /// solver each of them uses, provided that all are run by the same version of this library.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Adds solvers that count each part of the tree again. A name counts once, and no solver
    /// checks its own answer.
    #[must_use]
    pub fn with_checkers(mut self, checkers: impl IntoIterator<Item = Engine>) -> Self {
        for checker in checkers.into_iter().map(|checker| checker.resolved(self.problem)) {
            if self.checkers.iter().all(|known| known.name() != checker.name()) {
                self.checkers.push(checker);
            }
        }
        self
    }

    /// Sets the steps that each checker may take on each part, after which it abstains. By
    /// default they are in proportion to the answerer's.
    #[must_use]
    pub fn with_checker_budget(self, budget: Budget) -> Self {
        Self { checker_budget: Some(budget), ..self }
    }

    /// Sets a function that hears of progress, often and from any thread. `Break` cancels.
    #[must_use]
    pub fn with_progress(self, watcher: &'a (impl Fn(Progress) -> ControlFlow<()> + Sync)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// The solver that answers; for `auto`, the one that it picked.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(super) fn checkers(&self) -> impl Iterator<Item = &Engine> {
        self.checkers.iter().filter(|checker| checker.name() != self.engine.name())
    }

    /// Counts the solutions.
    pub fn count(&self) -> Result<Report, SearchError> {
        Run::<()>::new(self, None).execute(&mut |_, _| ControlFlow::Continue(()))
    }

    /// Shows each solution to `visit`, checked, and with its options ascending. `Break` cancels
    /// the search. Memory stays bounded however slow the visitor is.
    pub fn list(
        &self,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()> + Send,
    ) -> Result<Report, SearchError> {
        let copy = |solution: &[OptionId], page: &mut Vec<_>| page.extend_from_slice(solution);
        Run::new(self, Some(&copy)).execute(&mut |options, ends| {
            let mut start = 0;
            (1..).zip(ends).try_for_each(|(visited, &end)| {
                visit(&options[std::mem::replace(&mut start, end)..end]).map_break(|()| visited)
            })
        })
    }

    /// Like [`list`](Self::list), for output in bulk: all threads `encode` solutions, and `write`
    /// gets the bytes of many at a time, in order.
    pub fn list_encoded(
        &self,
        encode: impl Fn(&[OptionId], &mut Vec<u8>) + Sync,
        mut write: impl FnMut(&[u8]) -> ControlFlow<()> + Send,
    ) -> Result<Report, SearchError> {
        Run::new(self, Some(&encode))
            .execute(&mut |bytes, ends| write(bytes).map_break(|()| ends.len()))
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("engine", &self.engine)
            .field("checkers", &self.checkers)
            .field("limit", &self.limit)
            .field("budget", &self.budget)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}
