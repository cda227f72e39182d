//! Any relation between two cells, as a table.

use fearless_simd::prelude::*;
use sudex_board::MAX_CONSTRAINED_SIZE;

use super::Deducer;
use crate::lanes::DigitLanes;

/// For each digit of one cell, the digits that the other may then hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PairTable([u16; MAX_CONSTRAINED_SIZE]);

impl PairTable {
    pub(crate) fn new(size: usize, allows: impl Fn(u8, u8) -> bool) -> Self {
        let digits = 1..=size as u8;
        let mut table = [0; _];
        for (first, partners) in digits.clone().zip(&mut table) {
            for second in digits.clone() {
                *partners |= u16::from(allows(first, second)) << (second - 1);
            }
        }
        Self(table)
    }

    /// What both tables allow.
    pub(crate) fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    /// The digits that both cells may hold at once.
    pub(crate) fn repeats(self) -> u16 {
        (0..).zip(self.0).fold(0, |digits, (index, partners)| digits | partners & 1 << index)
    }

    pub(crate) fn without_repeats(self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !(1 << index)))
    }
}

impl<S: Simd> Deducer<'_, S> {
    #[inline(always)]
    pub(super) fn pair(&mut self, cells: &[u8], table: &PairTable) {
        let first = self.get(cells[0]);
        let second = self.get(cells[1]);
        let mut kept = [self.none(); 2];
        let mut digit = self.splat(1);
        for &partners in &table.0[..self.model.size] {
            let own = first & digit;
            let partners = (second & partners).unless(own.is_empty());
            kept[0] |= own.unless(partners.is_empty());
            kept[1] |= partners;
            digit += digit;
        }
        self.set(cells[0], kept[0]);
        self.set(cells[1], kept[1]);
    }
}
