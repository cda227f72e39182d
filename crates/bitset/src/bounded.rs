//! The search for problems with multiplicities.
//!
//! An item may take several options, so each branch has two ways: with the first live option of
//! the tightest item, and then without it.

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use sudex_cover::{Meter, OptionId};

use crate::goal::{Goal, Stop};
use crate::line::{self, Line};
use crate::matrix::{Matrix, refill};
use crate::rules::Rules;

/// The position and the stacks of a search.
#[derive(Clone, Debug, Default)]
pub struct Bounded {
    live: Vec<Line>,
    /// The chosen options that hold each primary item.
    uses: Vec<u32>,
    /// For each guess, the length of the solution before it and the live options without it.
    depths: Vec<usize>,
    alternatives: Vec<Line>,
    /// Scratch: the live options of the item in each lane.
    counts: Vec<Line>,
}

enum Choice {
    Solved,
    DeadEnd,
    Item { row: u32, ways: u32 },
}

impl Bounded {
    /// Starts afresh with these distinct options chosen and those excluded; `false` if they
    /// conflict.
    #[inline(always)]
    pub fn enter<S: Simd>(
        &mut self,
        simd: S,
        (rules, matrix): (&Rules, &Matrix),
        forced: &[OptionId],
        excluded: &[OptionId],
    ) -> bool {
        refill(&mut self.uses, rules.bounds.len(), 0);
        self.depths.clear();
        self.alternatives.clear();
        self.counts.resize(matrix.block_count(), Line::ZERO);
        self.live.resize(matrix.width, Line::ZERO);
        line::fill(&mut self.live, matrix.options.len());
        excluded.iter().for_each(|option| line::remove(&mut self.live, option.index()));
        for option in forced {
            if !line::contains(&self.live, option.index()) {
                return false;
            }
            self.take(simd, rules, matrix, option.index());
        }
        true
    }

    /// Chooses a live option.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, rules: &Rules, matrix: &Matrix, option: usize) {
        line::remove(&mut self.live, option);
        let (primary, secondary) = rules.split_rows(rules.options[option]);
        for &row in primary {
            self.uses[row as usize] += 1;
            if self.uses[row as usize] == rules.bounds[row as usize].upper {
                line::subtract(simd, &mut self.live, matrix.row(row, matrix.width));
            }
        }
        for &row in secondary {
            line::subtract(simd, &mut self.live, matrix.row(row, matrix.width));
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        (rules, matrix): (&Rules, &Matrix),
        solution: &mut Vec<OptionId>,
        meter: &mut Meter<'_>,
        goal: &mut Goal<'_, '_>,
    ) -> Result<(), Stop> {
        loop {
            match self.choose(simd, rules, matrix) {
                Choice::Item { row, ways } => {
                    let option =
                        line::first_common(simd, matrix.row(row, matrix.width), &self.live);
                    if ways > 1 {
                        meter.step()?;
                        line::remove(&mut self.live, option);
                        self.depths.push(solution.len());
                        self.alternatives.extend_from_slice(&self.live);
                    }
                    solution.push(OptionId::new(option));
                    self.take(simd, rules, matrix, option);
                    continue;
                }
                Choice::Solved => goal.accept(solution)?,
                Choice::DeadEnd => {}
            }
            let Some(depth) = self.depths.pop() else { return Ok(()) };
            for option in solution.drain(depth..) {
                for &row in rules.split_rows(rules.options[option.index()]).0 {
                    self.uses[row as usize] -= 1;
                }
            }
            let start = self.depths.len() * matrix.width;
            self.live.copy_from_slice(&self.alternatives[start..]);
            self.alternatives.truncate(start);
        }
    }

    /// An item that needs `n` more of its `len` options has `len + 1 - n` ways to go on. Ties go
    /// to the item with less slack, then to the one with more options.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, rules: &Rules, matrix: &Matrix) -> Choice {
        matrix.count(
            simd,
            &self.live,
            #[inline(always)]
            |block, counts| self.counts[block].store(counts),
        );
        let mut best = (u64::MAX, Reverse(0), 0);
        for (lane, &row) in matrix.lane_rows.iter().enumerate() {
            let len = line::word(&self.counts, lane);
            let (bounds, uses) = (rules.bounds[row as usize], self.uses[row as usize]);
            let need = bounds.lower.saturating_sub(uses);
            if len < need {
                return Choice::DeadEnd;
            }
            let rank = u64::from(len + 1 - need) << 32 | u64::from(bounds.upper - uses - need);
            if len > 0 && (rank, Reverse(len)) < (best.0, best.1) {
                best = (rank, Reverse(len), row);
            }
        }
        match best {
            (u64::MAX, ..) => Choice::Solved,
            (rank, _, row) => Choice::Item { row, ways: (rank >> 32) as u32 },
        }
    }
}
