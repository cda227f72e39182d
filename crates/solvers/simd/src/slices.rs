//! A block of grids cut into *slices*: vectors that hold one bit of each grid.
//!
//! A digit has four bits, so a cell has four slices. Getting them is a transposition, done by
//! exchanging the bits within bytes and then the bytes within the halves of vectors.

#![expect(clippy::needless_range_loop, reason = "the loops run across the arrays' order")]

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u16x16};

use crate::logic::four;
use crate::transpose::interleaved;

/// The grids of a block.
pub(crate) const BLOCK: usize = 256;

/// Bit `grid % 8` of byte `grid / 8` belongs to each grid.
pub(crate) type Slice<S> = u8x32<S>;

/// A slice in memory.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Stored([u8; BLOCK / 8]);

impl Stored {
    pub(crate) const NONE: Self = Self([0; _]);

    #[inline(always)]
    pub(crate) fn get<S: Simd>(&self, simd: S) -> Slice<S> {
        Slice::simd_from(simd, self.0)
    }

    #[inline(always)]
    pub(crate) fn of<S: Simd>(slice: Slice<S>) -> Self {
        Self(slice.into())
    }

    #[inline(always)]
    pub(crate) fn has(&self, grid: usize) -> bool {
        self.0[grid / 8] >> (grid % 8) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> u32 {
        self.0.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes).count_ones()).sum()
    }
}

/// The digits of a block, by cell and then by bit.
pub(crate) type Digits = [[Stored; 4]; 81];

/// The cells that are transposed at a time, and the first of each such run. The last two overlap.
const RUN: usize = 16;
const RUNS: [usize; 6] = [0, 16, 32, 48, 64, 81 - RUN];

/// The low half of a slice has the grids below this.
const HALF: usize = BLOCK / 2;

/// Cuts grids into slices. A byte that is no digit does no harm to the other grids.
#[inline(always)]
pub(crate) fn cut<S: Simd>(simd: S, grids: &[&[u8; 81]; BLOCK], digits: &mut Digits) {
    let mut squares = [[Slice::splat(simd, 0); RUN]; 4];
    for first in RUNS {
        for byte in 0..RUN {
            let bits = exchange_bits(four!(|i| {
                let low = both_halves(simd, grids, 8 * byte + i, first);
                low | shifted_up(both_halves(simd, grids, 8 * byte + 4 + i, first), 4)
            }));
            four!(|bit| squares[bit][byte] = bits[bit]);
        }
        for (bit, square) in squares.iter_mut().enumerate() {
            exchange_bytes(square);
            for (cell, &slice) in digits[first..][..RUN].iter_mut().zip(&*square) {
                cell[bit] = Stored::of(slice);
            }
        }
    }
}

/// The reverse of [`cut`].
#[inline(always)]
pub(crate) fn join<S: Simd>(simd: S, digits: &Digits, grids: &mut [[u8; 81]; BLOCK]) {
    let mut squares = [[Slice::splat(simd, 0); RUN]; 4];
    for first in RUNS {
        for (bit, square) in squares.iter_mut().enumerate() {
            for (slice, cell) in square.iter_mut().zip(&digits[first..][..RUN]) {
                *slice = cell[bit].get(simd);
            }
            exchange_bytes(square);
        }
        for byte in 0..RUN {
            let pairs = exchange_bits(four!(|bit| squares[bit][byte]));
            four!(|i| {
                store_halves(pairs[i] & 15, grids, 8 * byte + i, first);
                store_halves(shifted_down(pairs[i], 4) & 15, grids, 8 * byte + 4 + i, first);
            });
        }
    }
}

#[inline(always)]
fn both_halves<S: Simd>(
    simd: S,
    grids: &[&[u8; 81]; BLOCK],
    grid: usize,
    first: usize,
) -> u8x32<S> {
    let low = u8x16::from_slice(simd, &grids[grid][first..][..RUN]);
    low.combine(u8x16::from_slice(simd, &grids[grid + HALF][first..][..RUN])).min(15)
}

#[inline(always)]
fn store_halves<S: Simd>(runs: u8x32<S>, grids: &mut [[u8; 81]; BLOCK], grid: usize, first: usize) {
    let (low, high) = runs.split();
    low.store_slice(&mut grids[grid][first..][..RUN]);
    high.store_slice(&mut grids[grid + HALF][first..][..RUN]);
}

/// Within each half of a byte, bit `i` of vector `j` changes places with bit `j` of vector `i`.
#[inline(always)]
fn exchange_bits<S: Simd>([a, b, c, d]: [u8x32<S>; 4]) -> [u8x32<S>; 4] {
    let (a, b) = exchanged(a, b, 1, 0b0101_0101);
    let (c, d) = exchanged(c, d, 1, 0b0101_0101);
    let (a, c) = exchanged(a, c, 2, 0b0011_0011);
    let (b, d) = exchanged(b, d, 2, 0b0011_0011);
    [a, b, c, d]
}

/// Exchanges these bits of `high` for those of `low` that are `distance` above them.
#[inline(always)]
fn exchanged<S: Simd>(
    low: u8x32<S>,
    high: u8x32<S>,
    distance: u32,
    bits: u8,
) -> (u8x32<S>, u8x32<S>) {
    let differences = (shifted_down(low, distance) ^ high) & bits;
    (low ^ shifted_up(differences, distance), high ^ differences)
}

/// Within each half, byte `i` of vector `j` changes places with byte `j` of vector `i`.
///
/// Two perfect shuffles are done on four vectors at a time, so that those stay in registers.
#[inline(always)]
fn exchange_bytes<S: Simd>(square: &mut [u8x32<S>; RUN]) {
    for _ in 0..2 {
        let before = *square;
        four!(|i| {
            let [ac_low, ac_high] = interleaved(before[i], before[i + 8]);
            let [bd_low, bd_high] = interleaved(before[i + 4], before[i + 12]);
            [square[4 * i], square[4 * i + 1]] = interleaved(ac_low, bd_low);
            [square[4 * i + 2], square[4 * i + 3]] = interleaved(ac_high, bd_high);
        });
    }
}

/// x86 cannot shift single bytes. Bits may cross into the next one, where callers mask them.
#[inline(always)]
fn shifted_up<S: Simd>(bytes: u8x32<S>, distance: u32) -> u8x32<S> {
    (bytes.bitcast::<u16x16<S>>() << distance).bitcast()
}

#[inline(always)]
fn shifted_down<S: Simd>(bytes: u8x32<S>, distance: u32) -> u8x32<S> {
    (bytes.bitcast::<u16x16<S>>() >> distance).bitcast()
}
