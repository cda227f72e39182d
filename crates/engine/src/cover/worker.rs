//! Searching one part of the tree: counting or listing it, and having the count checked.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use sudex_cover::{
    Budget, Checker, Ending, Halt, Meter, Monitor, OptionId, Solver, Tally, Unsupported,
};

use super::merge::{Encode, Job, Run, lock};
use super::{Claim, Disagreement, Engine, SearchError};
use crate::check;

/// A page of solutions is passed on at this size, so that memory stays bounded.
const PAGE_BYTES: usize = 1 << 18;

/// The solutions and the steps that a part may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Allowance {
    pub limit: u64,
    pub budget: Budget,
}

/// Encoded solutions, and where each ends.
pub struct Page<T> {
    pub data: Vec<T>,
    pub ends: Vec<usize>,
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self { data: Vec::new(), ends: Vec::new() }
    }
}

/// Some solutions of a part, and with the last of them the result.
pub struct Delivery<T> {
    pub job: Arc<Job>,
    /// What the worker took the allowance to be.
    pub allowance: Allowance,
    pub page: Page<T>,
    pub finding: Option<Result<Finding, SearchError>>,
}

pub struct Finding {
    pub tally: Tally,
    pub steps: u64,
    pub checks: Vec<check::Tally>,
    /// Whether the worker stopped because it had more solutions than it could safely pass on.
    gave_up: bool,
}

impl Finding {
    /// Whether a search with the true allowance would have found the same.
    pub fn holds_under(&self, assumed: Allowance, truth: Allowance) -> bool {
        let Tally { count, ending } = self.tally;
        let within = count < truth.limit && self.steps <= truth.budget.get();
        !self.gave_up
            && (assumed == truth || (within && ending != Ending::Halted(Halt::OutOfBudget)))
    }
}

type Deliver<'a, T> = dyn Fn(Delivery<T>) -> ControlFlow<()> + Sync + 'a;
type Made = Result<Box<dyn Solver>, Unsupported>;

/// A thread's solvers. They are made for its first part, since a small search has only one.
pub struct Worker<'a, T> {
    run: &'a Run<'a, T>,
    answerer: Option<Made>,
    checkers: Option<Vec<Made>>,
    rules: Option<Checker>,
}

/// The state of the part in hand, which the visitor and the monitor share.
struct Courier<'a, T> {
    run: &'a Run<'a, T>,
    job: &'a Arc<Job>,
    allowance: Allowance,
    page: Mutex<Page<T>>,
    gave_up: AtomicBool,
    /// Breaks once the result is no longer wanted.
    wanted: &'a dyn Monitor,
    send: &'a Deliver<'a, T>,
}

impl<T: Send> Courier<'_, T> {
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
        let standing = self.run.standing();
        standing.due == self.job.rank && standing.allowance.budget == self.allowance.budget
    }

    fn pass_on(&self, page: &mut Page<T>) -> ControlFlow<()> {
        let (job, page) = (self.job.clone(), std::mem::take(page));
        (self.send)(Delivery { job, allowance: self.allowance, page, finding: None })
    }
}

