//! From puzzles and guesses to the candidates of each case.

use std::mem;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use sudex_board::{Guess, Puzzle};

use crate::lanes::Lanes;

/// What is known of the case in each lane, by cell and then by digit.
#[derive(Debug)]
pub(crate) struct Cases {
    /// The lanes whose puzzle allows the digit. Those under 0, the blank, allow every digit.
    allowed: [[Lanes; 10]; 81],
    /// The lanes in which a guess has ruled the digit out.
    struck: [[Lanes; 10]; 81],
}

impl Cases {
    pub(crate) const EMPTY: Self =
        Self { allowed: [[Lanes::NONE; 10]; 81], struck: [[Lanes::NONE; 10]; 81] };

    /// Puts each case of a puzzle in its lane, if it has one, and returns all those lanes.
    #[inline(always)]
    pub(crate) fn load(
        &mut self,
        puzzle: &Puzzle,
        guesses: &[Guess],
        lanes_by_case: &mut [Lanes],
    ) -> Lanes {
        // Going backwards, the two sides of each guess are joined into the case that it split. So
        // each side has the lanes of all the cases that later guesses made of it.
        for (index, guess) in guesses.iter().enumerate().rev() {
            let case = usize::from(guess.case);
            let with = lanes_by_case[case];
            let without = lanes_by_case[index + 1];
            self.split(guess.cell.into(), guess.digit.into(), with, without);
            lanes_by_case[case] |= without;
        }
        let lanes = lanes_by_case[0];
        if let Some(givens) = puzzle.as_classic() {
            for (allowed, &given) in self.allowed.iter_mut().zip(givens) {
                allowed[usize::from(given)] |= lanes;
            }
        } else {
            for (cell, allowed) in self.allowed.iter_mut().enumerate() {
                for digit in puzzle.candidates(cell).iter() {
                    allowed[usize::from(digit)] |= lanes;
                }
            }
        }
        lanes
    }

    /// Records that a cell has a digit in the lanes `with`, and has not in the lanes `without`.
    #[inline(always)]
    fn split(&mut self, cell: usize, digit: usize, with: Lanes, without: Lanes) {
        let struck = &mut self.struck[cell];
        let mut own = struck[digit];
        own |= without;
        for other in &mut struck[1..] {
            *other |= with;
        }
        struck[digit] = own;
    }

    /// Removes a cell, and returns the lanes in which each digit is a candidate of it.
    #[inline(always)]
    pub(crate) fn take<S: Simd>(&mut self, simd: S, cell: usize) -> [u64x4<S>; 9] {
        let allowed = mem::replace(&mut self.allowed[cell], [Lanes::NONE; 10]);
        let struck = mem::replace(&mut self.struck[cell], [Lanes::NONE; 10]);
        let mut candidates = [u64x4::simd_from(simd, allowed[0].0); 9];
        for digit in 1..10 {
            candidates[digit - 1] |= u64x4::simd_from(simd, allowed[digit].0);
            candidates[digit - 1] &= !u64x4::simd_from(simd, struck[digit].0);
        }
        candidates
    }
}
