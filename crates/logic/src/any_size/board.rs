//! A grid of any shape, with the candidates that are left.

use sudex_board::{Digits, Position, Puzzle, Shape, Unit};

use crate::explanation::sentence;
use crate::{CellDigit, Step, Technique};

#[derive(Clone, Debug)]
pub(crate) struct Board<'a> {
    pub(crate) shape: &'a Shape,
    /// The digit of each cell, or 0.
    pub(crate) filled: Vec<u8>,
    /// A filled cell has none.
    pub(crate) candidates: Vec<Digits>,
}

impl<'a> Board<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> Self {
        let shape = puzzle.shape();
        let cells = 0..shape.cell_count();
        let candidates = cells.clone().map(|cell| puzzle.candidates(cell)).collect();
        let mut board = Self { shape, filled: vec![0; cells.len()], candidates };
        for (cell, &given) in cells.zip(puzzle.givens().cells()).filter(|&(_, &given)| given != 0) {
            board.place(cell, given);
        }
        board
    }

    pub(crate) fn apply(&mut self, step: &Step) {
        let size = self.shape.size();
        step.placed.iter().for_each(|placed| self.place(placed.cell(size), placed.digit));
        step.removed.iter().for_each(|removed| self.remove(removed.cell(size), removed.digit));
    }

    fn place(&mut self, cell: usize, digit: u8) {
        self.filled[cell] = digit;
        self.candidates[cell] = Digits::from_bits(0);
        for unit in self.shape.units().filter(|unit| unit.contains(&(cell as u16))) {
            unit.iter().for_each(|&peer| self.remove(peer.into(), digit));
        }
    }

    fn remove(&mut self, cell: usize, digit: u8) {
        let left = self.candidates[cell].bits() & !Digits::only(digit).bits();
        self.candidates[cell] = Digits::from_bits(left);
    }

    pub(super) fn digits(&self) -> impl Iterator<Item = u8> + Clone + use<> {
        1..=self.shape.size() as u8
    }

    /// Each unit with its cells: the boxes or regions first, where a person looks first.
    pub(super) fn units(&self) -> Vec<(Unit, Vec<usize>)> {
        let named = |(index, cells): (usize, &[u16])| {
            (self.shape.unit_name(index), cells.iter().map(|&cell| cell.into()).collect())
        };
        let mut units: Vec<(Unit, _)> = self.shape.units().enumerate().map(named).collect();
        units.sort_by_key(|&(unit, _)| !is_box(unit));
        units
    }

    /// Those of some cells that may hold a digit.
    pub(super) fn places(&self, cells: &[usize], digit: u8) -> Vec<usize> {
        cells.iter().copied().filter(|&cell| self.candidates[cell].contains(digit)).collect()
    }

    pub(super) fn position(&self, cell: usize) -> Position {
        Position::of(cell, self.shape.size())
    }

    pub(super) fn candidate(&self, cell: usize, digit: u8) -> CellDigit {
        CellDigit { position: self.position(cell), digit }
    }

    /// The candidates of some digits in some cells, in reading order.
    pub(super) fn candidates_in(&self, cells: &[usize], digits: &[u8]) -> Vec<CellDigit> {
        let mut cells = cells.to_vec();
        cells.sort_unstable();
        let of_cell = |cell: usize| {
            let held = self.candidates[cell].iter().filter(|digit| digits.contains(digit));
            held.map(move |digit| self.candidate(cell, digit))
        };
        cells.into_iter().flat_map(of_cell).collect()
    }
}

pub(super) fn is_box(unit: Unit) -> bool {
    matches!(unit, Unit::Box(_) | Unit::Region(_))
}

/// A step with no pattern, no chain and no cell to point at.
pub(super) fn step(
    technique: Technique,
    reason: &str,
    placed: Vec<CellDigit>,
    removed: Vec<CellDigit>,
) -> Step {
    Step {
        technique,
        rating: technique.base_rating(),
        text: sentence(reason, &placed, &removed),
        placed,
        removed,
        pattern: Vec::new(),
        chains: Vec::new(),
        cells: Vec::new(),
    }
}
