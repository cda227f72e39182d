//! The search for problems in which every primary item is covered exactly once.
//!
//! A covered item has no live option left. So the search needs no record of which items are
//! *open* (still to be covered), only of how many: if fewer items than that have options, it is
//! at a dead end.
//!
//! Deep in the tree most options are dead, and counting them is wasted. A branch that has proved
//! costly is therefore moved into a *frame* of its own, with a matrix of its live options alone.
//! Options and items keep their order there, so no choice depends on where that happens.

use fearless_simd::{prelude::*, u32x16};
use sudex_cover::{Meter, OptionId};

use crate::goal::{Goal, Stop};
use crate::line::{self, LANES, Line};
use crate::matrix::Matrix;
use crate::memo::{Memo, Subtotal};
use crate::rules::Rules;

/// A matrix with no more tiles than this is not worth shrinking.
const SMALL_MATRIX: usize = 24;
/// A frame is made only for a branch that has at most this share of the options left.
const SHRINKAGE: usize = 2;
/// The `WIDTH` of code that takes the width from the matrix.
const ANY_WIDTH: usize = 0;

/// A matrix and the stacks of the search in it.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub matrix: Matrix,
    memo: Memo,
    branches: Vec<Branch>,
    /// The live options at each branch, and then those of the current position.
    sets: Vec<Line>,
    /// The options of each branch's item, one branch after another.
    candidates: Vec<u32>,
    /// Scratch: for each block, the lanes of the items that have one option.
    singles: Vec<u32>,
    /// Scratch: the options of those items.
    forced: Vec<Line>,
    /// The scans after which a branch has cost about as much as a new frame would.
    patience: u64,
    inner: Option<Box<Frame>>,
}

/// A choice among the options of an item.
#[derive(Clone, Copy, Debug)]
struct Branch {
    row: u32,
    /// The first of its candidates, and the next to try. They end where the next branch's start.
    start: u32,
    next: u32,
    /// The open items and the length of the solution before the choice.
    open: u32,
    depth: u32,
    /// The totals when the branch was reached.
    scans: u64,
    before: Subtotal,
    /// Present if the branch's total is to be remembered.
    hash: Option<u32>,
}

/// The part of a branch that a new frame takes over.
#[derive(Clone, Copy, Debug)]
pub struct Remainder {
    row: u32,
    tried: u32,
}

enum Scan {
    DeadEnd,
    /// Some items have one option; `Frame::singles` says which.
    Forced,
    /// The first item with the fewest options has this row.
    Choose(u32),
}

impl Frame {
    /// Readies the frame for the matrix that it has just been given.
    pub fn adopt(&mut self, rules: &Rules) {
        let Matrix { width, entry_count, .. } = self.matrix;
        self.memo.clear(width);
        self.singles.resize(self.matrix.block_count(), 0);
        self.forced.resize(width, Line::ZERO);
        self.patience = match self.matrix.tile_count() {
            ..=SMALL_MATRIX => u64::MAX,
            tiles => (4 * (entry_count + rules.row_count * width) / tiles) as u64,
        };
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
    pub fn enter<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        forced: &[OptionId],
        excluded: &[OptionId],
    ) -> Option<u32> {
        self.restart();
        let live = &mut self.sets[..self.matrix.width];
        excluded.iter().for_each(|option| line::remove(live, option.index()));
        let mut open = rules.bounds.len() as u32;
        for option in forced {
            if !line::contains(live, option.index()) {
                return None;
            }
            let rule = rules.options[option.index()];
            self.matrix.rule_out(simd, rules.rows(rule), live);
            open -= rule.primaries;
        }
        Some(open)
    }
}

/// What all the frames of one search share.
pub struct Search<'a, 'm, 'g, 'v, S> {
    pub simd: S,
    pub rules: &'a Rules,
    pub meter: &'a mut Meter<'m>,
    pub goal: &'a mut Goal<'g, 'v>,
    pub solution: &'a mut Vec<OptionId>,
    pub scans: u64,
}

impl<S: Simd> Search<'_, '_, '_, '_, S> {
    /// Searches from a frame's first position. Frames at least halve, so they nest only as deep
    /// as the logarithm of the options.
    pub fn run(
        &mut self,
        frame: &mut Frame,
        open: u32,
        rest: Option<Remainder>,
    ) -> Result<(), Stop> {
        match frame.matrix.width {
            1 => self.run_at::<1>(frame, open, rest),
            2 => self.run_at::<2>(frame, open, rest),
            _ => self.run_at::<ANY_WIDTH>(frame, open, rest),
        }
    }

