//! Choosing among many items that have two options each.
//!
//! Call such an item a *pair*. Ruling out one of its options forces the other, so the best pair to
//! branch on is the one whose options rule out most options of other pairs. Taking the first pair
//! instead now and then costs an easy 16x16 Sudoku a thousand times the guesses.

use std::cmp::Reverse;

use fearless_simd::prelude::*;

use crate::conflicts::Conflicts;
use crate::line::{self, Line};
use crate::matrix::{Matrix, refill};

/// Among fewer pairs than this, the first is as good as any.
const FEW_PAIRS: usize = 8;
/// Only this many pairs are looked at, so that the choice takes a bounded number of row operations.
const MOST_PAIRS: usize = 512;

/// Scratch space for the choice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    rows: Vec<u32>,
    /// The live options that belong to some pair, as a set and as a list.
    paired: Vec<Line>,
    members: Vec<u32>,
    /// By row: how many of those each item has, and how many its own rule out.
    weights: Vec<u32>,
    scores: Vec<u64>,
}

impl Pairs {
    /// The row of the best pair, if there are enough to choose from.
    #[inline(always)]
    pub(crate) fn best<S: Simd>(
        &mut self,
        simd: S,
        conflicts: &Conflicts,
        matrix: &Matrix,
        live: &[Line],
        counts: &[Line],
    ) -> Option<u32> {
        let width = live.len();
        self.rows.clear();
        matrix.rows_counting(simd, counts, 2, |row| self.rows.push(row));
        if self.rows.len() < FEW_PAIRS {
            return None;
        }
        self.rows.truncate(MOST_PAIRS);
        refill(&mut self.paired, width, Line::ZERO);
        let paired = &mut self.paired[..width];
        for &row in &self.rows {
            line::unite(simd, paired, matrix.row(row, width));
        }
        line::intersect(simd, paired, live);
        self.members.clear();
        line::list_common(simd, paired, paired, &mut self.members);
        self.score(conflicts, matrix);
        self.rows.iter().copied().min_by_key(|&row| Reverse(self.scores[row as usize]))
    }

    /// An option that shares several items with another counts it several times.
    fn score(&mut self, conflicts: &Conflicts, matrix: &Matrix) {
        let rows_of = |&option: &u32| conflicts.split_rows(matrix.options[option as usize]).0;
        refill(&mut self.weights, conflicts.bounds.len(), 0);
        refill(&mut self.scores, conflicts.bounds.len(), 0);
        for rows in self.members.iter().map(rows_of) {
            rows.iter().for_each(|&row| self.weights[row as usize] += 1);
        }
        for rows in self.members.iter().map(rows_of) {
            let rivals: u64 =
                rows.iter().map(|&row| u64::from(self.weights[row as usize] - 1)).sum();
            rows.iter().for_each(|&row| self.scores[row as usize] += rivals);
        }
    }
}
