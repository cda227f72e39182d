//! Searching one part of the tree: counting or listing it, and having the count checked.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use sudex_cover::{
    Budget, Checker, Ending, Halt, Meter, Monitor, OptionId, Solver, Tally, Unsupported,
};

use crate::cross_check::{Recounted, budget_for_part, judge};
use crate::merge::{Encode, Job, Run, lock};
use crate::{Engine, SearchError};
use sudex_roster::Opinions;

/// A page of solutions is passed on at this size, so that memory stays bounded.
const PAGE_BYTES: usize = 1 << 18;

/// The solutions and the steps that a part may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Allowance {
    pub limit: u64,
    pub budget: Budget,
}

/// Encoded solutions, and where each ends.
pub(crate) struct Page<T> {
    pub data: Vec<T>,
    pub ends: Vec<usize>,
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self { data: Vec::new(), ends: Vec::new() }
    }
}

/// Some solutions of a part, and with the last of them the result.
pub(crate) struct Delivery<T> {
    pub job: Arc<Job>,
    /// What the worker took the allowance to be.
    pub allowance: Allowance,
    pub page: Page<T>,
    pub result: Option<Result<PartResult, SearchError>>,
}

pub(crate) struct PartResult {
    pub tally: Tally,
    pub steps: u64,
    pub checks: Vec<Opinions>,
    /// Whether the worker stopped because it had more solutions than it could safely pass on.
    gave_up: bool,
}

impl PartResult {
    /// Whether a search with the true allowance would have found the same.
    pub(crate) fn holds_under(&self, assumed: Allowance, truth: Allowance) -> bool {
        let Tally { count, ending } = self.tally;
        let within = count < truth.limit && self.steps <= truth.budget.get();
        !self.gave_up
            && (assumed == truth || (within && ending != Ending::Halted(Halt::OutOfBudget)))
    }
}

type Deliver<'a, T> = dyn Fn(Delivery<T>) -> ControlFlow<()> + Sync + 'a;
type Made = Result<Box<dyn Solver>, Unsupported>;

/// A thread's solvers. They are made for its first part, since a small search has only one.
pub(crate) struct Worker<'a, T> {
    run: &'a Run<'a, T>,
    answerer: Option<Made>,
    checkers: Option<Vec<Made>>,
    rules: Option<Checker>,
}

/// The state of the part in hand, which the visitor and the monitor share.
struct PageSender<'a, T> {
    run: &'a Run<'a, T>,
    job: &'a Arc<Job>,
    allowance: Allowance,
    page: Mutex<Page<T>>,
    gave_up: AtomicBool,
    /// Breaks once the result is no longer wanted.
    wanted: &'a dyn Monitor,
    send: &'a Deliver<'a, T>,
}

impl<T: Send> PageSender<'_, T> {
    fn add(&self, solution: &[OptionId], encode: &Encode<'_, T>) -> ControlFlow<()> {
        let mut page = lock(&self.page);
        let Page { data, ends } = &mut *page;
        encode(solution, data);
        ends.push(data.len());
        if size_of_val(&data[..]) + size_of_val(&ends[..]) < PAGE_BYTES {
            return ControlFlow::Continue(());
        }
        // The merger can cut a list short at the limit, but cannot tell where a budget ran out.
        if self.allowance.budget != Budget::UNLIMITED && !self.is_due_and_exact() {
            self.gave_up.store(true, Relaxed);
            return ControlFlow::Break(());
        }
        self.pass_on(&mut page)
    }

    fn is_due_and_exact(&self) -> bool {
        let status = self.run.status();
        status.due == self.job.rank && status.allowance.budget == self.allowance.budget
    }

    fn pass_on(&self, page: &mut Page<T>) -> ControlFlow<()> {
        let job = self.job.clone();
        let page = std::mem::take(page);
        (self.send)(Delivery { job, allowance: self.allowance, page, result: None })
    }
}

/// Also passes on what there is of a page, so that rare solutions are not kept waiting.
impl<T: Send> Monitor for PageSender<'_, T> {
    fn poll(&self, steps: u64) -> ControlFlow<()> {
        self.wanted.poll(steps)?;
        self.run.poll(steps)?;
        let mut page = lock(&self.page);
        if page.ends.is_empty() || !self.is_due_and_exact() {
            return ControlFlow::Continue(());
        }
        self.pass_on(&mut page)
    }
}

