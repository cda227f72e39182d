//! The few kinds of rule that every constraint is compiled to, and what each deduces.
//!
//! A rule removes only candidates that no solution uses, and fails every lane in which its cells are
//! settled and break it. It has to bear any content of the other lanes, even cells with no candidate.

mod group;
mod line;
mod outside;
mod pair;
mod sum;

use std::ops::Range;

use fearless_simd::prelude::*;
pub(crate) use group::Shadow;
pub(crate) use pair::PairTable;
pub(crate) use sum::{HEAVIEST, Term};

use crate::cell_set::CellSet;
use crate::combinations::Choices;
use crate::lanes::{DigitLanes, LANES, Lanes, Mask, all_digits};
use crate::model::Model;
use crate::nodes::ByCell;

/// What a rule says of its cells.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// They hold every digit once.
    Unit,
    /// They hold one of these [combinations](crate::combinations).
    Cage(Choices),
    /// The first differs from each of the others.
    Sight,
    /// The two hold digits that this one of the model's tables allows.
    Pair(usize),
    /// Their digits rise.
    Rising,
    /// These of the model's terms, which share out the cells, have this total.
    Sum {
        terms: Range<usize>,
        total: i32,
    },
    /// Their digits, each times its weight, have this total.
    HeavySum {
        weights: Box<[i32]>,
        total: i32,
    },
    /// The others lie between the first and the last.
    Between,
    /// They hold these digits, of which 0 is none.
    Quadruple([u8; 4]),
    /// They are a row or column with this clue.
    Sandwich(i32),
    Skyscraper(usize),
    XSum(i32),
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) kind: Kind,
    /// Some of the model's list of cells.
    pub(crate) cells: Range<usize>,
    /// The cells whose change may let it deduce more.
    pub(crate) scope: CellSet,
    /// Some of the model's shadows.
    pub(crate) shadows: Range<usize>,
}

/// Applies rules to sixteen nodes.
pub(crate) struct Deducer<'a, S: Simd> {
    simd: S,
    model: &'a Model,
    candidates: &'a mut ByCell,
    notes: &'a mut ByCell,
    /// The least of all that has been written in each lane, and so 0 once that lane has failed.
    least: Lanes<S>,
    /// The lane that holds a node, if no other does.
    only_lane: Option<usize>,
}

impl<'a, S: Simd> Deducer<'a, S> {
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        model: &'a Model,
        candidates: &'a mut ByCell,
        notes: &'a mut ByCell,
        busy: u16,
    ) -> Self {
        let only_lane = busy.is_power_of_two().then(|| busy.trailing_zeros() as usize % LANES);
        Self { simd, model, candidates, notes, least: Lanes::splat(simd, 1), only_lane }
    }

    #[inline(always)]
    pub(crate) fn apply(&mut self, rule: &Rule) {
        let model = self.model;
        let cells = &model.cells[rule.cells.clone()];
        let shadows = &model.shadows[rule.shadows.clone()];
        // Some kinds can tell which digits their cells need, and so cast shadows.
        let needed = match &rule.kind {
            Kind::Unit => self.unit(cells),
            Kind::Cage(choices) => self.cage(cells, choices, shadows),
            Kind::Quadruple(digits) => self.quadruple(cells, *digits),
            Kind::Pair(table) => return self.pair(cells, &model.tables[*table]),
            Kind::Sight => return self.sight(cells),
            Kind::Rising => return self.rising(cells),
            Kind::Sum { terms, total } => {
                return self.sum(cells, &model.terms[terms.clone()], *total);
            }
            Kind::HeavySum { weights, total } => return self.heavy_sum(cells, weights, *total),
            Kind::Between => return self.between(cells),
            Kind::Sandwich(total) => return self.sandwich(cells, *total),
            Kind::Skyscraper(visible) => return self.skyscraper(cells, *visible),
            Kind::XSum(total) => return self.x_sum(cells, *total),
        };
        self.cast(needed, shadows);
    }

    /// The lanes in which some rule has found a contradiction.
    #[inline(always)]
    pub(crate) fn failed_lanes(&self) -> u16 {
        self.least.is_empty().to_bitmask() as u16
    }

    #[inline(always)]
    fn fail(&mut self, lanes: Mask<S>) {
        self.least = self.least.unless(lanes);
    }

    #[inline(always)]
    fn get(&self, cell: u8) -> Lanes<S> {
        self.candidates.get(self.simd, cell)
    }

    /// Gives a cell these candidates, which must be among those that it has.
    #[inline(always)]
    fn set(&mut self, cell: u8, digits: Lanes<S>) {
        self.candidates.set(cell, digits);
        self.least = self.least.min(digits);
    }

    /// Leaves a cell only those of its candidates that are among `digits`.
    #[inline(always)]
    fn restrict(&mut self, cell: u8, digits: Lanes<S>) {
        self.set(cell, self.get(cell) & digits);
    }

    /// The digits that any of some cells may hold.
    #[inline(always)]
    fn union(&self, cells: &[u8]) -> Lanes<S> {
        let mut any = self.none();
        for &cell in cells {
            any |= self.get(cell);
        }
        any
    }

    #[inline(always)]
    fn splat(&self, digits: u16) -> Lanes<S> {
        Lanes::splat(self.simd, digits)
    }

    #[inline(always)]
    fn none(&self) -> Lanes<S> {
        self.splat(0)
    }

    #[inline(always)]
    fn all(&self) -> Lanes<S> {
        self.splat(all_digits(self.model.size))
    }
}
