//! Sums: arrows, little killers, region sums, and those that are derived from cages.

use fearless_simd::prelude::*;

use super::Deducer;
use crate::lanes::{DigitLanes, LANES, Lanes};

/// The next `length` cells of a sum, whose digits differ and which have the same weight. That makes
/// bounds far tighter: three such cells total at least 6, not 3.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) length: usize,
    pub(crate) weight: i32,
}

/// Reversing the bits of a set turns each digit `d` into this less `d`.
const MIRROR: i32 = 17;

/// If the weights of all a sum's cells come to no more than this, its totals fit a lane.
pub(crate) const HEAVIEST: i32 = i16::MAX as i32 / MIRROR;

impl<S: Simd> Deducer<'_, S> {
    #[inline(always)]
    pub(super) fn sum(&mut self, cells: &[u8], terms: &[Term], total: i32) {
        for sign in [1, -1] {
            self.at_most(cells, terms, sign, sign * total);
        }
    }

    /// Keeps the sum, times a sign, from exceeding a total. Digits that are subtracted are mirrored
    /// and added instead, so that only least totals are ever needed.
    #[inline(always)]
    fn at_most(&mut self, cells: &[u8], terms: &[Term], sign: i32, mut total: i32) {
        let mut least = self.none();
        let mut rest = cells;
        for &Term { length, weight } in terms {
            let group = rest.split_off(..length).expect("the terms share out the cells");
            total -= (sign * weight).min(0) * MIRROR * length as i32;
            least += self.least_total(group, sign * weight < 0) * weight.unsigned_abs() as u16;
        }
        let total = self.splat(total.clamp(-1, i16::MAX.into()) as u16);
        let slack = total - least;
        self.fail(slack.cast_signed().simd_lt(0));

        let plain_scale = self.splat(1) << slack.min(15);
        let mut rest = cells;
        for &Term { length, weight } in terms {
            let scale = match weight.unsigned_abs() as u16 {
                1 => plain_scale,
                weight => Lanes::from_fn(self.simd, |lane| 1 << (slack[lane] / weight).min(15)),
            };
            for &cell in rest.split_off(..length).expect("the terms share out the cells") {
                let allowed = self.notes.get(self.simd, cell) * scale - 1;
                self.restrict(cell, mirrored(allowed, sign * weight < 0));
            }
        }
    }

    /// The least total of a term. For each cell, it notes the least digit that is sure to raise that.
    ///
    /// Each cell in turn takes the least digit of the group that is free and not below its own
    /// least. The order does not matter, and no way of filling the cells totals less.
    #[inline(always)]
    fn least_total(&mut self, group: &[u8], is_mirrored: bool) -> Lanes<S> {
        if let &[cell] = group {
            let here = mirrored(self.get(cell), is_mirrored);
            self.notes.set(cell, here.above().lowest());
            return (!here.above()).count_ones();
        }
        let any = mirrored(self.union(group), is_mirrored);
        let mut free = any;
        let mut total = self.none();
        for &cell in group {
            let here = mirrored(self.get(cell), is_mirrored);
            let not_below = here | here.above();
            self.notes.set(cell, not_below);
            let choices = free & not_below;
            self.fail(choices.is_empty());
            total += (!choices.above()).count_ones();
            free ^= choices.lowest();
        }
        // Without a cell, the others can at best give up the last of the digits that were taken one
        // after another from its least.
        for &cell in group {
            let next_free = (free & self.notes.get(self.simd, cell)).lowest();
            let run = any & !free & (next_free - 1);
            self.notes.set(cell, (run | run.below()) + 1);
        }
        total
    }

    /// Only tests the bounds of a sum whose totals do not fit a lane. No setter makes such sums.
    #[inline(always)]
    pub(super) fn heavy_sum(&mut self, cells: &[u8], weights: &[i32], total: i32) {
        let mut bounds = [(0, 0); LANES];
        for (&cell, &weight) in cells.iter().zip(weights) {
            for ((least, greatest), digits) in bounds.iter_mut().zip(self.get(cell).to_array()) {
                let low = weight * (digits.trailing_zeros() as i32 + 1);
                let high = weight * (16 - digits.leading_zeros() as i32);
                *least += low.min(high);
                *greatest += low.max(high);
            }
        }
        let fits = bounds.map(|(least, greatest)| u16::from((least..=greatest).contains(&total)));
        self.fail(Lanes::load_array(self.simd, fits).is_empty());
    }
}

#[inline(always)]
fn mirrored<S: Simd>(digits: Lanes<S>, is_mirrored: bool) -> Lanes<S> {
    if is_mirrored { digits.reverse_bits() } else { digits }
}
