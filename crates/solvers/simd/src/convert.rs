//! From a puzzle to a node, and from a solved node to a grid.
//!
//! On easy puzzles these cost a third as much as deduction, so both are vector code.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, u8x16, u32x4, u32x16};
use sudex_board::{Grid, Puzzle};

use crate::Level;
use crate::logic::three;
use crate::node::{Cell, FIELD, FIELD_WIDTH, Node, PADDED_WORDS, SLACK, WORDS};

/// The words converted at a time. Two runs, which may overlap, cover a node.
const RUN: usize = 16;

impl Node {
    /// Whether the puzzle is classic 9x9, with givens or pencilmarks.
    #[inline(always)]
    pub(crate) fn can_hold(puzzle: &Puzzle) -> bool {
        puzzle.shape().is_classic()
    }

    /// Becomes the root of the search for a puzzle that a node [can hold](Self::can_hold).
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, puzzle: &Puzzle) {
        match puzzle.as_classic() {
            Some(givens) => self.load_givens(simd, givens),
            None => self.load_pencilmarks(puzzle),
        }
    }

    #[inline(always)]
    pub(crate) fn load_givens<S: Simd>(&mut self, simd: S, givens: &[u8; 81]) {
        write_run(simd, givens, 0, self);
        write_run(simd, givens, WORDS - RUN, self);
        self.0[SLACK] = 0;
    }

    fn load_pencilmarks(&mut self, puzzle: &Puzzle) {
        *self = Self::default();
        for cell in 0..81 {
            let Cell { word, shift } = Cell::at(cell);
            self.0[word] |= puzzle.candidates(cell).bits() << shift;
        }
    }

    /// The grid of a node in which every cell has one candidate.
    pub(crate) fn solution(&self, level: Level) -> Grid {
        let mut spelling = Spelling::BLANK;
        dispatch!(level.token(), simd => spelling.write(simd, self));
        Grid::from_9x9(*spelling.digits()).expect("a field has nine digits")
    }
}

/// By band, by byte of a word and then by a cell's digit: that byte's part of the cell's field.
const FIELD_BYTES: [[[u8; 16]; 4]; 3] = {
    let mut table = [[[0; 16]; 4]; 3];
    let mut entry = 0;
    while entry < 3 * 4 * 10 {
        let (band, byte, digit) = (entry / 40, entry / 10 % 4, entry % 10);
        let field = if digit == 0 { FIELD } else { 1 << (digit - 1) };
        table[band][byte][digit] = (field << (band as u32 * FIELD_WIDTH)).to_ne_bytes()[byte];
        entry += 1;
    }
    table
};

/// Writes the run of a root's words that begins with `first`. Each byte of them is looked up.
#[inline(always)]
fn write_run<S: Simd>(simd: S, givens: &[u8; 81], first: usize, node: &mut Node) {
    let bands = three!(|band| u8x16::from_slice(simd, &givens[band * WORDS + first..][..RUN]));
    let mut bytes = [u8x16::splat(simd, 0); 4];
    for (byte, vector) in bytes.iter_mut().enumerate() {
        three!(|band| if FIELD_BYTES[band][byte][0] != 0 {
            let table = u8x16::from_slice(simd, &FIELD_BYTES[band][byte]);
            *vector |= table.swizzle_dyn_within_blocks(bands[band]);
        });
    }
    let even = bytes[0].interleave(bytes[2]);
    let odd = bytes[1].interleave(bytes[3]);
    let (a, b) = even.0.interleave(odd.0);
    let (c, d) = even.1.interleave(odd.1);
    for (words, bytes) in node.0[first..][..RUN].chunks_exact_mut(4).zip([a, b, c, d]) {
        bytes.bitcast::<u32x4<S>>().store_slice(words);
    }
}

/// The digits of a solved node in reading order, and room for the padding of the last band.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling([u8; 2 * WORDS + PADDED_WORDS]);

impl Spelling {
    pub(crate) const BLANK: Self = Self([0; _]);

    #[inline(always)]
    pub(crate) fn write<S: Simd>(&mut self, simd: S, node: &Node) {
        let (low, high) = node.0.split_at(RUN);
        let low = u32x16::from_slice(simd, low);
        let high = u32x16::from_slice(simd, high);
        three!(|band| {
            let shift = band as u32 * FIELD_WIDTH;
            let both = exponents(low & FIELD << shift).narrow(exponents(high & FIELD << shift));
            let (low, high) = both.split();
            let digits = low.narrow(high) - (EXPONENT_OF_ONE + shift as u8 - 1);
            digits.store_slice(&mut self.0[band * WORDS..][..PADDED_WORDS]);
        });
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, digits: &[u8; 81]) {
        self.0[..81].copy_from_slice(digits);
    }

    #[inline(always)]
    pub(crate) fn digits(&self) -> &[u8; 81] {
        self.0.first_chunk().expect("three bands are 81 cells")
    }
}

const EXPONENT_OF_ONE: u8 = 127;

/// The exponent of each number as a float: a logarithm that every vector unit can take.
#[inline(always)]
fn exponents<S: Simd>(numbers: u32x16<S>) -> u32x16<S> {
    let floats: f32x16<S> = numbers.bitcast::<i32x16<S>>().to_float();
    floats.bitcast::<u32x16<S>>() >> (f32::MANTISSA_DIGITS - 1)
}
