//! The candidates that are left.

use sudex_board::Puzzle;

use crate::geometry::{Candidate, Constraint, House};
use crate::sets::{Cells, Mask};

/// The pencilmarks of the empty cells, held both by constraint and by digit. A filled cell has
/// none, and the four constraints that it meets have no options.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub(crate) options: [Mask; Constraint::COUNT],
    pub(crate) places: [Cells; 9],
    pub(crate) empty: Cells,
}

impl Marks {
    pub(crate) const BLANK: Self = Self {
        options: [Mask::ALL; Constraint::COUNT],
        places: [Cells::ALL; 9],
        empty: Cells::ALL,
    };

    /// What a puzzle on the classic grid leaves, unless its givens clash.
    pub(crate) fn of(puzzle: &Puzzle) -> Option<Self> {
        let mut marks = Self::BLANK;
        for (cell, given) in (0..).zip(puzzle.givens().cells()).filter(|&(_, &given)| given != 0) {
            let given = Candidate { cell, digit: given - 1 };
            marks.has(given).then(|| marks.place(given))?;
        }
        for (cell, digits) in (0..).zip(puzzle.pencilmarks().unwrap_or_default()) {
            let ruled_out = (0..9).filter(|digit| !digits.contains(digit + 1));
            ruled_out.for_each(|digit| marks.remove(Candidate { cell, digit }));
        }
        Some(marks)
    }

    #[inline]
    pub(crate) fn has(&self, candidate: Candidate) -> bool {
        self.digits(candidate.cell).contains(candidate.digit)
    }

    #[inline]
    pub(crate) fn mask(&self, constraint: Constraint) -> Mask {
        self.options[constraint.index()]
    }

    #[inline]
    pub(crate) fn digits(&self, cell: u8) -> Mask {
        self.mask(Constraint::cell(cell))
    }

    /// The digits that any of these cells may hold.
    pub(crate) fn digits_of(&self, cells: Cells) -> Mask {
        cells.iter().fold(Mask::NONE, |digits, cell| digits | self.digits(cell))
    }

    #[inline]
    pub(crate) fn places(&self, digit: u8) -> Cells {
        self.places[usize::from(digit)]
    }

    /// For each digit, its positions in a house.
    #[inline]
    pub(crate) fn positions(&self, house: House) -> &[Mask; 9] {
        let from_house = &self.options[Constraint::house(house, 0).index()..];
        from_house.first_chunk().expect("a house has nine digits")
    }

    #[inline]
    pub(crate) fn options(
        &self,
        constraint: Constraint,
    ) -> impl Iterator<Item = Candidate> + use<> {
        self.mask(constraint).iter().map(move |bit| constraint.option(bit))
    }

    /// Whether a constraint has no option before this bit, which picks one of its options.
    #[inline]
    pub(crate) fn is_first(&self, constraint: Constraint, bit: Mask) -> bool {
        self.mask(constraint).0 & (bit.0 - 1) == 0
    }

    /// The candidates of these digits in these cells, cell by cell.
    pub(crate) fn candidates(&self, cells: Cells, digits: Mask) -> impl Iterator<Item = Candidate> {
        cells.iter().flat_map(move |cell| {
            (self.digits(cell) & digits).iter().map(move |digit| Candidate { cell, digit })
        })
    }

    /// The candidates of the cells that still have a choice.
    pub(crate) fn undecided(&self) -> impl Iterator<Item = Candidate> {
        let cells = (0..81).filter(|&cell| self.digits(cell).has_several());
        cells.flat_map(|cell| self.digits(cell).iter().map(move |digit| Candidate { cell, digit }))
    }

    /// The cells whose number of candidates is in a range.
    pub(crate) fn cells_with(&self, counts: std::ops::RangeInclusive<usize>) -> Cells {
        self.empty.iter().filter(|&cell| counts.contains(&self.digits(cell).len())).collect()
    }

    pub(crate) fn empty_cells_in(&self, house: House) -> usize {
        (self.empty & house.cells()).len()
    }

    /// Whether some cell has no digit left, or some digit no place.
    pub(crate) fn is_broken(&self) -> bool {
        let unplaced = |house| self.positions(house).iter().filter(|at| !at.is_empty()).count();
        self.places.iter().fold(Cells::NONE, |any, &places| any | places) != self.empty
            || House::all().any(|house| unplaced(house) != self.empty_cells_in(house))
    }

    #[inline]
    pub(crate) fn remove(&mut self, candidate: Candidate) {
        self.places[usize::from(candidate.digit)] -= Cells::only(candidate.cell);
        for &(constraint, bit) in candidate.constraints() {
            self.options[constraint.index()] -= bit;
        }
    }

    pub(crate) fn place(&mut self, candidate: Candidate) {
        self.empty -= Cells::only(candidate.cell);
        for &(constraint, _) in candidate.constraints() {
            self.options(constraint).for_each(|option| self.remove(option));
        }
    }
}
