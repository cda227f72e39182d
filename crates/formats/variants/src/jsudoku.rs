//! JSudoku's killer strings: `3x3::k:`, then for each cell its cage's total times 256 plus the
//! cage's number. A `d` between the first two colons adds the diagonals.

use sudex_board::{BoxSize, Cells};

use crate::draft::Draft;
use crate::error::number;
use crate::{Error, Parsed};

struct Header<'a> {
    boxes: BoxSize,
    flags: &'a str,
    numbers: &'a str,
}

fn header(text: &str) -> Option<Header<'_>> {
    let colon = text.bytes().take(5).position(|byte| byte == b':')?;
    let (flags, rest) = text[colon + 1..].split_once(':')?;
    Some(Header { boxes: text[..colon].parse().ok()?, flags, numbers: rest.strip_prefix("k:")? })
}

pub(crate) fn recognises(text: &str) -> bool {
    header(text).is_some()
}

pub(crate) fn parse(text: &str) -> Result<Parsed, Error> {
    let Header { boxes, flags, numbers } = header(text).ok_or(Error::Unrecognised)?;
    if boxes.rows() != boxes.columns() {
        return Err(Error::unknown_rule(format_args!("JSudoku {boxes} boxes")));
    }
    let mut draft = Draft::new(boxes.size())?;
    match flags {
        "" => {}
        "d" => draft.add_diagonals(),
        _ => return Err(Error::unknown_rule(format_args!("JSudoku flag {flags}"))),
    }

    let cell_count = draft.size * draft.size;
    let mut cages: Vec<(Cells, u16)> = Vec::with_capacity(cell_count / 2);
    let mut place_of = [None::<u8>; 256];
    let mut count = 0;
    for field in numbers.strip_suffix(':').unwrap_or(numbers).as_bytes().split(|&it| it == b':') {
        let value = value(field)?;
        let total = value / 256;
        if total != 0 && count < cell_count {
            let place = *place_of[usize::from(value % 256)].get_or_insert_with(|| {
                cages.push((Cells::new(), total));
                (cages.len() - 1) as u8
            });
            let (cells, stated) = &mut cages[usize::from(place)];
            if *stated != total {
                let cage = value % 256;
                return Err(Error::syntax(format!("cage {cage} totals both {stated} and {total}")));
            }
            cells.push(count as u16);
        }
        count += 1;
    }
    if count != cell_count {
        return Err(Error::syntax(format!("a JSudoku string has {count} cells, not {cell_count}")));
    }
    draft.reserve(cages.len());
    cages.into_iter().for_each(|(cells, total)| draft.add_cage(cells, total));
    draft.finish().map(Parsed::from)
}

/// Reads bytes directly, since these strings come by the million.
fn value(field: &[u8]) -> Result<u16, Error> {
    let append = |value: u16, byte: &u8| {
        value.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)? as u16)
    };
    match field.iter().try_fold(0, append) {
        Some(value) if !field.is_empty() => Ok(value),
        _ => number(String::from_utf8_lossy(field).trim(), "JSudoku cell"),
    }
}
