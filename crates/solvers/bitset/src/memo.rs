//! Counts of subproblems that have been searched before.
//!
//! The state at a branch determines all that happens below it, and different choices often leave
//! the same state: think of two ways to tile the same part of a board. The table keeps whole states
//! as keys, so a hit is never wrong. It also keeps the steps, so that a hit can be charged what
//! the search would have cost and nothing observable depends on what the table holds.

use fearless_simd::{prelude::*, u32x16};

use crate::line::{self, LANES, Line};
use crate::matrix::refill;

/// The keys of a new table, of one that fits in a core's cache, and of the largest: 16 MiB.
const FIRST_LINES: usize = 1 << 8;
const CACHED_LINES: usize = 1 << 12;
const MOST_LINES: usize = 1 << 18;
/// The steps that a table must spare for each total that it stores, to be used at all and to
/// outgrow the cache.
const WORTH_USING: u64 = 1;
const WORTH_CACHE_MISSES: u64 = 2;
/// A table that does not pay sits out this many times as many branches as it was tried on.
const REST: usize = 16;

/// Odd multipliers, one for each lane.
const MIXERS: Line = {
    let mut mixers = [0x9e37_79b1_u32; LANES];
    let mut lane = 1;
    while lane < LANES {
        mixers[lane] = mixers[lane - 1].wrapping_mul(0x85eb_ca6b);
        lane += 1;
    }
    Line(mixers)
};

/// What searching a subproblem yields and costs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Subtotal {
    pub count: u64,
    pub steps: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// The slot is empty unless this is the table's generation.
    generation: u64,
    hash: u32,
    subtotal: Subtotal,
}

/// A table in which each key has one slot, and the newest key wins it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo {
    slots: Vec<Slot>,
    keys: Vec<Line>,
    width: usize,
    /// The slots in use: a power of two, or zero before the first is filled.
    capacity: usize,
    generation: u64,
    /// The totals stored and the steps spared since the last review.
    stores: usize,
    spared: u64,
    /// Whether the last review found the table not worth using.
    disappointed: bool,
    /// Branches to let pass before the next look-up.
    resting: usize,
}

impl Memo {
    /// An empty table for keys of this many lines.
    pub(crate) fn new(width: usize) -> Self {
        Self { width, generation: 1, ..Self::default() }
    }

    /// Forgets everything, and takes keys of this many lines from now on.
    pub(crate) fn clear(&mut self, width: usize) {
        self.generation += 1;
        self.width = width;
        self.capacity = self.capacity.min(self.keys.len().min(CACHED_LINES) / width);
        self.capacity = self.capacity.checked_ilog2().map_or(0, |bits| 1 << bits);
    }

    /// Whether the table has been worth using, as far as is known.
    pub(crate) fn is_paying(&self) -> bool {
        !self.disappointed
    }

    /// Whether the table has given up for a while.
    pub(crate) fn is_resting(&self) -> bool {
        self.resting > 0
    }

    /// Counts branches that were searched without a look-up towards the rest.
    pub(crate) fn rest_through(&mut self, branches: u64) {
        self.resting -= (self.resting as u64).min(branches) as usize;
    }

    /// The hash of a state, unless the table is resting.
    #[inline(always)]
    pub(crate) fn hash<S: Simd>(&mut self, simd: S, state: &[Line]) -> Option<u32> {
        if self.resting > 0 {
            self.resting -= 1;
            return None;
        }
        let mut lanes = u32x16::splat(simd, 0);
        for line in state {
            lanes ^= line.load(simd);
            lanes = (lanes ^ (lanes >> 15)) * MIXERS.load(simd);
        }
        Some((lanes ^ (lanes >> 16)).reduce_sum())
    }

    #[inline(always)]
    pub(crate) fn get<S: Simd>(&mut self, simd: S, hash: u32, state: &[Line]) -> Option<Subtotal> {
        let index = self.index(hash)?;
        let slot = self.slots[index];
        if slot.hash != hash || slot.generation != self.generation {
            return None;
        }
        let mut difference = u32x16::splat(simd, 0);
        for (key, line) in self.keys[index * state.len()..].iter().zip(state) {
            difference |= key.load(simd) ^ line.load(simd);
        }
        self.spared = self.spared.saturating_add(slot.subtotal.steps);
        (line::nonzero_lanes(difference) == 0).then_some(slot.subtotal)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, hash: u32, state: &[Line], subtotal: Subtotal) {
        debug_assert_eq!(state.len(), self.width);
        self.stores += 1;
        if self.stores > self.capacity {
            self.review();
        }
        if let Some(index) = self.index(hash) {
            self.slots[index] = Slot { generation: self.generation, hash, subtotal };
            self.keys[index * state.len()..][..state.len()].copy_from_slice(state);
        }
    }

    #[inline(always)]
    fn index(&self, hash: u32) -> Option<usize> {
        self.capacity.checked_sub(1).map(|mask| hash as usize & mask)
    }

    /// Grows or rests the table, by what it has spared since it was last filled.
    #[cold]
    fn review(&mut self) {
        let stores = std::mem::take(&mut self.stores);
        let spared = std::mem::take(&mut self.spared);
        let gain = spared / stores as u64;
        self.disappointed = self.capacity > 0 && gain < WORTH_USING;
        let most_lines = if gain >= WORTH_CACHE_MISSES { MOST_LINES } else { CACHED_LINES };
        if self.capacity == 0 {
            self.resize((FIRST_LINES / self.width).next_power_of_two());
        } else if self.capacity * 4 * self.width <= most_lines {
            self.resize(self.capacity * 4);
        } else if self.disappointed {
            self.resting = stores * REST;
        }
    }

    fn resize(&mut self, capacity: usize) {
        self.capacity = capacity;
        refill(&mut self.slots, capacity, Slot::default());
        self.keys.resize(capacity * self.width, Line::ZERO);
    }
}
