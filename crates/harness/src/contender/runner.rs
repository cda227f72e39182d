//! What the measuring loop needs of a contender, whatever it solves and however it is run.

use std::any::Any;
use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use sudex_board::Halt;

use crate::run::saved::{Effort, Mode, Usage};

pub(crate) type Clock = dyn Fn() -> Duration + Send + Sync;
pub(crate) type Interrupt = dyn Fn() -> bool + Send + Sync;

/// What bounds one call of a [`Runner`].
#[derive(Clone, Copy)]
pub(crate) struct RunLimits<'a> {
    /// The count at which a search stops.
    pub count: u64,
    pub timeout: Duration,
    pub clock: &'a Clock,
    pub interrupted: &'a Interrupt,
}

impl RunLimits<'_> {
    /// A monitor that breaks when the timeout, counted from now, runs out.
    pub(crate) fn monitor(&self) -> impl Fn(u64) -> ControlFlow<()> + Sync {
        let deadline = (self.clock)().saturating_add(self.timeout);
        move |_| {
            if (self.clock)() > deadline || (self.interrupted)() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }

    pub(crate) fn time<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        let start = (self.clock)();
        let result = work();
        (result, (self.clock)().saturating_sub(start))
    }
}

/// What stands for a cost of 0. A count of `u64::MAX` would be refused as too large.
const BEST_MERIT: u64 = u64::MAX - 1;

/// How many solutions a contender says a problem has, counting no further than the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub least: u64,
    pub most: u64,
    /// Whether it lacks the solution that the task asks to see.
    pub is_unshown: bool,
}

impl Claim {
    pub(crate) fn exactly(count: u64, limit: u64) -> Self {
        Self { least: count.min(limit), most: count.min(limit), is_unshown: false }
    }

    pub(crate) fn at_least(count: u64, limit: u64) -> Self {
        Self { least: count.min(limit), most: limit, is_unshown: false }
    }

    /// The claim that the least cost is this, or that there is no solution. It stands as a number
    /// that is higher the better the solution, so that like a count, one can be shown to be too low.
    pub(crate) fn of_cost(cost: Option<u64>) -> Self {
        Self::exactly(cost.map_or(0, |cost| BEST_MERIT.saturating_sub(cost).max(1)), BEST_MERIT)
    }

    /// The cost that such a number stands for.
    pub(crate) fn cost(merit: u64) -> Option<u64> {
        (merit > 0).then(|| BEST_MERIT - merit)
    }

    pub(crate) fn is_exact(self) -> bool {
        self.least == self.most
    }

    /// The count, and how the search for it would have ended.
    pub(crate) fn as_count(self) -> (u64, sudex_board::Ending) {
        use sudex_board::Ending::{Exhausted, ReachedLimit};
        (self.least, if self.is_exact() { Exhausted } else { ReachedLimit })
    }

    pub(crate) fn allows(self, count: u64) -> bool {
        (self.least..=self.most).contains(&count)
    }
}

/// The answers to some problems. Every solution shown has passed the rules check, but the counts
/// have not been verified yet.
#[derive(Debug, Default)]
pub(crate) struct Answers {
    pub time: Duration,
    /// One for each problem, in order.
    pub claims: Vec<Claim>,
    pub effort: Option<Effort>,
    pub usage: Option<Usage>,
}

impl Answers {
    /// Adds the answer of a solver that counts its guesses.
    pub(crate) fn add(&mut self, claim: Claim, guesses: u64) {
        self.claims.push(claim);
        let effort = self.effort.get_or_insert_default();
        effort.puzzles += 1;
        effort.guesses = effort.guesses.saturating_add(guesses);
        effort.without_guessing += usize::from(guesses == 0);
    }

    /// Whether the answers show that the whole task was done.
    pub(crate) fn is_proven(&self) -> bool {
        self.claims.iter().all(|claim| claim.is_exact() && !claim.is_unshown)
    }

    /// The time, which is never zero, so that it can divide.
    pub(crate) fn nanos(&self) -> u64 {
        nanos(self.time).max(1)
    }
}

pub(crate) fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// Why a runner did not answer every problem.
#[derive(Debug)]
pub(crate) enum Abort {
    /// The time ran out, or the run was interrupted.
    TimedOut,
    Unsupported,
    /// The answer to the problem at this position is wrong, as can be told without another solver.
    Wrong(usize, String),
    Failed(String),
}

impl From<Halt> for Abort {
    fn from(halt: Halt) -> Self {
        if halt == Halt::Unsupported { Self::Unsupported } else { Self::TimedOut }
    }
}

/// The solutions that a solver could list: each valid, and no two alike.
#[derive(Debug, Default)]
pub(crate) struct Solutions {
    hashes: HashSet<u64>,
    /// Whether the search ran to its end, or to the limit.
    pub complete: bool,
}

impl Solutions {
    /// Takes a solution that has passed the rules check.
    pub(crate) fn insert(&mut self, solution: impl Hash) {
        self.hashes.insert(self.hashes.hasher().hash_one(solution));
    }

    pub(crate) fn count(&self) -> u64 {
        self.hashes.len() as u64
    }
}

/// One instance of a solver or a program.
pub(crate) trait Runner<P>: Send {
    fn supports(&self, problem: &P) -> bool;

    /// Solves the problems in order, and checks the solutions with the timer stopped.
    fn run(&mut self, problems: &[P], limits: &RunLimits<'_>) -> Result<Answers, Abort>;

    /// The solutions behind a count. A runner that cannot list returns none, as incomplete.
    fn list_solutions(&mut self, _problem: &P, _terms: &RunLimits<'_>) -> Solutions {
        Solutions::default()
    }
}

/// A contender or a referee, from which each thread makes its own runner.
#[derive(Clone)]
pub(crate) struct Contender<P> {
    pub name: String,
    pub mode: Mode,
    make: Arc<dyn Fn() -> Box<dyn Runner<P>> + Send + Sync>,
}

impl<P> Contender<P> {
    pub(crate) fn new<T: Runner<P> + 'static>(
        name: &str,
        mode: Mode,
        make: impl Fn() -> T + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), mode, make: Arc::new(move || Box::new(CatchPanics(make()))) }
    }

    pub(crate) fn runner(&self) -> Box<dyn Runner<P>> {
        (self.make)()
    }
}

/// Turns a solver's panic into its failure, so that the race goes on.
struct CatchPanics<T>(T);

impl<P, T: Runner<P>> Runner<P> for CatchPanics<T> {
    fn supports(&self, problem: &P) -> bool {
        self.0.supports(problem)
    }

    fn run(&mut self, problems: &[P], limits: &RunLimits<'_>) -> Result<Answers, Abort> {
        panic::catch_unwind(AssertUnwindSafe(|| self.0.run(problems, limits)))
            .unwrap_or_else(|panic| Err(Abort::Failed(format!("panicked: {}", message(&*panic)))))
    }

    fn list_solutions(&mut self, problem: &P, limits: &RunLimits<'_>) -> Solutions {
        panic::catch_unwind(AssertUnwindSafe(|| self.0.list_solutions(problem, limits)))
            .unwrap_or_default()
    }
}

fn message(panic: &dyn Any) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
