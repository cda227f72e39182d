//! The totals and findings of an audit.

use std::collections::BTreeMap;

use serde::Serialize;
use sudex_logic::Rating;

use super::places::Place;
use crate::difficulty::Difficulty;

/// Something that can be amiss with a record. One record can have several.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::VariantNames, Serialize,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Defect {
    /// It cannot be read.
    Invalid,
    /// Its puzzle has no solution.
    None,
    /// Its puzzle has several solutions.
    Multiple,
    /// The solver gave no verdict.
    Unknown,
    /// Its stored answer does not solve its puzzle.
    WrongAnswer,
    /// Its puzzle repeats an earlier record's exactly.
    Duplicate,
    /// Its puzzle is no repeat, but is equivalent to an earlier record's.
    Equivalent,
    /// A reference record gives it away.
    Overlap,
    /// The answer that was scored for it does not solve its puzzle.
    Unsolved,
    /// Its puzzle would still have one solution without one of its clues.
    NotMinimal,
}

impl Defect {
    /// The name in lower case, with `_` between words.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }
}

/// A defect, and the records that it concerns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What is amiss.
    #[serde(rename = "kind")]
    pub defect: Defect,
    /// With which record.
    #[serde(flatten)]
    pub place: Place,
    /// The first record that it repeats, is equivalent to or overlaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<Place>,
    /// The cause, where there is more to say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// What an audit has found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The records, damaged ones included.
    pub records: u64,
    /// The records that are [clean](super::Standing::is_clean).
    pub clean: u64,
    /// The puzzles with exactly one solution.
    pub unique: u64,
    /// The readable records that store an answer.
    pub stored_answers: u64,
    /// The records with each defect that occurs.
    pub defects: BTreeMap<Defect, u64>,
    /// The first findings of each defect, in input order.
    pub findings: Vec<Finding>,
    /// The puzzles with each number of clues.
    pub clues: BTreeMap<usize, u64>,
    /// The puzzles by the solver's guesses. A key of 0 counts those with none, and a power of two
    /// those with at least that many but fewer than twice as many.
    pub guesses: BTreeMap<u64, u64>,
    /// The puzzles with one solution in each class.
    pub difficulty: BTreeMap<Difficulty, u64>,
    /// Those of them with each Sudoku Explainer rating, if they were rated.
    pub ratings: BTreeMap<Rating, u64>,
    /// Those that were to be rated, but are above the maximum or ran out of budget.
    pub unrated: u64,
}

impl Report {
    /// The records with a defect.
    pub fn count(&self, defect: Defect) -> u64 {
        self.defects.get(&defect).copied().unwrap_or(0)
    }
}
