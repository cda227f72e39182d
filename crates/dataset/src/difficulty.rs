//! Difficulty classes, defined by the logic that solves a puzzle rather than by any solver's search.
//!
//! ```
//! use sudex_dataset::difficulty::{Difficulty, Grader};
//!
//! let puzzle = "1... ..2. .3.. ...4".parse()?;
//! assert_eq!(Grader::new().grade(&puzzle), Difficulty::Easy);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::str::FromStr;

use sudex_board::Puzzle;

use crate::deduction::{Candidates, Deduced, Rules, Technique};

/// The logic that it takes to fill in a puzzle. Equivalent puzzles are in the same class.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Difficulty {
    /// Singles suffice: a cell with one candidate, or a digit with one place in a unit.
    Easy,
    /// Locked candidates are needed too, and suffice: a digit whose places in one unit all lie in
    /// another cannot go in the rest of that other.
    Medium,
    /// Those rules do not fill in the grid.
    Hard,
}

impl Difficulty {
    /// Every class, easiest first.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }
}

/// Some text that names no [`Difficulty`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a difficulty: choose easy, medium or hard")]
pub struct UnknownDifficulty(String);

impl FromStr for Difficulty {
    type Err = UnknownDifficulty;

    fn from_str(name: &str) -> Result<Self, UnknownDifficulty> {
        let named = Self::ALL.iter().find(|class| class.name() == name);
        named.copied().ok_or_else(|| UnknownDifficulty(name.into()))
    }
}

/// Finds puzzles' classes. It keeps the tables of the latest shapes between calls.
#[derive(Default)]
pub struct Grader {
    up_to_9: Option<Rules<2>>,
    up_to_16: Option<Rules<4>>,
    up_to_25: Option<Rules<10>>,
}

impl Grader {
    /// A grader for any shape.
    pub fn new() -> Self {
        Self::default()
    }

    /// The class of a puzzle. One without a unique solution is [`Difficulty::Hard`], since no
    /// logic fills it in.
    pub fn grade(&mut self, puzzle: &Puzzle) -> Difficulty {
        match puzzle.shape().size() {
            ..=9 => grade::<9, _>(&mut self.up_to_9, puzzle),
            10..=16 => grade::<16, _>(&mut self.up_to_16, puzzle),
            _ => grade::<25, _>(&mut self.up_to_25, puzzle),
        }
    }
}

impl fmt::Debug for Grader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grader").finish_non_exhaustive()
    }
}

fn grade<const DIGITS: usize, const WORDS: usize>(
    latest: &mut Option<Rules<WORDS>>,
    puzzle: &Puzzle,
) -> Difficulty {
    latest.take_if(|rules| rules.shape() != puzzle.shape());
    let rules = latest.get_or_insert_with(|| Rules::new(puzzle.shape()));
    let mut candidates = Candidates::<DIGITS, WORDS>::of(rules, puzzle);
    if candidates.deduce(rules, Technique::HiddenSingles) == Deduced::Solution {
        Difficulty::Easy
    } else if candidates.deduce(rules, Technique::LockedCandidates) == Deduced::Solution {
        Difficulty::Medium
    } else {
        Difficulty::Hard
    }
}
