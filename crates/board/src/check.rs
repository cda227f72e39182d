//! The rules check: whether a grid solves a puzzle. It shares no code with any solver.

use std::fmt;

use crate::{Grid, MAX_SIZE, Position, Puzzle, Shape, Unit};

/// Two cells of one unit that hold the same digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Clash {
    /// The repeated digit.
    pub digit: u8,
    /// The two cells, in reading order.
    pub cells: [Position; 2],
    /// The unit that they share.
    pub unit: Unit,
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digit, cells: [first, second], unit } = self;
        write!(f, "{first} and {second} both hold {digit} in {unit}")
    }
}

/// The first reason why a grid does not solve a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The grid is not the size of the puzzle, but this one.
    #[error("a {0}x{0} grid is not the size of the puzzle")]
    WrongSize(usize),
    /// A cell is blank.
    #[error("{0} is blank")]
    Blank(Position),
    /// A cell differs from its given, or is not among its pencilmarks.
    #[error("{0} holds a digit that the puzzle rules out")]
    AgainstGiven(Position),
    /// A unit holds a digit twice.
    #[error("{0}")]
    Clash(Clash),
}

impl Puzzle {
    /// Tests a grid against the rules and the givens.
    #[inline]
    pub fn check(&self, solution: &Grid) -> Result<(), Violation> {
        match (self.as_classic(), solution.as_9x9()) {
            (Some(givens), Some(cells)) if solves_classic(givens, cells) => Ok(()),
            _ => self.check_by_units(solution),
        }
    }

    /// The first two givens that break a rule, if any do.
    pub fn clash(&self) -> Option<Clash> {
        find_clash(self.shape(), self.givens().cells())
    }

    fn check_by_units(&self, solution: &Grid) -> Result<(), Violation> {
        let size = solution.size();
        if size != self.shape().size() {
            return Err(Violation::WrongSize(size));
        }
        for (cell, &digit) in solution.cells().iter().enumerate() {
            if digit == 0 {
                return Err(Violation::Blank(Position::of(cell, size)));
            }
            if !self.candidates(cell).contains(digit) {
                return Err(Violation::AgainstGiven(Position::of(cell, size)));
            }
        }
        find_clash(self.shape(), solution.cells())
            .map_or(Ok(()), |clash| Err(Violation::Clash(clash)))
    }
}

fn find_clash(shape: &Shape, cells: &[u8]) -> Option<Clash> {
    shape.units().enumerate().find_map(|(index, unit)| {
        let mut holder_of = [None; MAX_SIZE + 1];
        unit.iter().find_map(|&cell| {
            let digit = cells[usize::from(cell)];
            let earlier = holder_of[usize::from(digit)].replace(cell).filter(|_| digit != 0)?;
            let cells = [earlier, cell].map(|cell| Position::of(cell.into(), shape.size()));
            Some(Clash { digit, cells, unit: shape.unit_name(index) })
        })
    })
}

/// The same test without branches, since it runs on every answer of a bulk run. A unit of nine
/// cells is right if it has every digit.
fn solves_classic(givens: &[u8; 81], cells: &[u8; 81]) -> bool {
    let keeps_givens = givens
        .iter()
        .zip(cells)
        .fold(true, |kept, (&given, &digit)| kept & ((given == 0) | (given == digit)));

    let mut in_every_row_and_box = u64::MAX;
    let mut stacks = [0; 3];
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let mut in_row = 0;
            let (&[head @ .., _], &[_, tail @ ..]) = (row, row);
            let (head, tail) = (u64::from_le_bytes(head), u64::from_le_bytes(tail));
            for (in_box, triad) in boxes.iter_mut().zip([head, head >> 24, tail >> 40]) {
                let seen = SEEN[place_in_seen(triad)];
                in_row |= seen;
                *in_box |= seen;
            }
            in_every_row_and_box &= in_row;
        }
        for (in_stack, in_box) in stacks.iter_mut().zip(boxes) {
            in_every_row_and_box &= in_box;
            *in_stack |= in_box;
        }
    }
    keeps_givens
        && in_every_row_and_box as u16 == EVERY_DIGIT
        && stacks[0] & stacks[1] & stacks[2] == u64::from(EVERY_DIGIT) * 0x0001_0001_0001_0001
}

const EVERY_DIGIT: u16 = 0b11_1111_1110;

/// Folds a *triad*, three cells of a row and box in the lowest bytes, into four bits for each.
const fn place_in_seen(triad: u64) -> usize {
    (triad | triad >> 12) as usize & 0xfff
}

/// For each triad, four sets of 16 bits: all their digits, and then the digit of each. A
/// triad with a blank has none.
static SEEN: [u64; 0x1000] = {
    let mut seen = [0; _];
    let mut code = 0;
    while code < 9 * 9 * 9 {
        let (left, middle, right) = (code % 9 + 1, code / 9 % 9 + 1, code / 81 + 1);
        seen[place_in_seen(left | middle << 8 | right << 16)] =
            0x0001_0001 << left | 0x0001_0000_0001 << middle | 0x0001_0000_0000_0001 << right;
        code += 1;
    }
    seen
};

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(puzzle: &Puzzle, cells: [u8; 81]) -> bool {
        let by_units = puzzle.check_by_units(&Grid::from_9x9(cells).unwrap()).is_ok();
        assert_eq!(solves_classic(puzzle.as_classic().unwrap(), &cells), by_units, "{cells:?}");
        by_units
    }

    #[test]
    fn the_fast_check_agrees_with_the_general_one() {
        let valid = std::array::from_fn(|cell| ((cell + cell / 9 * 3 + cell / 27) % 9) as u8 + 1);
        let empty = Puzzle::empty(Shape::CLASSIC);
        for cell in 0..81 {
            for digit in 0..=9 {
                let mut changed = valid;
                changed[cell] = digit;
                assert_eq!(agree(&empty, changed), digit == valid[cell]);
                let kept = agree(&Puzzle::classic(changed).unwrap(), valid);
                assert_eq!(kept, digit == 0 || digit == valid[cell]);
            }
            // A swap within a triad breaks only rows or only columns.
            for other in 0..81 {
                let mut swapped = valid;
                swapped.swap(cell, other);
                assert_eq!(agree(&empty, swapped), valid[cell] == valid[other]);
            }
        }
        // Exchanging rows of different bands breaks only boxes.
        for (upper, lower) in [(0, 3), (3, 6), (2, 8)] {
            let mut exchanged = valid;
            (0..9).for_each(|column| exchanged.swap(9 * upper + column, 9 * lower + column));
            assert!(!agree(&empty, exchanged));
        }
    }
}
