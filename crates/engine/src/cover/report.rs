//! What a search has to tell, on the way and at the end.

use std::fmt;

use sudex_cover::{Ending, OptionId, Tally, Unsupported, Violation};

use crate::check;

/// The result of a search. Nothing in it depends on the number of threads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The solutions found.
    pub count: u64,
    /// Whether they are all. A count that would overflow stops at `u64::MAX`, as at a limit.
    pub ending: Ending,
    /// The guesses that a search visiting each solution takes; at most `u64::MAX`.
    pub steps: u64,
    /// The parts of the search tree that were searched.
    pub parts: u64,
    /// Each checker's name, and the numbers of parts that it confirmed or could not.
    pub checkers: Vec<(String, check::Tally)>,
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
    /// What it found.
    pub tally: Tally,
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.tally.ending == Ending::Exhausted { "" } else { "at least " };
        write!(f, "{} counts {bound}{}", self.solver, self.tally.count)
    }
}
