//! Killer ids of Solo, in Simon Tatham's puzzle collection: `3x3k:GIVENS,WALLS,TOTALS`.

use sudex_board::BoxSize;

use crate::cage_json::add_cage_map;
use crate::draft::Draft;
use crate::error::number;
use crate::{Error, Parsed};

pub(crate) fn recognises(text: &str) -> bool {
    let colon = text.bytes().take(12).position(|byte| byte == b':');
    let Some(kind) = colon.map(|colon| &text[..colon]) else { return false };
    kind.starts_with(|it: char| it.is_ascii_digit())
        && kind.contains('k')
        && kind.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub(crate) fn parse(text: &str) -> Result<Parsed, Error> {
    let (kind, description) = text.split_once(':').ok_or(Error::Unrecognised)?;
    let boxes = kind.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    let flags = &kind[boxes.len()..];
    if flags.chars().any(|flag| !matches!(flag, 'k' | 'x')) {
        return Err(Error::unknown_rule(format_args!("Solo {kind}")));
    }
    let boxes: BoxSize = boxes.parse()?;
    let mut draft = Draft::new(boxes.size())?;
    draft.set_boxes(boxes.rows(), boxes.columns())?;
    if flags.contains('x') {
        draft.add_diagonals();
    }

    let [givens, walls, totals] = description.split(',').collect::<Vec<_>>()[..] else {
        return Err(Error::syntax(
            "a Solo killer needs givens, walls and totals, parted by commas",
        ));
    };
    let size = draft.size;
    for (cell, given) in (0..).zip(numbers(givens, size, "givens")?) {
        draft.give(cell, given.try_into().map_err(|_| Error::number(given, "digit"))?)?;
    }
    add_cage_map(&mut draft, &cage_map(walls, size)?, &numbers(totals, size, "totals")?)?;
    draft.finish().map(Parsed::from)
}

/// A number, or 0, for each cell. A letter skips 1 to 26 cells.
fn numbers(mut text: &str, size: usize, part: &str) -> Result<Vec<u16>, Error> {
    let mut numbers = Vec::new();
    while let Some(symbol) = text.chars().next().filter(|_| numbers.len() <= size * size) {
        let mut length = symbol.len_utf8();
        match symbol {
            '_' => {}
            'a'..='z' => numbers.extend(('a'..=symbol).map(|_| 0)),
            _ => {
                length = text.bytes().take_while(u8::is_ascii_digit).count().max(length);
                numbers.push(number(&text[..length], "number in a Solo id")?);
            }
        }
        text = &text[length..];
    }
    if numbers.len() != size * size {
        return Err(Error::syntax(format!("the {part} do not fill a {size}x{size} grid")));
    }
    Ok(numbers)
}

/// A label for each cell, equal wherever no wall parts two neighbours.
fn cage_map(walls: &str, size: usize) -> Result<Vec<usize>, Error> {
    let lines = || (0..size).flat_map(|line| (1..size).map(move |place| (line, place)));
    let beside = lines().map(|(row, column)| (row * size + column - 1, row * size + column));
    let above = lines().map(|(column, row)| ((row - 1) * size + column, row * size + column));
    let borders: Vec<_> = beside.chain(above).collect();
    let misfit = || Error::syntax(format!("the walls do not fit a {size}x{size} grid"));

    let mut labels: Vec<_> = (0..size * size).collect();
    let mut border = 0;
    for symbol in walls.bytes() {
        let open = match symbol {
            b'_' => 0,
            b'a'..=b'z' => usize::from(symbol - b'a') + 1,
            _ => return Err(misfit()),
        };
        for &(first, second) in borders.get(border..border + open).ok_or_else(misfit)? {
            let merged = labels[second];
            let kept = labels[first];
            labels.iter_mut().filter(|label| **label == merged).for_each(|label| *label = kept);
        }
        border += open + usize::from(symbol != b'z');
    }
    // A closing wall follows the last border.
    if border == borders.len() + 1 { Ok(labels) } else { Err(misfit()) }
}
