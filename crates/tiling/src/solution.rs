//! One tiling, and its picture in letters.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};

use serde::Serialize;

use crate::Grid;
use crate::grid::{Cell, Spot};
use crate::pieces::Piece;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Light colours, as levels of red, green and blue in a terminal's cube of six.
#[rustfmt::skip]
const PALETTE: [[u8; 3]; 14] = [
    [5, 2, 2], [2, 4, 5], [5, 4, 1], [2, 4, 2], [4, 3, 5], [5, 3, 1], [1, 4, 4],
    [5, 3, 4], [3, 4, 1], [2, 3, 5], [5, 5, 3], [4, 3, 2], [3, 5, 4], [4, 2, 4],
];

/// A tiling. It displays as a picture with a letter for each piece, and a solid as its layers side
/// by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) grid: Grid,
    pub(crate) pieces: Vec<PlacedPiece>,
    /// The board's cells, each with the piece that covers it, if any.
    pub(crate) spots: BTreeMap<Spot, Option<usize>>,
}

/// A piece where it lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlacedPiece {
    /// The name of the piece.
    pub piece: String,
    /// Its letter in the picture. That is its name, unless that is longer or belongs to another copy
    /// too. Pieces that touch have different letters, as long as there are enough.
    pub letter: char,
    /// The coordinates of its cells: row and column; those and the layer for cubes; and for
    /// triangles Knuth's `x` and `y`, and 1 if it points down.
    pub cells: Vec<Vec<i32>>,
    #[serde(skip)]
    pub(crate) colour: [u8; 3],
}

impl Solution {
    pub(crate) fn new(
        grid: Grid,
        kinds: &[Piece],
        mut placed: Vec<(usize, Vec<Cell>)>,
        board: &[Cell],
    ) -> Self {
        placed.iter_mut().for_each(|(_, cells)| cells.sort_unstable());
        placed.sort_unstable();
        let mut spots: BTreeMap<_, _> = board.iter().map(|&cell| (grid.spot(cell), None)).collect();
        let mut copies = HashMap::new();
        for (index, (kind, cells)) in placed.iter().enumerate() {
            spots.extend(cells.iter().map(|&cell| (grid.spot(cell), Some(index))));
            *copies.entry(*kind).or_insert(0) += 1;
        }
        let own_letter = |kind: usize| kinds[kind].name.parse().ok().filter(|_| copies[&kind] == 1);
        let own: Vec<Option<char>> = placed.iter().map(|&(kind, _)| own_letter(kind)).collect();
        let spare: Vec<_> =
            LETTERS.chars().filter(|&letter| !own.contains(&Some(letter))).collect();

        let mut pieces: Vec<PlacedPiece> = Vec::new();
        let mut unnamed = 0;
        for (index, (kind, cells)) in placed.iter().enumerate() {
            let around = cells.iter().flat_map(|&cell| grid.neighbours(cell));
            let touched = around.filter_map(|cell| pieces.get((*spots.get(&grid.spot(cell))?)?));
            let (letters, colours): (Vec<_>, Vec<_>) =
                touched.map(|it| (it.letter, it.colour)).unzip();
            let letter = own[index].or_else(|| pick(&spare, unnamed, &letters));
            unnamed += usize::from(own[index].is_none());
            pieces.push(PlacedPiece {
                piece: kinds[*kind].name.clone(),
                letter: letter.unwrap_or('#'),
                cells: cells.iter().map(|&cell| grid.coordinates(cell)).collect(),
                colour: pick(&PALETTE, index, &colours).unwrap_or(PALETTE[0]),
            });
        }
        Self { grid, pieces, spots }
    }

    /// Every piece on the board, those placed beforehand among them.
    pub fn pieces(&self) -> &[PlacedPiece] {
        &self.pieces
    }

    /// The picture for a terminal, with escape codes that colour the pieces.
    pub fn coloured(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.draw(f, true))
    }

    /// The least and the greatest layer, row and column of the board.
    pub(crate) fn corners(&self) -> [Spot; 2] {
        let extreme = |pick: fn(i32, i32) -> i32| {
            let both = |a: Spot, b: Spot| Spot {
                layer: pick(a.layer, b.layer),
                row: pick(a.row, b.row),
                column: pick(a.column, b.column),
            };
            self.spots.keys().copied().reduce(both).unwrap_or(Spot { layer: 0, row: 0, column: 0 })
        };
        [extreme(i32::min), extreme(i32::max)]
    }

    fn draw(&self, f: &mut fmt::Formatter<'_>, is_coloured: bool) -> fmt::Result {
        let [first, last] = self.corners();
        // Which way a triangle points must follow from its place in the picture.
        let indent = if self.grid == Grid::Triangles { (first.row + first.column) & 1 } else { 0 };
        let is_boxed = matches!(self.grid, Grid::Squares | Grid::Cubes);
        for row in first.row..=last.row {
            let mut line = String::new();
            for layer in first.layer..=last.layer {
                line += if layer > first.layer { " | " } else { "" };
                for column in first.column - indent..=last.column {
                    let covered = self.spots.get(&Spot { layer, row, column });
                    match covered.map(|piece| piece.map(|piece| &self.pieces[piece])) {
                        Some(Some(PlacedPiece { letter, colour: [r, g, b], .. }))
                            if is_coloured =>
                        {
                            let padding = if is_boxed { " " } else { "" };
                            let code = 16 + 36 * r + 6 * g + b;
                            write!(line, "\x1b[30;48;5;{code}m{letter}{padding}\x1b[0m")?;
                            continue;
                        }
                        Some(Some(piece)) => line.push(piece.letter),
                        None if !is_boxed => line.push(' '),
                        _ => line.push('.'),
                    }
                    // Two columns make a cell about square.
                    line.extend((is_coloured && is_boxed).then_some(' '));
                }
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.draw(f, false)
    }
}

/// The first of some things from this place on, round and round, that is not to be avoided.
fn pick<T: Copy + PartialEq>(things: &[T], place: usize, avoided: &[T]) -> Option<T> {
    let (before, after) = things.split_at(place.checked_rem(things.len())?);
    after.iter().chain(before).copied().find(|thing| !avoided.contains(thing))
}
