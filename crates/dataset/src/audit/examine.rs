//! What can be learnt of a record without looking at any other, and so on any thread.

use sudex_board::{Grid, Outcome, Puzzle, Verdict, Violation};
use sudex_corpus::{Record, StoredSolution};

use crate::canon::{self, Fingerprint};
use crate::difficulty::{Difficulty, Grader};

/// Why an answer does not solve its puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// There is no answer for the record.
    #[error("there is no answer")]
    Missing,
    /// The answer is not a grid of the puzzle's size.
    #[error("the answer is not a grid of the puzzle's size")]
    Malformed,
    /// The grid breaks a rule or a given.
    #[error(transparent)]
    Wrong(#[from] Violation),
}

/// The facts about one readable record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Examined {
    /// The solver's answer.
    pub outcome: Outcome,
    /// The class of a puzzle with one solution.
    pub difficulty: Option<Difficulty>,
    /// Whether the stored answer, if there is one, solves the puzzle. Any solution is right.
    pub stored_answer: Option<Result<(), Flaw>>,
    pub(super) puzzle: Fingerprint,
    pub(super) class: Fingerprint,
}

impl Examined {
    /// Examines a record with the outcome of [`Task::unique`](sudex_board::Task::unique) on its
    /// puzzle. A damaged record gives `None`.
    pub fn of(record: &Record<'_>, outcome: &Outcome, grader: &mut Grader) -> Option<Self> {
        let puzzle = record.puzzle().ok()?;
        let stored_answer = match record.solution() {
            StoredSolution::Absent => None,
            StoredSolution::Malformed => Some(Err(Flaw::Malformed)),
            StoredSolution::Grid(grid) => Some(check(puzzle, &grid)),
        };
        Some(Self {
            outcome: outcome.clone(),
            difficulty: (outcome.verdict() == Verdict::Unique).then(|| grader.grade(puzzle)),
            stored_answer,
            puzzle: Fingerprint::of(puzzle),
            class: Fingerprint::of(&canon::form(puzzle)),
        })
    }
}

pub(super) fn check(puzzle: &Puzzle, answer: &Grid) -> Result<(), Flaw> {
    puzzle.check(answer).map_err(|violation| match violation {
        Violation::WrongSize(_) => Flaw::Malformed,
        _ => Flaw::Wrong(violation),
    })
}
