//! Counting a problem whole, or in the few parts that its shards need.
//!
//! Each part is one [total](sudex_cover::Solver::total), so its count may have any size and its steps
//! are work done.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudex_cover::{Ending, Halt, Meter, Monitor, Total};

use crate::cross_check::{Recounted, budget_for_coarse_part, judge};
use crate::done::Done;
use crate::merge::{OnPart, Stop};
use crate::plan::Plan;
use crate::split::{Cut, Part};
use crate::{Engine, Progress, Report, Search, SearchError};
use sudex_pipeline::{Outlet, Shard, Threads, in_order};
use sudex_roster::Opinions;

pub(crate) struct Coarse<'a> {
    search: &'a Search<'a>,
    engine: Engine,
    checkers: Vec<Engine>,
    /// Where the count stood when it last had something to show.
    start: Progress,
    steps_heard: AtomicU64,
}

impl<'a> Coarse<'a> {
    pub(crate) fn new(
        search: &'a Search<'a>,
        engine: Engine,
        subproblems_recur: bool,
        start: Progress,
    ) -> Self {
        let checkers = search.checkers(&engine, subproblems_recur);
        Self { search, engine, checkers, start, steps_heard: start.steps.into() }
    }

    /// Counts the parts that are not yet `done`, and adds those that it finishes.
    pub(crate) fn count(
        &self,
        done: &mut Done,
        on_part: &mut OnPart<'_>,
    ) -> Result<Report, SearchError> {
        let Search { problem, shard, threads, budget, limit, .. } = *self.search;
        let parts =
            Cut::Coarse.parts(problem, &Plan::default(), shard).skip(done.parts as usize).map(Ok);
        let threads = if shard == Shard::WHOLE { Threads::ONE } else { threads };
        let allowed = budget.less(done.steps);
        let make_worker = || {
            let mut solver = self.engine.solver(problem);
            move |part: Part, outlet: &Outlet<'_, _>| {
                let monitor = |steps| outlet.poll(steps).map_continue(|()| self.poll(steps))?;
                let mut meter = Meter::new(allowed).with_monitor(Some(&monitor));
                let solver = solver.as_mut().map_err(|&mut reason| self.engine.refusal(reason))?;
                let total = solver.total(part.scope(), &mut meter);
                Ok((part, total, meter.spent()))
            }
        };
        let mut unfinished = None;
        let merged = in_order(threads, parts, make_worker, |counted: Result<_, SearchError>| {
            let (part, mut total, mut steps) = counted.map_err(Stop::Failed)?;
            // A worker cannot know what the parts before its own leave of the budget.
            if let left = budget.less(done.steps).get()
                && steps > left
            {
                (total, steps) =
                    (Total { count: 0_u8.into(), ending: Ending::Halted(Halt::OutOfBudget) }, left);
            }
            let checks = self.check(&part, &mut total, steps).map_err(Stop::Failed)?;
            if total.ending != Ending::Exhausted {
                unfinished.insert(done.clone()).add_part(&part, total.count, steps, &checks);
                return Err(Stop::Ended(total.ending));
            }
            done.add_part(&part, total.count, steps, &checks);
            on_part(done).map_err(Stop::Failed)?;
            let has_enough = limit < u64::MAX && done.total() >= limit.into();
            if has_enough { Err(Stop::Ended(Ending::ReachedLimit)) } else { Ok(()) }
        });
        Ok(self.report(unfinished.as_ref().unwrap_or(done), Stop::ending(merged)?))
    }

    /// Checks and reports a total of the whole problem that was come by in another way.
    pub(crate) fn conclude(&self, mut total: Total, steps: u64) -> Result<Report, SearchError> {
        let whole = Part::whole();
        let mut done = Done::default();
        let checks = self.check(&whole, &mut total, steps)?;
        done.add_part(&whole, total.count, steps, &checks);
        Ok(self.report(&done, total.ending))
    }

    fn report(&self, done: &Done, ending: Ending) -> Report {
        Report::new(self.engine.name(), &self.checkers, done, ending, self.search.limit)
    }

    /// Has the checkers count a part side by side. If they are cancelled, so is the answer.
    fn check(
        &self,
        part: &Part,
        answer: &mut Total,
        steps: u64,
    ) -> Result<Vec<Opinions>, SearchError> {
        let search = self.search;
        let budget = search.checker_budget.unwrap_or_else(|| budget_for_coarse_part(steps));
        let is_halted = matches!(answer.ending, Ending::Halted(_));
        let recount = |checker: &Engine, _: &Outlet<'_, Recounted>| {
            if is_halted {
                return Recounted::NotAsked;
            }
            let mut meter = Meter::new(budget).with_monitor(Some(self));
            checker.solver(search.problem).map_or(Recounted::Unsupported, |mut solver| {
                Recounted::To(solver.total(part.scope(), &mut meter))
            })
        };
        let mut recounts = Vec::new();
        let keep = |recounted| {
            recounts.push(recounted);
            Ok::<_, SearchError>(())
        };
        in_order(search.threads, self.checkers.iter().map(Ok), || recount, keep)?;
        let cancelled = Ending::Halted(Halt::Cancelled);
        let is_cancelled = recounts
            .iter()
            .any(|it| matches!(it, Recounted::To(total) if total.ending == cancelled));
        let checks = judge(part, (&self.engine, answer.clone()), &self.checkers, recounts)?;
        if is_cancelled {
            answer.ending = cancelled;
        }
        Ok(checks)
    }
}

impl Monitor for Coarse<'_> {
    fn poll(&self, fresh: u64) -> ControlFlow<()> {
        let steps = self.steps_heard.fetch_add(fresh, Relaxed).saturating_add(fresh);
        self.search.notify(Progress { steps, ..self.start }, fresh)
    }
}
