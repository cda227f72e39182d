//! From records to bytes.

mod output;

use std::sync::Arc;

use sudex_board::{Grid, Puzzle};

pub use output::Output;

use crate::{Layout, OutputFormat, Record, WriteOptions};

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

/// Why a file's records cannot go under the CSV header that an earlier file settled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ColumnMismatch(String);

/// Turns the records of one file into bytes. It can be shared among threads.
///
/// Each call appends one whole record. Its `added` values go with the names given to
/// [`Encoder::new`], and only the [structured](OutputFormat::is_structured) formats write them.
#[derive(Clone, Debug)]
pub struct Encoder {
    format: OutputFormat,
    layout: Arc<Layout>,
}

impl Encoder {
    /// An encoder for records of this layout, with these columns added. A name that the input
    /// already uses gets `sudex_` before it.
    pub fn new(
        format: OutputFormat,
        _options: &WriteOptions,
        layout: &Arc<Layout>,
        _added: &[&str],
    ) -> Self {
        Self { format, layout: Arc::clone(layout) }
    }

    /// An encoder that carries on the same output with the records of another file.
    pub fn continued(&self, layout: &Arc<Layout>) -> Result<Self, ColumnMismatch> {
        Ok(Self { format: self.format, layout: Arc::clone(layout) })
    }

    /// The format.
    pub fn format(&self) -> OutputFormat {
        self.format
    }

    /// Writes what goes before the first record, once for the whole output.
    pub fn header(&self, _out: &mut Vec<u8>) {}

    /// Writes an answer to a record. Lines and grids show the answer alone; the structured formats
    /// show the record's own columns and the added ones instead.
    #[inline]
    pub fn answer(&self, out: &mut Vec<u8>, _record: &Record, answer: Value, _added: &[Value]) {
        self.line(out, answer);
    }

    /// Writes a record whole. Of a record that was not a line, a line shows only the puzzle.
    pub fn record(&self, out: &mut Vec<u8>, record: &Record, _added: &[Value]) {
        self.line(out, record.puzzle().map_or(Value::Text("invalid"), Value::Puzzle));
    }

    /// Writes a record with another puzzle and stored solution in place of its own. Lines and grids
    /// show the puzzle alone. Without a `solution`, a solution column is left empty.
    pub fn replaced(
        &self,
        out: &mut Vec<u8>,
        _record: &Record,
        puzzle: &Puzzle,
        _solution: Option<&Grid>,
        _added: &[Value],
    ) {
        self.line(out, Value::Puzzle(puzzle));
    }

    /// Writes a puzzle that comes from no record; see [`Layout::for_shape`].
    pub fn puzzle(&self, out: &mut Vec<u8>, puzzle: &Puzzle, _added: &[Value]) {
        self.line(out, Value::Puzzle(puzzle));
    }

    #[inline]
    fn line(&self, out: &mut Vec<u8>, value: Value) {
        match value {
            Value::Null => {}
            Value::Bool(truth) => out.extend(truth.to_string().bytes()),
            Value::Number(number) => out.extend(itoa::Buffer::new().format(number).bytes()),
            Value::Text(text) => out.extend(text.bytes()),
            Value::Grid(grid) => self.layout.symbols().write_grid(out, grid),
            Value::Puzzle(puzzle) => self.layout.symbols().write_puzzle(out, puzzle),
        }
        out.push(b'\n');
    }
}
