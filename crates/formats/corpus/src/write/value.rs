//! The columns that an operation adds to its input's, and their values.

use std::io::Write;

use sudex_board::{Grid, Puzzle};

use crate::{Symbols, printable};

/// A column that an operation adds to its input's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AddedColumn {
    name: String,
    kind: ColumnKind,
}

impl AddedColumn {
    /// A column of this name. If the input uses the name too, it gets `sudex_` before it.
    pub fn new(name: impl Into<String>, kind: ColumnKind) -> Self {
        Self { name: name.into(), kind }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn kind(&self) -> ColumnKind {
        self.kind
    }
}

/// What an added column holds, besides [`Value::Null`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnKind {
    /// [`Value::Bool`].
    Bool,
    /// [`Value::Number`].
    Number,
    /// [`Value::Decimal`].
    Decimal,
    /// [`Value::Text`].
    Text,
    /// [`Value::Grid`] or [`Value::Puzzle`].
    Grid,
    /// [`Value::Json`].
    Json,
}

/// An answer, or the content of an added column.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// Nothing: an empty field, or JSON's `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Number(u64),
    /// A number with a fraction, written as `7.2` or `9.0`.
    Decimal(f64),
    /// Any text.
    Text(&'a str),
    /// A grid, in the input's symbols.
    Grid(&'a Grid),
    /// A puzzle, in the input's symbols, with its pencilmarks or region map.
    Puzzle(&'a Puzzle),
    /// The text of a JSON value. JSON Lines holds the value, and other formats the text.
    Json(&'a str),
}

impl Value<'_> {
    /// Writes the value on one line. Only text and JSON can need quotes in another format.
    #[inline(always)]
    pub(super) fn write(self, out: &mut Vec<u8>, symbols: &Symbols) {
        match self {
            Self::Null => {}
            Self::Bool(truth) => out.extend_from_slice(if truth { b"true" } else { b"false" }),
            Self::Number(number) => write_number(out, number),
            Self::Decimal(number) => write!(out, "{number:?}").expect("a vector takes any write"),
            Self::Text(text) | Self::Json(text) => {
                out.extend_from_slice(printable(text).as_bytes())
            }
            Self::Grid(grid) => symbols.write_grid(out, grid),
            Self::Puzzle(puzzle) => symbols.write_puzzle(out, puzzle),
        }
    }
}

#[inline(always)]
pub(super) fn write_number(out: &mut Vec<u8>, number: u64) {
    match number {
        ..10 => out.push(b'0' + number as u8),
        10..100 => out.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10]),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}
