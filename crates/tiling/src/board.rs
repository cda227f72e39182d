//! Boards: the cells to cover, those that may stay empty, and the pieces that are there already.

use std::collections::{BTreeMap, BTreeSet};

use crate::grid::Cell;
use crate::picture::{self, Picture};
use crate::{Fault, Grid, MAX_CELLS, ReadError};

/// What is to be tiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) name: String,
    pub(crate) grid: Grid,
    pub(crate) cells: BTreeMap<Cell, Need>,
}

/// What a cell of a board asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Covered,
    Optional,
    /// The piece with this name lies on it beforehand.
    Placed(char),
}

impl Board {
    /// A rectangle such as `6x10`, or a box such as `3x4x5`. Of triangles or hexagons it is a
    /// parallelogram with sides of these lengths.
    pub fn sized(size: &str, grid: Grid) -> Result<Self, ReadError> {
        let side = |side: &str| side.trim().parse().ok().filter(|&side: &u64| side > 0);
        let sides: Option<Vec<_>> = size.split(['x', 'X', '×']).map(side).collect();
        let (grid, sides) = match (grid, sides.as_deref()) {
            (Grid::Squares | Grid::Cubes, Some(&[x, y, z])) => (Grid::Cubes, [x, y, z]),
            (Grid::Triangles, Some(&[rows, columns])) => (grid, [columns, rows, 2]),
            (_, Some(&[rows, columns])) => (grid, [rows, columns, 1]),
            _ => return Err(Fault::BadSize(size.into()).into()),
        };
        if sides.into_iter().fold(1, u64::saturating_mul) > MAX_CELLS as u64 {
            return Err(Fault::TooManyCells.into());
        }
        let [xs, ys, zs] = sides.map(|side| side as i32);
        let places = (0..xs * ys * zs).map(|index| [index / zs / ys, index / zs % ys, index % zs]);
        let cells = places.map(|place| (grid.cell(place), Need::Covered)).collect();
        Ok(Self { name: size.into(), grid, cells })
    }

    /// Pictures of boards, parted by empty lines, and each named by the comment above it.
    ///
    /// A picture's only mark is a cell. Among several marks, `#` is a cell, `?` one that may stay
    /// empty, and a piece's name is that piece, placed beforehand.
    ///
    /// Each word of `leave` is a mark that stands for cells, of which one is left out. That makes a
    /// board for each choice, as a calendar puzzle has for each `m` and `d`. A number after the
    /// mark picks the cell, in reading order from 1.
    pub fn drawn(text: &str, grid: Grid, leave: &[&str]) -> Result<Vec<Self>, ReadError> {
        let pictures = picture::read(text, grid)?;
        let mut boards = Vec::new();
        let mut room = MAX_CELLS;
        for (number, picture) in (1..).zip(&pictures) {
            let choices: Vec<_> =
                leave.iter().map(|word| choices(picture, word)).collect::<Result<_, _>>()?;
            let cells =
                choices.iter().map(Vec::len).fold(picture.marks.len(), usize::saturating_mul);
            room = room.checked_sub(cells).ok_or(Fault::TooManyCells)?;
            let is_alone = pictures.len() == 1 && !leave.is_empty();
            let title = picture.title.clone().unwrap_or_else(|| number.to_string());
            let whole = Self::of(picture, if is_alone { String::new() } else { title }, leave);
            boards.extend(choices.iter().fold(vec![whole], |boards, choices| {
                boards.iter().flat_map(|board| choices.iter().map(|it| board.without(it))).collect()
            }));
        }
        Ok(boards)
    }

    /// Its size, its title or its number; and the cells that were left out.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn of(picture: &Picture, name: String, leave: &[&str]) -> Self {
        let marks: BTreeSet<_> = picture.marks.iter().map(|mark| mark.mark).collect();
        let need = |mark: char| match mark {
            '?' => Need::Optional,
            _ if mark == '#' || marks.len() == 1 => Need::Covered,
            _ if leave.iter().any(|word| word.starts_with(mark)) => Need::Covered,
            _ => Need::Placed(mark),
        };
        let cells = picture.marks.iter().map(|mark| (mark.cell, need(mark.mark))).collect();
        Self { name, grid: picture.grid, cells }
    }

    fn without(&self, (name, cell): &(String, Cell)) -> Self {
        let mut board = self.clone();
        board.name = format!("{} {name}", self.name).trim_start().into();
        board.cells.remove(cell);
        board
    }
}

/// The cells that a word such as `d` or `d14` could leave out, each with its name.
fn choices(picture: &Picture, word: &str) -> Result<Vec<(String, Cell)>, Fault> {
    let marked = picture.marks.iter().filter(|mark| word.starts_with(mark.mark));
    let named =
        (1..).zip(marked).map(|(number, it): (u32, _)| (format!("{}{number}", it.mark), it.cell));
    let choices: Vec<_> =
        named.filter(|(name, _)| word.chars().count() == 1 || name == word).collect();
    if choices.is_empty() { Err(Fault::BadLeave(word.into())) } else { Ok(choices) }
}
