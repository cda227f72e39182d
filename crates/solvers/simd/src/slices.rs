//! A block of grids cut into *slices*: vectors that hold one bit of each grid.
//!
//! A digit has four bits, so a cell has four slices. Getting them is a transposition, done by
//! exchanging the bits within bytes and then the bytes within each 16-byte part of the vectors.

#![expect(clippy::needless_range_loop, reason = "the loops run across the arrays' order")]

use fearless_simd::prelude::*;

use crate::logic::four;
use crate::transpose::shuffled_twice;

/// Bit `grid % 8` of byte `grid / 8` belongs to each grid.
pub(crate) type Slice<S> = <S as Simd>::u8s;

/// The grids of a block at the widest level. Narrower ones use the first places of such arrays.
pub(crate) const MAX_BLOCK: usize = 512;
const MAX_BYTES: usize = MAX_BLOCK / 8;

/// The grids of a block.
pub(crate) const fn block_len<S: Simd>() -> usize {
    8 * Slice::<S>::LEN
}

/// Some grids of a block, for code that knows no vectors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Places([u8; MAX_BYTES]);

impl Places {
    pub(crate) const NONE: Self = Self([0; _]);

    #[inline(always)]
    pub(crate) fn of<S: Simd>(slice: Slice<S>) -> Self {
        let mut places = Self::NONE;
        slice.store_slice(&mut places.0[..Slice::<S>::LEN]);
        places
    }

    #[inline(always)]
    pub(crate) fn has(&self, grid: usize) -> bool {
        self.0[grid / 8] >> (grid % 8) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        let words = self.0.as_chunks().0.iter();
        words.map(|&bytes| u64::from_ne_bytes(bytes).count_ones() as usize).sum()
    }
}

/// The digits of a block, by cell and then by bit.
pub(crate) type Digits<S> = [[Slice<S>; 4]; 81];

/// The cells that are transposed at a time, and the first of each such run. The last two overlap.
const RUN: usize = 16;
const RUNS: [usize; 6] = [0, 16, 32, 48, 64, 81 - RUN];

/// The grids in each 16-byte part of a slice.
const PART: usize = 8 * RUN;

/// Cuts grids into slices. A byte that is no digit does no harm to the other grids.
#[inline(always)]
pub(crate) fn cut<S: Simd>(simd: S, grids: &[&[u8; 81]; MAX_BLOCK], digits: &mut Digits<S>) {
    let mut squares = [[Slice::<S>::splat(simd, 0); RUN]; 4];
    for first in RUNS {
        for byte in 0..RUN {
            let bits = exchange_bits::<S>(four!(|i| {
                let low = load_runs(simd, grids, 8 * byte + i, first);
                low | shifted_up::<S>(load_runs(simd, grids, 8 * byte + 4 + i, first), 4)
            }));
            four!(|bit| squares[bit][byte] = bits[bit]);
        }
        for (bit, square) in squares.iter_mut().enumerate() {
            exchange_bytes::<S>(square);
            for (cell, &slice) in digits[first..][..RUN].iter_mut().zip(&*square) {
                cell[bit] = slice;
            }
        }
    }
}

/// The reverse of [`cut`].
#[inline(always)]
pub(crate) fn join<S: Simd>(simd: S, digits: &Digits<S>, grids: &mut [[u8; 81]; MAX_BLOCK]) {
    let mut squares = [[Slice::<S>::splat(simd, 0); RUN]; 4];
    for first in RUNS {
        for (bit, square) in squares.iter_mut().enumerate() {
            for (slice, cell) in square.iter_mut().zip(&digits[first..][..RUN]) {
                *slice = cell[bit];
            }
            exchange_bytes::<S>(square);
        }
        for byte in 0..RUN {
            let pairs = exchange_bits::<S>(four!(|bit| squares[bit][byte]));
            four!(|i| {
                store_runs::<S>(pairs[i] & 15, grids, 8 * byte + i, first);
                store_runs::<S>(
                    shifted_down::<S>(pairs[i], 4) & 15,
                    grids,
                    8 * byte + 4 + i,
                    first,
                );
            });
        }
    }
}

/// A run of the grid that has this place in each part.
#[inline(always)]
fn load_runs<S: Simd>(
    simd: S,
    grids: &[&[u8; 81]; MAX_BLOCK],
    place: usize,
    first: usize,
) -> Slice<S> {
    let mut runs = Slice::<S>::splat(simd, 0);
    for (part, run) in runs.as_mut_slice().chunks_exact_mut(RUN).enumerate() {
        run.copy_from_slice(&grids[PART * part + place][first..][..RUN]);
    }
    runs.min(15)
}

#[inline(always)]
fn store_runs<S: Simd>(
    runs: Slice<S>,
    grids: &mut [[u8; 81]; MAX_BLOCK],
    place: usize,
    first: usize,
) {
    for (part, run) in runs.as_slice().chunks_exact(RUN).enumerate() {
        grids[PART * part + place][first..][..RUN].copy_from_slice(run);
    }
}

/// Within each half of a byte, bit `i` of vector `j` changes places with bit `j` of vector `i`.
#[inline(always)]
fn exchange_bits<S: Simd>([a, b, c, d]: [Slice<S>; 4]) -> [Slice<S>; 4] {
    let (a, b) = exchanged::<S>(a, b, 1, 0b0101_0101);
    let (c, d) = exchanged::<S>(c, d, 1, 0b0101_0101);
    let (a, c) = exchanged::<S>(a, c, 2, 0b0011_0011);
    let (b, d) = exchanged::<S>(b, d, 2, 0b0011_0011);
    [a, b, c, d]
}

/// Exchanges these bits of `high` for those of `low` that are `distance` above them.
#[inline(always)]
fn exchanged<S: Simd>(
    low: Slice<S>,
    high: Slice<S>,
    distance: u32,
    bits: u8,
) -> (Slice<S>, Slice<S>) {
    let differences = (shifted_down::<S>(low, distance) ^ high) & bits;
    (low ^ shifted_up::<S>(differences, distance), high ^ differences)
}

/// Within each part, byte `i` of vector `j` changes places with byte `j` of vector `i`.
///
/// Two perfect shuffles are done on four vectors at a time, so that those stay in registers.
#[inline(always)]
fn exchange_bytes<S: Simd>(square: &mut [Slice<S>; RUN]) {
    for _ in 0..2 {
        let before = *square;
        four!(|i| {
            let shuffled = shuffled_twice(four!(|j| before[i + 4 * j]));
            square[4 * i..][..4].copy_from_slice(&shuffled);
        });
    }
}

/// x86 cannot shift single bytes. Bits may cross into the next one, where callers mask them.
#[inline(always)]
fn shifted_up<S: Simd>(bytes: Slice<S>, distance: u32) -> Slice<S> {
    (bytes.bitcast::<S::u16s>() << distance).bitcast()
}

#[inline(always)]
fn shifted_down<S: Simd>(bytes: Slice<S>, distance: u32) -> Slice<S> {
    (bytes.bitcast::<S::u16s>() >> distance).bitcast()
}
