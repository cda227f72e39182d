//! One search on many threads: its settings and its entry points.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use sudex_cover::{Budget, Monitor, OptionId, Problem};

use crate::done::Done;
use crate::merge::Run;
use crate::plan::Plan;
use crate::registry::Role;
use crate::split::Cut;
use crate::{Engine, Progress, Report, SearchError, auto, list, recount, sample, total};
use sudex_pipeline::{Shard, Threads};

type Watcher<'a> = dyn Fn(Progress) -> ControlFlow<()> + Sync + 'a;

/// A search of one problem. By default `auto` finds every solution, on every core.
///
/// The tree is cut into parts without regard to the threads, and their results are merged in
/// order. So counts, the order of solutions, and what a limit or a budget reaches are the same for
/// any number of threads.
///
/// ```
/// use std::ops::ControlFlow;
/// use sudex_search::{Engine, Instance, Search};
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
    pub(crate) problem: &'a Problem,
    /// The solver that searches. It is never `auto`.
    pub(crate) engine: Engine,
    /// Whether `auto` was asked for, so that a total may go to another solver.
    pub(crate) is_auto: bool,
    /// Whether a total may use symmetries, and clause learning.
    pub(crate) uses_symmetry: bool,
    pub(crate) learns: bool,
    /// Whether its parts stand for others, by symmetry.
    pub(crate) is_weighted: bool,
    /// The steps in which a frontier count answered a problem like this one.
    pub(crate) frontier_steps_before: Option<u64>,
    pub(crate) threads: Threads,
    pub(crate) limit: u64,
    pub(crate) budget: Budget,
    pub(crate) shard: Shard,
    /// `None` without a cross-check.
    pub(crate) named_checkers: Option<Vec<Engine>>,
    pub(crate) has_usual_checkers: bool,
    pub(crate) checker_budget: Option<Budget>,
    pub(crate) checkpoint: Option<&'a Path>,
    pub(crate) watcher: Option<&'a Watcher<'a>>,
    pub(crate) monitor: Option<&'a dyn Monitor>,
}

