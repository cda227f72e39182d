//! Running the parts of a search on many threads, and merging their results in order.
//!
//! A worker cannot know how much of the limit and the budget the parts before its own will use,
//! so it assumes that those still running use none. The merger accepts a result that the true
//! allowance would not have changed. Otherwise it searches the part again itself, which as a rule
//! happens once, in the part where the search ends.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sudex_cover::{Ending, Halt, Monitor, OptionId};

use crate::done::Done;
use crate::split::Part;
use crate::worker::{Allowance, Delivery, Page, PartResult, Worker};
use crate::{Engine, Progress, Report, Search, SearchError};
use sudex_pipeline::{Outlet, try_in_order};

/// How many parts each thread may run ahead of a slow one. Parts differ a hundredfold in cost, and
/// a count takes little room; a list takes up to a page.
const COUNTS_IN_FLIGHT: u64 = 256;
const PAGES_IN_FLIGHT: u64 = 32;

/// Appends a solution to a page.
pub(crate) type Encode<'a, T> = dyn Fn(&[OptionId], &mut Vec<T>) + Sync + 'a;
/// Takes encoded solutions and where each ends. `Break` says how many of them it took.
pub(crate) type Output<'a, T> = dyn FnMut(&[T], &[usize]) -> ControlFlow<usize> + Send + 'a;

/// Hears of all that is done, each time that a part is finished.
pub(crate) type OnPart<'a> = dyn FnMut(&Done) -> Result<(), SearchError> + Send + 'a;

/// A part of this shard, and its place among them.
pub(crate) struct Job {
    pub rank: u64,
    pub part: Part,
}

/// What the threads of a search share.
pub(crate) struct Run<'a, T> {
    pub search: &'a Search<'a>,
    pub checkers: Vec<Engine>,
    /// Present if solutions are listed.
    pub encode: Option<&'a Encode<'a, T>>,
    status: Mutex<Status>,
}

#[derive(Clone, Copy)]
pub(crate) struct Status {
    /// The rank of the part whose result is due, and its true allowance.
    pub due: u64,
    pub allowance: Allowance,
    progress: Progress,
}

/// Why the merging stopped short.
pub(crate) enum Stop {
    Ended(Ending),
    Failed(SearchError),
}

const CANCELLED: Stop = Stop::Ended(Ending::Halted(Halt::Cancelled));

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Ended(Ending::Halted(halt))
    }
}

impl Stop {
    /// The ending of a run that returned this.
    pub(crate) fn ending(merged: Result<(), Self>) -> Result<Ending, SearchError> {
        match merged {
            Ok(()) => Ok(Ending::Exhausted),
            Err(Self::Ended(ending)) => Ok(ending),
            Err(Self::Failed(error)) => Err(error),
        }
    }
}

impl Status {
    fn after(search: &Search<'_>, done: &Done, steps_heard: u64) -> Self {
        let progress = Progress { steps: steps_heard, ..done.progress() };
        // Weights can take a total past 64 bits while each part's own count is small.
        let limit =
            search.limit.saturating_sub(if search.is_weighted { 0 } else { progress.count });
        Self {
            due: done.parts,
            allowance: Allowance { limit, budget: search.budget.less(done.steps) },
            progress,
        }
    }
}

impl<'a, T: Send> Run<'a, T> {
    /// Searches those of the parts that are not yet `done`, and adds those that it finishes.
    pub(crate) fn execute(
        search: &'a Search<'a>,
        parts: impl Iterator<Item = Part> + Send,
        done: &mut Done,
        on_part: &mut OnPart<'_>,
        listing: Option<(&'a Encode<'a, T>, &mut Output<'_, T>)>,
    ) -> Result<Report, SearchError> {
        let (encode, output) = listing.unzip();
        let status = Mutex::new(Status::after(search, done, done.steps));
        let run = &Run { search, checkers: search.checkers(&search.engine, false), encode, status };
        let parts = (0..).zip(parts).skip(done.parts as usize);
        let jobs = parts.map(|(rank, part)| Ok(Arc::new(Job { rank, part })));
        let make_worker = || {
            let mut worker = Worker::new(run);
            move |job, outlet: &Outlet<'_, Delivery<T>>| {
                Ok(worker.search(job, outlet, &|delivery| outlet.send(delivery)))
            }
        };
        let in_flight = if encode.is_some() { PAGES_IN_FLIGHT } else { COUNTS_IN_FLIGHT };
        let mut merger = Merger { run, output, done, on_part, written: 0, unfinished: None };
        let merged =
            try_in_order(in_flight, search.threads, jobs, make_worker, |it| merger.merge(it));
        let ending = Stop::ending(merged)?;
        let mut reached = merger.unfinished.unwrap_or_else(|| merger.done.clone());
        reached.add_solutions(merger.written.into());
        Ok(Report::new(search.engine.name(), &run.checkers, &reached, ending, search.limit))
    }

