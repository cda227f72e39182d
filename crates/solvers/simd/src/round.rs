//! A round: up to 64 nodes, taken through the vector code as many at a time as there are lanes.
//!
//! The size of a round is the same at every level, so nothing above this module depends on the
//! vector width.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;

use crate::choose::{Notes, Rank};
use crate::lanes::{Lanes, Word};
use crate::node::{Cell, Node, SLACK};
use crate::seats::{SEATS, Seats};
use crate::{choose, sweep, transpose};

/// Where a round of deduction has left its nodes. Each is in one set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    /// A contradiction has appeared.
    pub(crate) failed: Seats,
    /// Every cell has its digit.
    pub(crate) solved: Seats,
    /// The last sweep found nothing, or no more than the node's [slack](SLACK): time to guess.
    pub(crate) stalled: Seats,
    /// Another round may find more.
    pub(crate) moving: Seats,
}

/// What a [`Report`] is made of: a bit for each seat.
#[derive(Default)]
struct Findings {
    sound: u64,
    full: u64,
    still: u64,
}

impl Findings {
    #[inline(always)]
    fn report(self, Seats(taken): Seats) -> Report {
        let Self { sound, full, still } = self;
        Report {
            failed: Seats(taken & !sound),
            solved: Seats(taken & sound & full),
            stalled: Seats(taken & sound & !full & still),
            moving: Seats(taken & sound & !full & !still),
        }
    }
}

/// Where deduction has left a node on its own.
#[derive(Clone, Copy)]
pub(crate) enum Settled {
    Failed,
    Solved,
    /// With its [best cell](Round::choice), and any [second](Round::second_choice).
    Stalled(Cell, Option<Cell>),
}

/// The vectors that rounds work in. Making them anew for each would cost 2% of a search.
pub(crate) struct Scratch<S: Simd> {
    simd: S,
    lanes: Lanes<S>,
    notes: Notes<S>,
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { simd, lanes: Lanes::new(simd), notes: Notes::new(simd) }
    }

    /// Takes the first `count` nodes through rounds of their own, each until it is no longer moving.
    #[inline(always)]
    pub(crate) fn settle(&mut self, nodes: &mut [Node; 2], count: usize) -> [Settled; 2] {
        transpose::load_two(self.simd, nodes, &mut self.lanes);
        let mut settled = [Settled::Failed; 2];
        let mut moving = Seats::first(count);
        while !moving.is_empty() {
            let mut findings = Findings::default();
            self.deduce(0, &mut findings);
            let report = findings.report(moving);
            for lane in report.solved.iter() {
                transpose::store_one(&self.lanes, lane, &mut nodes[lane]);
                settled[lane] = Settled::Solved;
            }
            if !report.stalled.is_empty() {
                let [first, second] = choose::best_ranks(self.simd, &self.lanes, &mut self.notes);
                for lane in report.stalled.iter() {
                    transpose::store_one(&self.lanes, lane, &mut nodes[lane]);
                    let cell = Rank(first.0[lane]).cell();
                    settled[lane] = Settled::Stalled(cell, Rank(second.0[lane]).open_cell());
                }
            }
            moving = report.moving;
        }
        settled
    }

    /// Sweeps the lanes, whose seats begin with `start`.
    #[inline(always)]
    fn deduce(&mut self, start: usize, findings: &mut Findings) {
        let survey = sweep::deduce(self.simd, &mut self.lanes);
        let slack = self.lanes.0[SLACK];
        findings.sound |= survey.contradictions().zero_lanes() << start;
        findings.full |= survey.open.zero_lanes() << start;
        findings.still |= (survey.changes.max(slack) ^ slack).zero_lanes() << start;
    }
}

/// The nodes of a round, by seat.
#[derive(Debug)]
pub(crate) struct Round {
    nodes: [Node; SEATS],
    /// The ranks of the two cells last chosen for each node, in the order of their seats.
    ranks: [[u32; SEATS]; 2],
}

impl Default for Round {
    fn default() -> Self {
        Self { nodes: [Node::default(); SEATS], ranks: [[0; SEATS]; 2] }
    }
}

impl Round {
    /// Moves the last nodes of `open` to the first seats, and returns how many.
    #[inline(always)]
    pub(crate) fn seat_last(&mut self, open: &mut Vec<Node>) -> usize {
        let count = open.len().min(SEATS);
        let left = open.len() - count;
        self.nodes[..count].copy_from_slice(&open[left..]);
        open.truncate(left);
        count
    }

    /// Sweeps the nodes in the first `count` seats. Any others that share their vector are swept
    /// too, and left out of the report.
    #[inline(always)]
    pub(crate) fn deduce<S: Simd>(&mut self, scratch: &mut Scratch<S>, count: usize) -> Report {
        let mut findings = Findings::default();
        let groups = self.nodes.chunks_exact_mut(Word::<S>::LANES);
        for (start, nodes) in (0..count).step_by(Word::<S>::LANES).zip(groups) {
            transpose::load(scratch.simd, |lane| &nodes[lane], &mut scratch.lanes);
            scratch.deduce(start, &mut findings);
            transpose::store(scratch.simd, &scratch.lanes, nodes);
        }
        findings.report(Seats::first(count))
    }

    /// Chooses the cells to guess in for each of these seats. Their nodes must have an open cell.
    #[inline(always)]
    pub(crate) fn choose<S: Simd>(&mut self, scratch: &mut Scratch<S>, Seats(mut rest): Seats) {
        let &mut Scratch { simd, ref mut lanes, ref mut notes } = scratch;
        for turn in (0..Seats(rest).len()).step_by(Word::<S>::LANES) {
            // Once the set is used up, the remaining lanes take the last seat.
            let mut group = [0; transpose::MAX_LANES];
            for seat in &mut group[..Word::<S>::LANES] {
                *seat = (rest | 1 << (SEATS - 1)).trailing_zeros() as usize;
                rest &= rest.wrapping_sub(1);
            }
            transpose::load(simd, |lane| &self[group[lane]], lanes);
            let [first, second] = choose::best_ranks(simd, lanes, notes);
            first.0.store_slice(&mut self.ranks[0][turn..][..Word::<S>::LANES]);
            second.0.store_slice(&mut self.ranks[1][turn..][..Word::<S>::LANES]);
        }
    }

    /// The best cell of one of the seats last [chosen](Self::choose) for, counting from the lowest.
    #[inline(always)]
    pub(crate) fn choice(&self, turn: usize) -> Cell {
        Rank(self.ranks[0][turn % SEATS]).cell()
    }

    /// Its best cell in another band and another stack, if any is open.
    #[inline(always)]
    pub(crate) fn second_choice(&self, turn: usize) -> Option<Cell> {
        Rank(self.ranks[1][turn % SEATS]).open_cell()
    }
}

// Taking the remainder spares a bounds check.
impl Index<usize> for Round {
    type Output = Node;
    #[inline(always)]
    fn index(&self, seat: usize) -> &Node {
        &self.nodes[seat % SEATS]
    }
}

impl IndexMut<usize> for Round {
    #[inline(always)]
    fn index_mut(&mut self, seat: usize) -> &mut Node {
        &mut self.nodes[seat % SEATS]
    }
}
