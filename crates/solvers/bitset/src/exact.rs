//! The search for problems in which every primary item is covered exactly once.
//!
//! Deep in the tree most options are dead, and counting them is wasted. A branch that has proved
//! costly is therefore moved into a *frame* of its own, with a matrix of its live options alone.
//! One with few items and few options for each goes to the [narrow](crate::narrow) search instead.
//! Options and items keep their order there, so no choice depends on where that happens.

use fearless_simd::{prelude::*, u32x16};
use sudex_cover::OptionId;

use crate::collector::{Collector, Recall, Stop, Ticket};
use crate::conflicts::{Conflicts, OptionRows};
use crate::frame::{Branch, Frame, Remainder, Scan};
use crate::line::{self, Line};
use crate::matrix::Matrix;
use crate::narrow::{self, Narrow};

/// A frame is made only for a branch that has at most this share of the options left.
const SHRINKAGE: usize = 2;
/// A new frame starts with an empty memo, so one that pays is kept up to this many tiles.
const MEMO_TILES: usize = 64;
/// With more open items than this, a poor branch costs so much that it pays to choose with care,
/// and to move into a smaller matrix at once.
const MANY_OPEN: u32 = 256;
/// The scans after which a branch has cost about as much as the tables of a narrow search.
const NARROW_PATIENCE: u64 = 32;
/// The `WIDTH` of code that takes the width from the matrix.
const ANY_WIDTH: usize = 0;

/// What all the frames of one search share.
pub(crate) struct Descent<'a, 'g, 'm, 'v, S> {
    pub simd: S,
    pub conflicts: &'a Conflicts,
    pub collector: &'a mut Collector<'g, 'm, 'v>,
    pub solution: &'a mut Vec<OptionId>,
    pub scans: u64,
}

impl<S: Simd> Descent<'_, '_, '_, '_, S> {
    /// Searches from a frame's first position. Frames at least halve, so they nest only as deep
    /// as the logarithm of the options.
    pub(crate) fn run(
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
    pub(crate) fn descend(
        &mut self,
        frame: &mut Frame,
        width: usize,
        mut open: u32,
    ) -> Result<(), Stop> {
        while open > 0 {
            self.scans += 1;
            match frame.scan(self.simd, width, open) {
                Scan::Forced if self.take_forced(frame, width, &mut open) => {}
                Scan::Forced | Scan::DeadEnd => return Ok(()),
                Scan::Choose { row, ways } => {
                    return self.reach_branch(frame, width, row, ways, open);
                }
            }
        }
        self.collector.accept(self.solution)
    }

    /// Takes every option that is the last of some item; `false` if two of them conflict.
    #[inline(always)]
    fn take_forced(&mut self, frame: &mut Frame, width: usize, open: &mut u32) -> bool {
        let Frame { matrix, sets, branches, census, forced, .. } = frame;
        let live = &mut sets[branches.len() * width..][..width];
        let forced = &mut forced[..width];
        forced.fill(Line::ZERO);
        matrix.rows_counting(
            self.simd,
            census.counts(),
            1,
            #[inline(always)]
            |row| line::unite(self.simd, forced, matrix.row(row, width)),
        );
        line::intersect(self.simd, forced, live);
        let mut consistent = true;
        line::for_common(
            self.simd,
            forced,
            forced,
            #[inline(always)]
            |option| {
                consistent &= line::contains(live, option);
                *open = open.wrapping_sub(self.take(matrix, live, option as u32));
            },
        );
        consistent
    }

    /// Adds an option to the solution, and returns the number of items that it closes.
    #[inline(always)]
    fn take(&mut self, matrix: &Matrix, live: &mut [Line], option: u32) -> u32 {
        let rule = matrix.options[option as usize];
        self.solution.push(OptionId::new(rule.id as usize));
        matrix.rule_out(self.simd, self.conflicts.rows(rule), live);
        rule.primaries
    }

    /// Starts a branch, unless it is only to be counted and its total is known.
    #[inline(always)]
    fn reach_branch(
        &mut self,
        frame: &mut Frame,
        width: usize,
        mut row: u32,
        ways: u32,
        open: u32,
    ) -> Result<(), Stop> {
        let live = &frame.sets[frame.branches.len() * width..][..width];
        let Recall::Unknown(ticket) = self.collector.recall(self.simd, &mut frame.memo, live)?
        else {
            return Ok(());
        };
        if ways == 2 && open > MANY_OPEN {
            let matrix = &frame.matrix;
            let counts = frame.census.counts();
            row = frame.pairs.best(self.simd, self.conflicts, matrix, live, counts).unwrap_or(row);
        }
        self.push_branch(frame, width, row, open, ticket);
        Ok(())
    }

    #[inline(always)]
    fn push_branch(
        &mut self,
        frame: &mut Frame,
        width: usize,
        row: u32,
        open: u32,
        ticket: Option<Ticket>,
    ) {
        let start = frame.candidates.len() as u32;
        let level = frame.branches.len();
        let live = &frame.sets[level * width..][..width];
        line::list_common(self.simd, frame.matrix.row(row, width), live, &mut frame.candidates);
        debug_assert!(frame.candidates.len() > start as usize, "the counts are out of date");
        let depth = self.solution.len() as u32;
        let scans = self.scans;
        frame.branches.push(Branch { row, start, next: start, open, depth, scans, ticket });
        frame.census.save(level);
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
            if left == 0
                || self.finish_narrowly(frame, width, level)?
                || self.finish_in_new_frame(frame, width, level)?
            {
                self.pop_branch(frame, width, level);
                continue;
            }
            self.collector.meter.spend((left > 1).into())?;
            let branch = &mut frame.branches[level];
            if branch.next > branch.start {
                frame.census.restore(level);
            }
            let option = frame.candidates[branch.next as usize];
            branch.next += 1;
            let (before, live) = frame.sets[level * width..][..2 * width].split_at_mut(width);
            live.copy_from_slice(before);
            debug_assert!(line::contains(live, option as usize), "a dead option is a candidate");
            *open = branch.open - self.take(&frame.matrix, live, option);
            return Ok(true);
        }
        Ok(false)
    }

