//! Puzzles: a shape, and what is known of each cell.

use std::fmt;
use std::str::FromStr;

use crate::{Digits, Grid, GridError, MAX_SIZE, Shape, ShapeError};

/// A shape with givens or pencilmarks. It may have any number of solutions, and its givens may
/// clash. A classic 9x9 puzzle owns no heap memory.
///
/// Parsing reads a [`Grid`] and gives it the [usual](Shape::usual) shape; display shows the givens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    shape: Shape,
    givens: Grid,
    /// Candidates of each cell. The cells with exactly one are the `givens`.
    pencilmarks: Option<Box<[Digits]>>,
}

/// Why a puzzle cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The cells are not a grid.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The grid has no usual shape.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The cells do not fill the shape.
    #[error("{cells} cells do not fill a {size}x{size} grid")]
    WrongSize {
        /// The cells supplied.
        cells: usize,
        /// The shape's size.
        size: usize,
    },
}

impl Puzzle {
    /// The classic 9x9 puzzle without any given.
    pub const BLANK_CLASSIC: Self =
        Self { shape: Shape::CLASSIC, givens: Grid::BLANK_9X9, pencilmarks: None };

    /// A puzzle with these givens.
    #[inline]
    pub fn new(shape: Shape, givens: Grid) -> Result<Self, PuzzleError> {
        if givens.size() != shape.size() {
            return Err(PuzzleError::WrongSize { cells: givens.cells().len(), size: shape.size() });
        }
        Ok(Self { shape, givens, pencilmarks: None })
    }

    /// A classic 9x9 puzzle, with 0 for a blank.
    #[inline]
    pub fn classic(givens: [u8; 81]) -> Result<Self, GridError> {
        Ok(Self { shape: Shape::CLASSIC, givens: Grid::from_9x9(givens)?, pencilmarks: None })
    }

    /// Becomes a classic 9x9 puzzle, or stays as it is on an error. In bulk, this is quicker than
    /// moving a new puzzle into place.
    #[inline(always)]
    pub fn set_classic(&mut self, givens: &[u8; 81]) -> Result<(), GridError> {
        self.givens.set_9x9(givens)?;
        (self.shape, self.pencilmarks) = (Shape::CLASSIC, None);
        Ok(())
    }

    /// A puzzle without any given.
    pub fn empty(shape: Shape) -> Self {
        let blanks = &[0; MAX_SIZE * MAX_SIZE][..shape.cell_count()];
        let givens = Grid::new(blanks).expect("every shape has a grid");
        Self { shape, givens, pencilmarks: None }
    }

    /// A puzzle that lists the candidates of every cell.
    pub fn with_pencilmarks(shape: Shape, pencilmarks: &[Digits]) -> Result<Self, PuzzleError> {
        let largest: Vec<_> =
            pencilmarks.iter().map(|marks| marks.iter().last().unwrap_or(0)).collect();
        let mut puzzle = Self::new(shape, Grid::new(&largest)?)?;
        for cell in (0..pencilmarks.len()).filter(|&cell| pencilmarks[cell].len() != 1) {
            puzzle.givens.set(cell, 0);
        }
        Ok(Self { pencilmarks: Some(pencilmarks.into()), ..puzzle })
    }

    /// The shape.
    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The givens. With pencilmarks, these are the cells that have one candidate.
    #[inline]
    pub fn givens(&self) -> &Grid {
        &self.givens
    }

    /// The candidates of each cell, if the puzzle was stated that way.
    #[inline]
    pub fn pencilmarks(&self) -> Option<&[Digits]> {
        self.pencilmarks.as_deref()
    }

    /// The digits that the puzzle's statement allows in a cell, before any deduction.
    ///
    /// # Panics
    ///
    /// If the cell is out of range.
    #[inline]
    pub fn candidates(&self, cell: usize) -> Digits {
        match (&self.pencilmarks, self.givens.cells()[cell]) {
            (Some(pencilmarks), _) => pencilmarks[cell],
            (None, 0) => Digits::all(self.shape.size()),
            (None, given) => Digits::only(given),
        }
    }

    /// The givens, if they are the whole puzzle: classic 9x9 without pencilmarks.
    #[inline]
    pub fn as_classic(&self) -> Option<&[u8; 81]> {
        self.givens.as_9x9().filter(|_| self.shape.is_classic() && self.pencilmarks.is_none())
    }

    /// Replaces what is known of a cell with a given, or with 0 for nothing.
    ///
    /// # Panics
    ///
    /// If the cell or the digit is out of range.
    #[inline]
    pub fn set(&mut self, cell: usize, digit: u8) {
        self.givens.set(cell, digit);
        if let Some(pencilmarks) = &mut self.pencilmarks {
            pencilmarks[cell] =
                if digit == 0 { Digits::all(self.shape.size()) } else { Digits::only(digit) };
        }
    }
}

impl FromStr for Puzzle {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        let givens: Grid = text.parse()?;
        Self::new(Shape::usual(givens.size())?, givens)
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.givens.fmt(f)
    }
}
