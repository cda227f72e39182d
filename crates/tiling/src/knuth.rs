//! The notation of Knuth's POLYOMINO-DLX, POLYCUBE-DLX and POLYIAMOND-DLX.

use std::collections::{BTreeMap, HashMap};

use sudex_cover::Bounds;

use crate::board::Need;
use crate::picture::{is_comment, lines};
use crate::pieces::{Origin, Piece};
use crate::{Board, Fault, Grid, MAX_CELLS, Pieces, ReadError};

/// The digits of a coordinate.
const DIGITS: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Reads a line of the board's cells, and then a line for each piece: its name and its cells.
///
/// A cell is `xy`, `xyz`, or for a triangle that points down `xy'`. A coordinate may be a set, such
/// as `[0-5]`. `25*Y` and `25|Y` are 25 copies, and `0:1|Y` is a piece that may be left over. A `?`
/// after a cell of the board lets it stay empty. Cells of the form `xy` are on the `flat` grid.
pub fn read_knuth(text: &str, flat: Grid) -> Result<(Pieces, Board), ReadError> {
    let lines = lines(text).filter(|(_, line)| !line.is_empty() && !is_comment(line));
    let lines: Vec<_> = lines.map(|(number, line)| (number, line.split_whitespace())).collect();
    let Some(((line, board), piece_lines)) = lines.split_first() else {
        return Err(Fault::Missing("board").into());
    };
    let cell_words = piece_lines.iter().flat_map(|(_, words)| words.clone().skip(1));
    let axes =
        board.clone().next().and_then(|word| coordinates(word.trim_end_matches(['\'', '?'])));
    let grid = match axes.map(|axes| axes.len()) {
        Some(3) => Grid::Cubes,
        _ if board.clone().chain(cell_words).any(|word| word.contains('\'')) => Grid::Triangles,
        _ => flat,
    };

    let mut reader = CellReader { grid, room: MAX_CELLS };
    let mut cells = BTreeMap::new();
    for word in board.clone() {
        let need = if word.ends_with('?') { Need::Optional } else { Need::Covered };
        let read =
            reader.read(word.strip_suffix('?').unwrap_or(word)).map_err(|it| it.at(*line))?;
        cells.extend(read.into_iter().map(|cell| (cell, need)));
    }
    let mut pieces: Vec<Piece> = Vec::new();
    let mut places = HashMap::new();
    for (line, words) in piece_lines {
        let piece = reader.piece(words.clone()).map_err(|fault| fault.at(*line))?;
        // A second line gives the same piece another shape.
        let place = *places.entry(piece.name.clone()).or_insert(pieces.len());
        match pieces.get_mut(place) {
            None => pieces.push(piece),
            Some(known) if known.copies == piece.copies => known.shapes.extend(piece.shapes),
            Some(_) => return Err(Fault::OtherCopies(piece.name).at(*line)),
        }
    }
    if pieces.is_empty() {
        return Err(Fault::Missing("piece after the board").at(*line));
    }
    Ok((Pieces { grid, pieces, origin: Origin::Notation }, Board { name: "1".into(), grid, cells }))
}

struct CellReader {
    grid: Grid,
    /// How many more cells may be read.
    room: usize,
}

impl CellReader {
    fn piece<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<Piece, Fault> {
        let word = words.next().unwrap_or_default();
        let (copies, name) = word.split_once(['*', '|']).unwrap_or(("1", word));
        let (lower, upper) = copies.split_once(':').unwrap_or((copies, copies));
        let is_name =
            !name.is_empty() && !name.contains(|c: char| c.is_control() || ":|,".contains(c));
        let copies = match (lower.parse(), upper.parse()) {
            (Ok(lower), Ok(upper @ 1..)) if lower <= upper && is_name => Bounds { lower, upper },
            _ => return Err(Fault::BadName(word.into())),
        };
        let cells: Vec<_> = words.map(|word| self.read(word)).collect::<Result<_, _>>()?;
        if cells.is_empty() {
            return Err(Fault::Missing("cell after the piece's name"));
        }
        Ok(Piece { name: name.into(), shapes: [self.grid.shape(cells.concat())].into(), copies })
    }

    fn read(&mut self, word: &str) -> Result<Vec<[i32; 3]>, Fault> {
        let bad = || Fault::BadCell(word.into());
        let down = word.strip_suffix('\'').filter(|_| self.grid == Grid::Triangles);
        let mut axes = coordinates(down.unwrap_or(word)).ok_or_else(bad)?;
        if self.grid != Grid::Cubes {
            axes.push(vec![down.is_some().into()]);
        }
        let [xs, ys, zs] = &axes[..] else { return Err(bad()) };
        self.room =
            self.room.checked_sub(xs.len() * ys.len() * zs.len()).ok_or(Fault::TooManyCells)?;
        let pairs = xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y)));
        let places = pairs.flat_map(|(x, y)| zs.iter().map(move |&z| [x, y, z]));
        Ok(places.map(|place| self.grid.cell(place)).collect())
    }
}

/// The values of each coordinate of a word such as `[0-25]a`.
fn coordinates(mut word: &str) -> Option<Vec<Vec<i32>>> {
    let mut axes = Vec::new();
    while !word.is_empty() {
        let (set, rest) = match word.strip_prefix('[') {
            Some(open) => open.split_once(']')?,
            None => word.split_at_checked(1)?,
        };
        axes.push(values(set.as_bytes())?);
        word = rest;
    }
    Some(axes)
}

fn values(mut set: &[u8]) -> Option<Vec<i32>> {
    let digit = |symbol: u8| DIGITS.find(char::from(symbol)).map(|value| value as i32);
    let mut values = Vec::new();
    loop {
        let (first, last, rest) = match set {
            [first, b'-', last, rest @ ..] => (digit(*first)?, digit(*last)?, rest),
            [only, rest @ ..] => (digit(*only)?, digit(*only)?, rest),
            [] => break,
        };
        values.extend((first <= last).then_some(first..=last)?);
        set = rest;
    }
    values.sort_unstable();
    values.dedup();
    (!values.is_empty()).then_some(values)
}
