//! What can be learnt of a record without looking at any other, and so on any thread.

use sudex_board::{Halt, Outcome, Puzzle, Verdict};
use sudex_corpus::{Record, StoredSolution};
use sudex_engine::job::Block;
use sudex_engine::solve::Answer;
use sudex_logic::Ratings;

use crate::canon::Fingerprint;
use crate::difficulty::{Difficulty, Grader};
use crate::grouping::{GroupBy, Keys};
use crate::rate::NoRating;
use crate::score::{Flaw, check};

/// The facts about one readable record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Examined {
    /// The solver's answer.
    pub outcome: Outcome,
    /// The class of a puzzle with one solution and no constraints.
    pub difficulty: Option<Difficulty>,
    /// The ratings of a puzzle with one solution, if they were asked for.
    pub ratings: Option<Result<Ratings, NoRating>>,
    /// Whether a puzzle with one solution needs all its clues, if that was asked.
    pub is_minimal: Option<Result<bool, Halt>>,
    /// Whether the stored answers, if there are any, all solve the puzzle. Any solution is right.
    pub stored_answer: Option<Result<(), Flaw>>,
    /// The name of the column with the flaw, unless that is the file's column of solutions.
    pub(super) flawed_column: Option<String>,
    pub(super) puzzle: Fingerprint,
    pub(super) class: Fingerprint,
    /// What it must not share with a reference record, if there are any.
    pub(super) keys: Option<Keys>,
}

impl Examined {
    /// Examines each record of a block. The column named `scored` holds no stored answers.
    pub(super) fn of_block(
        block: &Block<'_>,
        outcomes: &[Outcome],
        grader: &mut Grader,
        group_by: GroupBy,
        scored: Option<&str>,
    ) -> Vec<Option<Self>> {
        let is_proper = |outcome: &Outcome| outcome.verdict() == Verdict::Unique;
        let solved = block.batch().puzzles().iter().zip(outcomes);
        let proper: Vec<_> =
            solved.filter_map(|(it, outcome)| is_proper(outcome).then_some(it)).collect();
        let mut difficulties = grader.grade_proper(&proper).into_iter();
        let examine = |Answer { record, outcome, .. }: Answer<'_>| {
            let class = group_by.class(&record, outcome?)?;
            let difficulty = outcome.filter(|it| is_proper(it)).and_then(|_| difficulties.next());
            let difficulty = difficulty.filter(|_| record.puzzle().is_ok_and(has_classes));
            Self::with(&record, outcome?, difficulty, class, scored)
        };
        Answer::all(block.records(), outcomes).map(examine).collect()
    }

    fn with(
        record: &Record<'_>,
        outcome: &Outcome,
        difficulty: Option<Difficulty>,
        class: Fingerprint,
        scored: Option<&str>,
    ) -> Option<Self> {
        let puzzle = record.puzzle().ok()?;
        let mut stored_answer = match record.solution() {
            StoredSolution::Absent => None,
            StoredSolution::Malformed => Some(Err(Flaw::Malformed)),
            StoredSolution::Grid(grid) => Some(check(puzzle, &grid)),
        };
        let mut flawed_column = None;
        for (column, grid) in record.other_solutions() {
            let name = &record.layout().columns()[column];
            let is_scored = scored.is_some_and(|scored| scored.eq_ignore_ascii_case(name));
            if !is_scored && stored_answer.is_none_or(|result| result.is_ok()) {
                let result = check(puzzle, &grid);
                stored_answer = Some(result);
                flawed_column = result.err().map(|_| name.clone());
            }
        }
        Some(Self {
            outcome: outcome.clone(),
            difficulty,
            ratings: None,
            is_minimal: None,
            stored_answer,
            flawed_column,
            puzzle: Fingerprint::of(puzzle),
            class,
            keys: None,
        })
    }
}

/// The classes are defined by deductions that know no cages or lines.
fn has_classes(puzzle: &Puzzle) -> bool {
    !puzzle.shape().has_constraints()
}
