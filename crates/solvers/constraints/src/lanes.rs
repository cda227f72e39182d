//! Sets of digits, one in each of sixteen lanes. Digit `d` is bit `d - 1`.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u16x16};

/// The nodes that are searched at once. It is the same at every vector level, and so is the search.
pub(crate) const LANES: usize = 16;

/// A set of digits, or a small number, in each lane.
pub(crate) type Lanes<S> = u16x16<S>;

/// Something that is true or false in each lane.
pub(crate) type Mask<S> = mask16x16<S>;

/// The digits from 1 to `size`.
#[inline(always)]
pub(crate) fn all_digits(size: usize) -> u16 {
    ((1u32 << size) - 1) as u16
}

/// What can be asked of each lane's set of digits.
pub(crate) trait DigitLanes<S: Simd>: Copy {
    fn is_empty(self) -> Mask<S>;
    /// Whether there is at most one digit.
    fn is_settled(self) -> Mask<S>;
    /// The set where `keep` holds, and the empty set elsewhere.
    fn only_if(self, keep: Mask<S>) -> Self;
    /// The set where `drop` does not hold, and the empty set elsewhere.
    fn unless(self, drop: Mask<S>) -> Self;
    /// The set if it has one digit, and otherwise the empty set.
    fn if_settled(self) -> Self;
    /// The set of the least digit.
    fn lowest(self) -> Self;
    /// The digits that exceed some digit of the set.
    fn above(self) -> Self;
    /// The digits that some digit of the set exceeds.
    fn below(self) -> Self;
    /// What is left of the set if any of `wanted` is in it, and otherwise the whole set.
    fn preferring(self, wanted: Self) -> Self;
    /// The digits that any lane has.
    fn union_of_lanes(self) -> u16;
}

impl<S: Simd> DigitLanes<S> for Lanes<S> {
    #[inline(always)]
    fn is_empty(self) -> Mask<S> {
        self.simd_eq(0)
    }

    #[inline(always)]
    fn is_settled(self) -> Mask<S> {
        (self & (self - 1)).is_empty()
    }

    #[inline(always)]
    fn only_if(self, keep: Mask<S>) -> Self {
        self & keep.to_vector().cast_unsigned()
    }

    #[inline(always)]
    fn unless(self, drop: Mask<S>) -> Self {
        self & !drop.to_vector().cast_unsigned()
    }

    #[inline(always)]
    fn if_settled(self) -> Self {
        self.only_if(self.is_settled())
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & !(self - 1)
    }

    #[inline(always)]
    fn above(self) -> Self {
        !(self ^ (self - 1))
    }

    #[inline(always)]
    fn below(self) -> Self {
        let mut below = self >> 1;
        for step in [1, 2, 4, 8] {
            below |= below >> step;
        }
        below
    }

    #[inline(always)]
    fn preferring(self, wanted: Self) -> Self {
        let found = self & wanted;
        found | self.only_if(found.is_empty())
    }

    #[inline(always)]
    fn union_of_lanes(self) -> u16 {
        let (low, high) = self.split();
        let eight = low | high;
        let four = eight | eight.slide::<4>(0);
        let two = four | four.slide::<2>(0);
        (two | two.slide::<1>(0))[0]
    }
}

/// The lanes that are in a set of them, ascending.
pub(crate) fn each(mut lanes: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (lanes != 0).then(|| lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lowest
    })
}
