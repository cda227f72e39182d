//! A round: up to 64 nodes, taken through the vector code as many at a time as there are lanes.
//!
//! The size of a round is the same at every level, so nothing above this module depends on the
//! vector width.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;

use crate::choose::{Notes, Rank};
use crate::lanes::{Lanes, Word};
use crate::node::{Cell, Node, SLACK};
use crate::{choose, sweep, transpose};

/// The nodes of a full round.
pub(crate) const SEATS: usize = 64;

/// A set of a round's seats. It iterates in ascending order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seats(u64);

impl Seats {
    pub(crate) const NONE: Self = Self(0);

    /// The seats below `count`.
    #[inline(always)]
    pub(crate) fn first(count: usize) -> Self {
        Self(!u64::MAX.unbounded_shl(count as u32))
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, seat: usize) {
        self.0 |= 1 << seat;
    }

    /// Takes no branch.
    #[inline(always)]
    pub(crate) fn insert_if(&mut self, seat: usize, condition: bool) {
        self.0 |= u64::from(condition) << seat;
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(crate) fn count_below(self, seat: usize) -> usize {
        Self(self.0 & Self::first(seat).0).len()
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            lowest
        })
    }

    /// Removes the highest seat.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        let seat = self.0.checked_ilog2()?;
        self.0 ^= 1 << seat;
        Some(seat as usize)
    }
}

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
    /// Moves the last nodes of `open` to the first seats, and returns how many: at most `most`.
    #[inline(always)]
    pub(crate) fn seat_last(&mut self, open: &mut Vec<Node>, most: usize) -> usize {
        let count = open.len().min(most);
        let left = open.len() - count;
        self.nodes[..count].copy_from_slice(&open[left..]);
        open.truncate(left);
        count
    }

    /// Sweeps the nodes in the first `count` seats. Any others that share their vector are swept
    /// too, and left out of the report.
    #[inline(always)]
    pub(crate) fn deduce<S: Simd>(&mut self, scratch: &mut Scratch<S>, count: usize) -> Report {
        let (mut sound, mut full, mut still) = (0, 0, 0);
        let (simd, lanes) = (scratch.simd, &mut scratch.lanes);
        let groups = self.nodes.chunks_exact_mut(Word::<S>::LANES);
        for (start, nodes) in (0..count).step_by(Word::<S>::LANES).zip(groups) {
            // A node that is alone need not be transposed.
            match count {
                1 => transpose::load_one(simd, &nodes[0], lanes),
                _ => transpose::load(simd, |lane| &nodes[lane], lanes),
            }
            let (survey, slack) = (sweep::deduce(simd, lanes), lanes.0[SLACK]);
            sound |= survey.contradictions().zero_lanes() << start;
            full |= survey.open.zero_lanes() << start;
            still |= (survey.changes.max(slack) ^ slack).zero_lanes() << start;
            match count {
                1 => transpose::store_one(lanes, &mut nodes[0]),
                _ => transpose::store(simd, lanes, nodes),
            }
        }
        let Seats(taken) = Seats::first(count);
        Report {
            failed: Seats(taken & !sound),
            solved: Seats(taken & sound & full),
            stalled: Seats(taken & sound & !full & still),
            moving: Seats(taken & sound & !full & !still),
        }
    }

    /// Chooses the cells to guess in for each of these seats. Their nodes must have an open cell.
    #[inline(always)]
    pub(crate) fn choose<S: Simd>(&mut self, scratch: &mut Scratch<S>, Seats(mut rest): Seats) {
        let &mut Scratch { simd, ref mut lanes, ref mut notes } = scratch;
        for turn in (0..Seats(rest).len()).step_by(Word::<S>::LANES) {
            let is_alone = rest.is_power_of_two();
            // Once the set is used up, the remaining lanes take the last seat.
            let mut group = [0; transpose::MAX_LANES];
            for seat in &mut group[..Word::<S>::LANES] {
                *seat = (rest | 1 << (SEATS - 1)).trailing_zeros() as usize;
                rest &= rest.wrapping_sub(1);
            }
            match is_alone {
                true => transpose::load_one(simd, &self[group[0]], lanes),
                false => transpose::load(simd, |lane| &self[group[lane]], lanes),
            }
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
        let rank = Rank(self.ranks[1][turn % SEATS]);
        rank.is_open().then(|| rank.cell())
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
