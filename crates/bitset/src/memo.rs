//! Counts of subproblems that have been searched before.
//!
//! The live options determine all that happens below a branch, and different choices often leave
//! the same ones: think of two ways to tile the same part of a board. The table keeps whole sets
//! as keys, so a hit is never wrong. It also keeps the steps, so that a hit can be charged what
//! the search would have cost and nothing observable depends on what the table holds.

use fearless_simd::{prelude::*, u32x16};

use crate::line::{self, LANES, Line};
use crate::matrix::refill;

const FIRST_LINES: usize = 1 << 10;
/// 16 MiB of keys.
const MOST_LINES: usize = 1 << 18;
/// A table that does not pay sits out this many times as many branches as it was tried on.
const REST: usize = 16;

/// Odd multipliers, one for each lane.
const MIXERS: Line = {
    let (mut mixers, mut lane) = ([0x9e37_79b1_u32; LANES], 1);
    while lane < LANES {
        mixers[lane] = mixers[lane - 1].wrapping_mul(0x85eb_ca6b);
        lane += 1;
    }
    Line(mixers)
};

/// What searching a subproblem yields and costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subtotal {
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
pub struct Memo {
    slots: Vec<Slot>,
    keys: Vec<Line>,
    width: usize,
    /// The slots in use: a power of two, or zero before the first is filled.
    capacity: usize,
    generation: u64,
    /// Since the last review.
    stores: usize,
    hits: usize,
    /// Branches to let pass before the next look-up.
    resting: usize,
}

impl Memo {
    /// Forgets everything, for a matrix of this width.
    pub fn clear(&mut self, width: usize) {
        self.generation += 1;
        self.width = width;
        self.capacity = self.capacity.min(self.slots.len().min(self.keys.len() / width));
        self.capacity = self.capacity.checked_ilog2().map_or(0, |bits| 1 << bits);
    }

    /// The hash of a set, unless the table is resting.
    #[inline(always)]
    pub fn hash<S: Simd>(&mut self, simd: S, live: &[Line]) -> Option<u32> {
        if self.resting > 0 {
            self.resting -= 1;
            return None;
        }
        let mut lanes = u32x16::splat(simd, 0);
        for line in live {
            lanes ^= line.load(simd);
            lanes = (lanes ^ (lanes >> 15)) * MIXERS.load(simd);
        }
        Some((lanes ^ (lanes >> 16)).reduce_sum())
    }

    #[inline(always)]
    pub fn get<S: Simd>(&mut self, simd: S, hash: u32, live: &[Line]) -> Option<Subtotal> {
        let index = self.index(hash)?;
        let slot = self.slots[index];
        if slot.hash != hash || slot.generation != self.generation {
            return None;
        }
        let mut difference = u32x16::splat(simd, 0);
        for (key, line) in self.keys[index * live.len()..].iter().zip(live) {
            difference |= key.load(simd) ^ line.load(simd);
        }
        self.hits += 1;
        (line::nonzero_lanes(difference) == 0).then_some(slot.subtotal)
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u32, live: &[Line], subtotal: Subtotal) {
        self.stores += 1;
        if self.stores > self.capacity {
            self.review();
        }
        if let Some(index) = self.index(hash) {
            self.slots[index] = Slot { generation: self.generation, hash, subtotal };
            self.keys[index * live.len()..][..live.len()].copy_from_slice(live);
        }
    }

    #[inline(always)]
    fn index(&self, hash: u32) -> Option<usize> {
        self.capacity.checked_sub(1).map(|mask| hash as usize & mask)
    }

    /// Grows a table that is being hit, and rests one that is not.
    #[cold]
    fn review(&mut self) {
        let (stores, hits) = (std::mem::take(&mut self.stores), std::mem::take(&mut self.hits));
        if self.capacity == 0 {
            self.resize((FIRST_LINES / self.width).next_power_of_two());
        } else if hits * 16 < stores {
            self.resting = stores * REST;
        } else if self.capacity * 4 * self.width <= MOST_LINES {
            self.resize(self.capacity * 4);
        }
    }

    fn resize(&mut self, capacity: usize) {
        self.capacity = capacity;
        refill(&mut self.slots, capacity, Slot::default());
        self.keys.resize(capacity * self.width, Line::ZERO);
    }
}
