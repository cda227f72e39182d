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
//! vector 26 | A word 26| B word 26| ... | P word 26|
//!           +----------+----------+-   -+----------+
//! ```
//!
//! Whatever touches a vector is `#[inline(always)]`, because only code inlined into a dispatched
//! function is compiled for its level.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use crate::node::{DIGITS, FIELD_WIDTH, GUARDS};

/// `[f(0), f(1), f(2)]`, written out. A loop might stay rolled, and a closure that is not inlined
/// is compiled without the vector instructions.
#[rustfmt::skip]
macro_rules! three {
    (|$i:ident| $item:expr) => {
        [{ let $i = 0; $item }, { let $i = 1; $item }, { let $i = 2; $item }]
    };
}

/// A value for each pair of indices below three.
macro_rules! nine {
    (|$i:ident, $j:ident| $item:expr) => {
        three!(|$i| three!(|$j| $item))
    };
}

pub(crate) use {nine, three};

/// The same word of several nodes, one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Word<S: Simd>(pub(crate) S::u32s);

/// The three boxes of a stack, one in each field, by row and then column within the box.
pub(crate) type Stack<S> = [[Word<S>; 3]; 3];

/// A whole grid: its stacks from left to right.
pub(crate) type Cells<S> = [Stack<S>; 3];

/// The place in a node of `cells[stack][row][column]`.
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
    pub(crate) fn occupied(self) -> Self {
        (self + DIGITS) & GUARDS
    }

    /// The guard bit of each field that is empty.
    #[inline(always)]
    pub(crate) fn vacant(self) -> Self {
        !(self + DIGITS) & GUARDS
    }

    /// For a word of guard bits alone: every digit in each field whose guard is set.
    #[inline(always)]
    pub(crate) fn digits_under_guards(self) -> Self {
        self - (self >> 9)
    }

    /// Every digit in each field that is not empty.
    #[inline(always)]
    pub(crate) fn flooded(self) -> Self {
        self.occupied().digits_under_guards()
    }

    /// In each field, the union of the other two. The top two bits are left dirty.
    #[inline(always)]
    pub(crate) fn other_bands(self) -> Self {
        let (one, two) = (FIELD_WIDTH, 2 * FIELD_WIDTH);
        self << one | self << two | self >> one | self >> two
    }

    /// The same for small numbers: in each field, the sum of the other two.
    #[inline(always)]
    pub(crate) fn sum_of_other_bands(self) -> Self {
        let (one, two) = (FIELD_WIDTH, 2 * FIELD_WIDTH);
        (self << one) + (self << two) + (self >> one) + (self >> two)
    }

    /// The fields that have at most one digit; the others are emptied.
    #[inline(always)]
    pub(crate) fn singles(self) -> Self {
        self & !self.without_lowest().flooded()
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

/// The union of three words.
#[inline(always)]
pub(crate) fn any<S: Simd>([a, b, c]: [Word<S>; 3]) -> Word<S> {
    a | b | c
}

/// The bits that all of three words have.
#[inline(always)]
pub(crate) fn all<S: Simd>([a, b, c]: [Word<S>; 3]) -> Word<S> {
    a & b & c
}

/// The bits that at least two of three words have.
#[inline(always)]
pub(crate) fn several<S: Simd>([a, b, c]: [Word<S>; 3]) -> Word<S> {
    a & b | (a | b) & c
}

/// The union of three words but for one.
#[inline(always)]
pub(crate) fn others<S: Simd>(words: [Word<S>; 3], own: usize) -> Word<S> {
    words[(own + 1) % 3] | words[(own + 2) % 3]
}

/// The sum of three words.
#[inline(always)]
pub(crate) fn sum<S: Simd>([a, b, c]: [Word<S>; 3]) -> Word<S> {
    a + b + c
}

/// A column of a stack.
#[inline(always)]
pub(crate) fn column<S: Simd>(stack: &Stack<S>, column: usize) -> [Word<S>; 3] {
    three!(|row| stack[row][column])
}

/// The union of a stack's words.
#[inline(always)]
pub(crate) fn any_of<S: Simd>(stack: Stack<S>) -> Word<S> {
    any(three!(|row| any(stack[row])))
}
