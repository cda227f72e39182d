//! The state of a search within one matrix, when every primary item is covered exactly once.
//!
//! A covered item has no live option left. So the state needs no record of which items are *open*
//! (still to be covered), only of how many: if fewer items than that have options, the search is
//! at a dead end.

use fearless_simd::{prelude::*, u32x16};
use sudex_cover::OptionId;

use crate::census::Census;
use crate::collector::Ticket;
use crate::conflicts::{Conflicts, OptionRows};
use crate::line::{self, LANES, Line};
use crate::matrix::Matrix;
use crate::memo::Memo;
use crate::narrow::Narrow;
use crate::pairs::Pairs;

/// A matrix with no more tiles than this is not worth shrinking.
const SMALL_MATRIX: usize = 24;
/// Building a matrix takes about as long as counting this many tiles, for each entry and line.
const REBUILD_COST: usize = 4;

/// A matrix and the stacks of the search in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub matrix: Matrix,
    pub census: Census,
    pub memo: Memo,
    pub pairs: Pairs,
    pub branches: Vec<Branch>,
    /// The live options at each branch, and then those of the current position.
    pub sets: Vec<Line>,
    /// The options of each branch's item, one branch after another.
    pub candidates: Vec<u32>,
    /// Scratch: the options that are forced.
    pub forced: Vec<Line>,
    /// The scans after which a branch has cost about as much as a new frame would.
    pub patience: u64,
    pub inner: Option<Box<Frame>>,
    pub narrow: Narrow,
    /// Scratch: the options handed to `inner` or `narrow`.
    pub survivors: Vec<OptionRows>,
}

/// A choice among the options of an item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub row: u32,
    /// The first of its candidates, and the next to try. They end where the next branch's start.
    pub start: u32,
    pub next: u32,
    /// The open items and the length of the solution before the choice.
    pub open: u32,
    pub depth: u32,
    /// The scans made before the branch was reached.
    pub scans: u64,
    pub ticket: Option<Ticket>,
}

/// The part of a branch that another search takes over: the options of the item in `row`, apart
/// from the first `tried`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Remainder {
    pub row: u32,
    pub tried: u32,
}

pub(crate) enum Scan {
    DeadEnd,
    /// Some items have one option.
    Forced,
    /// The first item with the fewest options has this row.
    Choose {
        row: u32,
        ways: u32,
    },
}

impl Frame {
    /// Makes this a frame for these options, all of them live, reusing its memory.
    pub(crate) fn rebuild(
        &mut self,
        conflicts: &Conflicts,
        options: impl Iterator<Item = OptionRows>,
    ) {
        self.matrix.rebuild(conflicts, options);
        self.restart();
        let Matrix { width, entry_count, .. } = self.matrix;
        self.memo.clear(width);
        self.census.rebuild(conflicts, &self.matrix);
        self.forced.resize(width, Line::ZERO);
        self.patience = match self.matrix.tile_count() {
            ..=SMALL_MATRIX => u64::MAX,
            tiles => (REBUILD_COST * (entry_count + conflicts.row_count * width) / tiles) as u64,
        };
    }

    /// Drops all that earlier searches have remembered.
    pub(crate) fn forget(&mut self) {
        self.memo = Memo::new(self.matrix.width);
        self.inner = None;
    }

    /// Empties the stacks, and makes every option live.
    fn restart(&mut self) {
        self.branches.clear();
        self.candidates.clear();
        let width = self.matrix.width;
        self.sets.resize(self.sets.len().max(width), Line::ZERO);
        line::fill(&mut self.sets[..width], self.matrix.options.len());
    }

    /// Starts afresh with these distinct options chosen and those excluded. Returns the number of
    /// open items, or `None` if the options conflict.
    #[inline(always)]
    pub(crate) fn enter<S: Simd>(
        &mut self,
        simd: S,
        conflicts: &Conflicts,
        forced: &[OptionId],
        excluded: &[OptionId],
    ) -> Option<u32> {
        self.restart();
        let live = &mut self.sets[..self.matrix.width];
        excluded.iter().for_each(|option| line::remove(live, option.index()));
        let mut open = conflicts.bounds.len() as u32;
        for option in forced {
            if !line::contains(live, option.index()) {
                return None;
            }
            let rule = conflicts.options[option.index()];
            self.matrix.rule_out(simd, conflicts.rows(rule), live);
            open -= rule.primaries;
        }
        Some(open)
    }

    /// Counts the live options of every item.
    #[inline(always)]
    pub(crate) fn scan<S: Simd>(&mut self, simd: S, width: usize, open: u32) -> Scan {
        let matrix = &self.matrix;
        let live = &self.sets[self.branches.len() * width..][..width];
        // A key is an item's count less one, above its lane; a count of zero wraps to the top.
        let lane_bits = matrix.lane_bits();
        let mut lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let mut least = u32x16::splat(simd, u32::MAX);
        let mut with_options = u32x16::splat(simd, 0);
        self.census.update(simd, matrix, live);
        for line in self.census.counts() {
            let counts = line.load(simd);
            with_options += counts.min(1);
            least = least.min((counts - 1) << lane_bits | lanes);
            lanes += LANES as u32;
        }
        let key = least.reduce_min();
        debug_assert!(with_options.reduce_sum() <= open, "a covered item has live options");
        if with_options.reduce_sum() < open {
            return Scan::DeadEnd;
        }
        match (key >> lane_bits) + 1 {
            1 => Scan::Forced,
            ways => Scan::Choose {
                row: matrix.lane_rows[(key & ((1 << lane_bits) - 1)) as usize],
                ways,
            },
        }
    }
}
