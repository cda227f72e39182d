//! What `auto` goes by in choosing between a search and a frontier count.
//!
//! Neither's cost can be foretold: random probes miss most of a lopsided tree, and a frontier's
//! width says little of how many states occur. So the two take turns. The search is *credited* with
//! the steps that it is predicted or known to need, and the frontier count goes on for as long as it
//! looks cheaper than that. All of this is measured in steps and rows, never by a clock.

use std::ops::ControlFlow;

use sudex_bitset::Bitset;
use sudex_cover::{
    Budget, Ending, Halt, Meter, Problem, Scope, Solver, Tally, Total, Unsupported, Visitor,
};
use sudex_frontier::{Count, Frontier};

use crate::registry::Role;
use crate::{Engine, Search};
use sudex_pipeline::Threads;

/// A trial search gets about half a millisecond, in the units of [`Count::work`].
const TRIAL_WORK: f64 = 16_384.0;
/// A search whose memo spares this many times its steps gains nothing from being cut up.
const RECURRING_GAIN: u64 = 32;
/// Probes can miss nearly all of a tree, so a search is credited with a tenth of a second at least.
const LEAST_CREDIT: f64 = (1 << 22) as f64;
/// A count whose rows each stand for this many partial solutions is far ahead of any search.
pub(crate) const RECURRING_SHARING: f64 = 1024.0;
/// Each turn of the search multiplies its cost by this.
const GROWTH: u64 = 4;
/// A frontier count is not judged before it has done this much work.
pub(crate) const GRACE: u64 = 1 << 15;
/// Its rows are taken to stay as many for this many layers.
const HORIZON: usize = 32;
/// One with this many rows, and less sharing than this, is a search that wastes memory.
const MANY_ROWS: usize = 1 << 20;
pub(crate) const POOR_SHARING: f64 = 1.5;

/// What a short search by `bitset` shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trial {
    Finished,
    /// Nearly all of its subproblems were remembered ones.
    Recurring,
    Inconclusive,
}

impl Trial {
    /// No other engine remembers subproblems, so no other is tried.
    pub(crate) fn of(engine: &Engine, problem: &Problem, is_auto: bool) -> Self {
        let solver = (engine.role() == Role::Bitset).then(|| Bitset::new(problem));
        let Some(Ok(mut solver)) = solver else { return Self::Inconclusive };
        // Long chains of forced moves may as well end the search soon, so they count only in part.
        // A shorter trial can miss that subproblems recur, which only `auto` would notice later.
        let chains = if is_auto { chain_factor(problem).sqrt() } else { 1.0 };
        let steps = TRIAL_WORK / work_per_step(problem) / chains;
        let mut meter = Meter::new(Budget::steps(steps as u64));
        let (total, spared) = solver.total_and_spared(Scope::ALL, &mut meter);
        match total.ending {
            Ending::Exhausted => Self::Finished,
            Ending::Halted(_) if spared / RECURRING_GAIN < meter.spent() => Self::Inconclusive,
            _ => Self::Recurring,
        }
    }
}

/// A step of a search in the units of [`Count::work`]. On the benchmark problems this is right
/// within a factor of four.
fn work_per_step(problem: &Problem) -> f64 {
    (problem.entry_count() as f64).sqrt().max(24.0) / 6.0
}

/// How many times more than that a step takes, in a problem of many items with few options each.
/// A guess there sets off a long chain of forced moves.
pub(crate) fn chain_factor(problem: &Problem) -> f64 {
    let size = problem.primary_items().count() as f64 / 64.0;
    (size * size).clamp(1.0, 128.0)
}

/// The steps that a search is taken to need.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchCost {
    pub steps: u64,
    work_per_step: f64,
}

impl SearchCost {
    /// The cost of a search that branches on the tightest item.
    pub(crate) fn new(problem: &Problem, steps: u64) -> Self {
        Self { steps, work_per_step: work_per_step(problem) }
    }

    /// The same number of steps, each of which takes this much work.
    pub(crate) fn at(self, work_per_step: f64) -> Self {
        Self { work_per_step, ..self }
    }