    pub(crate) fn status(&self) -> Status {
        *lock(&self.status)
    }
}

/// Passes progress on to whoever is watching.
impl<T> Monitor for Run<'_, T> {
    fn poll(&self, steps: u64) -> ControlFlow<()> {
        if !self.search.is_watched() {
            return ControlFlow::Continue(());
        }
        let mut status = lock(&self.status);
        status.progress.steps = status.progress.steps.saturating_add(steps);
        let progress = status.progress;
        drop(status);
        self.search.notify(progress, steps)
    }
}

struct Merger<'a, 'm, 'o, 'p, T> {
    run: &'a Run<'a, T>,
    output: Option<&'m mut Output<'o, T>>,
    done: &'m mut Done,
    on_part: &'m mut OnPart<'p>,
    /// The solutions of the due part that are already written.
    written: u64,
    /// `done` with the part in which the search ended.
    unfinished: Option<Done>,
}

impl<T: Send> Merger<'_, '_, '_, '_, T> {
    fn merge(&mut self, delivery: Delivery<T>) -> Result<(), Stop> {
        let Delivery { job, allowance, page, result } = delivery;
        let truth = self.run.status().allowance;
        let found = self.written + page.ends.len() as u64;
        let holds = match &result {
            None => found < truth.limit,
            Some(Ok(result)) => result.holds_under(allowance, truth),
            Some(Err(_)) => allowance == truth,
        };
        if !holds {
            return self.search_again(job);
        }
        self.write(&page, 0)?;
        result.map_or(Ok(()), |result| self.enter(&job, result))
    }

    /// Searches the due part with its true allowance, passing over what is already written.
    fn search_again(&mut self, job: Arc<Job>) -> Result<(), Stop> {
        let run = self.run;
        let mut to_skip = self.written as usize;
        let mut open = true;
        let write = Mutex::new(|page: &Page<T>| {
            let skipped = to_skip.min(page.ends.len());
            to_skip -= skipped;
            open = open && self.write(page, skipped).is_ok();
            if open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let wanted = |_| ControlFlow::Continue(());
        let send = |early: Delivery<T>| lock(&write)(&early.page);
        let last = Worker::new(run).search(job, &wanted, &send);
        lock(&write)(&last.page).continue_value().ok_or(CANCELLED)?;
        last.result.map_or(Err(CANCELLED), |result| self.enter(&last.job, result))
    }

    /// Writes the solutions of a page but for the first few.
    fn write(&mut self, page: &Page<T>, skipped: usize) -> Result<(), Stop> {
        let Some(output) = self.output.as_mut().filter(|_| skipped < page.ends.len()) else {
            return Ok(());
        };
        let start = skipped.checked_sub(1).map_or(0, |last| page.ends[last]);
        let ends: Vec<_> = page.ends[skipped..].iter().map(|end| end - start).collect();
        let refused = output(&page.data[start..], &ends).break_value();
        self.written += refused.unwrap_or(ends.len()) as u64;
        refused.map_or(Ok(()), |_| Err(CANCELLED))
    }

    /// Adds up a finished part.
    fn enter(&mut self, job: &Job, result: Result<PartResult, SearchError>) -> Result<(), Stop> {
        let PartResult { tally, steps, checks, .. } = result.map_err(Stop::Failed)?;
        self.written = 0;
        if tally.ending != Ending::Exhausted {
            let reached = self.unfinished.insert(self.done.clone());
            reached.add_part(&job.part, tally.count.into(), steps, &checks);
            return Err(Stop::Ended(tally.ending));
        }
        self.done.add_part(&job.part, tally.count.into(), steps, &checks);
        (self.on_part)(self.done).map_err(Stop::Failed)?;
        let mut status = lock(&self.run.status);
        *status = Status::after(self.run.search, self.done, status.progress.steps);
        drop(status);
        self.run.poll(0).continue_value().ok_or(CANCELLED)
    }
}

/// A panic stops the run and then reaches the caller, so poisoning has nothing to add.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
