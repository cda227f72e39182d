//! From puzzles and guesses to the candidates of each case.

use std::mem;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use sudex_board::{Guess, Puzzle};

use crate::deduce::count;
use crate::lanes::{Lanes, Run, WORDS};

/// What is stated of the new case in each lane, by cell and then by digit.
#[derive(Debug)]
pub(crate) struct Cases {
    /// The lanes in which a given or a guess puts the digit in the cell. Each word has a table of
    /// its own, so that a puzzle touches little memory. Blanks go under 0, which is never read: that
    /// is quicker than passing them over.
    placed: [[[u64; 10]; 81]; WORDS],
    /// The lanes in which a guess or a pencilmark rules it out.
    struck: [[Lanes; 10]; 81],
}

impl Cases {
    pub(crate) const EMPTY: Self =
        Self { placed: [[[0; 10]; 81]; WORDS], struck: [[Lanes::NONE; 10]; 81] };

    /// States each case of a puzzle that has a lane in this word, and returns all those lanes.
    #[inline(always)]
    pub(crate) fn load(
        &mut self,
        puzzle: &Puzzle,
        guesses: &[Guess],
        word: usize,
        lanes_by_case: &mut [u64],
    ) -> Run {
        let placed = &mut self.placed[word];
        // Going backwards, the two sides of each guess are joined into the case that it split. So
        // each side has the lanes of all the cases that later guesses made of it.
        for (index, guess) in guesses.iter().enumerate().rev() {
            let case = usize::from(guess.case);
            let cell = usize::from(guess.cell);
            let digit = usize::from(guess.digit);
            let without = lanes_by_case[index + 1];
            placed[cell][digit] |= lanes_by_case[case];
            self.struck[cell][digit].insert(Run { word, bits: without });
            lanes_by_case[case] |= without;
        }
        let lanes = Run { word, bits: lanes_by_case[0] };
        match puzzle.as_classic() {
            Some(givens) => {
                for (placed, &given) in placed.iter_mut().zip(givens) {
                    placed[usize::from(given)] |= lanes.bits;
                }
            }
            None => self.strike_unmarked(puzzle, lanes),
        }
        lanes
    }

    fn strike_unmarked(&mut self, puzzle: &Puzzle, lanes: Run) {
        for (cell, struck) in self.struck.iter_mut().enumerate() {
            for (digit, struck) in (1..).zip(&mut struck[1..]) {
                if !puzzle.candidates(cell).contains(digit) {
                    struck.insert(lanes);
                }
            }
        }
    }

    /// Removes a cell, and returns the lanes in which each digit is ruled out of it: by being
    /// struck, or by another being placed.
    #[inline(always)]
    pub(crate) fn take<S: Simd>(&mut self, simd: S, cell: usize) -> [u64x4<S>; 9] {
        let mut placed = [u64x4::splat(simd, 0); 9];
        let mut ruled_out = placed;
        for digit in 0..9 {
            let words = self.placed.each_ref().map(|word| word[cell][digit + 1]);
            let struck = mem::replace(&mut self.struck[cell][digit + 1], Lanes::NONE);
            placed[digit] = u64x4::simd_from(simd, words);
            ruled_out[digit] = u64x4::simd_from(simd, struck.0);
        }
        for word in &mut self.placed {
            word[cell] = [0; 10];
        }
        let digits = count(placed);
        for digit in 0..9 {
            ruled_out[digit] |= digits.several | digits.any & !placed[digit];
        }
        ruled_out
    }
}
