//! Reading pictures of pieces and boards.
//!
//! ```text
//! | Squares      | Cubes, by layers      | Triangles      | Hexagons
//! ###.           ## | #.                  ^v^              # #
//! ..##           #. | ..                 ^v               # # #
//! ```

use std::collections::BTreeSet;

use crate::grid::{Cell, Spot};
use crate::{Fault, Grid, MAX_CELLS, ReadError};

/// What stands for no cell, like a space, unless it is the last mark that a picture has left.
const BLANKS: [char; 5] = ['.', '·', '-', '_', '0'];

pub(crate) struct Picture {
    /// The comment right above it.
    pub title: Option<String>,
    /// The same for all pictures of a text.
    pub grid: Grid,
    /// In reading order. There is at least one.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub mark: char,
    pub cell: Cell,
    pub line: usize,
}

/// The characters of a picture that are not spaces.
type Characters = Vec<(char, Spot, usize)>;

/// The pictures of a text, of which there is at least one. They are on the `expected` grid, unless
/// layers show them to be cubes, or `^` and `v` to be triangles.
pub(crate) fn read(text: &str, expected: Grid) -> Result<Vec<Picture>, ReadError> {
    let lines: Vec<_> = lines(text).collect();
    let mut drawings = Vec::new();
    for paragraph in lines.split(|(_, line)| line.trim().is_empty()) {
        let mut title = None;
        for block in paragraph.chunk_by(|a, b| is_comment(a.1) == is_comment(b.1)) {
            match block[block.len() - 1].1.trim().strip_prefix('|') {
                Some(comment) => title = Some(comment.trim().to_owned()),
                None => drawings.push((title.take(), blanked(characters(block)?))),
            }
        }
    }
    let all = || drawings.iter().flat_map(|(_, characters)| characters);
    let marks: BTreeSet<_> = all().map(|&(mark, ..)| mark).filter(|&mark| mark != ' ').collect();
    let grid = match expected {
        _ if marks.is_empty() => return Err(Fault::Missing("picture").into()),
        _ if all().count() > MAX_CELLS => return Err(Fault::TooManyCells.into()),
        _ if marks == ['^', 'v'].into() => Grid::Triangles,
        Grid::Squares if all().any(|(_, spot, _)| spot.layer > 0) => Grid::Cubes,
        expected => expected,
    };
    let picture =
        |(title, characters)| Ok(Picture { title, grid, marks: on_grid(characters, grid)? });
    drawings.into_iter().map(picture).collect()
}

/// The lines, numbered from 1, however they end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.trim_start_matches('\u{feff}').split(end).map(str::trim_end))
}

pub(crate) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

fn characters(rows: &[(usize, &str)]) -> Result<Characters, ReadError> {
    let mut later_layers = rows.iter().flat_map(|(_, row)| row.split('|').skip(1));
    let is_padded = later_layers.all(|layer| layer.is_empty() || layer.starts_with(' '));
    let mut characters = Vec::new();
    for (row, &(line, text)) in (0..).zip(rows) {
        for (layer, text) in (0..).zip(text.split('|')) {
            for (column, mark) in (0..).zip(text.chars().skip(usize::from(is_padded && layer > 0)))
            {
                if mark.is_control() {
                    return Err(Fault::NoWidth(mark).at(line));
                } else if characters.len() > 4 * MAX_CELLS {
                    return Err(Fault::TooManyCells.at(line));
                } else if !mark.is_whitespace() {
                    characters.push((mark, Spot { layer, row, column }, line));
                }
            }
        }
    }
    Ok(characters)
}

/// Turns blanks into spaces. They stay, since they show whether every other column is padding.
fn blanked(mut characters: Characters) -> Characters {
    for blank in BLANKS {
        if characters.iter().any(|&(mark, ..)| mark != blank && mark != ' ') {
            characters.iter_mut().filter(|it| it.0 == blank).for_each(|it| it.0 = ' ');
        }
    }
    characters
}

fn on_grid(mut characters: Characters, grid: Grid) -> Result<Vec<Mark>, ReadError> {
    let first = characters[0].1;
    let is_spaced = characters.iter().all(|(_, spot, _)| (spot.column - first.column) % 2 == 0);
    characters.retain(|&(mark, ..)| mark != ' ');
    let (first_mark, first, _) = characters[0];
    let is_odd = |spot: Spot| (spot.row + spot.column) % 2 == 1;
    let has_arrows = characters.iter().all(|(mark, ..)| matches!(mark, '^' | 'v'));
    // Moving the whole picture by a column puts its cells where the grid has such cells.
    let indent = match grid {
        Grid::Triangles if has_arrows => is_odd(first) != (first_mark == 'v'),
        Grid::Hexagons => is_odd(first),
        _ => false,
    };
    let place = |(mut mark, mut spot, line): (char, Spot, usize)| {
        spot.column += i32::from(indent);
        let off_grid = |cause| Err(Fault::OffGrid(cause).at(line));
        match grid {
            Grid::Triangles | Grid::Hexagons if spot.layer > 0 => {
                return off_grid("only cubes come in layers");
            }
            Grid::Triangles if has_arrows && is_odd(spot) != (mark == 'v') => {
                return off_grid("`^` and `v` must take turns, along a row and down a column");
            }
            Grid::Hexagons if is_odd(spot) => {
                return off_grid(
                    "hexagons have spaces between them, and each row is shifted by one",
                );
            }
            Grid::Triangles if has_arrows => mark = '#',
            Grid::Squares | Grid::Cubes if is_spaced => spot.column /= 2,
            _ => {}
        }
        Ok(Mark { mark, cell: grid.cell_at(spot), line })
    };
    characters.into_iter().map(place).collect()
}
