//! Difficulty classes, defined by the logic that solves a puzzle rather than by any solver's search.
//!
//! ```
//! use sudex_dataset::difficulty::{Difficulty, Grader};
//!
//! let puzzle = "1... ..2. .3.. ...4".parse()?;
//! assert_eq!(Grader::new().grade(&puzzle), Difficulty::Easy);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod class;
mod lanes;

use std::fmt;

pub use class::{Difficulty, UnknownDifficulty};
use sudex_board::Puzzle;

use crate::deduction::{Candidates, Deduced, Technique, UnitSets};

/// Finds puzzles' classes. It keeps the tables of the latest shapes between calls.
#[derive(Default)]
pub struct Grader {
    up_to_9: Option<UnitSets<2>>,
    up_to_16: Option<UnitSets<4>>,
    up_to_25: Option<UnitSets<10>>,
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

    /// The classes of puzzles that are known to have one solution each, which is several times
    /// quicker than one by one.
    pub(crate) fn grade_proper(&mut self, puzzles: &[&Puzzle]) -> Vec<Difficulty> {
        let classic: Vec<_> = puzzles.iter().filter_map(|puzzle| puzzle.as_classic()).collect();
        let mut graded = classic.chunks(lanes::LANES).flat_map(lanes::grade);
        let class = |puzzle: &&Puzzle| {
            puzzle.as_classic().and_then(|_| graded.next()).unwrap_or_else(|| self.grade(puzzle))
        };
        puzzles.iter().map(class).collect()
    }
}

impl fmt::Debug for Grader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grader").finish_non_exhaustive()
    }
}

fn grade<const DIGITS: usize, const WORDS: usize>(
    latest: &mut Option<UnitSets<WORDS>>,
    puzzle: &Puzzle,
) -> Difficulty {
    latest.take_if(|rules| rules.shape() != puzzle.shape());
    let rules = latest.get_or_insert_with(|| UnitSets::new(puzzle.shape()));
    let mut candidates = Candidates::<DIGITS, WORDS>::of(rules, puzzle);
    if candidates.deduce(rules, Technique::HiddenSingles) == Deduced::Solution {
        Difficulty::Easy
    } else if candidates.deduce(rules, Technique::LockedCandidates) == Deduced::Solution {
        Difficulty::Medium
    } else {
        Difficulty::Hard
    }
}
