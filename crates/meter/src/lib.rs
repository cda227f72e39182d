//! What makes a search repeatable, for Sudoku and exact cover alike: step budgets and seeded
//! randomness. A monitor can watch a search and cancel it.
//!
//! Work is limited by counting steps, never by a clock, so a search ends at the same point on
//! every machine. A *step* is a guess: a choice that a solver makes without having deduced it.
//!
//! ```
//! use sudex_meter::{Budget, Halt, Meter};
//!
//! let mut meter = Meter::new(Budget::steps(2));
//! assert_eq!([meter.step(), meter.step(), meter.step()], [Ok(()), Ok(()), Err(Halt::OutOfBudget)]);
//! assert_eq!(meter.spent(), 2);
//! ```

mod rng;

use std::fmt;
use std::ops::ControlFlow;

pub use rng::SeededRng;

/// Steps between two polls of a monitor: rare enough to be free, often enough to feel immediate.
const POLL_INTERVAL: u64 = 1024;

/// The most steps that one search may take. The default is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Budget(u64);

impl Budget {
    /// No limit.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// A budget of this many steps. With zero, a solver may only deduce.
    pub const fn steps(steps: u64) -> Self {
        Self(steps)
    }

    /// What is left after this many steps.
    #[must_use]
    pub const fn less(self, steps: u64) -> Self {
        if self.0 == Self::UNLIMITED.0 { self } else { Self(self.0.saturating_sub(steps)) }
    }

    /// The steps allowed; `u64::MAX` if there is no limit.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::UNLIMITED
    }
}

/// How a search for solutions ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// Everything was searched: the count is exact.
    Exhausted,
    /// The count reached its limit: there may be more solutions.
    ReachedLimit,
    /// The search stopped early: the count is only a lower bound.
    Halted(Halt),
}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The solver does not handle this kind of problem.
    #[error("the solver does not support this kind of problem")]
    Unsupported,
    /// The [`Budget`] ran out.
    #[error("the budget of search steps ran out")]
    OutOfBudget,
    /// A [`Monitor`] stopped the search.
    #[error("the search was cancelled")]
    Cancelled,
    /// The answer failed a check and was withdrawn.
    #[error("the answer failed a check")]
    Disputed,
}

/// Watches a long search and can cancel it. Any `Fn(u64) -> ControlFlow<()>` is a monitor.
pub trait Monitor: Sync {
    /// Hears of the `steps` taken since the last poll; `Break` cancels the search.
    fn poll(&self, steps: u64) -> ControlFlow<()>;
}

impl<F: Fn(u64) -> ControlFlow<()> + Sync> Monitor for F {
    fn poll(&self, steps: u64) -> ControlFlow<()> {
        self(steps)
    }
}

impl fmt::Debug for dyn Monitor + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Monitor")
    }
}

/// Counts the steps of one search against its budget, and polls its monitor now and then.
#[derive(Debug)]
pub struct Meter<'a> {
    spent: u64,
    /// `spent` may grow to this without a look at the budget or the monitor. Never above `budget`.
    checkpoint: u64,
    reported: u64,
    budget: Budget,
    monitor: Option<&'a dyn Monitor>,
}

impl<'a> Meter<'a> {
    /// A meter with nothing spent and no monitor.
    #[inline]
    pub fn new(budget: Budget) -> Self {
        Self {
            spent: 0,
            checkpoint: budget.0.min(POLL_INTERVAL),
            reported: 0,
            budget,
            monitor: None,
        }
    }

    /// Sets the monitor to poll.
    #[inline]
    #[must_use]
    pub fn with_monitor(self, monitor: Option<&'a dyn Monitor>) -> Self {
        Self { monitor, ..self }
    }

    /// Asks for one more step.
    #[inline]
    pub fn step(&mut self) -> Result<(), Halt> {
        self.spend(1)
    }

    /// Asks for several steps. If fewer remain, they are used up and the search must halt.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent <= self.checkpoint { Ok(()) } else { self.pass_checkpoint() }
    }

    #[cold]
    fn pass_checkpoint(&mut self) -> Result<(), Halt> {
        if self.spent > self.budget.0 {
            self.spent = self.budget.0;
            return Err(Halt::OutOfBudget);
        }
        let fresh = self.spent - self.reported;
        self.reported = self.spent;
        if self.monitor.is_some_and(|monitor| monitor.poll(fresh).is_break()) {
            return Err(Halt::Cancelled);
        }
        self.checkpoint = self.budget.0.min(self.spent.saturating_add(POLL_INTERVAL));
        Ok(())
    }

    /// The steps taken so far; never more than the budget.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// What is left of the budget.
    #[inline]
    pub fn remaining(&self) -> Budget {
        self.budget.less(self.spent)
    }

    /// The monitor, for a search that hands part of its work to another.
    #[inline]
    pub fn monitor(&self) -> Option<&'a dyn Monitor> {
        self.monitor
    }
}

impl Default for Meter<'_> {
    fn default() -> Self {
        Self::new(Budget::UNLIMITED)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    fn run_out(meter: &mut Meter<'_>) -> Halt {
        std::iter::repeat_with(|| meter.step()).find_map(Result::err).unwrap()
    }

    #[test]
    fn a_budget_is_spent_exactly_on_either_side_of_a_poll() {
        for steps in [0, 1, POLL_INTERVAL - 1, POLL_INTERVAL, POLL_INTERVAL + 1, 5000] {
            let mut meter = Meter::new(Budget::steps(steps));
            assert_eq!(run_out(&mut meter), Halt::OutOfBudget);
            assert_eq!((meter.spent(), meter.remaining()), (steps, Budget::steps(0)));
            assert_eq!(meter.step(), Err(Halt::OutOfBudget));
        }
    }

    #[test]
    fn a_monitor_hears_of_every_step_and_can_cancel() {
        let heard = AtomicU64::new(0);
        let monitor = |steps| match heard.fetch_add(steps, Relaxed) + steps {
            ..5000 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        let mut meter = Meter::default().with_monitor(Some(&monitor));
        assert_eq!(run_out(&mut meter), Halt::Cancelled);
        assert_eq!(heard.load(Relaxed), meter.spent());
    }
}
