//! Sets of lanes. A lane is one bit of every vector, and holds one case.

use std::array;
use std::ops::BitOr;

/// With more lanes than these words have, the candidates would not fit the fastest cache.
pub(crate) const WORDS: usize = 4;

/// Any set of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Lanes(pub(crate) [u64; WORDS]);

/// A set of lanes within one word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) word: usize,
    pub(crate) bits: u64,
}

impl Lanes {
    pub(crate) const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    pub(crate) fn insert(&mut self, run: Run) {
        self.0[run.word % WORDS] |= run.bits;
    }

    /// Those of a run's lanes that are in the set.
    #[inline(always)]
    pub(crate) fn among(&self, run: Run) -> u64 {
        self.0[run.word % WORDS] & run.bits
    }

    #[inline(always)]
    pub(crate) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
