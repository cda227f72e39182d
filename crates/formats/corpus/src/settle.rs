//! The questions about a record's rules that only a solver can answer.

use sudex_board::{Puzzle, Variant};

use crate::{Batch, StoredSolution, rules};

/// Puzzles that are to take the places of some of a batch's.
#[derive(Debug)]
pub struct Corrections(Vec<(usize, Puzzle)>);

impl Corrections {
    /// Whether every puzzle stays.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Batch {
    /// Makes sound each record that has prose or drawings beside its rules, if those rules leave it
    /// exactly one solution. The prose then adds nothing.
    pub fn admit_proper_puzzles(&mut self, mut is_proper: impl FnMut(&Puzzle) -> bool) {
        if self.entries.len() == self.puzzles.len() {
            return;
        }
        let mut sound = std::mem::take(&mut self.puzzles).into_iter();
        for entry in &mut self.entries {
            let puzzle = match &entry.damage {
                None => sound.next(),
                Some(damage) => damage.provisional_puzzle().filter(|it| is_proper(it)).cloned(),
            };
            if let Some(puzzle) = puzzle {
                entry.damage = None;
                self.puzzles.push(puzzle);
            }
        }
    }

    /// The puzzles that their stored solutions prove to be diagonal or windoku, among those that
    /// `is_suspect` picks, given a puzzle and its index.
    pub fn proven_variants(
        &self,
        is_suspect: impl Fn(&Puzzle, usize) -> bool,
        mut is_proper: impl FnMut(&Puzzle) -> bool,
    ) -> Corrections {
        let mut corrections = Vec::new();
        let may_prove = self.layout.columns.solution.is_some()
            && self.layout.options.leaves_variant_open()
            && self.puzzles.iter().zip(0..).any(|(puzzle, index)| is_suspect(puzzle, index));
        if may_prove {
            let sound = self.records().filter_map(|record| Some((record, record.puzzle().ok()?)));
            for (index, (record, puzzle)) in sound.enumerate() {
                if is_suspect(puzzle, index)
                    && puzzle.shape().variant() == Variant::Classic
                    && let StoredSolution::Grid(solution) = record.solution()
                    && solution.cells().len() == puzzle.shape().cell_count()
                    && let Some(proven) = rules::proven_variant(puzzle, &solution, &mut is_proper)
                    && !record.names_its_variant()
                {
                    corrections.push((index, proven));
                }
            }
        }
        Corrections(corrections)
    }

    /// Puts corrected puzzles in their places.
    pub fn correct(&mut self, corrections: Corrections) {
        for (index, puzzle) in corrections.0 {
            self.puzzles[index] = puzzle;
        }
    }
}