/// Also passes on what there is of a page, so that rare solutions are not kept waiting.
impl<T: Send> Monitor for Courier<'_, T> {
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
    pub fn new(run: &'a Run<'a, T>) -> Self {
        Self { run, answerer: None, checkers: None, rules: None }
    }

    /// Searches a part. Full pages go to `send`, and the rest is returned.
    pub fn search(
        &mut self,
        job: Arc<Job>,
        wanted: &dyn Monitor,
        send: &Deliver<'_, T>,
    ) -> Delivery<T> {
        let (run, allowance) = (self.run, self.run.standing().allowance);
        let (page, gave_up) = Default::default();
        let courier = Courier { run, job: &job, allowance, page, gave_up, wanted, send };
        let finding = self.answer(&courier).and_then(|(tally, steps)| {
            let checks = self.cross_check(&courier, tally, steps)?;
            Ok(Finding { tally, steps, checks, gave_up: courier.gave_up.load(Relaxed) })
        });
        let page = std::mem::take(&mut *lock(&courier.page));
        Delivery { job, allowance, page, finding: Some(finding) }
    }

    /// The answerer's tally, and its steps.
    fn answer(&mut self, courier: &Courier<'_, T>) -> Result<(Tally, u64), SearchError> {
        let (search, part, limit) = (self.run.search, &courier.job.part, courier.allowance.limit);
        let name = || search.engine.name().to_string();
        let made = self.answerer.get_or_insert_with(|| search.engine.solver(search.problem));
        let solver = made
            .as_mut()
            .map_err(|&mut reason| SearchError::Unsupported { solver: name(), reason })?;
        let mut meter = Meter::new(courier.allowance.budget).with_monitor(Some(courier));
        if let Err(halt) = meter.spend(part.guesses) {
            return Ok((Tally::of(0, limit, Err(halt)), meter.spent()));
        }
        let Some(encode) = self.run.encode else {
            return Ok((solver.count(part.scope(), limit, &mut meter), meter.spent()));
        };

        let rules = self.rules.get_or_insert_with(|| Checker::new(search.problem));
        let (mut count, mut options, mut verdict) = (0, Vec::new(), Ok(()));
        let mut flow = ControlFlow::Continue(());
        let searched = solver.search(part.scope(), &mut meter, &mut |solution| {
            flow?;
            solution.clone_into(&mut options);
            options.sort_unstable();
            verdict = rules.check(&options);
            flow = if verdict.is_ok() {
                courier.add(&options, encode)
            } else {
                ControlFlow::Break(())
            };
            count += 1;
            if count == limit {
                flow = ControlFlow::Break(());
            }
            flow
        });
        verdict.map_err(|violation| SearchError::WrongSolution {
            solver: name(),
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
        courier: &Courier<'_, T>,
        answer: Tally,
        steps: u64,
    ) -> Result<Vec<check::Tally>, SearchError> {
        let (search, Job { rank, part }) = (self.run.search, &**courier.job);
        let solvers = self.checkers.get_or_insert_with(|| {
            search.checkers().map(|checker| checker.solver(search.problem)).collect()
        });
        let (mut checks, mut claims) = (Vec::new(), Vec::new());
        for (checker, solver) in search.checkers().zip(solvers) {
            let mut check = check::Tally::default();
            match (solver, answer.ending) {
                (Err(_), _) => check.unsupported = 1,
                (_, Ending::Halted(_)) => check.abstained = 1,
                (Ok(solver), _) => {
                    let budget = search
                        .checker_budget
                        .unwrap_or_else(|| usual_budget(checker, steps, *rank));
                    let mut meter = Meter::new(budget).with_monitor(Some(courier));
                    let tally = solver.count(part.scope(), courier.allowance.limit, &mut meter);
                    *judge(answer, tally, &mut check) = 1;
                    claims.push(Claim { solver: checker.name().into(), tally });
                }
            }
            checks.push(check);
        }
        if checks.iter().all(|check| check.disputed == 0) {
            return Ok(checks);
        }
        claims.insert(0, Claim { solver: search.engine.name().into(), tally: answer });
        let (forced, excluded) = (part.forced.clone(), part.excluded.clone());
        Err(SearchError::Disagreement(Box::new(Disagreement { forced, excluded, claims })))
    }
}

/// The entry of `check` that a checker's tally earns. One that was halted can still have found
/// more solutions than there are said to be.
fn judge(answer: Tally, tally: Tally, check: &mut check::Tally) -> &mut u64 {
    match tally.ending {
        Ending::Halted(_) if tally.count <= answer.count => &mut check.abstained,
        _ if tally == answer => &mut check.confirmed,
        _ => &mut check.disputed,
    }
}

/// The steps that a checker may take on a part that took the answerer `steps`.
///
/// A naive checker gets ten times as many in all. Spread evenly they might finish no part, so
/// half of them are pooled for every sixteenth.
fn usual_budget(checker: &Engine, steps: u64, rank: u64) -> Budget {
    const POOL: u64 = 16;
    let (base, times) = match (checker.is_naive(), rank.is_multiple_of(POOL)) {
        (false, _) => (20_000, 64),
        (true, false) => (1000, 5),
        (true, true) => (1000, 5 + 5 * POOL),
    };
    Budget::steps(steps.saturating_add(base).saturating_mul(times))
}
