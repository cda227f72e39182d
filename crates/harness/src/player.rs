//! What the measuring loop needs of a contender, whatever it solves and however it is run.

use std::any::Any;
use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use super::saved::{Effort, Mode};

pub(super) type Clock = dyn Fn() -> Duration + Send + Sync;
pub(super) type Interrupt = dyn Fn() -> bool + Send + Sync;

/// The terms of one turn.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    /// The count at which a search stops.
    pub limit: u64,
    /// How long the turn may last before it is called off.
    pub patience: Duration,
    pub clock: &'a Clock,
    pub interrupted: &'a Interrupt,
}

impl Terms<'_> {
    /// A monitor that breaks when the patience, counted from now, runs out.
    pub fn alarm(&self) -> impl Fn(u64) -> ControlFlow<()> + Sync {
        let deadline = (self.clock)().saturating_add(self.patience);
        move |_| {
            if (self.clock)() > deadline || (self.interrupted)() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }

    pub fn time<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        let start = (self.clock)();
        let result = work();
        (result, (self.clock)().saturating_sub(start))
    }
}

/// How many solutions a contender says a problem has, counting no further than the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    pub least: u64,
    pub most: u64,
}

impl Claim {
    pub fn exactly(count: u64, limit: u64) -> Self {
        Self { least: count.min(limit), most: count.min(limit) }
    }

    pub fn at_least(count: u64, limit: u64) -> Self {
        Self { least: count.min(limit), most: limit }
    }

    pub fn is_exact(self) -> bool {
        self.least == self.most
    }

    pub fn allows(self, count: u64) -> bool {
        (self.least..=self.most).contains(&count)
    }
}

/// A finished turn. Every solution shown in it has passed the rules check; the claims have not
/// been judged yet.
#[derive(Debug, Default)]
pub(super) struct Turn {
    pub time: Duration,
    /// One for each problem, in order.
    pub claims: Vec<Claim>,
    pub effort: Option<Effort>,
}

impl Turn {
    /// Adds the answer of a solver that counts its guesses.
    pub fn add(&mut self, claim: Claim, guesses: u64) {
        self.claims.push(claim);
        let effort = self.effort.get_or_insert_default();
        effort.puzzles += 1;
        effort.guesses = effort.guesses.saturating_add(guesses);
        effort.without_guessing += usize::from(guesses == 0);
    }

    pub fn is_exact(&self) -> bool {
        self.claims.iter().all(|claim| claim.is_exact())
    }

    /// The time, which is never zero, so that it can divide.
    pub fn nanos(&self) -> u64 {
        nanos(self.time).max(1)
    }
}

pub(super) fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// Why a turn was not finished.
#[derive(Debug)]
pub(super) enum Stop {
    /// The patience ran out, or the run was interrupted.
    Overran,
    Unsupported,
    /// The answer to the problem at this position is wrong on its face.
    Wrong(usize, String),
    Failed(String),
}

/// The solutions that a solver could show: each valid, and no two alike.
#[derive(Debug, Default)]
pub(super) struct Evidence {
    shown: HashSet<u64>,
    /// Whether the search ran to its end, or to the limit.
    pub complete: bool,
}

impl Evidence {
    /// Takes a solution that has passed the rules check.
    pub fn admit(&mut self, solution: impl Hash) {
        self.shown.insert(self.shown.hasher().hash_one(solution));
    }

    pub fn count(&self) -> u64 {
        self.shown.len() as u64
    }
}

pub(super) trait Player<P>: Send {
    fn supports(&self, problem: &P) -> bool;

    /// Solves the problems in order, and checks the solutions with the timer stopped.
    fn play(&mut self, problems: &[P], terms: &Terms<'_>) -> Result<Turn, Stop>;

    /// Backs a count with the solutions themselves, if the player can list them.
    fn testify(&mut self, _problem: &P, _terms: &Terms<'_>) -> Evidence {
        Evidence::default()
    }
}

/// A contender or a referee, from which each thread makes its own player.
#[derive(Clone)]
pub(super) struct Entrant<P> {
    pub name: String,
    pub mode: Mode,
    make: Arc<dyn Fn() -> Box<dyn Player<P>> + Send + Sync>,
}

impl<P> Entrant<P> {
    pub fn new<T: Player<P> + 'static>(
        name: &str,
        mode: Mode,
        make: impl Fn() -> T + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), mode, make: Arc::new(move || Box::new(Guarded(make()))) }
    }

    pub fn player(&self) -> Box<dyn Player<P>> {
        (self.make)()
    }
}

/// Turns a solver's panic into its failure, so that the race goes on.
struct Guarded<T>(T);

impl<P, T: Player<P>> Player<P> for Guarded<T> {
    fn supports(&self, problem: &P) -> bool {
        self.0.supports(problem)
    }

    fn play(&mut self, problems: &[P], terms: &Terms<'_>) -> Result<Turn, Stop> {
        panic::catch_unwind(AssertUnwindSafe(|| self.0.play(problems, terms)))
            .unwrap_or_else(|panic| Err(Stop::Failed(format!("panicked: {}", message(&*panic)))))
    }

    fn testify(&mut self, problem: &P, terms: &Terms<'_>) -> Evidence {
        panic::catch_unwind(AssertUnwindSafe(|| self.0.testify(problem, terms))).unwrap_or_default()
    }
}

fn message(panic: &dyn Any) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
