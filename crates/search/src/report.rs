//! What a search has to tell, on the way and at the end.

use std::fmt;

use sudex_cover::{BigUint, Ending, OptionId, Tally, Total, Unsupported, Violation};

use crate::done::Done;
use crate::split::Part;
use crate::{CheckpointError, Engine};
use sudex_roster::Opinions;

/// The result of a search. Nothing in it depends on the number of threads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The solutions found, or `u64::MAX` if they are more.
    pub count: u64,
    /// Whether `count` is all of them. One that is full ends as at a limit.
    pub ending: Ending,
    /// The solutions found, however many.
    pub total: BigUint,
    /// The name of the solver that answered.
    pub solver: String,
    /// The guesses that it was charged for; at most `u64::MAX`.
    pub steps: u64,
    /// The parts of the search tree that were searched.
    pub parts: u64,
    /// Each checker's name, and the numbers of parts that it confirmed or could not.
    pub checkers: Vec<(String, Opinions)>,
    is_complete: bool,
}

impl Report {
    /// The report of a count that stops at `limit`, where `u64::MAX` is no limit.
    pub(crate) fn new(
        solver: &str,
        checkers: &[Engine],
        done: &Done,
        ending: Ending,
        limit: u64,
    ) -> Self {
        let names = checkers.iter().map(|checker| checker.name().into());
        let empty = Self {
            count: 0,
            ending,
            total: BigUint::ZERO,
            solver: solver.into(),
            steps: done.steps,
            parts: done.parts,
            checkers: names.zip(done.checks(checkers.len())).collect(),
            is_complete: false,
        };
        empty.with_total(Total { count: done.total(), ending }, limit)
    }

    /// The report of the same work, for a count that is derived from it and stops at `limit`.
    #[must_use]
    pub fn with_total(self, found: Total, limit: u64) -> Self {
        let Tally { count, ending } = found.up_to(limit);
        let is_cut_off = limit < u64::MAX && ending == Ending::ReachedLimit;
        let is_complete = found.ending == Ending::Exhausted && !is_cut_off;
        let total = if is_cut_off { limit.into() } else { found.count };
        Self { count, ending, total, is_complete, ..self }
    }

    /// The report of a total that was come by in one piece, and not checked.
    pub(crate) fn of_whole(solver: &str, total: Total, steps: u64, limit: u64) -> Self {
        let mut done = Done::default();
        done.add_part(&Part::whole(), total.count, steps, &[]);
        Self::new(solver, &[], &done, total.ending, limit)
    }

    /// The same report, of work that was then halted.
    pub(crate) fn halted(self, halt: sudex_cover::Halt) -> Self {
        Self { ending: Ending::Halted(halt), is_complete: false, ..self }
    }

    /// Whether [`total`](Self::total) is the number of all solutions.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the tree that is done, from 0 to 1, if sibling subtrees are alike.
    pub fraction: f64,
    /// The solutions in that share.
    pub count: u64,
    /// About how many steps have been taken, by all threads and checkers.
    pub steps: u64,
}

/// Why a search has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The answering solver cannot take the problem.
    #[error("the {solver} solver cannot take this problem: {reason}")]
    Unsupported {
        /// Its name.
        solver: String,
        /// What it lacks.
        reason: Unsupported,
    },
    /// A listed solution failed its check.
    #[error("the {solver} solver gave a wrong solution: {violation}")]
    WrongSolution {
        /// Its name.
        solver: String,
        /// The options that it gave.
        options: Vec<OptionId>,
        /// What is wrong with them.
        violation: Violation,
    },
    /// A checker came to another count.
    #[error(transparent)]
    Disagreement(Box<Disagreement>),
    /// The checker of a least cost came to another. `None` stands for no solution.
    #[error("solvers disagree: branch and bound finds {}, recount {}", cost(*.claimed), cost(*.least))]
    CostDispute {
        /// The cost that the search called the least.
        claimed: Option<u64>,
        /// The least that the checker found, up to that one.
        least: Option<u64>,
    },
    /// The checkpoint cannot be used.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
}

fn cost(least: Option<u64>) -> String {
    least.map_or("no solution".into(), |cost| format!("a least cost of {cost}"))
}

impl Engine {
    pub(crate) fn refusal(&self, reason: Unsupported) -> SearchError {
        SearchError::Unsupported { solver: self.name().into(), reason }
    }
}

/// A part of the search tree on which solvers differ.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("solvers disagree: {}", claims.iter().map(Claim::to_string).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct Disagreement {
    /// The options that the part forces.
    pub forced: Vec<OptionId>,
    /// The options that it excludes.
    pub excluded: Vec<OptionId>,
    /// The answerer's count of the part, and then each checker's.
    pub claims: Vec<Claim>,
}

/// One solver's count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The solver's name.
    pub solver: String,
    /// What it found, as far as 64 bits can tell.
    pub tally: Tally,
    /// What it found.
    pub total: Total,
}

impl Claim {
    pub(crate) fn new(solver: &Engine, total: Total) -> Self {
        Self { solver: solver.name().into(), tally: total.up_to(u64::MAX), total }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.total.ending == Ending::Exhausted { "" } else { "at least " };
        write!(f, "{} counts {bound}{}", self.solver, self.total.count)
    }
}
