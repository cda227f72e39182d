//! What each kind of caller writes for a record, in each text format.

use std::sync::Arc;

use sudex_board::{Grid, Puzzle};

use super::csv::Csv;
use super::jsonl::Jsonl;
use super::placement::{Placement, columns_of};
use super::replace::Replacement;
use super::{ColumnMismatch, OutputFormat, Value, WriteOptions, picture, replace};
use crate::record::Origin;
use crate::syntax::{Fields, Syntax};
use crate::text::decode;
use crate::{Layout, Record, Symbols, printable};

/// Turns the records of one file into text. It can be shared among threads. A
/// [`Writer`](crate::Writer) does the same for every format.
///
/// Each call appends one whole record. Its `added` values go with the names given to
/// [`Encoder::new`], and only the [structured](OutputFormat::is_structured) formats write them.
#[derive(Clone, Debug)]
pub struct Encoder {
    format: OutputFormat,
    style: Style,
    layout: Arc<Layout>,
    added: Vec<String>,
}

#[derive(Clone, Debug)]
enum Style {
    Line,
    Grid { colour: bool },
    Csv(Csv),
    Jsonl(Jsonl),
}

impl Encoder {
    /// An encoder for records of this layout, with these columns added. A name that the input
    /// already uses gets `sudex_` before it. JSON Lines stands in for a format that is not text.
    pub fn new(
        format: OutputFormat,
        options: &WriteOptions,
        layout: &Arc<Layout>,
        added: &[&str],
    ) -> Self {
        let format = if format.is_binary() { OutputFormat::Jsonl } else { format };
        let added: Vec<_> = added.iter().map(|&name| name.to_owned()).collect();
        let csv = |separator| {
            Style::Csv(Csv::new(
                Placement::new(columns_of(layout), &added),
                separator,
                options.escape_formulas,
            ))
        };
        let style = match format {
            OutputFormat::Line => Style::Line,
            OutputFormat::Grid => Style::Grid { colour: options.colour },
            OutputFormat::Csv => csv(b','),
            OutputFormat::Tsv => csv(b'\t'),
            _ => Style::Jsonl(Jsonl::new(layout, &added)),
        };
        Self { format, style, layout: Arc::clone(layout), added }
    }

    /// An encoder that carries on the same output with the records of another file. In CSV, each of
    /// that file's columns needs a place under the header.
    pub fn continued(&self, layout: &Arc<Layout>) -> Result<Self, ColumnMismatch> {
        let style = match &self.style {
            Style::Csv(csv) => Style::Csv(csv.continued(layout)?),
            Style::Jsonl(_) => Style::Jsonl(Jsonl::new(layout, &self.added)),
            style => style.clone(),
        };
        Ok(Self {
            format: self.format,
            style,
            layout: Arc::clone(layout),
            added: self.added.clone(),
        })
    }

    /// The format.
    pub fn format(&self) -> OutputFormat {
        self.format
    }

    /// Writes what goes before the first record, once for the whole output.
    pub fn header(&self, out: &mut Vec<u8>) {
        if let Style::Csv(csv) = &self.style {
            csv.header(out);
        }
    }

    /// Writes an answer to a record. Lines and grids show the answer alone; the structured formats
    /// show the record's own columns and the added ones instead.
    #[inline(always)]
    pub fn answer(&self, out: &mut Vec<u8>, record: &Record, answer: Value, added: &[Value]) {
        match self.style {
            Style::Line => write_line(out, answer, record.layout.symbols()),
            Style::Grid { .. } => self.show(out, record.layout, answer, record.puzzle().ok()),
            Style::Csv(_) | Style::Jsonl(_) => self.record(out, record, added),
        }
    }

