//! Giving the clause learner its share of the time, beside the methods that do not learn.

use sudex_cover::{Halt, Meter, Problem};
use sudex_learn::{Finding, Learner};

use crate::plan::Root;
use crate::{SearchError, Solution};

/// The name under which its answers are reported.
pub(crate) const NAME: &str = "learn";
/// Learning pays where an item has at most this many options on average, as in colourings and logic
/// puzzles. In a packing each choice rules out hundreds of options, and clauses say little.
const FEW_OPTIONS: usize = 24;
/// Its work for each unit of the others', on such problems and on the rest.
const SHARES: (f64, f64) = (1.0, 1.0 / 64.0);
/// The share falls with the square of the clauses' mean glue, once that is above this.
const USEFUL_GLUE: f64 = 12.0;
/// Setting the learner up takes about this much work for each entry.
const SETUP_PER_ENTRY: f64 = 4.0;

pub(crate) fn suits(problem: &Problem) -> bool {
    let sizes = problem.primary_items().map(|item| problem.options_with(item).len());
    sizes.clone().sum::<usize>() <= FEW_OPTIONS * sizes.count()
}

/// A learner that is made once it has earned the time for that.
pub(crate) struct Learning<'a> {
    problem: &'a Problem,
    /// It looks for solutions below these alone; everywhere if there are none.
    roots: Vec<Root>,
    learner: Option<Learner>,
    share: f64,
    /// The work that it may have done by now.
    credit: f64,
}

impl<'a> Learning<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let share = if suits(problem) { SHARES.0 } else { SHARES.1 };
        let credit = -SETUP_PER_ENTRY * problem.entry_count() as f64;
        Self { problem, roots: Vec::new(), learner: None, share, credit }
    }

    /// Keeps it to these roots, if there are any, with all that it has learnt. It must have no roots
    /// yet, and have found no solution.
    pub(crate) fn restrict(&mut self, roots: Vec<Root>) {
        debug_assert!(self.roots.is_empty());
        self.roots = roots;
        if let Some(learner) = &mut self.learner {
            keep_below(learner, &self.roots);
        }
    }

    /// Hears of work that other methods have done.
    pub(crate) fn earn(&mut self, work: f64) {
        let glue = self.learner.as_ref().map_or(0.0, Learner::mean_glue).max(USEFUL_GLUE);
        self.credit += work * self.share * (USEFUL_GLUE / glue) * (USEFUL_GLUE / glue);
    }

    /// Searches on for as long as it has earned.
    pub(crate) fn advance(&mut self, meter: &mut Meter<'_>) -> Result<Finding, Halt> {
        if self.credit <= 0.0 {
            return Ok(Finding::Paused);
        }
        let learner = self.learner.get_or_insert_with(|| {
            let mut learner = Learner::new(self.problem);
            keep_below(&mut learner, &self.roots);
            learner
        });
        learner.advance(self.credit as u64, meter)
    }

    /// How many solutions one that it found stands for.
    pub(crate) fn weight(&self, solution: &Solution) -> u64 {
        self.roots.iter().find(|root| root.scope().contains(solution)).map_or(1, |root| root.weight)
    }
}

fn keep_below(learner: &mut Learner, roots: &[Root]) {
    if !roots.is_empty() {
        learner.restrict(&roots.iter().map(Root::scope).collect::<Vec<_>>());
    }
}

/// A solution with its options ascending, once it has passed the check.
pub(crate) fn checked(
    problem: &Problem,
    solver: &str,
    mut options: Solution,
) -> Result<Solution, SearchError> {
    options.sort_unstable();
    match problem.check(&options) {
        Ok(()) => Ok(options),
        Err(violation) => {
            Err(SearchError::WrongSolution { solver: solver.into(), options, violation })
        }
    }
}
