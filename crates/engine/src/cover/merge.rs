//! Running the parts of a search on many threads, and merging their results in order.
//!
//! A worker cannot know how much of the limit and the budget the parts before its own will use,
//! so it assumes that those still running use none. The merger accepts a result that the true
//! allowance would not have changed. Otherwise it searches the part again itself, which as a rule
//! happens once, in the part where the search ends.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sudex_cover::{Budget, Ending, Halt, Monitor, OptionId};

use super::split::{Part, Splitter};
use super::worker::{Allowance, Delivery, Finding, Page, Worker};
use super::{Progress, Report, Search, SearchError};
use crate::check;
use crate::pipeline::{Outlet, in_order_within};

/// How many parts each thread may run ahead of a slow one. Parts differ a hundredfold in cost, and
/// a count takes little room; a list takes up to a page.
const COUNTS_IN_FLIGHT: u64 = 256;
const PAGES_IN_FLIGHT: u64 = 32;

/// Appends a solution to a page.
pub type Encode<'a, T> = dyn Fn(&[OptionId], &mut Vec<T>) + Sync + 'a;
/// Takes encoded solutions and where each ends. `Break` says how many of them it took.
pub type Output<'a, T> = dyn FnMut(&[T], &[usize]) -> ControlFlow<usize> + Send + 'a;

/// A part of this shard, and its place among them.
pub struct Job {
    pub rank: u64,
    pub part: Part,
}

/// What the threads of a search share.
pub struct Run<'a, T> {
    pub search: &'a Search<'a>,
    /// Present if solutions are listed.
    pub encode: Option<&'a Encode<'a, T>>,
    standing: Mutex<Standing>,
}

#[derive(Clone, Copy)]
pub struct Standing {
    /// The rank of the part whose result is due, and its true allowance.
    pub due: u64,
    pub allowance: Allowance,
    progress: Progress,
}

/// Why the merging stopped short.
enum Stop {
    Ended(Ending),
    Failed(SearchError),
}

const CANCELLED: Stop = Stop::Ended(Ending::Halted(Halt::Cancelled));

impl<'a, T: Send> Run<'a, T> {
    pub fn new(search: &'a Search<'a>, encode: Option<&'a Encode<'a, T>>) -> Self {
        let allowance = Allowance { limit: search.limit, budget: search.budget };
        let progress = Progress { fraction: 0.0, count: 0, steps: 0 };
        Self { search, encode, standing: Mutex::new(Standing { due: 0, allowance, progress }) }
    }

    pub fn execute(&self, output: &mut Output<'_, T>) -> Result<Report, SearchError> {
        let Search { problem, shard, threads, .. } = *self.search;
        let parts = (0..).zip(Splitter::new(problem, shard.parts()));
        let own = parts.filter(|&(index, _)| shard.contains(index)).map(|(_, part)| part);
        let jobs = (0..).zip(own).map(|(rank, part)| Ok(Arc::new(Job { rank, part })));
        let make_worker = || {
            let mut worker = Worker::new(self);
            move |job, outlet: &Outlet<'_, Delivery<T>>| {
                worker.search(job, outlet, &|delivery| outlet.send(delivery))
            }
        };
        let in_flight = if self.encode.is_some() { PAGES_IN_FLIGHT } else { COUNTS_IN_FLIGHT };
        let mut merger = Merger::new(self, output);
        match in_order_within(in_flight, threads, jobs, make_worker, |it| merger.merge(it)) {
            Ok(()) => Ok(merger.report),
            Err(Stop::Ended(ending)) => Ok(Report { ending, ..merger.report }),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    pub fn standing(&self) -> Standing {
        *lock(&self.standing)
    }
}

/// Passes progress on to whoever is watching.
impl<T> Monitor for Run<'_, T> {
    fn poll(&self, steps: u64) -> ControlFlow<()> {
        let Some(watcher) = self.search.watcher else { return ControlFlow::Continue(()) };
        let mut standing = lock(&self.standing);
        standing.progress.steps = standing.progress.steps.saturating_add(steps);
        let progress = standing.progress;
        drop(standing);
        watcher(progress)
    }
}

