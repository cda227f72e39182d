//! Nodes side by side in vectors, and arithmetic on their fields.
//!
//! Vector `w` holds word `w` of a different node in each lane. Cells that constrain each other
//! are then in the same lane, so deduction needs no shuffle and no branch.
//!
//! ```text
//!             lane 0     lane 1          lane 15
//!           +----------+----------+-   -+----------+
//! vector 0  | A word 0 | B word 0 | ... | P word 0 |
//! vector 1  | A word 1 | B word 1 | ... | P word 1 |
//!    ...
//! vector 27 | A word 27| B word 27| ... | P word 27|
//!           +----------+----------+-   -+----------+
//! ```
//!
//! Whatever touches a vector is `#[inline(always)]`, because only code inlined into a dispatched
//! function is compiled for its level.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use crate::logic::{nine, three};
use crate::node::{DIGITS, FIELD_WIDTH, GUARDS, ONES, PADDED_WORDS};

/// The same word of several nodes, one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Word<S: Simd>(pub(crate) S::u32s);

/// The three boxes of a stack, one in each field, by row and then column within the box.
pub(crate) type Stack<S> = [[Word<S>; 3]; 3];

/// Whole nodes, word by word.
pub(crate) struct Lanes<S: Simd>(pub(crate) [Word<S>; PADDED_WORDS]);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self([Word::splat(simd, 0); _])
    }

    /// A stack, numbered from the left.
    #[inline(always)]
    pub(crate) fn stack(&self, stack: usize) -> Stack<S> {
        nine!(|row, column| self.0[word_index(stack, row, column)])
    }

    #[inline(always)]
    pub(crate) fn set_stack(&mut self, stack: usize, words: &Stack<S>) {
        nine!(|row, column| self.0[word_index(stack, row, column)] = words[row][column]);
    }
}

/// The place in a node of a cell of a stack.
#[inline(always)]
pub(crate) const fn word_index(stack: usize, row: usize, column: usize) -> usize {
    9 * row + 3 * stack + column
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd> $name for Word<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
        operators!(@scalar $name $method);
    )*};
    (@scalar $name:ident $method:ident) => {
        impl<S: Simd> $name<u32> for Word<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: u32) -> Self {
                Self(self.0.$method(other))
            }
        }
    };
}

operators!(Add add, Sub sub, BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!(@scalar Shl shl);
operators!(@scalar Shr shr);

impl<S: Simd> Not for Word<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> Word<S> {
    /// The lanes of a vector.
    pub(crate) const LANES: usize = S::u32s::LEN;

    #[inline(always)]
    pub(crate) fn splat(simd: S, bits: u32) -> Self {
        Self(S::u32s::splat(simd, bits))
    }

    /// Each field without its lowest digit. Adding 511 takes one from a field and sets its guard,
    /// unless the field is empty.
    #[inline(always)]
    pub(crate) fn without_lowest(self) -> Self {
        self & (self + DIGITS)
    }

    /// The guard bit of each field that is not empty.
    #[inline(always)]
    pub(crate) fn guards(self) -> Self {
        (self + DIGITS) & GUARDS
    }

    /// The lowest bit of each field that is not empty.
    #[inline(always)]
    fn occupied(self) -> Self {
        (self + DIGITS) >> 9 & ONES
    }

    /// Each field as it is, or with every digit if it is empty. The guards are left dirty.
    #[inline(always)]
    pub(crate) fn or_every_digit(self) -> Self {
        self + DIGITS + self.occupied()
    }

    /// The fields that have at most one digit; the others are emptied.
    #[inline(always)]
    pub(crate) fn singles(self) -> Self {
        self & (self.without_lowest().occupied() + DIGITS)
    }

    /// The fields moved up by one band or two, round the top. The top two bits are left dirty.
    #[inline(always)]
    pub(crate) fn rotated(self, bands: u32) -> Self {
        self << (bands * FIELD_WIDTH) | self >> ((3 - bands) * FIELD_WIDTH)
    }

    /// The sum of the three fields, in the top one. The others are left dirty.
    #[inline(always)]
    pub(crate) fn summed_to_top(self) -> Self {
        Self(self.0 * ONES)
    }

    /// Minus one in each lane that is all zeros, and zero in the others.
    #[inline(always)]
    pub(crate) fn is_zero(self) -> Self {
        Self(self.0.simd_eq(0).to_vector().bitcast())
    }

    /// Minus one in each lane where the two are equal, and zero in the others.
    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> Self {
        Self(self.0.simd_eq(other.0).to_vector().bitcast())
    }

    /// The larger in each lane.
    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// A bit for each lane that is all zeros.
    #[inline(always)]
    pub(crate) fn zero_lanes(self) -> u64 {
        self.0.simd_eq(0).to_bitmask()
    }
}

/// The sum of three words.
#[inline(always)]
pub(crate) fn sum<S: Simd>([a, b, c]: [Word<S>; 3]) -> Word<S> {
    a + b + c
}
