//! Sets of cells.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A set of the cells of a grid up to 16x16, each of which has a number that fits a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellSet([u64; 4]);

impl CellSet {
    pub(crate) const EMPTY: Self = Self([0; _]);
    pub(crate) const ALL: Self = Self([!0; _]);

    #[inline(always)]
    pub(crate) fn only(cell: u8) -> Self {
        let bit = |word| u64::from(word == usize::from(cell / 64)) << (cell % 64);
        Self(std::array::from_fn(bit))
    }

    /// The set of some cells as a shape numbers them.
    #[inline]
    pub(crate) fn of(cells: &[u16]) -> Self {
        cells.iter().map(|&cell| cell as u8).collect()
    }

    /// The set that has these cells, 64 to a word.
    #[inline(always)]
    pub(crate) fn from_words(words: [u64; 4]) -> Self {
        Self(words)
    }

    #[inline(always)]
    pub(crate) fn contains(self, cell: u8) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub(crate) fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are two cells or more.
    #[inline]
    pub(crate) fn has_several(self) -> bool {
        let (any, shared) =
            self.0.iter().fold((0, 0), |(any, shared), word| (any | word, shared | any & word));
        shared | any & any.wrapping_sub(1) != 0
    }

    /// The cells, ascending.
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = u8> {
        // Two wide halves take fewer mispredicted branches than four words.
        let wide = |low: u64, high: u64| u128::from(high) << 64 | u128::from(low);
        let mut low = wide(self.0[0], self.0[1]);
        let mut high = wide(self.0[2], self.0[3]);
        std::iter::from_fn(move || {
            let (half, first) = if low != 0 { (&mut low, 0) } else { (&mut high, 128) };
            let cell = (*half != 0).then(|| first + half.trailing_zeros() as u8);
            *half &= half.wrapping_sub(1);
            cell
        })
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }
}

impl FromIterator<u8> for CellSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = u8>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | Self::only(cell))
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for CellSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitOrAssign for CellSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for CellSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