struct Merger<'a, 'o, T> {
    run: &'a Run<'a, T>,
    output: &'a mut Output<'o, T>,
    report: Report,
    /// The solutions of the due part that are already written and counted.
    written: u64,
}

impl<'a, 'o, T: Send> Merger<'a, 'o, T> {
    fn new(run: &'a Run<'a, T>, output: &'a mut Output<'o, T>) -> Self {
        let checkers = run.search.checkers();
        let checkers = checkers.map(|it| (it.name().into(), check::Tally::default())).collect();
        let report = Report { count: 0, ending: Ending::Exhausted, steps: 0, parts: 0, checkers };
        Self { run, output, report, written: 0 }
    }

    fn merge(&mut self, delivery: Delivery<T>) -> Result<(), Stop> {
        let Delivery { job, allowance, page, finding } = delivery;
        let truth = self.run.standing().allowance;
        let found = self.written + page.ends.len() as u64;
        let holds = match &finding {
            None => found < truth.limit,
            Some(Ok(finding)) => finding.holds_under(allowance, truth),
            Some(Err(_)) => allowance == truth,
        };
        if !holds {
            return self.search_again(job);
        }
        self.write(&page, 0)?;
        finding.map_or(Ok(()), |finding| self.enter(&job, finding))
    }

    /// Searches the due part with its true allowance, passing over what is already written.
    fn search_again(&mut self, job: Arc<Job>) -> Result<(), Stop> {
        let (run, mut to_skip, mut open) = (self.run, self.written as usize, true);
        let write = Mutex::new(|page: &Page<T>| {
            let skipped = to_skip.min(page.ends.len());
            to_skip -= skipped;
            open = open && self.write(page, skipped).is_ok();
            if open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let (wanted, send) =
            (|_| ControlFlow::Continue(()), |early: Delivery<T>| lock(&write)(&early.page));
        let last = Worker::new(run).search(job, &wanted, &send);
        lock(&write)(&last.page).continue_value().ok_or(CANCELLED)?;
        last.finding.map_or(Err(CANCELLED), |finding| self.enter(&last.job, finding))
    }

    /// Writes the solutions of a page but for the first few.
    fn write(&mut self, page: &Page<T>, skipped: usize) -> Result<(), Stop> {
        if skipped == page.ends.len() {
            return Ok(());
        }
        let start = skipped.checked_sub(1).map_or(0, |last| page.ends[last]);
        let ends: Vec<_> = page.ends[skipped..].iter().map(|end| end - start).collect();
        let refused = (self.output)(&page.data[start..], &ends).break_value();
        let taken = refused.unwrap_or(ends.len()) as u64;
        self.written += taken;
        self.report.count += taken;
        refused.map_or(Ok(()), |_| Err(CANCELLED))
    }

    /// Adds up a finished part.
    fn enter(&mut self, job: &Job, finding: Result<Finding, SearchError>) -> Result<(), Stop> {
        let Finding { tally, steps, checks, .. } = finding.map_err(Stop::Failed)?;
        let (report, search) = (&mut self.report, self.run.search);
        report.count += tally.count - std::mem::take(&mut self.written);
        report.steps = report.steps.saturating_add(steps);
        report.parts += 1;
        report.checkers.iter_mut().zip(checks).for_each(|((_, total), check)| *total += check);
        if tally.ending != Ending::Exhausted {
            return Err(Stop::Ended(tally.ending));
        }
        let budget = match search.budget {
            Budget::UNLIMITED => Budget::UNLIMITED,
            budget => Budget::steps(budget.get() - report.steps),
        };
        let mut standing = lock(&self.run.standing);
        standing.due = job.rank + 1;
        standing.allowance = Allowance { limit: search.limit - report.count, budget };
        standing.progress.fraction = job.part.reach.min(1.0);
        standing.progress.count = report.count;
        drop(standing);
        self.run.poll(0).continue_value().ok_or(CANCELLED)
    }
}

/// A panic stops the run and then reaches the caller, so poisoning has nothing to add.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
