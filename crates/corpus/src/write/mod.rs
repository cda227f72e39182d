//! From records to bytes.

mod csv;
mod encoder;
mod jsonl;
mod output;
mod picture;

use sudex_board::{Grid, Puzzle};

pub use csv::ColumnMismatch;
pub use encoder::Encoder;
pub use output::Output;

use crate::{Symbols, printable};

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
    /// Any text.
    Text(&'a str),
    /// A grid, in the input's symbols.
    Grid(&'a Grid),
    /// A puzzle, in the input's symbols, with its pencilmarks or region map.
    Puzzle(&'a Puzzle),
}

impl Value<'_> {
    /// Writes the value on one line. Only text can need quotes in another format.
    #[inline]
    fn write(self, out: &mut Vec<u8>, symbols: &Symbols) {
        match self {
            Self::Null => {}
            Self::Bool(truth) => out.extend_from_slice(if truth { b"true" } else { b"false" }),
            Self::Number(number) => {
                out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes())
            }
            Self::Text(text) => out.extend_from_slice(printable(text).as_bytes()),
            Self::Grid(grid) => symbols.write_grid(out, grid),
            Self::Puzzle(puzzle) => symbols.write_puzzle(out, puzzle),
        }
    }
}

/// `name`, or if that is taken, `name` with as many `sudex_` before it as make it free.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.insert_str(0, "sudex_");
    }
    name
}
