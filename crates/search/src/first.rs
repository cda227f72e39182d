//! Finding one solution, by whichever search comes to one soonest.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use sudex_cover::{Budget, Ending, Halt, Meter, Monitor, OptionId, Problem};
use sudex_learn::Finding;
use sudex_optimise::{Matrix, Outcome, Portfolio, Searcher};

use crate::auto::{SearchCost, chain_factor};
use crate::cross_check::budget_for_least_cost;
use crate::learning::{self, Learning};
use crate::turns::Turns;
use crate::{Search, SearchError, orbits, total};
use sudex_pipeline::{Pool, Threads};
use sudex_roster::Checkers;

/// Restarts are poor at proving that there is no solution. After this many turns a clause learner
/// joins them, and earns this much work for each turn of theirs, which is about three times its own.
const TURNS_BEFORE_LEARNING: u64 = 12;
const LEARNING_PER_TURN: f64 = 100_000.0;
/// The work that may go into finding symmetries for the learner.
const WORK_FOR_SYMMETRY: f64 = (1 << 17) as f64;
/// After this many turns, and each time that they have doubled, a complete search is tried.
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
    pub(crate) threads: Threads,
    pub(crate) budget: Budget,
    pub(crate) monitor: Option<&'a dyn Monitor>,
    pub(crate) is_checked: bool,
    pub(crate) checker_budget: Option<Budget>,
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
    /// Whether a least cost was confirmed, if a cross-check was asked for and there is one to check.
    pub checkers: Option<Checkers>,
}

impl Found {
    pub(crate) fn new(solution: Option<Vec<OptionId>>, halt: Option<Halt>, steps: u64) -> Self {
        Self { solution, halt, steps, checkers: None }
    }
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
            is_checked: false,
            checker_budget: None,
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

    /// Has a dynamic program confirm what [`minimize`](Self::minimize) proves. It abstains after this
    /// many steps, or by default after a number in proportion to the search's.
    #[must_use]
    pub fn with_cross_check(self, budget: Option<Budget>) -> Self {
        Self { is_checked: true, checker_budget: budget, ..self }
    }

    /// What the checker may spend on an answer that took these steps; `None` without a cross-check.
    pub(crate) fn checker_budget(&self, steps: u64) -> Option<Budget> {
        self.is_checked.then(|| self.checker_budget.unwrap_or(budget_for_least_cost(steps)))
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
            Outcome::Found(options) => {
                (Some(learning::checked(self.problem, "restarts", options)?), None)
            }
            Outcome::NoSolution => (None, None),
            Outcome::Paused => (None, turns.halt),
        };
        Ok(Found::new(solution, halt, turns.steps()))
    }

    /// Returns [`Outcome::Paused`] only when halted.
    fn race(
        &self,
        portfolio: &mut Portfolio<'_>,
        turns: &mut Turns<'_>,
    ) -> Result<Outcome, SearchError> {
        let mut taken = 0;
        let mut next_proof = TURNS_BEFORE_PROOF;
        let mut learning = None;
        loop {
            let searchers = portfolio.searchers();
            if taken >= TURNS_BEFORE_LEARNING {
                let learning = learning.get_or_insert_with(|| self.learning());
                learning.earn(searchers.len() as f64 * LEARNING_PER_TURN);
            }
            taken += searchers.len() as u64;
            let racers = learning.iter_mut().map(Racer::Learner);
            let racers = racers.chain(searchers.iter_mut().map(|it| Racer::Searcher(&mut **it)));
            let mut entries: Vec<_> = racers.map(|racer| (racer, Outcome::Paused)).collect();
            let counted = turns.round(&mut entries, |(racer, outcome), meter| {
                *outcome = racer.advance(meter)?;
                Ok(if *outcome == Outcome::Paused {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            });
            entries.truncate(counted);
            let mut outcome = entries.pop().map_or(Outcome::Paused, |(_, outcome)| outcome);
            if outcome == Outcome::Paused && turns.halt.is_none() && taken >= next_proof {
                next_proof = 2 * taken;
                outcome = self.search_completely(taken, turns)?;
            }
            if outcome != Outcome::Paused || turns.halt.is_some() {
                return Ok(outcome);
            }
        }
    }

    /// A learner for one branch of each orbit: if there is a solution, one of those has one.
    fn learning(&self) -> Learning<'a> {
        let hard = SearchCost::new(self.problem, u64::MAX);
        let roots = orbits::roots(self.problem, hard, &[], WORK_FOR_SYMMETRY);
        let mut learning = Learning::new(self.problem);
        learning.restrict(roots);
        learning
    }

    fn search_completely(&self, taken: u64, turns: &mut Turns<'_>) -> Result<Outcome, SearchError> {
        let problem = self.problem;
        let step_cost = if problem.has_multiplicities() {
            MULTIPLICITY_STEP_COST * chain_factor(problem).sqrt() as u64
        } else if learning::suits(problem) {
            4 * chain_factor(problem) as u64
        } else {
            1
        };
        let cheap_steps = taken * (2 * taken).min(MOST_PROOF_STEPS_PER_TURN);
        let steps = cheap_steps / step_cost;
        let search = |turns: &Turns<'_>, steps| {
            let search = Search { learns: false, ..Search::new(problem) }
                .with_threads(self.threads)
                .with_budget(Budget::steps(steps).min(turns.remaining()));
            match self.monitor {
                Some(monitor) => search.with_monitor(monitor),
                None => search,
            }
        };
        if taken >= TURNS_BEFORE_COUNT {
            // The steps of a frontier count stay cheap where those of a search are not.
            let swept = total::by_frontier(&search(turns, cheap_steps))?;
            let report = swept.map_or_else(|| search(turns, steps).total(), Ok)?;
            turns.charge_search(&report);
            if report.is_complete() && report.count == 0 {
                return Ok(Outcome::NoSolution);
            } else if turns.halt.is_some() {
                return Ok(Outcome::Paused);
            }
        }
        let search = search(turns, steps).with_limit(1);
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

/// One of the searches that take a turn in each round.
enum Racer<'r, 'a, 'm> {
    Searcher(&'r mut (dyn Searcher + 'm)),
    Learner(&'r mut Learning<'a>),
}

impl Racer<'_, '_, '_> {
    fn advance(&mut self, meter: &mut Meter<'_>) -> Result<Outcome, Halt> {
        match self {
            Self::Searcher(searcher) => searcher.advance(meter),
            Self::Learner(learning) => Ok(match learning.advance(meter)? {
                Finding::Paused => Outcome::Paused,
                Finding::Solution(options) => Outcome::Found(options),
                Finding::Exhausted => Outcome::NoSolution,
            }),
        }
    }
}
