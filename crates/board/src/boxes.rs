//! The boxes of a grid.

use std::fmt;
use std::str::FromStr;

use crate::shape::check_size;
use crate::{MAX_SIZE, ShapeError};

/// The rows and columns of one box. As text it is `ROWSxCOLUMNS`, such as `2x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoxSize {
    rows: u8,
    columns: u8,
}

impl BoxSize {
    /// The 3x3 boxes of classic Sudoku.
    pub const CLASSIC: Self = Self { rows: 3, columns: 3 };

    /// Boxes of this height and width. Boxes one cell high give a Latin square.
    pub fn new(rows: usize, columns: usize) -> Result<Self, ShapeError> {
        check_size(rows.saturating_mul(columns))?;
        Ok(Self { rows: rows as u8, columns: columns as u8 })
    }

    /// The usual boxes of a grid: as square as possible, and no taller than wide.
    pub fn usual(size: usize) -> Result<Self, ShapeError> {
        check_size(size)?;
        Self::all(size)
            .filter(|boxes| boxes.rows <= boxes.columns)
            .last()
            .ok_or(ShapeError::NoBoxes(size))
    }

    /// Whether these are the [usual](Self::usual) boxes of their size.
    pub fn is_usual(self) -> bool {
        Self::usual(self.size()) == Ok(self)
    }

    /// Every way to cut a grid of this size into boxes at least 2 by 2, flattest first.
    pub fn all(size: usize) -> impl Iterator<Item = Self> {
        (2..=size.min(MAX_SIZE) / 2)
            .filter(move |&rows| size.is_multiple_of(rows))
            .filter_map(move |rows| Self::new(rows, size / rows).ok())
    }

    /// The height of a box.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The width of a box.
    pub const fn columns(self) -> usize {
        self.columns as usize
    }

    /// The cells in a box, which is the size of the grid.
    pub const fn size(self) -> usize {
        self.rows() * self.columns()
    }

    /// The cells of the box-sized block with this top left corner.
    pub(crate) fn block(self, top: usize, left: usize) -> impl Iterator<Item = usize> {
        (0..self.size())
            .map(move |i| (top + i / self.columns()) * self.size() + left + i % self.columns())
    }

    /// The cells of each box, in reading order.
    pub fn boxes(self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let height = self.rows();
        (0..self.size()).map(move |i| self.block(i / height * height, i % height * self.columns()))
    }

    /// The cells of each windoku window, in reading order.
    pub(crate) fn windows(self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let corners = move |side: usize| (1..self.size() - side).step_by(side + 1);
        corners(self.rows())
            .flat_map(move |top| corners(self.columns()).map(move |left| self.block(top, left)))
    }
}

impl FromStr for BoxSize {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let sides =
            text.split_once(['x', 'X']).map(|(rows, columns)| (rows.parse(), columns.parse()));
        match sides {
            Some((Ok(rows), Ok(columns))) => Self::new(rows, columns),
            _ => Err(ShapeError::BoxSyntax(text.into())),
        }
    }
}

impl fmt::Display for BoxSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}
