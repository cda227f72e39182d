//! The givens of new cases, turned from a grid for each lane into lanes for each cell.

use std::mem;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use crate::deduce::Lanes;

/// A grid is read as three runs of cells, which start at these. The last two overlap.
const RUN: usize = 32;
const STARTS: [usize; 3] = [0, RUN, 81 - RUN];

/// The runs of a grid, once for each of a digit's four bits.
const COLUMNS: usize = 4 * STARTS.len() * RUN;

/// It has a row for each *group*: the eight lanes of one byte of a vector. An entry holds those of
/// them whose given has a certain bit in a certain cell. Narrow vectors leave the last rows unused.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Matrix([[u8; COLUMNS]; 64]);

#[derive(Debug)]
pub(crate) struct Givens {
    by_group: Box<Matrix>,
    /// The last transpose, in which each vector is a column.
    by_cell: Box<Matrix>,
}

impl Givens {
    pub(crate) fn new() -> Self {
        let none = Box::new(Matrix([[0; _]; _]));
        Self { by_group: none.clone(), by_cell: none }
    }

    /// Gives some lanes of a word, which have no givens yet, those of a grid.
    #[inline(always)]
    pub(crate) fn insert<S: Simd>(&mut self, simd: S, grid: &[u8; 81], word: usize, lanes: u64) {
        let mut rest = lanes.to_le();
        while rest != 0 {
            let byte = rest.trailing_zeros() as usize / 8;
            let members = u8x32::splat(simd, (rest >> (8 * byte)) as u8);
            rest &= !(0xff << (8 * byte));
            let row = self.by_group.0[8 * word + byte].as_chunks_mut::<RUN>().0;
            for (run, start) in STARTS.into_iter().enumerate() {
                let digits = u8x32::from_slice(simd, &grid[start..][..RUN]).min(15);
                for bit in 0..4 {
                    let entries = &mut row[bit * STARTS.len() + run];
                    let lacks_bit: u8x32<S> = (digits & 1 << bit).simd_eq(0).to_vector().bitcast();
                    *entries = (u8x32::simd_from(simd, *entries) | members & !lacks_bit).into();
                }
            }
        }
    }

    /// Makes what was inserted ready to be [read](Self::bits), and room for more.
    #[inline(always)]
    pub(crate) fn transpose<S: Simd>(&mut self, simd: S) {
        // A matrix of 2^n rows is transposed by n perfect shuffles.
        let rows = S::u8s::LEN;
        for _ in 0..rows.ilog2() {
            shuffle(simd, &self.by_group.0[..rows], &mut self.by_cell.0[..rows]);
            mem::swap(&mut self.by_group, &mut self.by_cell);
        }
        mem::swap(&mut self.by_group, &mut self.by_cell);
        self.by_group.0[..rows].fill([0; _]);
    }

    /// For each bit of a digit, the lanes in which the given of a cell has it.
    #[inline(always)]
    pub(crate) fn bits<S: Simd>(&self, simd: S, cell: usize) -> [Lanes<S>; 4] {
        let len = S::u8s::LEN;
        let run = cell / RUN;
        let mut bits = [Lanes::<S>::splat(simd, 0); 4];
        for (bit, lanes) in bits.iter_mut().enumerate() {
            let column = RUN * (bit * STARTS.len() + run) + cell - STARTS[run];
            let bytes = &self.by_cell.0.as_flattened()[len * column..][..len];
            *lanes = S::u8s::from_slice(simd, bytes).bitcast();
        }
        bits
    }
}

/// Takes a byte from each half of some rows in turn.
#[inline(always)]
fn shuffle<S: Simd>(simd: S, from: &[[u8; COLUMNS]], to: &mut [[u8; COLUMNS]]) {
    let len = S::u8s::LEN;
    let (first, second) = from.split_at(from.len() / 2);
    let pairs = first.as_flattened().chunks_exact(len).zip(second.as_flattened().chunks_exact(len));
    for ((first, second), to) in pairs.zip(to.as_flattened_mut().chunks_exact_mut(2 * len)) {
        let first = S::u8s::from_slice(simd, first);
        let (low, high) = first.interleave(S::u8s::from_slice(simd, second));
        low.store_slice(&mut to[..len]);
        high.store_slice(&mut to[len..]);
    }
}
