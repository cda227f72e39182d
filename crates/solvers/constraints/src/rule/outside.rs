//! Clues outside a row or column. Each tries the few ways in which its line can be laid out, and
//! keeps the candidates that any of them uses.

use std::ops::Range;

use fearless_simd::prelude::*;
use sudex_board::MAX_CONSTRAINED_SIZE;

use super::Deducer;
use crate::lanes::{DigitLanes, Lanes, all_digits};

/// Some candidates for each cell of a row or column.
type Line<S> = [Lanes<S>; MAX_CONSTRAINED_SIZE];

impl<S: Simd> Deducer<'_, S> {
    #[inline(always)]
    pub(super) fn sandwich(&mut self, cells: &[u8], total: i32) {
        let size = cells.len();
        let [least, greatest] = [1, 1 << (size - 1)];
        let crusts = least | greatest;
        let mut fillings = self.line(cells);
        for digits in &mut fillings[..size] {
            *digits &= !crusts;
        }
        let mut kept = [self.none(); _];
        for length in 0..size - 1 {
            // With its crusts, a filling is a cage.
            let choices = self.model.combinations.totalling(length + 2, total + 1 + size as i32);
            if !choices.iter().any(|choice| choice & crusts == crusts) {
                continue;
            }
            for (left, right) in (0..).zip(length + 1..size) {
                let [first, last] = [self.get(cells[left]), self.get(cells[right])];
                let rises = !((first & least).is_empty() | (last & greatest).is_empty());
                let falls = !((first & greatest).is_empty() | (last & least).is_empty());
                if (rises | falls).any_true() {
                    let mut case = fillings;
                    case[left] =
                        self.splat(least).only_if(rises) | self.splat(greatest).only_if(falls);
                    case[right] =
                        self.splat(greatest).only_if(rises) | self.splat(least).only_if(falls);
                    self.try_case(&case[..size], left..right + 1, choices, crusts, &mut kept);
                }
            }
        }
        self.keep(cells, &kept);
    }

    #[inline(always)]
    pub(super) fn x_sum(&mut self, cells: &[u8], total: i32) {
        let line = self.line(cells);
        let mut kept = [self.none(); _];
        for length in 1..=cells.len() {
            let first = 1 << (length - 1);
            let mut case = line;
            for digits in &mut case[..cells.len()] {
                *digits &= !first;
            }
            case[0] = line[0] & first;
            let choices = self.model.combinations.totalling(length, total);
            self.try_case(&case[..cells.len()], 0..length, choices, first, &mut kept);
        }
        self.keep(cells, &kept);
    }

    /// Adds to `kept` what is left of a whole line whose `inside` holds one of those `choices` that
    /// have all of `held`.
    #[inline(always)]
    fn try_case(
        &self,
        case: &[Lanes<S>],
        inside: Range<usize>,
        choices: &[u16],
        held: u16,
        kept: &mut Line<S>,
    ) {
        let mut allowed = [self.none(); 2];
        for &choice in choices.iter().filter(|&choice| choice & held == held) {
            let sides = [self.all() & !choice, self.splat(choice)];
            let mut found = self.none();
            let mut least = self.splat(1);
            for (place, &digits) in case.iter().enumerate() {
                let here = digits & sides[usize::from(inside.contains(&place))];
                found |= here;
                least = least.min(here);
            }
            let misfit = least.is_empty() | found.simd_ne(self.all());
            allowed[0] |= sides[0].unless(misfit);
            allowed[1] |= sides[1].unless(misfit);
        }
        for (place, (kept, &digits)) in kept.iter_mut().zip(case).enumerate() {
            *kept |= digits & allowed[usize::from(inside.contains(&place))];
        }
    }

    /// Runs an automaton whose state is the number of skyscrapers seen and the tallest so far.
    #[inline(always)]
    pub(super) fn skyscraper(&mut self, cells: &[u8], visible: usize) {
        let size = cells.len();
        let line = self.line(cells);
        // By cell, and then by how many have been seen up to it: what the tallest can be. The notes
        // have room for sixteen of each.
        let state = |place: usize, seen: usize| (place * MAX_CONSTRAINED_SIZE + seen - 1) as u8;
        for place in 0..size {
            // The digits with which this cell is the tallest so far.
            let mut taller = if place == 0 { line[0] } else { self.none() };
            for seen in 1..=visible {
                let before = match place {
                    0 => self.none(),
                    _ => self.notes.get(self.simd, state(place - 1, seen)),
                };
                let reached = before & line[place].above() | taller;
                self.notes.set(state(place, seen), reached & !all_digits(place));
                taller = line[place] & before.above();
            }
        }

        // Going back, keep the states from which the clue is met.
        let mut kept = [self.none(); _];
        let mut leading = [self.none(); MAX_CONSTRAINED_SIZE + 2];
        leading[visible] = self.notes.get(self.simd, state(size - 1, visible));
        for place in (1..size).rev() {
            for seen in 1..=visible {
                let before = self.notes.get(self.simd, state(place - 1, seen));
                let hidden = before & leading[seen] & line[place].above();
                let taller = line[place] & leading[seen + 1] & before.above();
                kept[place] |= taller | hidden.below();
                leading[seen] = hidden | before & taller.below();
            }
        }
        kept[0] = leading[1];
        self.keep(cells, &kept);
    }

    #[inline(always)]
    fn line(&self, cells: &[u8]) -> Line<S> {
        let mut line = [self.none(); _];
        for (digits, &cell) in line.iter_mut().zip(cells) {
            *digits = self.get(cell);
        }
        line
    }

    #[inline(always)]
    fn keep(&mut self, cells: &[u8], kept: &Line<S>) {
        for (&cell, &digits) in cells.iter().zip(kept) {
            self.restrict(cell, digits);
        }
    }
}
