//! The search for problems with multiplicities.
//!
//! An item may take several options, so each branch has two ways: with the first live option of
//! the tightest item, and then without it.

use fearless_simd::{prelude::*, u32x16};
use sudex_cover::OptionId;

use crate::collector::{Collector, Recall, Stop, Ticket};
use crate::conflicts::Conflicts;
use crate::line::{self, LANES, Line};
use crate::matrix::Matrix;
use crate::memo::Memo;

/// A matrix and the stacks of the search in it.
#[derive(Clone, Debug)]
pub(crate) struct Bounded {
    matrix: Matrix,
    memo: Memo,
    /// The set of live options, and then for the item in each lane how many more it has room for.
    state: Vec<Line>,
    start: Vec<Line>,
    /// How far the lower bound of the item in each lane lies below its upper bound.
    slack: Vec<Line>,
    branches: Vec<Branch>,
    /// The state at each branch.
    saved: Vec<Line>,
    /// Scratch: the live options of the item in each lane.
    counts: Vec<Line>,
}

#[derive(Clone, Copy, Debug)]
struct Branch {
    /// The option guessed, until the search goes on without it.
    guess: Option<usize>,
    /// The length of the solution before it.
    depth: usize,
    ticket: Option<Ticket>,
}

enum Choice {
    Solved,
    DeadEnd,
    /// The item in this lane needs all of its options.
    Forced(usize),
    Guess(usize),
}

impl Bounded {
    pub(crate) fn new(conflicts: &Conflicts) -> Self {
        let mut matrix = Matrix::default();
        matrix.rebuild(conflicts, conflicts.options.iter().copied());
        let blank = vec![Line::ZERO; matrix.block_count()];
        let mut live = vec![Line::ZERO; matrix.width];
        line::fill(&mut live, matrix.options.len());
        let mut room = blank.clone();
        let mut slack = blank.clone();
        for (lane, &row) in matrix.lane_rows.iter().enumerate() {
            let bounds = conflicts.bounds[row as usize];
            *line::word_mut(&mut room, lane) = bounds.upper;
            *line::word_mut(&mut slack, lane) = bounds.upper - bounds.lower;
        }
        let start = [live, room].concat();
        let memo = Memo::new(start.len());
        let (branches, saved) = Default::default();
        Self { matrix, memo, state: start.clone(), start, slack, branches, saved, counts: blank }
    }

    /// Drops all that earlier searches have remembered.
    pub(crate) fn forget(&mut self) {
        self.memo = Memo::new(self.start.len());
    }