    fn run_at<const WIDTH: usize>(
        &mut self,
        frame: &mut Frame,
        open: u32,
        rest: Option<Remainder>,
    ) -> Result<(), Stop> {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let width = if WIDTH == ANY_WIDTH { frame.matrix.width } else { WIDTH };
                let mut open = open;
                if let Some(Remainder { row, tried }) = rest {
                    self.push_branch(frame, width, row, open, None);
                    frame.branches[0].next += tried;
                } else {
                    self.descend(frame, width, open)?;
                }
                while self.try_next(frame, width, &mut open)? {
                    self.descend(frame, width, open)?;
                }
                Ok(())
            },
        )
    }

    /// Makes forced moves until it reaches a solution, a dead end or a branch.
    #[inline(always)]
    fn descend(&mut self, frame: &mut Frame, width: usize, mut open: u32) -> Result<(), Stop> {
        while open > 0 {
            match self.scan(frame, width, open) {
                Scan::Forced if self.take_forced(frame, width, &mut open) => {}
                Scan::Forced | Scan::DeadEnd => return Ok(()),
                Scan::Choose(row) => return self.reach_branch(frame, width, row, open),
            }
        }
        self.goal.accept(self.solution)
    }

    #[inline(always)]
    fn scan(&mut self, frame: &mut Frame, width: usize, open: u32) -> Scan {
        let (simd, matrix) = (self.simd, &frame.matrix);
        let live = &frame.sets[frame.branches.len() * width..][..width];
        self.scans += 1;
        // A key is an item's count less one, above its lane; a count of zero wraps to the top.
        let lane_bits = (matrix.block_count() * LANES).next_power_of_two().trailing_zeros();
        let mut lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let mut least = u32x16::splat(simd, u32::MAX);
        let (mut with_options, mut any_single) = (0, 0);
        matrix.count(
            simd,
            live,
            #[inline(always)]
            |block, counts| {
                frame.singles[block] = counts.simd_eq(1).to_bitmask() as u32;
                any_single |= frame.singles[block];
                with_options += line::nonzero_lanes(counts).count_ones();
                least = least.min((counts - 1) << lane_bits | lanes);
                lanes += LANES as u32;
            },
        );
        if with_options < open {
            Scan::DeadEnd
        } else if any_single != 0 {
            Scan::Forced
        } else {
            Scan::Choose(matrix.lane_rows[(least.reduce_min() & ((1 << lane_bits) - 1)) as usize])
        }
    }

    /// Takes every option that is the last of some item; `false` if two of them conflict.
    #[inline(always)]
    fn take_forced(&mut self, frame: &mut Frame, width: usize, open: &mut u32) -> bool {
        let Frame { matrix, sets, branches, singles, forced, candidates, .. } = frame;
        let (live, forced) = (&mut sets[branches.len() * width..][..width], &mut forced[..width]);
        forced.fill(Line::ZERO);
        for (group, blocks) in singles.chunks(4).enumerate() {
            let mut lanes = blocks.iter().rfold(0, |all, &lanes| all << LANES | u64::from(lanes));
            while lanes != 0 {
                let row = matrix.lane_rows[group * 64 + lanes.trailing_zeros() as usize];
                line::unite(self.simd, forced, matrix.row(row, width));
                lanes &= lanes - 1;
            }
        }
        let start = candidates.len();
        line::list_common(self.simd, forced, live, candidates);
        let mut consistent = true;
        for &option in &candidates[start..] {
            consistent &= line::contains(live, option as usize);
            *open = open.wrapping_sub(self.take(matrix, live, option));
        }
        candidates.truncate(start);
        consistent
    }

    /// Adds an option to the solution, and returns the number of items that it closes.
    #[inline(always)]
    fn take(&mut self, matrix: &Matrix, live: &mut [Line], option: u32) -> u32 {
        let rule = matrix.options[option as usize];
        self.solution.push(OptionId::new(rule.id as usize));
        matrix.rule_out(self.simd, self.rules.rows(rule), live);
        rule.primaries
    }

    /// Starts a branch, unless it is only to be counted and its total is known.
    #[inline(always)]
    fn reach_branch(
        &mut self,
        frame: &mut Frame,
        width: usize,
        row: u32,
        open: u32,
    ) -> Result<(), Stop> {
        let live = &frame.sets[frame.branches.len() * width..][..width];
        let hash =
            if self.goal.visitor.is_none() { frame.memo.hash(self.simd, live) } else { None };
        // A branch in which the limit or the budget is reached has to be searched, to see where.
        if let Some(hash) = hash
            && let Some(known) = frame.memo.get(self.simd, hash, live)
            && known.count < self.goal.limit - self.goal.count
            && known.steps <= self.meter.remaining().get()
        {
            self.goal.count += known.count;
            return Ok(self.meter.spend(known.steps)?);
        }
        self.push_branch(frame, width, row, open, hash);
        Ok(())
    }

    #[inline(always)]
    fn push_branch(
        &mut self,
        frame: &mut Frame,
        width: usize,
        row: u32,
        open: u32,
        hash: Option<u32>,
    ) {
        let (start, level) = (frame.candidates.len() as u32, frame.branches.len());
        let live = &frame.sets[level * width..][..width];
        line::list_common(self.simd, frame.matrix.row(row, width), live, &mut frame.candidates);
        let (depth, scans, before) = (self.solution.len() as u32, self.scans, self.total());
        frame.branches.push(Branch { row, start, next: start, open, depth, scans, before, hash });
        if frame.sets.len() < (level + 2) * width {
            frame.sets.resize((level + 2) * width, Line::ZERO);
        }
    }

    /// Takes the next candidate of the deepest branch that has one; `false` if none has.
    #[inline(always)]
    fn try_next(&mut self, frame: &mut Frame, width: usize, open: &mut u32) -> Result<bool, Stop> {
        while let Some(level) = frame.branches.len().checked_sub(1) {
            let branch = &frame.branches[level];
            let left = frame.candidates.len() - branch.next as usize;
            self.solution.truncate(branch.depth as usize);
            if left == 0 || self.finish_in_new_frame(frame, width, level)? {
                self.pop_branch(frame, width, level);
                continue;
            }
            self.meter.spend((left > 1).into())?;
            let branch = &mut frame.branches[level];
            let option = frame.candidates[branch.next as usize];
            branch.next += 1;
            let (before, live) = frame.sets[level * width..][..2 * width].split_at_mut(width);
            live.copy_from_slice(before);
            *open = branch.open - self.take(&frame.matrix, live, option);
            return Ok(true);
        }
        Ok(false)
    }

    #[inline(always)]
    fn pop_branch(&mut self, frame: &mut Frame, width: usize, level: usize) {
        let Branch { start, before, hash, .. } = frame.branches[level];
        frame.branches.truncate(level);
        frame.candidates.truncate(start as usize);
        let now = self.total();
        // A meter that has saturated no longer tells what a branch cost.
        if let Some(hash) = hash.filter(|_| now.steps < u64::MAX) {
            let gain =
                Subtotal { count: now.count - before.count, steps: now.steps - before.steps };
            frame.memo.insert(hash, &frame.sets[level * width..][..width], gain);
        }
    }

    /// Searches the rest of the deepest branch in a smaller matrix, if that promises to pay.
    #[inline(always)]
    fn finish_in_new_frame(
        &mut self,
        frame: &mut Frame,
        width: usize,
        level: usize,
    ) -> Result<bool, Stop> {
        let Branch { row, start, next, open, scans, .. } = frame.branches[level];
        if self.scans - scans <= frame.patience {
            return Ok(false);
        }
        let live = &frame.sets[level * width..][..width];
        if line::len(self.simd, live) * SHRINKAGE > frame.matrix.options.len() {
            return Ok(false);
        }
        let end = frame.candidates.len();
        line::list_common(self.simd, live, live, &mut frame.candidates);
        let options = frame.candidates.drain(end..).map(|i| frame.matrix.options[i as usize]);
        let inner = frame.inner.get_or_insert_default();
        inner.matrix.rebuild(self.rules, options);
        inner.adopt(self.rules);
        inner.restart();
        self.run(inner, open, Some(Remainder { row, tried: next - start }))?;
        Ok(true)
    }

    #[inline(always)]
    fn total(&self) -> Subtotal {
        Subtotal { count: self.goal.count, steps: self.meter.spent() }
    }
}