    /// Writes a record whole. Of a record that was not a line, a line shows only the puzzle.
    pub fn record(&self, out: &mut Vec<u8>, record: &Record, added: &[Value]) {
        match (&self.style, &record.layout.syntax) {
            (Style::Csv(csv), _) => csv.record(out, record, added),
            (Style::Jsonl(jsonl), _) => jsonl.row(out, record.layout, &record.own_fields(), added),
            (Style::Line, Syntax::Lines(_)) if matches!(record.origin, Origin::Text) => {
                let line = decode(record.text);
                let fields: Vec<_> = line.split('\t').map(printable).collect();
                out.extend_from_slice(fields.join("\t").as_bytes());
                out.push(b'\n');
            }
            _ => self.show(
                out,
                record.layout,
                record.puzzle().map_or(Value::Text("invalid"), Value::Puzzle),
                None,
            ),
        }
    }

    /// Writes a record with another puzzle and stored solution in place of its own. Lines and grids
    /// show the puzzle alone. Without a `solution`, a solution column is left empty.
    pub fn replaced(
        &self,
        out: &mut Vec<u8>,
        record: &Record,
        puzzle: &Puzzle,
        solution: Option<&Grid>,
        added: &[Value],
    ) {
        self.filled(out, record.layout, || record.own_fields(), puzzle, solution, added);
    }

    /// Writes a puzzle that comes from no record; see [`Layout::for_shape`].
    pub fn puzzle(&self, out: &mut Vec<u8>, puzzle: &Puzzle, added: &[Value]) {
        self.filled(out, &self.layout, || Fields::empty(&self.layout.columns), puzzle, None, added);
    }

    /// Writes a puzzle and its solution among other fields.
    fn filled<'a>(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        others: impl FnOnce() -> Fields<'a>,
        puzzle: &Puzzle,
        solution: Option<&Grid>,
        added: &[Value],
    ) {
        let fields = || {
            let mut fields = others();
            replace::set_puzzle(layout, &mut fields, puzzle);
            replace::set_solution(layout, &mut fields, solution);
            fields
        };
        self.puzzle_among(out, layout, puzzle, fields, added);
    }

    /// Writes a record with all its grids replaced.
    pub(super) fn rewritten(
        &self,
        out: &mut Vec<u8>,
        record: &Record,
        replacement: &mut Replacement,
        added: &[Value],
    ) {
        match (&self.style, replacement.puzzle) {
            (Style::Line, _) if let Some(line) = replacement.line(record) => {
                self.show(out, record.layout, Value::Text(&line), None)
            }
            (_, puzzle) => {
                self.puzzle_among(out, record.layout, puzzle, || replacement.fields(record), added)
            }
        }
    }

    /// Writes a puzzle alone, or in a structured format the fields that state it.
    fn puzzle_among<'a>(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        puzzle: &Puzzle,
        fields: impl FnOnce() -> Fields<'a>,
        added: &[Value],
    ) {
        match &self.style {
            Style::Line | Style::Grid { .. } => self.show(out, layout, Value::Puzzle(puzzle), None),
            Style::Csv(csv) => csv.row(out, layout, fields(), added),
            Style::Jsonl(jsonl) => jsonl.row(out, layout, &fields(), added),
        }
    }

    /// Writes a value alone, as a line or a picture. A grid may be the solution of a `puzzle`.
    fn show(&self, out: &mut Vec<u8>, layout: &Layout, value: Value, puzzle: Option<&Puzzle>) {
        let symbols = layout.symbols();
        match (&self.style, value) {
            (&Style::Grid { colour }, Value::Grid(grid)) => {
                let givens = puzzle.filter(|_| colour).map(Puzzle::givens);
                picture::grid(out, grid, puzzle.map(Puzzle::shape), symbols, givens);
            }
            (&Style::Grid { colour }, Value::Puzzle(puzzle)) => {
                picture::puzzle(out, puzzle, symbols, colour)
            }
            (Style::Grid { .. }, _) => write_line(out, value, symbols),
            (_, Value::Puzzle(puzzle)) => layout.write_puzzle(out, puzzle),
            _ => value.write(out, symbols),
        }
        out.push(b'\n');
    }
}

#[inline(always)]
fn write_line(out: &mut Vec<u8>, value: Value, symbols: &Symbols) {
    value.write(out, symbols);
    out.push(b'\n');
}