    /// Starts afresh with these distinct options chosen and those excluded; `false` if they
    /// conflict.
    #[inline(always)]
    pub(crate) fn enter<S: Simd>(
        &mut self,
        simd: S,
        conflicts: &Conflicts,
        forced: &[OptionId],
        excluded: &[OptionId],
    ) -> bool {
        self.branches.clear();
        self.saved.clear();
        self.state.copy_from_slice(&self.start);
        excluded.iter().for_each(|option| line::remove(&mut self.state, option.index()));
        for option in forced {
            if !line::contains(&self.state, option.index()) {
                return false;
            }
            self.take(simd, conflicts, option.index());
        }
        true
    }

    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        &mut self,
        simd: S,
        conflicts: &Conflicts,
        solution: &mut Vec<OptionId>,
        collector: &mut Collector<'_, '_, '_>,
    ) -> Result<(), Stop> {
        loop {
            let go_on = match self.choose(simd) {
                Choice::Solved => collector.accept(solution).map(|()| false)?,
                Choice::DeadEnd => false,
                Choice::Forced(lane) => {
                    self.take_first(simd, conflicts, lane, line::word(&self.counts, lane), solution)
                }
                Choice::Guess(lane) => match collector.recall(simd, &mut self.memo, &self.state)? {
                    Recall::Known => false,
                    Recall::Unknown(ticket) => {
                        collector.meter.step()?;
                        let guess = self.first_live(simd, lane);
                        let depth = solution.len();
                        self.branches.push(Branch { guess, depth, ticket });
                        self.saved.extend_from_slice(&self.state);
                        self.take_first(simd, conflicts, lane, 1, solution)
                    }
                },
            };
            if !go_on && !self.backtrack(solution, collector) {
                return Ok(());
            }
        }
    }

    /// Goes back to the deepest guess and rules it out; `false` if there is none.
    #[inline(always)]
    fn backtrack(
        &mut self,
        solution: &mut Vec<OptionId>,
        collector: &Collector<'_, '_, '_>,
    ) -> bool {
        while let Some(branch) = self.branches.last_mut() {
            let start = self.saved.len() - self.state.len();
            if let Some(guess) = branch.guess.take() {
                solution.truncate(branch.depth);
                self.state.copy_from_slice(&self.saved[start..]);
                line::remove(&mut self.state, guess);
                return true;
            }
            if let Some(ticket) = branch.ticket {
                collector.remember(&mut self.memo, ticket, &self.saved[start..]);
            }
            self.branches.pop();
            self.saved.truncate(start);
        }
        false
    }

    #[inline(always)]
    fn first_live<S: Simd>(&self, simd: S, lane: usize) -> Option<usize> {
        let matrix = &self.matrix;
        line::first_common(simd, matrix.row(matrix.lane_rows[lane], matrix.width), &self.state)
    }

    /// Takes this many options of the item in a lane; `false` if it runs out of them.
    #[inline(always)]
    fn take_first<S: Simd>(
        &mut self,
        simd: S,
        conflicts: &Conflicts,
        lane: usize,
        options: u32,
        solution: &mut Vec<OptionId>,
    ) -> bool {
        for _ in 0..options {
            let Some(option) = self.first_live(simd, lane) else { return false };
            solution.push(OptionId::new(option));
            self.take(simd, conflicts, option);
        }
        true
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, conflicts: &Conflicts, option: usize) {
        let matrix = &self.matrix;
        let (live, rooms) = self.state.split_at_mut(matrix.width);
        let (primary, secondary) = conflicts.split_rows(conflicts.options[option]);
        debug_assert!(line::contains(live, option), "a dead option was taken");
        line::remove(live, option);
        for &row in primary {
            let room = line::word_mut(rooms, matrix.lanes[row as usize] as usize);
            *room -= 1;
            if *room == 0 {
                matrix.rule_out(simd, &[row], live);
            }
        }
        matrix.rule_out(simd, secondary, live);
    }

    /// An item that needs `n` more of its `len` options has `len + 1 - n` ways to go on. Ties go
    /// to the item with less slack, then to the one that needs more.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S) -> Choice {
        let (live, rooms) = self.state.split_at(self.matrix.width);
        self.matrix.count(simd, live, &mut self.counts);
        // A key is an item's ways, two bits for each tie-break, and its lane. All but the lane
        // saturate, which leaves the ways exact at least up to 254.
        let lane_bits = self.matrix.lane_bits();
        let most_ways = (u32::MAX >> (lane_bits + 4)) - 1;
        let mut lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let finished = u32x16::splat(simd, u32::MAX);
        let mut least = finished;
        for ((len, room), slack) in self.counts.iter().zip(rooms).zip(&self.slack) {
            let len = len.load(simd);
            let room = room.load(simd);
            let slack = slack.load(simd).min(room);
            let need = room - slack;
            let ways = ((len + 1).max(need) - need).min(most_ways);
            let key = (ways << 4 | slack.min(3) << 2 | (need.min(3) ^ 3)) << lane_bits | lanes;
            least = least.min((len | need).simd_eq(0).select(finished, key));
            lanes += LANES as u32;
        }
        let key = least.reduce_min();
        let lane = (key & ((1 << lane_bits) - 1)) as usize;
        match key >> (lane_bits + 4) {
            _ if key == u32::MAX => Choice::Solved,
            0 => Choice::DeadEnd,
            1 => Choice::Forced(lane),
            _ => Choice::Guess(lane),
        }
    }
}
