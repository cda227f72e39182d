//! Short killer strings: 81 characters, of which one in each cage is its total and the others point
//! towards that one.

use sudex_board::Position;

use crate::draft::{Draft, groups};
use crate::{Error, Parsed};

const SIZE: usize = 9;

/// Fewer pointers than any real killer has, and more than a damaged plain grid does.
const FEWEST_POINTERS: usize = 9;

pub(crate) fn recognises(text: &str) -> bool {
    let pointers = || text.bytes().filter(|byte| b"<>^`".contains(byte)).count();
    // One that has lost or gained a few characters is still owed a message about its cages.
    text.len().abs_diff(SIZE * SIZE) < SIZE
        && pointers() >= FEWEST_POINTERS
        && text.bytes().all(|byte| byte.is_ascii_graphic())
}

pub(crate) fn parse(text: &str) -> Result<Parsed, Error> {
    let symbols = text.as_bytes();
    if symbols.len() != SIZE * SIZE {
        let count = symbols.len();
        return Err(Error::syntax(format!("a short killer string has {count} cells, not 81")));
    }
    let mut draft = Draft::new(SIZE)?;
    let heads =
        (0..symbols.len()).map(|cell| head(symbols, cell)).collect::<Result<Vec<_>, _>>()?;
    for (&head, cells) in groups(&heads) {
        draft.add_cage(cells, total(symbols[head])?);
    }
    draft.finish().map(Parsed::from)
}

/// The cell with the total that a cell's pointers lead to.
fn head(symbols: &[u8], start: usize) -> Result<usize, Error> {
    let mut cell = start;
    for _ in 0..symbols.len() {
        let Some((down, right)) = direction(symbols[cell]) else { return Ok(cell) };
        let at = Position::of(cell, SIZE);
        let step = |line: usize, step| line.checked_add_signed(step).filter(|&line| line < SIZE);
        let (row, column) = (step(at.row, down).zip(step(at.column, right)))
            .ok_or_else(|| Error::syntax(format!("the cage pointer at {at} leaves the grid")))?;
        cell = row * SIZE + column;
    }
    Err(Error::syntax(format!("the cage pointers from {} form a loop", Position::of(start, SIZE))))
}

fn direction(symbol: u8) -> Option<(isize, isize)> {
    Some(match symbol {
        b'<' => (0, -1),
        b'>' => (0, 1),
        b'^' => (-1, 0),
        b'v' => (1, 0),
        b'`' => (-1, -1),
        b'\'' => (-1, 1),
        b',' => (1, -1),
        b'.' => (1, 1),
        _ => return None,
    })
}

fn total(symbol: u8) -> Result<u16, Error> {
    Ok(u16::from(match symbol {
        b'0'..=b'9' => symbol - b'0',
        b'A'..=b'Z' => symbol - b'A' + 10,
        b'a'..=b'j' => symbol - b'a' + 36,
        _ => return Err(Error::number(char::from(symbol), "cage total")),
    }))
}
