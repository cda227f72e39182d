//! Bitsets as slices of cache lines.
//!
//! Whatever takes a `Simd` token is always inlined, so that it is compiled for the token's level.

use fearless_simd::{prelude::*, u32x16};

/// The words in a line, which are also the lanes of a vector.
pub(crate) const LANES: usize = 16;
pub(crate) const WORD_BITS: usize = u32::BITS as usize;
pub(crate) const LINE_BITS: usize = LANES * WORD_BITS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Line(pub [u32; LANES]);

impl Line {
    pub(crate) const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, vector: u32x16<S>) {
        vector.store_slice(&mut self.0);
    }
}

/// The lines of a set of this many members. Even an empty set has one.
pub(crate) fn lines_for(members: usize) -> usize {
    members.div_ceil(LINE_BITS).max(1)
}

#[inline(always)]
pub(crate) fn word(set: &[Line], index: usize) -> u32 {
    set[index / LANES].0[index % LANES]
}

#[inline(always)]
pub(crate) fn word_mut(set: &mut [Line], index: usize) -> &mut u32 {
    &mut set[index / LANES].0[index % LANES]
}

#[inline(always)]
pub(crate) fn contains(set: &[Line], member: usize) -> bool {
    word(set, member / WORD_BITS) >> (member % WORD_BITS) & 1 != 0
}

#[inline(always)]
pub(crate) fn insert(set: &mut [Line], member: usize) {
    *word_mut(set, member / WORD_BITS) |= 1 << (member % WORD_BITS);
}

#[inline(always)]
pub(crate) fn remove(set: &mut [Line], member: usize) {
    *word_mut(set, member / WORD_BITS) &= !(1 << (member % WORD_BITS));
}

/// Makes the set hold just the numbers below `members`.
pub(crate) fn fill(set: &mut [Line], members: usize) {
    for (index, word) in set.iter_mut().flat_map(|line| &mut line.0).enumerate() {
        let bits = members.saturating_sub(index * WORD_BITS).min(WORD_BITS);
        *word = !u32::MAX.unbounded_shl(bits as u32);
    }
}

#[inline(always)]
pub(crate) fn len<S: Simd>(simd: S, set: &[Line]) -> usize {
    let mut counts = u32x16::splat(simd, 0);
    for line in set {
        counts += line.load(simd).count_ones();
    }
    counts.reduce_sum() as usize
}

#[inline(always)]
pub(crate) fn intersect<S: Simd>(simd: S, set: &mut [Line], other: &[Line]) {
    for (line, other) in set.iter_mut().zip(other) {
        line.store(line.load(simd) & other.load(simd));
    }
}

#[inline(always)]
pub(crate) fn unite<S: Simd>(simd: S, set: &mut [Line], other: &[Line]) {
    for (line, other) in set.iter_mut().zip(other) {
        line.store(line.load(simd) | other.load(simd));
    }
}

/// Removes the members of these `rows` of a table, whose rows are as long as the set.
#[inline(always)]
pub(crate) fn remove_rows<S: Simd>(simd: S, set: &mut [Line], table: &[Line], rows: &[u32]) {
    let width = set.len();
    for (index, line) in set.iter_mut().enumerate() {
        let mut left = line.load(simd);
        for &row in rows {
            left &= !table[row as usize * width + index].load(simd);
        }
        line.store(left);
    }
}

/// Appends the members that two sets share, ascending.
#[inline(always)]
pub(crate) fn list_common<S: Simd>(simd: S, left: &[Line], right: &[Line], members: &mut Vec<u32>) {
    for_common(simd, left, right, |member| members.push(member as u32));
}

/// Calls `each` with the members that two sets share, ascending.
#[inline(always)]
pub(crate) fn for_common<S: Simd>(
    simd: S,
    left: &[Line],
    right: &[Line],
    mut each: impl FnMut(usize),
) {
    for (index, (left, right)) in left.iter().zip(right).enumerate() {
        let mut words = nonzero_lanes(left.load(simd) & right.load(simd));
        let mut bits = 0;
        // One loop for words and bits alike has one exit to mispredict, not one for each word.
        while words != 0 {
            let lane = words.trailing_zeros() as usize % LANES;
            bits = std::hint::select_unpredictable(bits == 0, left.0[lane] & right.0[lane], bits);
            each(index * LINE_BITS + lane * WORD_BITS + bits.trailing_zeros() as usize);
            bits &= bits - 1;
            words &= words - u32::from(bits == 0);
        }
    }
}

#[inline(always)]
pub(crate) fn nonzero_lanes<S: Simd>(vector: u32x16<S>) -> u32 {
    !vector.simd_eq(0).to_bitmask() as u32 & ((1 << LANES) - 1)
}

/// The least member that two sets share.
#[inline(always)]
pub(crate) fn first_common<S: Simd>(simd: S, left: &[Line], right: &[Line]) -> Option<usize> {
    for (index, (left, right)) in left.iter().zip(right).enumerate() {
        let lane = nonzero_lanes(left.load(simd) & right.load(simd)).trailing_zeros() as usize;
        if lane < LANES {
            let bit = (left.0[lane] & right.0[lane]).trailing_zeros() as usize;
            return Some(index * LINE_BITS + lane * WORD_BITS + bit);
        }
    }
    None
}