    /// The cost of this many steps of the same search.
    pub(crate) fn of(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// The same cost, or else the least that a search is credited with.
    pub(crate) fn credited(self) -> Self {
        self.of(self.steps.max(self.steps_for(LEAST_CREDIT)))
    }

    pub(crate) fn steps_for(self, work: f64) -> u64 {
        (work / self.work_per_step) as u64
    }

    /// The cost that the search will have if its next turn does not finish it. The part in which
    /// a turn ends is searched again, so turns are few, and fewer if `rival` shows no promise.
    pub(crate) fn after_turn(self, problem: &Problem, rival: Option<&Count>) -> Self {
        let is_promising = rival.is_some_and(|count| count.sharing() >= POOR_SHARING);
        let growth = if is_promising { GROWTH } else { GROWTH * GROWTH };
        let least = self.steps_for(LEAST_CREDIT) + problem.items().len() as u64;
        self.of(self.steps.saturating_mul(growth).max(least))
    }

    pub(crate) fn work(self) -> f64 {
        self.steps as f64 * self.work_per_step
    }

    /// The entries that the search for an order may look at, each a sixth of a unit of work; `None`
    /// if the search would be over before a frontier count had begun.
    pub(crate) fn effort(self, problem: &Problem) -> Option<u64> {
        let entries = problem.entry_count() as u64;
        (self.work() > entries as f64)
            .then(|| (self.work() as u64 / 16).max(64 * entries).min(Frontier::MOST_EFFORT))
    }

    /// Whether a frontier count should go on. It has one thread, where a search has all, so it
    /// must look many times cheaper, unless its sharing shows that the search has far to go.
    /// Probes can miss most of a tree, so one that shows promise may use up the least credit.
    pub(crate) fn allows(self, count: &Count) -> bool {
        let share = (count.sharing() * count.sharing() / 16.0).min(8.0);
        let ahead = count.rows() * count.layers_left().min(HORIZON);
        let is_on_credit = count.sharing() >= POOR_SHARING
            && self.steps >= self.steps_for(LEAST_CREDIT)
            && (count.work() as f64) < LEAST_CREDIT;
        count.work() < GRACE
            || is_on_credit
            || count.work() as f64 + ahead as f64 <= self.work() * share
    }
}

pub(crate) fn is_futile(count: &Count) -> bool {
    count.sharing() < POOR_SHARING && count.rows() >= MANY_ROWS
}

/// Whether a frontier count is far ahead of any search, as a tenth of a second can tell.
pub(crate) fn subproblems_recur(problem: &Problem) -> bool {
    let cost = SearchCost::new(problem, 0).credited();
    let frontier =
        cost.effort(problem).and_then(|effort| Frontier::with_effort(problem, effort).ok());
    frontier.is_some_and(|frontier| {
        let mut count = frontier.start();
        let mut meter = Meter::default();
        while count.sharing() < RECURRING_SHARING
            && (count.work() as f64) < LEAST_CREDIT
            && count.advance(&mut meter) == Ok(false)
        {}
        count.sharing() >= RECURRING_SHARING
    })
}

/// `auto` as a solver on one thread.
pub(crate) struct Auto {
    problem: Problem,
    searcher: Box<dyn Solver>,
}

impl Auto {
    pub(crate) fn new(problem: &Problem) -> Result<Self, Unsupported> {
        Ok(Self { problem: problem.clone(), searcher: Engine::best_for(problem).solver(problem)? })
    }
}

impl Solver for Auto {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        self.searcher.search(scope, meter, visit)
    }

    fn count(&mut self, scope: Scope<'_>, limit: u64, meter: &mut Meter<'_>) -> Tally {
        match (scope, limit) {
            (Scope::ALL, u64::MAX) => self.total(scope, meter).up_to(limit),
            _ => self.searcher.count(scope, limit, meter),
        }
    }

    fn total(&mut self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Total {
        if scope != Scope::ALL {
            return self.searcher.total(scope, meter);
        }
        // The meter hears of the steps once, at the end.
        let outer = meter.monitor();
        let monitor = |_| outer.map_or(ControlFlow::Continue(()), |monitor| monitor.poll(0));
        let search = Search::new(&self.problem).with_threads(Threads::ONE).with_monitor(&monitor);
        match search.with_budget(meter.remaining()).total() {
            Ok(report) => {
                let _already_over = meter.spend(report.steps);
                let ending = if report.is_complete() { Ending::Exhausted } else { report.ending };
                Total { count: report.total, ending }
            }
            Err(_) => Total { count: 0_u8.into(), ending: Ending::Halted(Halt::Unsupported) },
        }
    }
}
