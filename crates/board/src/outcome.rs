//! What a solver found out about a puzzle.

use std::fmt;

use crate::{Ending, Grid, Halt};

/// A solver's claim about one puzzle. Nothing here has been checked.
///
/// Two outcomes are equal if they say the same, whoever answered.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The solutions found.
    pub count: u64,
    /// The first of them.
    pub solution: Option<Grid>,
    /// The search steps taken, which is what a budget limits.
    pub guesses: u64,
    /// How the search ended.
    pub ending: Ending,
    /// If the solver that was asked only chooses among others: the one that really answered.
    pub answered_by: Option<&'static str>,
}

impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        (self.count, &self.solution, self.guesses, self.ending)
            == (other.count, &other.solution, other.guesses, other.ending)
    }
}

impl Outcome {
    /// An outcome from its parts.
    #[inline]
    pub const fn new(count: u64, solution: Option<Grid>, guesses: u64, ending: Ending) -> Self {
        Self { count, solution, guesses, ending, answered_by: None }
    }

    /// The outcome of a search that halted before it began.
    #[inline]
    pub const fn halted(halt: Halt) -> Self {
        Self::new(0, None, 0, Ending::Halted(halt))
    }

    /// What the outcome says of the puzzle.
    #[inline]
    pub fn verdict(&self) -> Verdict {
        match (self.ending, self.count) {
            (Ending::Halted(_), _) => Verdict::Unknown,
            (_, 0) => Verdict::None,
            (Ending::Exhausted, 1) => Verdict::Unique,
            (Ending::ReachedLimit, 1) => Verdict::Solved,
            _ => Verdict::Multiple,
        }
    }
}

/// How many solutions a puzzle has, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Exactly one.
    Unique,
    /// At least one; nobody looked for a second.
    Solved,
    /// At least two.
    Multiple,
    /// Not one.
    None,
    /// The search halted.
    Unknown,
}

impl Verdict {
    /// The word in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::Solved => "solved",
            Self::Multiple => "multiple",
            Self::None => "none",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
