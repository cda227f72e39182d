//! Constraints as clauses.
//!
//! Each is written from its own statement alone. Nothing is derived from several, such as the innies
//! of a killer, so that a fault in another solver's derivations cannot recur here.

mod outside;
mod sums;

use batsat::Lit;
use sudex_board::{Constraint, Digits, Shape};
pub(crate) use sums::are_within_reach;

use crate::encoding::Literals;
use crate::formula::Formula;
use crate::integer::Integer;
use crate::sets::{self, subsets};

pub(crate) struct Encoder<'a> {
    formula: &'a mut Formula,
    shape: &'a Shape,
    candidates: &'a [Digits],
    in_cell: &'a Literals,
    /// The digit of each cell as a number, once some constraint has needed that.
    numbers: Vec<Option<Integer>>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(
        formula: &'a mut Formula,
        shape: &'a Shape,
        candidates: &'a [Digits],
        in_cell: &'a Literals,
    ) -> Self {
        Self { formula, shape, candidates, in_cell, numbers: vec![None; candidates.len()] }
    }

    pub(crate) fn encode(&mut self, constraint: &Constraint) {
        let size = self.shape.size() as u8;
        match constraint {
            Constraint::Cage { cells, total } => {
                let sets = subsets(self.digits_of(cells), cells.len(), Some((*total).into()));
                self.hold_one_of(cells, &sets);
            }
            Constraint::Renban { cells } => {
                let runs = (1..=size).filter_map(|last| {
                    Some((usize::from(last).checked_sub(cells.len())? as u8 + 1..=last).collect())
                });
                self.hold_one_of(cells, &runs.collect::<Vec<_>>());
            }
            Constraint::Distinct { cells } => self.distinct(cells),
            Constraint::Sum { terms, total } => {
                self.sum(terms.iter().map(|&(cell, weight)| (cell, weight.into())), *total);
            }
            Constraint::Arrow { cells, bulb } => {
                let (bulb, shaft) = cells.split_at(usize::from(*bulb));
                let bulb = bulb.iter().rev().copied().zip([-1, -10, -100]);
                self.sum(bulb.chain(shaft.iter().map(|&cell| (cell, 1))), 0);
            }
            Constraint::RegionSum { cells } => self.region_sum(cells),
            &Constraint::Pair { cells, relation } => self.pair(cells, |a, b| relation.holds(a, b)),
            &Constraint::NotPair { cells, relation } => {
                self.pair(cells, |a, b| !relation.holds(a, b))
            }
            Constraint::Thermometer { cells } => self.pairs_within(cells, 1, |a, b| a < b),
            Constraint::Whisper { cells, gap } => {
                self.pairs_within(cells, 1, |a, b| a.abs_diff(b) >= *gap);
            }
            Constraint::Palindrome { cells } => {
                for (&a, &b) in cells.iter().zip(cells.iter().rev()).take(cells.len() / 2) {
                    self.pair([a, b], |a, b| a == b);
                }
            }
            Constraint::Entropic { cells } => {
                self.pairs_within(cells, 2, |a, b| a.div_ceil(size / 3) != b.div_ceil(size / 3));
            }
            Constraint::Modular { cells, divisor } => {
                // One cell more than there are digits is already too many to differ.
                let reach = (divisor - 1).min(size);
                self.pairs_within(cells, reach.into(), |a, b| a % divisor != b % divisor);
            }
            Constraint::Between { cells } => self.between(cells),
            Constraint::Quadruple { cells, digits } => {
                for copies in digits.chunk_by(|a, b| a == b) {
                    let places = self.places(cells, copies[0]);
                    self.formula.at_least(copies.len(), &places, usize::MAX);
                }
            }
            Constraint::Sandwich { cells, total } => self.sandwich(cells, (*total).into()),
            Constraint::Skyscraper { cells, visible } => self.skyscraper(cells, (*visible).into()),
            Constraint::XSum { cells, total } => self.x_sum(cells, (*total).into()),
        }
    }

    fn distinct(&mut self, cells: &[u16]) {
        for digit in Digits::all(self.shape.size()).iter() {
            let places = self.places(cells, digit);
            match cells.len().cmp(&self.shape.size()) {
                std::cmp::Ordering::Less => self.formula.at_most_one(&places),
                std::cmp::Ordering::Equal => self.formula.exactly_one(&places),
                std::cmp::Ordering::Greater => self.formula.at_least_one([]),
            }
        }
    }

    /// Has the digits of some cells differ, and be one of these sets. Returns a literal for each set.
    fn hold_one_of(&mut self, cells: &[u16], sets: &[Digits]) -> Vec<Lit> {
        let digits = sets::union(sets.iter().copied().chain([self.digits_of(cells)]));
        let has_all = |unit: &&[u16]| cells.len() > 1 && cells.iter().all(|it| unit.contains(it));
        let rest = |unit: &[u16]| unit.iter().copied().filter(|it| !cells.contains(it)).collect();
        let rests: Vec<Vec<_>> = self.shape.units().filter(has_all).map(rest).collect();
        let mut present = Vec::new();
        for digit in digits.iter() {
            let is_present = self.formula.exactly_one_or_none(&mut self.places(cells, digit));
            present.push((digit, is_present));
            // The digit is here exactly if it is nowhere else in a unit that has all these cells.
            for rest in &rests {
                let elsewhere = self.places(rest, digit);
                elsewhere
                    .iter()
                    .for_each(|&other| self.formula.at_least_one([!is_present, !other]));
                self.formula.at_least_one(elsewhere.into_iter().chain([is_present]));
            }
        }
        sets::one_of(self.formula, &present, sets)
    }

    /// Each digit of either cell needs one in the other that goes with it.
    fn pair(&mut self, [first, second]: [u16; 2], allows: impl Fn(u8, u8) -> bool) {
        self.support(first, second, &allows);
        self.support(second, first, &|b, a| allows(a, b));
    }

    fn support(&mut self, cell: u16, other: u16, allows: &dyn Fn(u8, u8) -> bool) {
        for (digit, literal) in self.choices(cell) {
            let partners = self.choices(other).filter(|&(partner, _)| allows(digit, partner));
            self.formula.at_least_one(partners.map(|(_, partner)| partner).chain([!literal]));
        }
    }

    /// Relates each cell of a line to each of the next few.
    fn pairs_within(&mut self, cells: &[u16], reach: usize, allows: impl Fn(u8, u8) -> bool) {
        for (place, &cell) in cells.iter().enumerate() {
            for &next in cells[place + 1..].iter().take(reach) {
                self.pair([cell, next], &allows);
            }
        }
    }

    fn between(&mut self, cells: &[u16]) {
        let &[first, ref inner @ .., last] = cells else { return };
        let rises = self.formula.variable();
        for &cell in inner {
            let [first, cell, last] = [first, cell, last].map(|cell| self.number(cell));
            for (low, high, condition) in [(&first, &last, rises), (&last, &first, !rises)] {
                low.less_than(self.formula, &cell, condition);
                cell.less_than(self.formula, high, condition);
            }
        }
    }

    /// The candidates of a cell, each with its literal.
    fn choices(&self, cell: u16) -> impl Iterator<Item = (u8, Lit)> + use<'a> {
        let in_cell = self.in_cell;
        let with_literal = move |digit| Some((digit, in_cell.get(cell.into(), digit)?));
        self.candidates[usize::from(cell)].iter().filter_map(with_literal)
    }

    /// The literals that put a digit in each of these cells that can hold it.
    fn places(&self, cells: &[u16], digit: u8) -> Vec<Lit> {
        cells.iter().filter_map(|&cell| self.in_cell.get(cell.into(), digit)).collect()
    }

    fn digits_of(&self, cells: &[u16]) -> Digits {
        sets::union(cells.iter().map(|&cell| self.candidates[usize::from(cell)]))
    }

    fn number(&mut self, cell: u16) -> Integer {
        let cases: Vec<_> = self.choices(cell).map(|(digit, it)| (digit.into(), it)).collect();
        let number = &mut self.numbers[usize::from(cell)];
        number.get_or_insert_with(|| Integer::by_cases(self.formula, &cases)).clone()
    }
}
