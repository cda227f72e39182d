//! Logic on threes of vectors, whatever their bits stand for.

use std::ops::{BitAnd, BitOr};

/// `[f(0), f(1), f(2)]`, written out. A loop might stay rolled, and a closure that is not inlined
/// is compiled without the vector instructions.
#[rustfmt::skip]
macro_rules! three {
    (|$i:ident| $item:expr) => {
        [{ let $i = 0; $item }, { let $i = 1; $item }, { let $i = 2; $item }]
    };
}

/// The same for four.
#[rustfmt::skip]
macro_rules! four {
    (|$i:ident| $item:expr) => {
        [{ let $i = 0; $item }, { let $i = 1; $item }, { let $i = 2; $item }, { let $i = 3; $item }]
    };
}

/// A value for each pair of indices below three.
macro_rules! nine {
    (|$i:ident, $j:ident| $item:expr) => {
        three!(|$i| three!(|$j| $item))
    };
}

pub(crate) use {four, nine, three};

/// A vector of bits.
pub(crate) trait Bits: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T>> Bits for T {}

/// The union of three vectors.
#[inline(always)]
pub(crate) fn any<T: Bits>([a, b, c]: [T; 3]) -> T {
    a | b | c
}

/// The bits that all of three vectors have.
#[inline(always)]
pub(crate) fn all<T: Bits>([a, b, c]: [T; 3]) -> T {
    a & b & c
}

/// The bits that at least two of three vectors have.
#[inline(always)]
pub(crate) fn several<T: Bits>([a, b, c]: [T; 3]) -> T {
    a & b | (a | b) & c
}

/// A column of three rows.
#[inline(always)]
pub(crate) fn column<T: Copy>(rows: &[[T; 3]; 3], column: usize) -> [T; 3] {
    three!(|row| rows[row][column])
}

/// The union of each row.
#[inline(always)]
pub(crate) fn across<T: Bits>(rows: &[[T; 3]; 3]) -> [T; 3] {
    three!(|r| any(rows[r]))
}

/// The union of each column.
#[inline(always)]
pub(crate) fn down<T: Bits>(rows: &[[T; 3]; 3]) -> [T; 3] {
    three!(|c| any(column(rows, c)))
}

/// The bits that at least two of nine vectors have.
#[inline(always)]
pub(crate) fn repeated<T: Bits>(rows: &[[T; 3]; 3]) -> T {
    any(three!(|r| several(rows[r]))) | several(across(rows))
}

/// What may lie in each [triad](crate::sweep) of a box, given the other two boxes of its band or
/// stack.
#[inline(always)]
pub(crate) fn left_open_by<T: Bits>([one, other]: [[T; 3]; 2]) -> [T; 3] {
    three!(|own| {
        let next = (own + 1) % 3;
        let last = (own + 2) % 3;
        one[next] & other[last] | one[last] & other[next]
    })
}
