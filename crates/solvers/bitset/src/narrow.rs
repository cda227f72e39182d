//! The search of a branch whose few items each have few options.
//!
//! Every item then gets one lane, with a bit for each of its own options, and the whole state is
//! a few vectors:
//!
//! ```text
//!              item 0     item 1     item 2
//! state      [ 0110 ]   [ 1000 ]   [ 0011 ]      the live options of each item
//! spared     [ 0100 ]   [ 0000 ]   [ 1011 ]      by one option, which holds item 1
//! ```
//!
//! Choosing an option is one AND, and a lane is its own list of candidates. Items and options keep
//! their order, so the choices and the steps are those of the general search.

use fearless_simd::{prelude::*, u32x16};
use sudex_cover::OptionId;

use crate::collector::{Collector, Stop};
use crate::conflicts::{Conflicts, OptionRows};
use crate::frame::Remainder;
use crate::line::{self, LANES, Line, WORD_BITS};
use crate::matrix::refill;

/// A set of items is one `u64`.
pub(crate) const MOST_ITEMS: u32 = u64::BITS;
pub(crate) const MOST_OPTIONS_EACH: u32 = u32::BITS;

const NO_LANE: u32 = u32::MAX;

/// The tables of one such search. They are rebuilt for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Narrow {
    /// The lines in a state.
    width: usize,
    /// The lane of each primary item that has one, by row.
    lanes: Vec<u32>,
    /// The state in which every option is live.
    whole: Vec<Line>,
    /// The option that each bit of a state stands for.
    bit_options: Vec<u16>,
    moves: Vec<Move>,
    /// For each option, the bits that choosing it leaves.
    spared: Vec<Line>,
    /// For each row, the bits of its options.
    rows: Vec<Line>,
}

#[derive(Clone, Copy, Debug)]
struct Move {
    option: OptionId,
    /// The lanes of the items that it covers.
    items: u64,
}

/// An item with candidates left to try, and the position before any of them.
#[derive(Clone, Copy)]
struct Fork<S: Simd, const WIDTH: usize> {
    state: [u32x16<S>; WIDTH],
    open: u64,
    depth: usize,
    lane: usize,
    untried: u32,
}

impl Narrow {
    /// Makes the tables for these options, which must be within the limits above.
    #[inline(always)]
    pub(crate) fn rebuild<S: Simd>(
        &mut self,
        simd: S,
        conflicts: &Conflicts,
        options: &[OptionRows],
    ) {
        self.assign_lanes(conflicts, options);
        let width = self.width;
        refill(&mut self.whole, width, Line::ZERO);
        refill(&mut self.rows, conflicts.row_count * width, Line::ZERO);
        refill(&mut self.spared, options.len() * width, Line::ZERO);
        self.bit_options.resize(width * LANES * WORD_BITS, 0);
        self.moves.clear();
        // At first `spared` holds each option's own bits.
        for (index, (&rule, own)) in (0..).zip(options.iter().zip(self.spared.chunks_mut(width))) {
            let mut items = 0;
            for &row in conflicts.split_rows(rule).0 {
                let lane = self.lanes[row as usize] as usize;
                let bit = lane * WORD_BITS + line::word(&self.whole, lane).trailing_ones() as usize;
                line::insert(&mut self.whole, bit);
                line::insert(own, bit);
                self.bit_options[bit] = index;
                items |= 1 << lane;
            }
            self.moves.push(Move { option: OptionId::new(rule.id as usize), items });
        }
        for (&rule, own) in options.iter().zip(self.spared.chunks(width)) {
            for &row in conflicts.rows(rule) {
                line::unite(simd, &mut self.rows[row as usize * width..][..width], own);
            }
        }
        conflicts.resolve_colours(&mut self.rows, width);
        for (&rule, spared) in options.iter().zip(self.spared.chunks_mut(width)) {
            spared.copy_from_slice(&self.whole);
            line::remove_rows(simd, spared, &self.rows, conflicts.rows(rule));
        }
    }