    #[inline(always)]
    fn pop_branch(&mut self, frame: &mut Frame, width: usize, level: usize) {
        let Branch { start, ticket, .. } = frame.branches[level];
        frame.branches.truncate(level);
        frame.candidates.truncate(start as usize);
        if let Some(ticket) = ticket {
            self.collector.remember(&mut frame.memo, ticket, &frame.sets[level * width..][..width]);
        }
    }

    /// Hands the rest of the deepest branch to the [narrow](crate::narrow) search, if it has proved
    /// costly and is within that search's limits.
    #[inline(always)]
    fn finish_narrowly(
        &mut self,
        frame: &mut Frame,
        width: usize,
        level: usize,
    ) -> Result<bool, Stop> {
        let Branch { row, start, next, open, scans, .. } = frame.branches[level];
        if self.scans - scans <= NARROW_PATIENCE
            || open > narrow::MOST_ITEMS
            || (self.collector.visitor.is_none() && !frame.memo.is_resting())
        {
            return Ok(false);
        }
        let Frame { matrix, sets, census, survivors, narrow, memo, .. } = frame;
        let live = &sets[level * width..][..width];
        let mut most = u32x16::splat(self.simd, 0);
        census.update(self.simd, matrix, live);
        for line in census.counts() {
            most = most.max(line.load(self.simd));
        }
        if most.reduce_max() > narrow::MOST_OPTIONS_EACH {
            return Ok(false);
        }
        matrix.list_live(self.simd, live, survivors);
        let before = self.collector.meter.spent();
        self.run_narrow(narrow, survivors, Remainder { row, tried: next - start })?;
        memo.rest_through(self.collector.meter.spent() - before);
        Ok(true)
    }

    /// Kept out of line, so that its loop has the registers to itself.
    #[inline(never)]
    fn run_narrow(
        &mut self,
        narrow: &mut Narrow,
        options: &[OptionRows],
        rest: Remainder,
    ) -> Result<(), Stop> {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                narrow.rebuild(self.simd, self.conflicts, options);
                narrow.run(self.simd, rest, self.solution, self.collector)
            },
        )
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
        if self.scans - scans <= frame.patience && open <= MANY_OPEN {
            return Ok(false);
        }
        let live = &frame.sets[level * width..][..width];
        let remembers = self.collector.visitor.is_none() && frame.memo.is_paying();
        if (remembers && frame.matrix.tile_count() <= MEMO_TILES)
            || line::len(self.simd, live) * SHRINKAGE > frame.matrix.options.len()
        {
            return Ok(false);
        }
        frame.matrix.list_live(self.simd, live, &mut frame.survivors);
        let inner = frame.inner.get_or_insert_default();
        inner.rebuild(self.conflicts, frame.survivors.iter().copied());
        self.run(inner, open, Some(Remainder { row, tried: next - start }))?;
        Ok(true)
    }
}
