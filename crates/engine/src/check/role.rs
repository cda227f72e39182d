//! Which puzzles a checker is asked about, and with what allowance.

use sudex_board::{Budget, Halt, Outcome, Puzzle, Solver, Task};

use super::allowance;
use super::judge::is_halted;
use super::rearrangement::Rearrangement;
use super::verifier::LEARNERS;
use crate::Engine;
use crate::auto::MANY;

/// A checker's part in a cross-check.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    /// Asked about every puzzle.
    Full,
    /// The same, but too slow to finish more than a sample.
    Naive,
    /// Asked about every puzzle, but soon gives up on those that defeat search.
    Search,
    /// Finishes a sample of the small grids, and is not asked about others.
    Reference,
    /// Asked only when all the checkers before it have abstained.
    Reserve,
}

/// What a checker is asked.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) task: &'a Task<'a>,
    /// The puzzle's place in the whole run.
    pub(super) rank: u64,
}

impl Role {
    /// The usual checkers, in the order in which they are asked.
    pub(super) fn usual() -> impl Iterator<Item = (&'static str, Self)> {
        [("simd", Self::Full), ("dlx", Self::Search), ("backtrack", Self::Reference)]
            .into_iter()
            .chain(LEARNERS.map(|name| (name, Self::Reserve)))
    }

    /// The part of a checker that the caller has chosen.
    pub(super) fn listed(engine: &Engine) -> Self {
        if engine.is_naive() { Self::Naive } else { Self::Full }
    }

    /// `is_decided` says whether an earlier checker has confirmed or disputed the answer.
    pub(super) fn is_asked(self, puzzle: &Puzzle, answer: &Outcome, is_decided: bool) -> bool {
        match self {
            Self::Full | Self::Naive | Self::Search => true,
            // It tests a constraint only when that is full, and so would finish no 9x9 killer.
            Self::Reference if puzzle.shape().has_constraints() => puzzle.shape().size() <= 6,
            Self::Reference => is_small(puzzle),
            Self::Reserve => !is_decided && !is_halted(answer) && answer.count <= MANY,
        }
    }

    /// Has a checker solve a puzzle again, within `budget` or else within its allowance.
    pub(super) fn ask(
        self,
        checker: &mut dyn Solver,
        Question { puzzle, task, rank }: Question<'_>,
        answer: &Outcome,
        budget: Option<Budget>,
    ) -> Outcome {
        let may_defeat_search = !is_small(puzzle) || puzzle.pencilmarks().is_some();
        let allowance = match self {
            Self::Search if may_defeat_search && answer.count <= MANY => allowance::BRIEF,
            Self::Full | Self::Search => allowance::generous(answer),
            Self::Reserve => allowance::last_resort(puzzle, answer),
            Self::Naive | Self::Reference => {
                let moved = Rearrangement::fullest_first(puzzle);
                return match budget.or(allowance::sampled(answer, moved.upper_candidates(), rank)) {
                    Some(budget) => moved.solve(checker, &task.with_budget(budget)),
                    None => Outcome::halted(Halt::OutOfBudget),
                };
            }
        };
        checker.solve(puzzle, &task.with_budget(budget.unwrap_or(allowance)))
    }
}

fn is_small(puzzle: &Puzzle) -> bool {
    puzzle.shape().size() <= 9
}
