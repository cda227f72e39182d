//! Which puzzles a checker is asked about, and with what allowance.

use sudex_board::{Budget, Outcome, Puzzle};

use super::allowance;
use super::judge::is_halted;
use super::verifier::LEARNERS;
use crate::Engine;
use crate::auto::MANY;

/// A checker's part in a cross-check.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    /// Named by the caller, and asked about every puzzle.
    Listed,
    /// The same, for a solver too slow to finish more than a sample.
    ListedNaive,
    /// A usual checker that is asked about every puzzle, but soon gives up on a large grid.
    Search,
    /// A usual checker that finishes a sample of the small grids, and is not asked about others.
    Reference,
    /// A usual checker that is asked only when all before it have abstained.
    Reserve,
}

impl Role {
    /// The usual checkers, in the order in which they are asked.
    pub(super) fn usual() -> impl Iterator<Item = (&'static str, Self)> {
        [("simd", Self::Listed), ("dlx", Self::Search), ("backtrack", Self::Reference)]
            .into_iter()
            .chain(LEARNERS.map(|name| (name, Self::Reserve)))
    }

    pub(super) fn listed(engine: &Engine) -> Self {
        if engine.is_naive() { Self::ListedNaive } else { Self::Listed }
    }

    /// `is_decided` says whether an earlier checker has confirmed or disputed the answer.
    pub(super) fn is_asked(self, puzzle: &Puzzle, answer: &Outcome, is_decided: bool) -> bool {
        match self {
            Self::Listed | Self::ListedNaive | Self::Search => true,
            Self::Reference => is_small(puzzle),
            Self::Reserve => !is_decided && !is_halted(answer) && answer.count <= MANY,
        }
    }

    pub(super) fn allowance(self, puzzle: &Puzzle, answer: &Outcome, rank: u64) -> Budget {
        let suits_search =
            is_small(puzzle) && puzzle.pencilmarks().is_none() || answer.count > MANY;
        match self {
            Self::Search if !suits_search => allowance::BRIEF,
            Self::Listed | Self::Search => allowance::generous(answer),
            Self::ListedNaive | Self::Reference => allowance::pooled(answer, rank),
            Self::Reserve => allowance::last_resort(answer),
        }
    }
}

fn is_small(puzzle: &Puzzle) -> bool {
    puzzle.shape().size() <= 9
}
