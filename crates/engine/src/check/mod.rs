//! Answers that can be trusted: the rules check on every solution, and solvers checking each other.
//!
//! ```
//! use sudex_board::{Task, Verdict};
//! use sudex_engine::check::CrossCheck;
//! use sudex_engine::Registry;
//!
//! let registry = Registry::standard();
//! let plan = CrossCheck::new(registry.get("backtrack")?.clone());
//! let puzzles = ["1... ..1. .1.. ...1".parse()?];
//!
//! let mut solver = plan.solver();
//! let checked = solver.solve_batch(&puzzles, 0.., &Task::unique());
//! assert_eq!(checked.outcomes[0].verdict(), Verdict::Multiple);
//! assert!(checked.disputes.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowance;
mod judge;
mod solver;

use std::ops::AddAssign;

pub use judge::{Fault, verify};
pub use solver::CheckedSolver;
use sudex_board::{Budget, Outcome};

use crate::Engine;

/// Which solver answers, and which others check it. With no checkers, every solution still has to
/// pass the rules check.
#[derive(Clone, Debug)]
pub struct CrossCheck {
    answerer: Engine,
    checkers: Vec<Engine>,
    checker_budget: Option<Budget>,
}

impl CrossCheck {
    /// A plan in which `answerer` works alone.
    pub fn new(answerer: Engine) -> Self {
        Self { answerer, checkers: Vec::new(), checker_budget: None }
    }

    /// Adds checkers. A name counts once, and no solver checks its own answer.
    #[must_use]
    pub fn with_checkers(mut self, checkers: impl IntoIterator<Item = Engine>) -> Self {
        for checker in checkers {
            if !self
                .checkers
                .iter()
                .chain([&self.answerer])
                .any(|known| known.name() == checker.name())
            {
                self.checkers.push(checker);
            }
        }
        self
    }

    /// Gives every checker this budget on every puzzle, in place of an allowance that follows the
    /// answerer's effort.
    #[must_use]
    pub fn with_checker_budget(self, budget: Budget) -> Self {
        Self { checker_budget: Some(budget), ..self }
    }

    /// The solver that answers.
    pub fn answerer(&self) -> &Engine {
        &self.answerer
    }

    /// The checkers, in the order of [`Checked::tallies`].
    pub fn checkers(&self) -> &[Engine] {
        &self.checkers
    }

    /// The solvers of this plan for one thread.
    pub fn solver(&self) -> CheckedSolver<'_> {
        CheckedSolver::new(self)
    }
}

/// The checked answers to one batch of puzzles.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// An outcome for each puzzle. Every solution here has passed the rules check; an answer in
    /// dispute is withdrawn, and ends as [`Halt::Disputed`](sudex_board::Halt::Disputed).
    pub outcomes: Vec<Outcome>,
    /// The puzzles on which some solver is wrong, in order.
    pub disputes: Vec<Dispute>,
    /// What each checker made of the batch.
    pub tallies: Vec<Tally>,
}

/// A puzzle on which solvers disagree, or one gave a wrong solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dispute {
    /// The puzzle's place in its batch.
    pub position: usize,
    /// What each solver said, the answerer first.
    pub claims: Vec<Claim>,
}

/// What one solver said of a disputed puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Claim {
    /// The solver's name.
    pub solver: String,
    /// Its answer, which may be wrong.
    pub outcome: Outcome,
    /// What is wrong with that answer on its own, if anything.
    pub fault: Option<Fault>,
}

/// What one checker made of some answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// It reached the same answer.
    pub confirmed: u64,
    /// It ran out of budget, or there was no answer to check.
    pub abstained: u64,
    /// It reached another answer, or one of the two was wrong on its own.
    pub disputed: u64,
    /// It does not support the puzzle.
    pub unsupported: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.confirmed += other.confirmed;
        self.abstained += other.abstained;
        self.disputed += other.disputed;
        self.unsupported += other.unsupported;
    }
}
