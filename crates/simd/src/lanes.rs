//! Nodes side by side in vectors, and arithmetic on their fields.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use crate::node::{DIGITS, FIELD_WIDTH, GUARDS, Node, WORDS};

/// The lanes of the widest vector.
pub(crate) const MAX_LANES: usize = 16;

/// `[f(0), f(1), f(2)]`, written out. A loop might stay rolled, and a closure that is not inlined
/// is compiled without the vector instructions.
macro_rules! three {
    (|$i:ident| $item:expr) => {
        [
            {
                let $i = 0;
                $item
            },
            {
                let $i = 1;
                $item
            },
            {
                let $i = 2;
                $item
            },
        ]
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

/// The words of several nodes, by stack, then row within the band, then column within the stack.
/// So `cells[stack]` is three boxes, one in each field.
pub(crate) type Cells<S> = [[[Word<S>; 3]; 3]; 3];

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

    /// Each field without its lowest digit.
    #[inline(always)]
    pub(crate) fn without_lowest(self) -> Self {
        self & (self + DIGITS)
    }

    /// The guard bit of each field that is not empty.
    #[inline(always)]
    pub(crate) fn occupied(self) -> Self {
        (self + DIGITS) & GUARDS
    }

    /// Every digit in each field that is not empty.
    #[inline(always)]
    pub(crate) fn flooded(self) -> Self {
        let guards = self.occupied();
        guards - (guards >> 9)
    }

    /// In each field, the union of the other two. The top two bits are left dirty.
    #[inline(always)]
    pub(crate) fn other_bands(self) -> Self {
        let (one, two) = (FIELD_WIDTH, 2 * FIELD_WIDTH);
        self << one | self << two | self >> one | self >> two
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

/// Puts one of the first nodes in each lane.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, nodes: &[Node]) -> Cells<S> {
    let lanes = Word::<S>::LANES;
    let nodes = &nodes[..lanes];
    let mut words = [S::u32s::splat(simd, 0); 32];
    for block in 0..WORDS.div_ceil(lanes) {
        let mut square = [words[0]; MAX_LANES];
        for lane in 0..lanes {
            square[lane] = S::u32s::from_slice(simd, &nodes[lane].0[block * lanes..][..lanes]);
        }
        words[block * lanes..][..lanes].copy_from_slice(&transpose::<S>(square)[..lanes]);
    }
    three!(|stack| nine!(|row, column| Word(words[word_index(stack, row, column)])))
}

/// Writes each lane back to its node.
#[inline(always)]
pub(crate) fn store<S: Simd>(simd: S, cells: &Cells<S>, nodes: &mut [Node]) {
    let lanes = Word::<S>::LANES;
    let nodes = &mut nodes[..lanes];
    let mut words = [S::u32s::splat(simd, 0); 32];
    three!(|stack| nine!(|row, column| {
        words[word_index(stack, row, column)] = cells[stack][row][column].0
    }));
    for block in 0..WORDS.div_ceil(lanes) {
        let mut square = [words[0]; MAX_LANES];
        square[..lanes].copy_from_slice(&words[block * lanes..][..lanes]);
        let square = transpose::<S>(square);
        for lane in 0..lanes {
            square[lane].store_slice(&mut nodes[lane].0[block * lanes..][..lanes]);
        }
    }
}

/// Transposes as many vectors as a vector has lanes, by perfect shuffles.
#[inline(always)]
fn transpose<S: Simd>(mut square: [S::u32s; MAX_LANES]) -> [S::u32s; MAX_LANES] {
    let half = Word::<S>::LANES / 2;
    for _ in 0..Word::<S>::LANES.ilog2() {
        let before = square;
        for i in 0..half {
            (square[2 * i], square[2 * i + 1]) = before[i].interleave(before[i + half]);
        }
    }
    square
}
