//! Cells whose digits differ: units, cages, and cells in sight of each other.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Deducer;
use crate::combinations::Choices;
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
    /// Those on which two cells are settled.
    clashes: Lanes<S>,
}

/// A cage whose combinations are being tried.
struct SmallCage<S: Simd, const N: usize> {
    candidates: [Lanes<S>; N],
    /// The digits that it must hold.
    held: Lanes<S>,
    /// For each cell, the candidates that some combination has left it.
    kept: [Lanes<S>; N],
    /// The digits that some combination which fits does without.
    optional: Lanes<S>,
}

impl<S: Simd, const N: usize> SmallCage<S, N> {
    #[inline(always)]
    fn try_choice(&mut self, choice: Lanes<S>) {
        let mut once = Lanes::splat(choice.simd, 0);
        let mut twice = once;
        let mut placed = once;
        let mut least = Lanes::splat(choice.simd, 1);
        for candidates in self.candidates {
            let here = candidates & choice;
            least = least.min(here & !placed);
            placed |= here.if_settled();
            twice |= once & here;
            once |= here;
        }
        let fits = once.simd_eq(choice | self.held) & !least.is_empty();
        let choice = choice.only_if(fits);
        self.optional |= (!choice).only_if(fits);
        for place in 0..N {
            let here = self.candidates[place] & choice;
            self.kept[place] |= (here & !placed | here.if_settled()).preferring(!twice);
        }
    }
}

impl<S: Simd> Deducer<'_, S> {
    /// Returns the digits that are needed, and not yet placed.
    #[inline(always)]
    pub(super) fn unit(&mut self, cells: &[u8]) -> Lanes<S> {
        // With its length known, the usual unit stays in registers.
        match cells.as_array::<9>() {
            Some(nine) => self.any_unit(nine),
            None => self.any_unit(cells),
        }
    }

    #[inline(always)]
    fn any_unit(&mut self, cells: &[u8]) -> Lanes<S> {
        let census = self.census(cells);
        self.fail(!(census.clashes | census.once ^ self.all()).is_empty());
        self.place_singles(cells, &census, self.all(), self.all());
        self.all() & !census.placed
    }

    /// Returns the digits that are needed, and not yet placed.
    #[inline(always)]
    pub(super) fn cage(&mut self, cells: &[u8], choices: &Choices, shadows: &[Shadow]) -> Lanes<S> {
        let mut held = self.none();
        for shadow in shadows.iter().filter(|shadow| shadow.is_rest_of_unit) {
            held |= self.all() & !self.union(&self.model.cells[shadow.outside.clone()]);
        }
        match *cells {
            [a, b] => self.small_cage([a, b], choices, held),
            [a, b, c] => self.small_cage([a, b, c], choices, held),
            [a, b, c, d] => self.small_cage([a, b, c, d], choices, held),
            [a, b, c, d, e] => self.small_cage([a, b, c, d, e], choices, held),
            _ => self.large_cage(cells, choices.all, held),
        }
    }

    /// Keeps the combinations that the cells can make between them, and that have all of `held`.
    #[inline(always)]
    fn large_cage(&mut self, cells: &[u8], choices: &[u16], held: Lanes<S>) -> Lanes<S> {
        let census = self.census(cells);
        self.fail(!census.clashes.is_empty());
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
    ///
    /// Most killers are solved with hardly a guess, and so in one lane. The others then serve to try
    /// all the combinations at once.
    #[inline(always)]
    fn small_cage<const N: usize>(
        &mut self,
        cells: [u8; N],
        choices: &Choices,
        held: Lanes<S>,
    ) -> Lanes<S> {
        let mut cage = SmallCage {
            candidates: [self.none(); N],
            held,
            kept: [self.none(); N],
            optional: self.none(),
        };
        if let Some(lane) = self.only_lane
            && let Some(side_by_side) = &choices.side_by_side
        {
            for (candidates, &cell) in cage.candidates.iter_mut().zip(&cells) {
                *candidates = self.splat(self.candidates.in_lane(cell, lane));
            }
            cage.held = self.splat(held[lane]);
            cage.try_choice(Lanes::load_array_ref(self.simd, side_by_side));
            for place in 0..N {
                cage.kept[place] = self.splat(cage.kept[place].union_of_lanes());
            }
            cage.optional = self.splat(cage.optional.union_of_lanes());
        } else {
            for (candidates, &cell) in cage.candidates.iter_mut().zip(&cells) {
                *candidates = self.get(cell);
            }
            for &choice in choices.all {
                cage.try_choice(self.splat(choice));
            }
        }
        for (&cell, &kept) in cells.iter().zip(&cage.kept) {
            self.set(cell, kept);
        }
        self.all() & !cage.optional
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

    #[inline(always)]
    fn census(&self, cells: &[u8]) -> Census<S> {
        let none = self.none();
        let mut census = Census { once: none, twice: none, placed: none, clashes: none };
        for &cell in cells {
            let here = self.get(cell);
            census.clashes |= census.placed & here.if_settled();
            census.placed |= here.if_settled();
            census.twice |= census.once & here;
            census.once |= here;
        }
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
