//! Cells, houses, candidates and constraints of the classic grid.
//!
//! A *house* is a box, a column or a row. A *constraint* is nine candidates of which exactly one is
//! true: the digits of a cell, or the places of a digit in a house. Every candidate is in four.

use std::fmt;

use sudex_board::Position;

use crate::sets::{Cells, Mask};

/// Builds an array at compile time, where `array::from_fn` cannot be called.
macro_rules! table {
    ($blank:expr; $length:expr, |$index:ident| $entry:expr) => {{
        let mut table = [$blank; $length];
        let mut $index = 0;
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

/// A box, a column or a row, numbered in that order, which is the order of the scale's scans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct House(u8);

impl House {
    pub(crate) const fn of_box(number: u8) -> Self {
        Self(number)
    }

    pub(crate) const fn column(number: u8) -> Self {
        Self(9 + number)
    }

    pub(crate) const fn row(number: u8) -> Self {
        Self(18 + number)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..27).map(Self)
    }

    /// A cell's box, row and column.
    #[inline]
    pub(crate) const fn around(cell: u8) -> [Self; 3] {
        let (row, column) = (cell / 9, cell % 9);
        [Self::of_box(row / 3 * 3 + column / 3), Self::row(row), Self::column(column)]
    }

    /// The houses that hold all of these cells.
    pub(crate) fn holding(cells: Cells) -> impl Iterator<Item = Self> + Clone {
        let of_first = cells.iter().take(1).flat_map(Self::around);
        of_first.filter(move |house| cells.is_subset(house.cells()))
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn is_box(self) -> bool {
        self.0 < 9
    }

    /// The cell at a position, counted in reading order.
    #[inline]
    pub(crate) const fn cell(self, position: u8) -> u8 {
        let number = self.0 % 9;
        match self.0 / 9 {
            0 => (number / 3 * 3 + position / 3) * 9 + number % 3 * 3 + position % 3,
            1 => position * 9 + number,
            _ => number * 9 + position,
        }
    }

    pub(crate) fn cells_at(self, positions: Mask) -> Cells {
        positions.iter().map(|position| self.cell(position)).collect()
    }

    #[inline]
    pub(crate) const fn cells(self) -> Cells {
        static CELLS: [Cells; 27] = table!(Cells::NONE; 27, |house| {
            let mut cells = 0;
            let mut position = 0;
            while position < 9 {
                cells |= 1 << House(house as u8).cell(position);
                position += 1;
            }
            Cells(cells)
        });
        CELLS[self.index()]
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", ["box", "column", "row"][self.index() / 9], self.0 % 9 + 1)
    }
}

/// The twenty cells that share a house with a cell.
#[inline]
pub(crate) fn peers(cell: u8) -> Cells {
    static PEERS: [Cells; 81] = table!(Cells::NONE; 81, |cell| {
        let [a, b, c] = House::around(cell as u8);
        Cells((a.cells().0 | b.cells().0 | c.cells().0) & !(1 << cell))
    });
    PEERS[usize::from(cell)]
}

/// The cells that see all of these.
pub(crate) fn common_peers(cells: Cells) -> Cells {
    cells.iter().fold(Cells::ALL, |common, cell| common & peers(cell))
}

/// A cell's peers among some cells, in the scale's order: by box, then row, then column.
#[inline]
pub(crate) fn peers_among(cell: u8, among: Cells) -> impl Iterator<Item = u8> + Clone {
    let [in_box, in_row, in_column] = House::around(cell).map(|house| house.cells() & among);
    (in_box - Cells::only(cell))
        .iter()
        .chain((in_row - in_box).iter())
        .chain((in_column - in_box).iter())
}

/// A digit in a cell. It is shown as `r1c2=3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Candidate {
    pub(crate) cell: u8,
    /// From 0.
    pub(crate) digit: u8,
}

impl Candidate {
    /// The cell's number in reading order, from 0.
    pub(crate) const fn cell(self) -> usize {
        self.cell as usize
    }

    /// The cell's row and column.
    pub(crate) const fn position(self) -> Position {
        Position::of(self.cell(), 9)
    }

    /// The digit, from 1 to 9.
    pub(crate) const fn digit(self) -> u8 {
        self.digit + 1
    }

    /// A digit in each of some cells.
    pub(crate) fn each(digit: u8, cells: Cells) -> impl Iterator<Item = Self> {
        cells.iter().map(move |cell| Self { cell, digit })
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.cell() * 9 + self.digit as usize
    }

    /// The constraints of its cell, box, row and column, each with its own bit there.
    #[inline]
    pub(crate) fn constraints(self) -> &'static [(Constraint, Mask); 4] {
        static CONSTRAINTS: [[(Constraint, Mask); 4]; 729] = table!([(Constraint(0), Mask::NONE); 4]; 729, |index| {
            let (cell, digit) = ((index / 9) as u8, (index % 9) as u8);
            let [its_box, row, column] = House::around(cell);
            [
                (Constraint::cell(cell), Mask::only(digit)),
                (Constraint::house(its_box, digit), Mask::only(cell / 9 % 3 * 3 + cell % 3)),
                (Constraint::house(row, digit), Mask::only(cell % 9)),
                (Constraint::house(column, digit), Mask::only(cell / 9)),
            ]
        });
        &CONSTRAINTS[self.index()]
    }

    /// Which of its four constraints is the first that another candidate is in too.
    #[inline]
    pub(crate) fn shares(self, other: Self) -> Option<usize> {
        if self.digit != other.digit {
            return (self.cell == other.cell).then_some(0);
        }
        self.constraints().iter().zip(other.constraints()).position(|(own, its)| own.0 == its.0)
    }

    #[inline]
    pub(crate) fn is_in(self, constraints: &[Constraint]) -> bool {
        self.constraints().iter().any(|(own, _)| constraints.contains(own))
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.position(), self.digit())
    }
}

/// Nine candidates of which exactly one is true. Cells come first, then each house's digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Constraint(u16);

/// What a constraint asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    DigitFor { cell: u8 },
    PlaceFor { digit: u8, house: House },
}

impl Constraint {
    pub(crate) const COUNT: usize = 324;

    #[inline]
    pub(crate) const fn cell(cell: u8) -> Self {
        Self(cell as u16)
    }

    #[inline]
    pub(crate) const fn house(house: House, digit: u8) -> Self {
        Self(81 + house.0 as u16 * 9 + digit as u16)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    pub(crate) const fn is_cell(self) -> bool {
        self.0 < 81
    }

    pub(crate) const fn need(self) -> Need {
        match self.0.checked_sub(81) {
            None => Need::DigitFor { cell: self.0 as u8 },
            Some(rest) => {
                Need::PlaceFor { digit: (rest % 9) as u8, house: House((rest / 9) as u8) }
            }
        }
    }

    /// The candidate that a bit of the constraint's mask stands for.
    #[inline]
    pub(crate) fn option(self, bit: u8) -> Candidate {
        const BLANK: Candidate = Candidate { cell: 0, digit: 0 };
        static OPTIONS: [[Candidate; 9]; Constraint::COUNT] = table!([BLANK; 9]; Constraint::COUNT, |index| table!(BLANK; 9, |bit| {
            match Constraint(index as u16).need() {
                Need::DigitFor { cell } => Candidate { cell, digit: bit as u8 },
                Need::PlaceFor { digit, house } => Candidate { cell: house.cell(bit as u8), digit },
            }
        }));
        OPTIONS[self.index()][usize::from(bit)]
    }
}