impl<'a> Search<'a> {
    /// A search with the default settings.
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            engine: Engine::best_for(problem),
            is_auto: true,
            uses_symmetry: true,
            learns: true,
            is_weighted: false,
            frontier_steps_before: None,
            threads: Threads::default(),
            limit: u64::MAX,
            budget: Budget::UNLIMITED,
            shard: Shard::WHOLE,
            named_checkers: None,
            has_usual_checkers: false,
            checker_budget: None,
            checkpoint: None,
            watcher: None,
            monitor: None,
        }
    }

    /// Sets the solver that answers.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { is_auto: engine.role() == Role::Auto, engine: engine.resolved(self.problem), ..self }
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
        let checkers = checkers.into_iter().map(|checker| checker.resolved(self.problem));
        self.named_checkers.get_or_insert_default().extend(checkers);
        self
    }

    /// Adds the checkers that suit the problem: `bitset`, `dlx` and `backtrack`, and where
    /// subproblems recur also `recount`, a plain dynamic program.
    #[must_use]
    pub fn with_usual_checkers(self) -> Self {
        Self { has_usual_checkers: true, ..self }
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

    /// Sets a monitor, which hears of steps often and from any thread, and can cancel.
    #[must_use]
    pub fn with_monitor(self, monitor: &'a dyn Monitor) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// Has [`total`](Self::total) save its progress in this file, and go on from what it finds
    /// there. The threads, the solver and the budget may differ from one run to the next.
    #[must_use]
    pub fn with_checkpoint(self, path: &'a Path) -> Self {
        Self { checkpoint: Some(path), ..self }
    }

    /// Tells `auto` how the count of a similar problem went, which may spare it choosing a method.
    #[must_use]
    pub fn like(self, earlier: &Report) -> Self {
        let was_swept = earlier.is_complete() && earlier.solver == Engine::frontier().name();
        Self { frontier_steps_before: was_swept.then_some(earlier.steps), ..self }
    }

    /// The solver that searches; for `auto`, the one that it picked. A [`Report`] tells which
    /// solver answered in the end.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The threads that it may use.
    pub fn threads(&self) -> Threads {
        self.threads
    }

    /// The number of solutions at which it stops; `u64::MAX` if there is no limit.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The share of the solutions that it finds.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// A search of another problem, with these settings but for the checkpoint.
    pub fn of<'b>(&self, problem: &'b Problem) -> Search<'b>
    where
        'a: 'b,
    {
        let engine = if self.is_auto { Engine::best_for(problem) } else { self.engine.clone() };
        Search { problem, engine, checkpoint: None, ..self.clone() }
    }

    /// The checkers of this solver's answers.
    pub(crate) fn checkers(&self, answerer: &Engine, subproblems_recur: bool) -> Vec<Engine> {
        let mut wanted = self.named_checkers.clone().unwrap_or_default();
        if self.has_usual_checkers {
            wanted.extend(subproblems_recur.then(recount::engine));
            wanted.extend([Engine::bitset(), Engine::dlx(), Engine::backtrack()]);
        }
        let mut names = std::collections::HashSet::from([answerer.name().to_string()]);
        wanted.retain(|checker| names.insert(checker.name().into()));
        wanted
    }

    pub(crate) fn is_checked(&self) -> bool {
        self.has_usual_checkers || self.named_checkers.as_ref().is_some_and(|it| !it.is_empty())
    }

    /// Whether other methods may stand in for the plain search. Checkers and shards need its parts.
    pub(crate) fn may_take_shortcuts(&self) -> bool {
        self.is_auto && self.shard == Shard::WHOLE && !self.is_checked()
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.watcher.is_some() || self.monitor.is_some()
    }

    /// Tells the watcher of the progress, and the monitor of the steps since it last heard.
    pub(crate) fn notify(&self, progress: Progress, fresh_steps: u64) -> ControlFlow<()> {
        self.monitor.map_or(ControlFlow::Continue(()), |monitor| monitor.poll(fresh_steps))?;
        self.watcher.map_or(ControlFlow::Continue(()), |watcher| watcher(progress))
    }

    /// How the tree is cut, unless a total knows better. Shards must agree, so for them it depends
    /// on the problem alone.
    pub(crate) fn cut(&self) -> Cut {
        let is_coarse = match self.shard {
            Shard::WHOLE => self.engine.role() == Role::Frontier,
            _ => auto::subproblems_recur(self.problem),
        };
        if is_coarse { Cut::Coarse } else { Cut::Fine }
    }

    /// Counts the solutions, however many, by the quickest method. `auto` lets a search, a frontier
    /// count and a clause learner take turns, and the budget holds for each of them. Its search uses
    /// the problem's symmetries, unless there is a limit, a shard or a checker.
    ///
    /// ```
    /// use sudex_search::{Problem, Search};
    ///
    /// let mut coins = Problem::builder();
    /// for coin in 0..100 {
    ///     let coin = coins.primary(coin.to_string())?;
    ///     coins.option_of([coin])?;
    ///     coins.option_of([coin])?;
    /// }
    /// let report = Search::new(&coins.build()).total()?;
    /// assert_eq!(report.total.to_string(), "1267650600228229401496703205376");
    /// assert!(report.is_complete());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn total(&self) -> Result<Report, SearchError> {
        Ok(total::count(self)?.report)
    }

    /// Counts the solutions by the plain search alone, up to `u64::MAX`. [`total`](Self::total) is
    /// often far quicker.
    pub fn count(&self) -> Result<Report, SearchError> {
        let parts = self.cut().parts(self.problem, &Plan::default(), self.shard);
        Run::<()>::execute(self, parts, &mut Done::default(), &mut |_| Ok(()), None)
    }

    /// Shows `draws` solutions to `visit`, each drawn uniformly and independently, checked, and
    /// with its options ascending. They depend on the seed and the solver, but not on the threads.
    ///
    /// The report is that of the [`total`](Self::total), which comes first, without any limit or
    /// checkpoint. If that is zero or unknown, nothing is drawn. `Break` cancels.
    pub fn sample(
        &self,
        draws: u64,
        seed: u64,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()> + Send,
    ) -> Result<Report, SearchError> {
        let search =
            Self { limit: u64::MAX, checkpoint: None, uses_symmetry: false, ..self.clone() };
        sample::draw(&search, total::count(&search)?, draws, seed, &mut visit)
    }

    /// Shows each solution to `visit`, checked, and with its options ascending. `Break` cancels
    /// the search. Memory stays bounded however slow the visitor is.
    pub fn list(
        &self,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()> + Send,
    ) -> Result<Report, SearchError> {
        let copy = |solution: &[OptionId], page: &mut Vec<_>| page.extend_from_slice(solution);
        list::run(self, &copy, &mut |options, ends| {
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
        list::run(self, &encode, &mut |bytes, ends| write(bytes).map_break(|()| ends.len()))
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("engine", &self.engine)
            .field("checkers", &self.checkers(&self.engine, false))
            .field("limit", &self.limit)
            .field("budget", &self.budget)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}
