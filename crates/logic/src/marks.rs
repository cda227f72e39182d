//! The candidates that are left.

use sudex_board::Puzzle;

use crate::geometry::{Candidate, Constraint, House, peers};
use crate::sets::{Cells, Mask};

/// The pencilmarks of the empty cells, held both by constraint and by digit. A filled cell has
/// none, and the four constraints that it meets have no options.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub(crate) options: [Mask; Constraint::COUNT],
    pub(crate) places: [Cells; 9],
    pub(crate) empty: Cells,
}

/// The cells and the digits that have lost candidates since a search last found nothing. Only a
/// pattern that has some of them can be new.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Changes {
    pub(crate) cells: Cells,
    pub(crate) digits: Mask,
}

impl Changes {
    pub(crate) const ALL: Self = Self { cells: Cells::ALL, digits: Mask::ALL };

    /// What is gone from a grid whose digits had these places.
    pub(crate) fn since(earlier: &[Cells; 9], marks: &Marks) -> Self {
        let mut changes = Self { cells: Cells::NONE, digits: Mask::NONE };
        for (digit, (&before, &now)) in (0..).zip(earlier.iter().zip(&marks.places)) {
            changes.cells |= before - now;
            changes.digits |= if before == now { Mask::NONE } else { Mask::only(digit) };
        }
        changes
    }

    pub(crate) fn houses(self) -> impl Iterator<Item = House> {
        House::all().filter(move |house| !(house.cells() & self.cells).is_empty())
    }
}

impl Marks {
    pub(crate) const BLANK: Self = Self {
        options: [Mask::ALL; Constraint::COUNT],
        places: [Cells::ALL; 9],
        empty: Cells::ALL,
    };

    /// What a puzzle on the classic grid leaves, unless its givens clash.
    pub(crate) fn of(puzzle: &Puzzle) -> Option<Self> {
        let mut empty = Cells::ALL;
        let mut places = [Cells::ALL; 9];
        for (cell, given) in (0..).zip(puzzle.givens().cells()).filter(|&(_, &given)| given != 0) {
            let places = &mut places[usize::from(given - 1)];
            places.contains(cell).then_some(())?;
            *places -= peers(cell);
            empty -= Cells::only(cell);
        }
        let left = (0..).zip(places).flat_map(|(digit, at)| Candidate::each(digit, at & empty));
        let mut marks = Self::with(empty, left);
        for (cell, digits) in (0..).zip(puzzle.pencilmarks().unwrap_or_default()) {
            let ruled_out = (0..9).filter(|digit| !digits.contains(digit + 1));
            ruled_out.for_each(|digit| marks.remove(Candidate { cell, digit }));
        }
        Some(marks)
    }

    /// These empty cells, with these candidates.
    pub(crate) fn with(empty: Cells, candidates: impl Iterator<Item = Candidate>) -> Self {
        let options = [Mask::NONE; Constraint::COUNT];
        let mut marks = Self { options, places: [Cells::NONE; 9], empty };
        candidates.for_each(|candidate| {
            marks.places[usize::from(candidate.digit)] |= Cells::only(candidate.cell);
            for &(constraint, bit) in candidate.constraints() {
                marks.options[constraint.index()] |= bit;
            }
        });
        marks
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

    /// The cells whose number of candidates is in a range, which ends at 3 at most or else at 9.
    pub(crate) fn cells_with(&self, counts: std::ops::RangeInclusive<usize>) -> Cells {
        // For each count, the cells that have more candidates than that.
        let mut more_than = [Cells::NONE; 4];
        for &places in &self.places {
            for count in (1..more_than.len()).rev() {
                more_than[count] |= more_than[count - 1] & places;
            }
            more_than[0] |= places;
        }
        more_than[counts.start() - 1] - more_than.get(*counts.end()).copied().unwrap_or_default()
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
