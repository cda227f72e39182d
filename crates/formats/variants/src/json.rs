//! What the JSON notations share.

use std::str::FromStr;

use serde_json::{Map, Value};
use sudex_board::Grid;

use crate::Error;
use crate::draft::Draft;
use crate::error::number;

pub(crate) fn object(text: &str) -> Result<Map<String, Value>, Error> {
    serde_json::from_str(text).map_err(|error| Error::syntax(format!("the JSON is bad: {error}")))
}

/// Whether a text has this member anywhere, with a value that opens with these brackets.
pub(crate) fn has_member(text: &str, quoted_name: &str, opening: &str) -> bool {
    text.split(quoted_name).skip(1).any(|rest| {
        let mut symbols = rest.bytes().filter(|byte| !byte.is_ascii_whitespace());
        symbols.next() == Some(b':') && opening.bytes().all(|byte| symbols.next() == Some(byte))
    })
}

/// Whether a value says nothing.
pub(crate) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(is_set) => !is_set,
        Value::Number(_) => false,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
    }
}

/// The items of a list, which may be missing.
pub(crate) fn list<'a>(value: &'a Value, name: &str) -> Result<&'a [Value], Error> {
    match value {
        Value::Array(items) => Ok(items),
        Value::Null => Ok(&[]),
        _ => Err(Error::syntax(format!("{name:?} is not a list"))),
    }
}

/// A number, in quotes or not, which may be missing.
pub(crate) fn optional<T: FromStr>(value: &Value, what: &'static str) -> Result<Option<T>, Error> {
    if is_empty(value) { Ok(None) } else { required(value, what).map(Some) }
}

/// A number, in quotes or not.
pub(crate) fn required<T: FromStr>(value: &Value, what: &'static str) -> Result<T, Error> {
    match value {
        Value::String(text) => number(text.trim(), what),
        _ => number(&value.to_string(), what),
    }
}

/// The entries of a list of rows, or of a flat list.
pub(crate) fn entries(value: &Value) -> Vec<&Value> {
    let rows = value.as_array().into_iter().flatten();
    rows.flat_map(|row| row.as_array().map_or(std::slice::from_ref(row), Vec::as_slice)).collect()
}

/// A grid, as text or as numbers.
pub(crate) fn grid(value: &Value) -> Option<Grid> {
    if let Value::String(text) = value {
        return text.parse().ok();
    }
    let digit = |entry| optional(entry, "digit").ok().map(|digit| digit.unwrap_or(0));
    Grid::new(&entries(value).into_iter().map(digit).collect::<Option<Vec<_>>>()?).ok()
}

/// A stored solution, if it is a full grid of the right size.
pub(crate) fn solution(value: Option<&Value>, size: usize) -> Option<Grid> {
    grid(value?).filter(|grid| grid.size() == size && grid.filled() == size * size)
}

/// The row and column of a name such as `R10C2`, which may lie outside the grid.
pub(crate) fn coordinates(name: &Value) -> Option<(usize, usize)> {
    let (row, column) = name.as_str()?.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
    row.parse().ok().zip(column.parse().ok())
}

/// The cell with a name such as `R10C2`.
pub(crate) fn named_cell(draft: &Draft, name: &Value) -> Result<u16, Error> {
    let cell = coordinates(name).and_then(|(row, column)| draft.cell(row, column));
    cell.ok_or_else(|| bad_cell(draft, name))
}

pub(crate) fn bad_cell(draft: &Draft, value: &Value) -> Error {
    match value {
        Value::String(text) => Error::cell(text, draft.size),
        _ => Error::cell(value, draft.size),
    }
}
