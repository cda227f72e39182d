//! Cells whose digits differ: units, cages, and cells in sight of each other.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Deducer;
use crate::lanes::{DigitLanes, Lanes};

/// Some cells outside a rule that all see the same cells in it. If the rule needs a digit, and none
/// of its other cells can hold that, these cannot either. Pointing pairs and their kin are all cases
/// of this.
#[derive(Clone, Debug)]
pub(crate) struct Shadow {
    /// In the model's list of cells: those outside, and those of the rule that they do not see.
    pub(crate) outside: Range<usize>,
    pub(crate) unseen: Range<usize>,
    /// Whether the rule's cells then have to hold each digit that those outside cannot.
    pub(crate) is_rest_of_unit: bool,
}

/// The digits that some cells may hold, counted up to two.
struct Census<S: Simd> {
    once: Lanes<S>,
    twice: Lanes<S>,
    /// Those of the settled cells.
    placed: Lanes<S>,
}

impl<S: Simd> Deducer<'_, S> {
    /// Returns the digits that are needed, and not yet placed.
    #[inline(always)]
    pub(super) fn unit(&mut self, cells: &[u8]) -> Lanes<S> {
        let census = self.census(cells);
        self.fail(census.once.simd_ne(self.all()));
        self.place_singles(cells, &census, self.all(), self.all());
        self.all() & !census.placed
    }

    /// Returns the digits that are needed, and not yet placed.
    #[inline(always)]
    pub(super) fn cage(&mut self, cells: &[u8], choices: &[u16], shadows: &[Shadow]) -> Lanes<S> {
        let mut held = self.none();
        for shadow in shadows.iter().filter(|shadow| shadow.is_rest_of_unit) {
            held |= self.all() & !self.union(&self.model.cells[shadow.outside.clone()]);
        }
        match *cells {
            [a, b] => self.small_cage([a, b], choices, held),
            [a, b, c] => self.small_cage([a, b, c], choices, held),
            [a, b, c, d] => self.small_cage([a, b, c, d], choices, held),
            [a, b, c, d, e] => self.small_cage([a, b, c, d, e], choices, held),
            _ => self.large_cage(cells, choices, held),
        }
    }

    /// Keeps the combinations that the cells can make between them, and that have all of `held`.
    #[inline(always)]
    fn large_cage(&mut self, cells: &[u8], choices: &[u16], held: Lanes<S>) -> Lanes<S> {
        let census = self.census(cells);
        let held = held | census.placed;
        let mut allowed = self.none();
        let mut optional = self.none();
        for &choice in choices {
            let choice = self.splat(choice);
            let fits = (choice & !census.once | held & !choice).is_empty();
            allowed |= choice.only_if(fits);
            optional |= (!choice).only_if(fits);
        }
        let needed = allowed & !optional;
        self.place_singles(cells, &census, allowed, needed);
        needed & !census.placed
    }

    /// Also finds the naked and hidden singles within each combination, and keeps what any leaves.
    #[inline(always)]
    fn small_cage<const N: usize>(
        &mut self,
        cells: [u8; N],
        choices: &[u16],
        held: Lanes<S>,
    ) -> Lanes<S> {
        let mut candidates = [self.none(); N];
        for place in 0..N {
            candidates[place] = self.get(cells[place]);
        }
        let mut kept = [self.none(); N];
        let mut optional = self.none();
        for &choice in choices {
            let choice = self.splat(choice);
            let mut once = self.none();
            let mut twice = self.none();
            let mut placed = self.none();
            let mut least = self.splat(1);
            for candidates in candidates {
                let here = candidates & choice;
                least = least.min(here & !placed);
                placed |= here.if_settled();
                twice |= once & here;
                once |= here;
            }
            let fits = once.simd_eq(choice | held) & !least.is_empty();
            let choice = choice.only_if(fits);
            optional |= (!choice).only_if(fits);
            for place in 0..N {
                let here = candidates[place] & choice;
                kept[place] |= (here & !placed | here.if_settled()).preferring(!twice);
            }
        }
        for place in 0..N {
            self.set(cells[place], kept[place]);
        }
        self.all() & !optional
    }

    #[inline(always)]
    pub(super) fn sight(&mut self, cells: &[u8]) {
        let [cell, others @ ..] = cells else { return };
        let free = !self.get(*cell).if_settled();
        for &other in others {
            self.restrict(other, free);
        }
    }

    /// Takes the digits that a rule needs from the cells that see all their places in it.
    #[inline(always)]
    pub(super) fn cast(&mut self, needed: Lanes<S>, shadows: &[Shadow]) {
        let cells = &self.model.cells;
        for shadow in shadows {
            let free = !needed | self.union(&cells[shadow.unseen.clone()]);
            for &cell in &cells[shadow.outside.clone()] {
                self.restrict(cell, free);
            }
        }
    }

    /// Fails the lanes in which two of the cells are settled on one digit.
    #[inline(always)]
    fn census(&mut self, cells: &[u8]) -> Census<S> {
        let mut census = Census { once: self.none(), twice: self.none(), placed: self.none() };
        let mut clashes = self.none();
        for &cell in cells {
            let here = self.get(cell);
            clashes |= census.placed & here.if_settled();
            census.placed |= here.if_settled();
            census.twice |= census.once & here;
            census.once |= here;
        }
        self.fail(!clashes.is_empty());
        census
    }

    /// Naked and hidden singles, among cells that hold all of `needed` and nothing but `allowed`.
    #[inline(always)]
    fn place_singles(
        &mut self,
        cells: &[u8],
        census: &Census<S>,
        allowed: Lanes<S>,
        needed: Lanes<S>,
    ) {
        let hidden = needed & !census.twice;
        for &cell in cells {
            let here = self.get(cell);
            let here = here & allowed & !census.placed.unless(here.is_settled());
            // Of two digits that have no other place, one is then found to have none.
            self.set(cell, here.preferring((here & hidden).lowest()));
        }
    }
}
