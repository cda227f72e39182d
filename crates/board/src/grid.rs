//! Square grids of digits and blanks, and their plain one-line text.

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::{MAX_SIZE, MIN_SIZE};

/// Digits past 9 are letters, as in base 26.
const RADIX: u32 = MAX_SIZE as u32 + 1;

/// A square grid, 4x4 to 25x25, in which every cell is a digit up to the size or 0 for a blank.
///
/// As text it is one symbol a cell: `1`-`9`, then `A`-`P`, with `.` for a blank. Parsing also
/// takes lower case and `0`, and passes over white space.
///
/// ```
/// let grid: sudex_board::Grid = "1200 0000 0000 0034".parse()?;
/// assert_eq!((grid.size(), grid.filled()), (4, 4));
/// assert_eq!(grid.to_string(), "12............34");
/// # Ok::<(), sudex_board::GridError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(Cells);

/// A 9x9 grid is always `Nine`, so the bulk path never allocates and derived equality holds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Cells {
    Nine([u8; 81]),
    Other { size: u8, cells: Box<[u8]> },
}

/// Why some cells or text are not a grid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The number of cells is not the square of a supported size.
    #[error(
        "{0} cells do not make a square grid from {MIN_SIZE}x{MIN_SIZE} to {MAX_SIZE}x{MAX_SIZE}"
    )]
    CellCount(usize),
    /// A digit is larger than the grid's size.
    #[error("{digit} at {position} is too large for a {size}x{size} grid")]
    DigitTooLarge {
        /// The digit.
        digit: u8,
        /// Where it stands.
        position: Position,
        /// The grid's size.
        size: usize,
    },
    /// A character is neither a digit nor a blank.
    #[error("{0:?} is neither a digit nor a blank")]
    Symbol(char),
}

impl Grid {
    /// The 9x9 grid of blanks.
    pub const BLANK_9X9: Self = Self(Cells::Nine([0; 81]));

    /// A grid of these cells, in reading order.
    pub fn new(cells: &[u8]) -> Result<Self, GridError> {
        if let Ok(cells) = cells.try_into() {
            return Self::from_9x9(cells);
        }
        let size = cells.len().isqrt();
        if size * size != cells.len() || !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(GridError::CellCount(cells.len()));
        }
        check_digits(cells, size)?;
        Ok(Self(Cells::Other { size: size as u8, cells: cells.into() }))
    }

    /// A 9x9 grid, without allocating.
    #[inline]
    pub fn from_9x9(cells: [u8; 81]) -> Result<Self, GridError> {
        check_9x9(&cells).map(|()| Self(Cells::Nine(cells)))
    }

    /// Becomes a 9x9 grid of these cells, or stays as it is on an error. In bulk, this is quicker
    /// than moving a new grid into place.
    #[inline(always)]
    pub fn set_9x9(&mut self, cells: &[u8; 81]) -> Result<(), GridError> {
        check_9x9(cells)?;
        match &mut self.0 {
            Cells::Nine(own) => *own = *cells,
            other => *other = Cells::Nine(*cells),
        }
        Ok(())
    }

    /// The number of rows, which is also that of columns and of digits.
    #[inline]
    pub fn size(&self) -> usize {
        match self.0 {
            Cells::Nine(_) => 9,
            Cells::Other { size, .. } => size.into(),
        }
    }

    /// The cells in reading order.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        match &self.0 {
            Cells::Nine(cells) => cells,
            Cells::Other { cells, .. } => cells,
        }
    }

    /// The cells as an array, if the grid is 9x9.
    #[inline]
    pub fn as_9x9(&self) -> Option<&[u8; 81]> {
        match &self.0 {
            Cells::Nine(cells) => Some(cells),
            Cells::Other { .. } => None,
        }
    }

    /// Writes a digit, or 0 for a blank.
    ///
    /// # Panics
    ///
    /// If the cell or the digit is out of range.
    #[inline]
    pub fn set(&mut self, cell: usize, digit: u8) {
        assert!(usize::from(digit) <= self.size(), "digit {digit} is too large for the grid");
        match &mut self.0 {
            Cells::Nine(cells) => cells[cell] = digit,
            Cells::Other { cells, .. } => cells[cell] = digit,
        }
    }

    /// The number of cells that are not blank.
    #[inline]
    pub fn filled(&self) -> usize {
        match self.as_9x9() {
            // Summing in bytes lets the compiler use vectors.
            Some(cells) => {
                cells.iter().fold(0u8, |sum, &digit| sum.wrapping_add(digit.min(1))).into()
            }
            None => self.cells().iter().filter(|&&digit| digit != 0).count(),
        }
    }
}

#[inline(always)]
fn check_9x9(cells: &[u8; 81]) -> Result<(), GridError> {
    // Adding 118 to a byte sets its top bit if it is above 9, and carries only if that was set.
    const BYTES: u64 = u64::from_ne_bytes([1; 8]);
    let words = cells.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes));
    let marks = words.fold(0, |marks, word| marks | word | word.wrapping_add(118 * BYTES));
    let is_sound = marks & (0x80 * BYTES) == 0 && cells[80] <= 9;
    if is_sound { Ok(()) } else { check_digits(cells, 9) }
}

fn check_digits(cells: &[u8], size: usize) -> Result<(), GridError> {
    match cells.iter().position(|&digit| usize::from(digit) > size) {
        None => Ok(()),
        Some(cell) => Err(GridError::DigitTooLarge {
            digit: cells[cell],
            position: Position::of(cell, size),
            size,
        }),
    }
}

impl FromStr for Grid {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        let digit = |symbol: char| match symbol {
            '.' => Ok(0),
            _ => symbol.to_digit(RADIX).map(|digit| digit as u8).ok_or(GridError::Symbol(symbol)),
        };
        let symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
        Self::new(&symbols.map(digit).collect::<Result<Vec<_>, _>>()?)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SYMBOLS: &[u8; RADIX as usize] = b".123456789ABCDEFGHIJKLMNOP";
        self.cells().iter().try_for_each(|&digit| f.write_char(SYMBOLS[usize::from(digit)].into()))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}

/// A cell's row and column, from 0. It is shown as solvers' forums write it, from 1: `r1c9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Rows above the cell.
    pub row: usize,
    /// Columns to the left of the cell.
    pub column: usize,
}

impl Position {
    /// The position of a cell in a grid of this size.
    pub const fn of(cell: usize, size: usize) -> Self {
        Self { row: cell / size, column: cell % size }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.column + 1)
    }
}