impl<'a, T: Send> Worker<'a, T> {
    pub(crate) fn new(run: &'a Run<'a, T>) -> Self {
        Self { run, answerer: None, checkers: None, rules: None }
    }

    /// Searches a part. Full pages go to `send`, and the rest is returned.
    pub(crate) fn search(
        &mut self,
        job: Arc<Job>,
        wanted: &dyn Monitor,
        send: &Deliver<'_, T>,
    ) -> Delivery<T> {
        let run = self.run;
        let allowance = self.run.status().allowance;
        let (page, gave_up) = Default::default();
        let sender = PageSender { run, job: &job, allowance, page, gave_up, wanted, send };
        let result = self.answer(&sender).and_then(|(tally, steps)| {
            let checks = self.cross_check(&sender, tally, steps)?;
            Ok(PartResult { tally, steps, checks, gave_up: sender.gave_up.load(Relaxed) })
        });
        let page = std::mem::take(&mut *lock(&sender.page));
        Delivery { job, allowance, page, result: Some(result) }
    }

    /// The answerer's tally, and its steps.
    fn answer(&mut self, sender: &PageSender<'_, T>) -> Result<(Tally, u64), SearchError> {
        let search = self.run.search;
        let part = &sender.job.part;
        let limit = sender.allowance.limit;
        let made = self.answerer.get_or_insert_with(|| search.engine.solver(search.problem));
        let solver = made.as_mut().map_err(|&mut reason| search.engine.refusal(reason))?;
        let mut meter = Meter::new(sender.allowance.budget).with_monitor(Some(sender));
        if let Err(halt) = meter.spend(part.guesses) {
            return Ok((Tally::of(0, limit, Err(halt)), meter.spent()));
        }
        let Some(encode) = self.run.encode else {
            return Ok((solver.count(part.scope(), limit, &mut meter), meter.spent()));
        };

        let rules = self.rules.get_or_insert_with(|| Checker::new(search.problem));
        let mut count = 0;
        let mut options = Vec::new();
        let mut verdict = Ok(());
        let mut flow = ControlFlow::Continue(());
        let searched = solver.search(part.scope(), &mut meter, &mut |solution| {
            flow?;
            solution.clone_into(&mut options);
            options.sort_unstable();
            verdict = rules.check(&options);
            flow =
                if verdict.is_ok() { sender.add(&options, encode) } else { ControlFlow::Break(()) };
            count += 1;
            if count == limit {
                flow = ControlFlow::Break(());
            }
            flow
        });
        verdict.map_err(|violation| SearchError::WrongSolution {
            solver: search.engine.name().into(),
            options,
            violation,
        })?;
        let searched =
            if flow.is_break() && count < limit { Err(Halt::Cancelled) } else { searched };
        Ok((Tally::of(count, limit, searched), meter.spent()))
    }

    /// Has each checker count the part.
    fn cross_check(
        &mut self,
        sender: &PageSender<'_, T>,
        answer: Tally,
        steps: u64,
    ) -> Result<Vec<Opinions>, SearchError> {
        let search = self.run.search;
        let Job { rank, part } = &**sender.job;
        let checkers = &self.run.checkers;
        let solvers = self.checkers.get_or_insert_with(|| {
            checkers.iter().map(|checker| checker.solver(search.problem)).collect()
        });
        let recount = |(checker, solver): (&Engine, &mut Made)| match (solver, answer.ending) {
            (Err(_), _) => Recounted::Unsupported,
            (_, Ending::Halted(_)) => Recounted::NotAsked,
            (Ok(solver), _) => {
                let budget =
                    search.checker_budget.unwrap_or_else(|| budget_for_part(checker, steps, *rank));
                let mut meter = Meter::new(budget).with_monitor(Some(sender));
                Recounted::To(solver.count(part.scope(), sender.allowance.limit, &mut meter).into())
            }
        };
        let recounts = checkers.iter().zip(solvers).map(recount).collect();
        judge(part, (&search.engine, answer.into()), checkers, recounts)
    }
}
