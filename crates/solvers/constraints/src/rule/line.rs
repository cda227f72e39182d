//! Thermometers, between lines and quadruples.

use fearless_simd::prelude::*;

use super::Deducer;
use crate::lanes::{DigitLanes, Lanes};

impl<S: Simd> Deducer<'_, S> {
    #[inline(always)]
    pub(super) fn rising(&mut self, cells: &[u8]) {
        for &[low, high] in cells.array_windows() {
            self.restrict(high, self.get(low).above());
        }
        for &[low, high] in cells.array_windows().rev() {
            self.restrict(low, self.get(high).below());
        }
    }

    /// Tries each end as the lesser, and keeps what either way allows.
    #[inline(always)]
    pub(super) fn between(&mut self, cells: &[u8]) {
        let &[first, ref inner @ .., last] = cells else { return };
        let mut ends = [self.none(); 2];
        let mut inside = self.none();
        for (lesser, greater) in [(0, 1), (1, 0)] {
            let mut low = self.get([first, last][lesser]);
            let mut high = self.get([first, last][greater]);
            let room = low.above() & high.below();
            for &cell in inner {
                low &= (self.get(cell) & room).below();
                high &= (self.get(cell) & room).above();
            }
            let misfit = low.is_empty() | high.is_empty();
            ends[lesser] |= low.unless(misfit);
            ends[greater] |= high.unless(misfit);
            inside |= room.unless(misfit);
        }
        self.restrict(first, ends[0]);
        self.restrict(last, ends[1]);
        for &cell in inner {
            self.restrict(cell, inside);
        }
    }

    /// Returns the digits that are needed.
    #[inline(always)]
    pub(super) fn quadruple(&mut self, cells: &[u8], listed: [u8; 4]) -> Lanes<S> {
        let one = self.splat(1);
        let mut needed = self.none();
        // The digits that the settled cells do not account for, and how many cells they need.
        let mut missing = self.none();
        let mut wanted = self.none();
        let mut forced = self.none();
        for (place, &digit) in listed.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            let copies = listed[..=place].iter().filter(|&&other| other == digit).count() as u16;
            let digit = self.splat(1 << (digit - 1));
            let mut places = self.none();
            let mut placed = self.none();
            for &cell in cells {
                places += one.unless((self.get(cell) & digit).is_empty());
                placed += one.only_if(self.get(cell).simd_eq(digit));
            }
            self.fail(places.simd_lt(copies));
            needed |= digit;
            missing |= digit.only_if(placed.simd_lt(copies));
            wanted += one.only_if(placed.simd_lt(copies));
            forced |= digit.only_if(places.simd_eq(copies));
        }
        let mut helpers = self.none();
        for &cell in cells {
            let here = self.get(cell);
            helpers += one.unless(here.is_settled() | (here & missing).is_empty());
        }
        self.fail(helpers.simd_lt(wanted));
        let only = missing.only_if(helpers.simd_eq(wanted));
        for &cell in cells {
            self.set(cell, self.get(cell).preferring(forced).preferring(only));
        }
        needed
    }
}
