//! From a puzzle to a node, and from a solved node to a grid.
//!
//! On easy puzzles these cost a third as much as deduction, so both are vector code.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, u8x16, u32x16};
use sudex_board::{Grid, Puzzle};

use crate::Level;
use crate::lanes::three;
use crate::node::{Cell, FIELD, FIELD_WIDTH, Node, ONES, PADDED_WORDS, SLACK, WORDS};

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
        let Some(givens) = puzzle.as_classic() else { return self.load_pencilmarks(puzzle) };
        candidates(simd, givens, 0).store_slice(&mut self.0[..RUN]);
        candidates(simd, givens, WORDS - RUN).store_slice(&mut self.0[WORDS - RUN..WORDS]);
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
        let mut grid = Grid::BLANK_9X9;
        dispatch!(level.token(), simd => spelling.write(simd, self));
        spelling.copy_to(&mut grid);
        grid
    }
}

/// The run of a root's words that begins with `first`.
#[inline(always)]
fn candidates<S: Simd>(simd: S, givens: &[u8; 81], first: usize) -> u32x16<S> {
    let [top, middle, bottom] = three!(|band| {
        let (low, high) = u8x16::from_slice(simd, &givens[band * WORDS + first..][..RUN]).widen();
        let (low, high) = low.combine(high).widen();
        u32x16::splat(simd, 1 << (band as u32 * FIELD_WIDTH)) << low.combine(high)
    });
    // So far each digit's bit is one place too high, and a blank has the lowest bit of its field.
    let bits = top | middle | bottom;
    (bits + (bits & ONES) * (2 * FIELD - 1)) >> 1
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
    pub(crate) fn copy_to(&self, grid: &mut Grid) {
        let cells = self.0.first_chunk().expect("three bands are 81 cells");
        grid.set_9x9(cells).expect("a field has nine digits");
    }
}

const EXPONENT_OF_ONE: u8 = 127;

/// The exponent of each number as a float: a logarithm that every vector unit can take.
#[inline(always)]
fn exponents<S: Simd>(numbers: u32x16<S>) -> u32x16<S> {
    let floats: f32x16<S> = numbers.bitcast::<i32x16<S>>().to_float();
    floats.bitcast::<u32x16<S>>() >> (f32::MANTISSA_DIGITS - 1)
}