    fn assign_lanes(&mut self, conflicts: &Conflicts, options: &[OptionRows]) {
        refill(&mut self.lanes, conflicts.bounds.len(), NO_LANE);
        for &rule in options {
            conflicts.split_rows(rule).0.iter().for_each(|&row| self.lanes[row as usize] = 0);
        }
        let mut count = 0;
        for lane in self.lanes.iter_mut().filter(|lane| **lane != NO_LANE) {
            *lane = count;
            count += 1;
        }
        self.width = (count as usize).div_ceil(LANES);
    }

    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        &self,
        simd: S,
        Remainder { row, tried }: Remainder,
        solution: &mut Vec<OptionId>,
        collector: &mut Collector<'_, '_, '_>,
    ) -> Result<(), Stop> {
        let lane = self.lanes[row as usize] as usize;
        let untried = line::word(&self.whole, lane) >> tried << tried;
        match self.width {
            1 => self.run_at::<S, 1>(simd, lane, untried, solution, collector),
            2 => self.run_at::<S, 2>(simd, lane, untried, solution, collector),
            3 => self.run_at::<S, 3>(simd, lane, untried, solution, collector),
            _ => self.run_at::<S, 4>(simd, lane, untried, solution, collector),
        }
    }

    #[inline(always)]
    fn run_at<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        lane: usize,
        untried: u32,
        solution: &mut Vec<OptionId>,
        collector: &mut Collector<'_, '_, '_>,
    ) -> Result<(), Stop> {
        let spared = self.spared.as_chunks::<WIDTH>().0;
        let mut state = [u32x16::splat(simd, 0); WIDTH];
        for (vector, line) in state.iter_mut().zip(&self.whole) {
            *vector = line.load(simd);
        }
        let open = self.moves.iter().fold(0, |open, next| open | next.items);
        let mut fork = Fork { state, open, depth: solution.len(), lane, untried };
        // Each fork covers an item, so they nest no deeper than there are items.
        let mut waiting = [fork; MOST_ITEMS as usize];
        let mut count = 0;
        loop {
            let bit = fork.lane * WORD_BITS + fork.untried.trailing_zeros() as usize;
            fork.untried &= fork.untried - 1;
            if fork.untried != 0 {
                collector.meter.step()?;
                waiting[count] = fork;
                count += 1;
            }
            let index = usize::from(self.bit_options[bit]);
            for (vector, line) in fork.state.iter_mut().zip(&spared[index]) {
                *vector &= line.load(simd);
            }
            solution.push(self.moves[index].option);
            fork.open &= !self.moves[index].items;
            if empty_lanes(&fork.state) & fork.open == 0 {
                if fork.open != 0 {
                    fork.depth = solution.len();
                    fork.lane = fewest_options(fork.state, fork.open);
                    fork.untried = fork.state[fork.lane / LANES].as_slice()[fork.lane % LANES];
                    continue;
                }
                collector.accept(solution)?;
            }
            let Some(top) = count.checked_sub(1) else { return Ok(()) };
            (fork, count) = (waiting[top], top);
            solution.truncate(fork.depth);
        }
    }
}

#[inline(always)]
fn empty_lanes<S: Simd>(state: &[u32x16<S>]) -> u64 {
    let mut lanes = 0;
    for (index, vector) in state.iter().enumerate() {
        lanes |= vector.simd_eq(0).to_bitmask() << (index * LANES);
    }
    lanes
}

/// The first `open` lane to run dry when all lose an option in turn. None may be empty yet.
#[inline(always)]
fn fewest_options<S: Simd, const WIDTH: usize>(mut state: [u32x16<S>; WIDTH], open: u64) -> usize {
    loop {
        for vector in &mut state {
            *vector &= *vector - 1;
        }
        let dry = empty_lanes(&state) & open;
        if dry != 0 {
            return dry.trailing_zeros() as usize;
        }
    }
}
