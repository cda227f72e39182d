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
mod rearrangement;
mod role;
mod solver;
mod verifier;

pub(crate) use judge::fits_limit;
pub use judge::{Fault, verify};
pub use solver::CheckedSolver;
use sudex_board::{Budget, Outcome};
pub use sudex_roster::{Abstention, Checker, Checkers, Opinions};
pub use verifier::VERIFIER;
pub(crate) use verifier::{is_proved, needs_replay};

use self::role::Role;
use crate::{Engine, Registry};

/// Which solver answers, and which others check it. With no checkers, every solution still has to
/// pass the rules check.
#[derive(Clone, Debug)]
pub struct CrossCheck {
    answerer: Engine,
    checkers: Vec<Engine>,
    /// The part of each checker.
    roles: Vec<Role>,
    checker_budget: Option<Budget>,
    verifies: bool,
}

impl CrossCheck {
    /// A plan in which `answerer` works alone.
    pub fn new(answerer: Engine) -> Self {
        Self {
            answerer,
            checkers: Vec::new(),
            roles: Vec::new(),
            checker_budget: None,
            verifies: false,
        }
    }

    /// Adds checkers. A name counts once, and no solver checks its own answer.
    #[must_use]
    pub fn with_checkers(mut self, checkers: impl IntoIterator<Item = Engine>) -> Self {
        for checker in checkers {
            self.add_checker(Role::listed(&checker), checker);
        }
        self
    }

    /// Adds those of the usual checkers that a registry has. Each is asked only about the puzzles
    /// that suit it, and its tally counts no others.
    ///
    /// `simd` and `dlx` are asked about every puzzle, and `backtrack` about those up to 9x9. If
    /// none of them finishes, a solver that learns clauses is.
    #[must_use]
    pub fn with_usual_checkers(mut self, registry: &Registry) -> Self {
        for (name, role) in Role::usual() {
            if let Ok(checker) = registry.get(name) {
                self.add_checker(role, checker.clone());
            }
        }
        self
    }

    fn add_checker(&mut self, role: Role, checker: Engine) {
        if self.checkers.iter().chain([&self.answerer]).all(|it| it.name() != checker.name()) {
            self.checkers.push(checker);
            self.roles.push(role);
        }
    }

    /// Has every answer confirmed by code that shares no search or deduction with the solver that
    /// gave it, and counted in [`Checked::verified`].
    ///
    /// An answer that comes with [`Evidence`](sudex_board::Evidence) stands or falls by a
    /// [replay](sudex_verify) of it. Any other puzzle is solved again by the built-in solvers
    /// that suit it, each with an allowance that follows the answerer's effort. If none finishes,
    /// verification abstains.
    #[must_use]
    pub fn with_verification(self) -> Self {
        Self { verifies: true, ..self }
    }

    /// Whether every answer is [verified](Self::with_verification).
    pub fn verifies(&self) -> bool {
        self.verifies
    }

    /// Gives every checker this budget on every puzzle, in place of an allowance that follows the
    /// answerer's effort. Verification gets it too, where it is more than the allowance.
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
    pub tallies: Vec<Opinions>,
    /// What [verification](CrossCheck::with_verification) made of it.
    pub verified: Opinions,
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
    /// The solver's name, or [`VERIFIER`].
    pub solver: String,
    /// Its answer, which may be wrong.
    pub outcome: Outcome,
    /// What is wrong with that answer on its own, if anything.
    pub fault: Option<Fault>,
}
