//! Finding one solution, by whichever search comes to one soonest.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use sudex_cover::{Budget, Ending, Halt, Monitor, OptionId, Problem};
use sudex_optimise::{Matrix, Outcome, Portfolio};

use crate::turns::Turns;
use crate::{Search, SearchError};
use sudex_pipeline::{Pool, Threads};

/// Restarts are poor at proving that there is no solution. After this many turns, and each time
/// that they have doubled, a complete search is tried.
const TURNS_BEFORE_PROOF: u64 = 64;
/// After this many, so is a count, which may see at once that a board has no tiling.
const TURNS_BEFORE_COUNT: u64 = 256;
/// The longer they fail, the more steps it may take for each turn so far, up to this many.
const MOST_PROOF_STEPS_PER_TURN: u64 = 4096;
/// With multiplicities, a step of the complete search may cost this many times more.
const MULTIPLICITY_STEP_COST: u64 = 32;

/// A search for one solution of a problem: [any](Self::first), or [the cheapest](Self::minimize).
///
/// By default it uses every core. The result depends on the seed and the budget, and not on the
/// number of threads.
///
/// ```
/// use sudex_search::{Finder, Instance};
///
/// let instance: Instance = "a b \n a |2 \n b |3 \n a b |7".parse()?;
/// let finder = Finder::new(instance.problem());
/// assert!(finder.first()?.solution.is_some());
/// let cheapest = finder.minimize()?.solution.ok_or("no solution")?;
/// assert_eq!(instance.problem().total_cost(&cheapest), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Finder<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) seed: u64,
    threads: Threads,
    budget: Budget,
    monitor: Option<&'a dyn Monitor>,
}

/// What a [`Finder`] came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// A solution, checked against the problem, with its options ascending.
    pub solution: Option<Vec<OptionId>>,
    /// Why the search stopped early, leaving at most the best solution so far. With `None` the
    /// answer is proved: the solution is what was asked for, or there is none at all.
    pub halt: Option<Halt>,
    /// The guesses taken. With a budget of this many, the answer is a proved one again.
    pub steps: u64,
}

impl<'a> Finder<'a> {
    /// A search with seed 0 and no budget.
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            seed: 0,
            threads: Threads::default(),
            budget: Budget::UNLIMITED,
            monitor: None,
        }
    }

    /// Sets the seed of the random choices.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn with_threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Limits the steps of all threads together.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets a monitor, which hears of steps often and from any thread, and can cancel.
    #[must_use]
    pub fn with_monitor(self, monitor: &'a dyn Monitor) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// Finds a solution, or proves that there is none.
    pub fn first(&self) -> Result<Found, SearchError> {
        self.with_turns(|turns| self.first_of(&Matrix::new(self.problem), turns))
    }

    pub(crate) fn with_turns<T>(&self, search: impl FnOnce(&mut Turns<'_>) -> T) -> T {
        Pool::with(self.threads, |pool| search(&mut Turns::new(pool, self.budget, self.monitor)))
    }

    pub(crate) fn first_of(
        &self,
        matrix: &Matrix,
        turns: &mut Turns<'_>,
    ) -> Result<Found, SearchError> {
        let mut outcome = Outcome::NoSolution;
        if let Some(mut portfolio) = Portfolio::new(matrix, self.seed) {
            outcome = self.race(&mut portfolio, turns)?;
        }
        let (solution, halt) = match outcome {
            Outcome::Found(options) => (Some(self.checked("restarts", options)?), None),
            Outcome::NoSolution => (None, None),
            Outcome::Paused => (None, turns.halt),
        };
        Ok(Found { solution, halt, steps: turns.steps() })
    }

    pub(crate) fn checked(
        &self,
        solver: &str,
        mut options: Vec<OptionId>,
    ) -> Result<Vec<OptionId>, SearchError> {
        options.sort_unstable();
        match self.problem.check(&options) {
            Ok(()) => Ok(options),
            Err(violation) => {
                Err(SearchError::WrongSolution { solver: solver.into(), options, violation })
            }
        }
    }

    /// Returns [`Outcome::Paused`] only when halted.
    fn race(
        &self,
        portfolio: &mut Portfolio<'_>,
        turns: &mut Turns<'_>,
    ) -> Result<Outcome, SearchError> {
        let mut taken = 0;
        let mut next_proof = TURNS_BEFORE_PROOF;
        loop {
            let mut entries: Vec<_> =
                portfolio.searchers().iter_mut().map(|it| (it, Outcome::Paused)).collect();
            let counted = turns.round(&mut entries, |(searcher, outcome), meter| {
                *outcome = searcher.advance(meter)?;
                Ok(if *outcome == Outcome::Paused {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            });
            entries.truncate(counted);
            let mut outcome = entries.pop().map_or(Outcome::Paused, |(_, outcome)| outcome);
            taken += counted as u64;
            if outcome == Outcome::Paused && turns.halt.is_none() && taken >= next_proof {
                next_proof = 2 * taken;
                outcome = self.search_completely(taken, turns)?;
            }
            if outcome != Outcome::Paused || turns.halt.is_some() {
                return Ok(outcome);
            }
        }
    }

    fn search_completely(&self, taken: u64, turns: &mut Turns<'_>) -> Result<Outcome, SearchError> {
        let step_cost = if self.problem.has_multiplicities() { MULTIPLICITY_STEP_COST } else { 1 };
        let steps = taken * (2 * taken).min(MOST_PROOF_STEPS_PER_TURN) / step_cost;
        let search = |turns: &Turns<'_>| {
            let search = Search::new(self.problem)
                .with_threads(self.threads)
                .with_budget(Budget::steps(steps).min(turns.remaining()));
            match self.monitor {
                Some(monitor) => search.with_monitor(monitor),
                None => search,
            }
        };
        if taken >= TURNS_BEFORE_COUNT {
            let report = search(turns).total()?;
            turns.charge_search(&report);
            if report.is_complete() && report.count == 0 {
                return Ok(Outcome::NoSolution);
            } else if turns.halt.is_some() {
                return Ok(Outcome::Paused);
            }
        }
        let search = search(turns).with_limit(1);
        let solution = OnceLock::new();
        let report = search.list(|options| {
            solution.get_or_init(|| options.to_vec());
            ControlFlow::Continue(())
        })?;
        turns.charge_search(&report);
        Ok(match (solution.into_inner(), report.ending) {
            (Some(options), _) => Outcome::Found(options),
            (None, Ending::Exhausted) => Outcome::NoSolution,
            (None, _) => Outcome::Paused,
        })
    }
}
