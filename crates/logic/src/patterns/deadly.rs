//! What unique loops and the BUG have in common.
//!
//! A *deadly pattern* is a set of candidates that can be filled in two ways if at all. A puzzle
//! with one solution must escape it: one of the other candidates of its cells, the *extras*, is true.

use std::ops::ControlFlow;

use super::locked::tight_sets;
use crate::Technique;
use crate::deduction::{Deduction, Reason};
use crate::geometry::{Candidate, House, common_peers};
use crate::marks::Marks;
use crate::sets::{Cells, Mask};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deadly {
    Loop { cells: Cells, digits: Mask },
    Grave,
}

/// How the extras lead to a removal. Solvers number these as types 1, 2, 3 (twice) and 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Escape {
    OneCell,
    OneDigit,
    NakedSet { house: House, others: Cells, digits: Mask },
    HiddenSet { house: House, digits: Mask },
    LockedDigit { house: House, digit: u8 },
}

impl Escape {
    pub(super) fn type_number(self) -> u8 {
        match self {
            Self::OneCell => 1,
            Self::OneDigit => 2,
            Self::NakedSet { .. } | Self::HiddenSet { .. } => 3,
            Self::LockedDigit { .. } => 4,
        }
    }
}

/// A deadly pattern in a grid, with its extras.
pub(super) struct Threat<'a> {
    pub(super) marks: &'a Marks,
    pub(super) technique: Technique,
    pub(super) deadly: Deadly,
    /// The cells that have extras.
    pub(super) cells: Cells,
    /// The two digits that the pattern has in a cell.
    pub(super) pair: &'a dyn Fn(u8) -> Mask,
}

impl Threat<'_> {
    fn extras(&self) -> impl Iterator<Item = Candidate> {
        let of = |cell| self.marks.candidates(Cells::only(cell), Mask::ALL - (self.pair)(cell));
        self.cells.iter().flat_map(of)
    }

    pub(super) fn extra_digits(&self) -> Mask {
        self.extras().map(|extra| extra.digit).collect()
    }

    /// The pattern's candidates in the cells that have extras.
    fn pairs(&self) -> impl Iterator<Item = Candidate> {
        self.cells
            .iter()
            .flat_map(|cell| self.marks.candidates(Cells::only(cell), (self.pair)(cell)))
    }

    /// The step's pattern is the extras; its reason has the rest.
    fn step(&self, removed: impl Iterator<Item = Candidate>, escape: Escape) -> Option<Deduction> {
        let step =
            Deduction::removing(self.technique, removed, Reason::Uniqueness(self.deadly, escape))?;
        Some(step.with_pattern(self.extras()))
    }

    /// The only cell with extras loses its pair.
    pub(super) fn one_cell(&self) -> Option<Deduction> {
        self.cells.single().and_then(|_| self.step(self.pairs(), Escape::OneCell))
    }

    /// The only extra digit leaves the cells that see all its copies.
    pub(super) fn one_digit(&self) -> Option<Deduction> {
        let digit = self.extra_digits().single()?;
        let cells = common_peers(self.cells) & self.marks.places(digit);
        self.step(Candidate::each(digit, cells), Escape::OneDigit)
    }

    /// The extras act as one cell of a naked subset.
    pub(super) fn naked_set(&self, house: House, size: usize) -> Option<Deduction> {
        let rest = house.cells() - self.cells;
        let masks = std::array::from_fn(|position| match house.cell(position as u8) {
            cell if rest.contains(cell) => self.marks.digits(cell),
            _ => Mask::NONE,
        });
        let mut remove = |positions, digits| {
            let others = house.cells_at(positions);
            let removed = self.marks.candidates(rest - others, digits);
            let step = self.step(removed, Escape::NakedSet { house, others, digits });
            step.map_or(ControlFlow::Continue(()), ControlFlow::Break)
        };
        tight_sets(&masks, self.extra_digits(), size - 1, size, &mut remove).break_value()
    }

    /// Two cells can take only one digit of their `pair`, so act as one cell of a hidden subset.
    pub(super) fn hidden_set(&self, house: House, size: usize, pair: Mask) -> Option<Deduction> {
        let positions = self.marks.positions(house);
        let of_pair =
            pair.iter().fold(Mask::NONE, |all, digit| all | positions[usize::from(digit)]);
        let mut masks = *positions;
        self.marks
            .digits_of(self.cells)
            .iter()
            .for_each(|digit| masks[usize::from(digit)] = Mask::NONE);
        let mut remove = |others, positions| {
            let digits = pair | others;
            let cells = house.cells_at(positions) - self.cells;
            let removed = self.marks.candidates(cells, Mask::ALL - digits);
            let step = self.step(removed, Escape::HiddenSet { house, digits });
            step.map_or(ControlFlow::Continue(()), ControlFlow::Break)
        };
        tight_sets(&masks, of_pair, size - 2, size + 1, &mut remove).break_value()
    }

    /// One of two cells must take a digit of the pattern, so the other must take an extra.
    pub(super) fn locked_digit(&self) -> Option<Deduction> {
        if self.cells.len() != 2 {
            return None;
        }
        let shared = self.cells.iter().fold(Mask::ALL, |shared, cell| shared & (self.pair)(cell));
        shared.iter().find_map(|digit| {
            let is_locked = |house: &House| self.marks.places(digit) & house.cells() == self.cells;
            let house = House::holding(self.cells).find(is_locked)?;
            let removed = self.pairs().filter(|candidate| candidate.digit != digit);
            self.step(removed, Escape::LockedDigit { house, digit })
        })
    }
}
