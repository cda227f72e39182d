//! Records that are ready to be written. This runs on the workers.

use std::sync::Arc;

use sudex_board::Puzzle;
use sudex_columnar::TableBuilder;

use super::encoder::{Settings, Style};
use super::replace::{self, Replacement};
use super::{Change, OutputFormat, RowEncoder, Value, picture, rule_columns};
use crate::record::Origin;
use crate::syntax::{Fields, Syntax};
use crate::text::decode;
use crate::{Layout, Record, printable};

/// Records that are ready for a [`Writer`](crate::Writer).
///
/// Each call adds one row. Its `added` values go with the writer's
/// [`AddedColumn`](crate::AddedColumn)s, and only the [structured](OutputFormat::is_structured)
/// formats write them.
#[derive(Clone, Debug)]
pub struct Rows {
    pub(super) encoder: RowEncoder,
    pub(super) text: Vec<u8>,
    /// Where each row ends in the text.
    pub(super) ends: Vec<usize>,
    /// In place of the text, if the format has typed columns.
    pub(super) table: Option<TableBuilder>,
    /// Why the format cannot hold one of the rows, for the writer to report.
    pub(super) refusal: Option<String>,
}

/// What a row of a format with columns is made of.
pub(super) struct Row<'a> {
    /// The record's own, whose size and symbols may differ from its file's.
    pub(super) layout: &'a Layout,
    pub(super) record: Option<&'a Record<'a>>,
    pub(super) puzzle: Option<&'a Puzzle>,
    /// The fields, unless they are the record's own.
    pub(super) fields: Option<Fields<'a>>,
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn of(record: &'a Record<'a>) -> Self {
        let puzzle = record.puzzle().ok();
        Self { layout: record.layout, record: Some(record), puzzle, fields: None }
    }

    /// The record's text, if that is all of the row's own fields and can be copied as it stands.
    #[inline(always)]
    pub(super) fn plain_text(&self) -> Option<&'a [u8]> {
        self.record
            .filter(|record| record.places.is_some() && self.fields.is_none())
            .map(|it| it.text)
    }

    pub(super) fn take_fields(&mut self) -> Fields<'a> {
        let own = || self.record.map(Record::own_fields);
        self.fields.take().or_else(own).expect("a row has a record or fields")
    }
}

impl Rows {
    pub(super) fn new(encoder: RowEncoder, expected: usize) -> Self {
        let Settings { layout, style, .. } = &*encoder.0;
        let grid = layout.size().pow(2) + 1;
        // A solution to each record is the commonest output by far.
        let (row_bytes, table) = match style {
            Style::Line | Style::Grid { .. } => (grid, None),
            Style::Csv(_) | Style::Jsonl(_) => (5 * grid, None),
            Style::Typed(packer) => (0, Some(TableBuilder::new(packer.plan(), expected))),
        };
        let text = Vec::with_capacity(expected * row_bytes);
        Self { encoder, text, ends: Vec::with_capacity(expected), table, refusal: None }
    }

    /// The format.
    #[inline]
    pub fn format(&self) -> OutputFormat {
        self.encoder.format()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// About how many bytes the rows take.
    pub fn size(&self) -> usize {
        self.table.as_ref().map_or(self.text.len(), TableBuilder::size)
    }

    /// Takes the rows so far, and leaves none.
    #[must_use]
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, self.encoder.rows(0))
    }

    /// Does now what work on the rows would otherwise fall to the one thread that writes them.
    pub fn prepare(&mut self) {
        if let Some(table) = self.table.as_mut().filter(|_| self.refusal.is_none()) {
            table.seal();
        }
    }

    /// Adds an answer to a record. The structured formats show the record's own columns and the
    /// added ones, and the others the answer alone.
    #[inline(always)]
    pub fn answer(&mut self, record: &Record, answer: Value, added: &[Value]) {
        match &self.encoder.0.style {
            Style::Line if !matches!(answer, Value::Puzzle(_)) => {
                answer.write(&mut self.text, record.layout.symbols());
                self.text.push(b'\n');
                self.ends.push(self.text.len());
            }
            Style::Line | Style::Grid { .. } => {
                self.show(record.layout, answer, record.puzzle().ok());
            }
            Style::Typed(packer) if packer.shows_one_grid(record) => {
                self.show(record.layout, answer, record.puzzle().ok());
            }
            _ => self.add(&mut Row::of(record), added),
        }
    }

    /// Adds a record whole. Of a record that was not a line, a line shows only the puzzle.
    pub fn record(&mut self, record: &Record, added: &[Value]) {
        let is_line =
            matches!((&record.layout.syntax, record.origin), (Syntax::Lines(_), Origin::Text));
        match &self.encoder.0.style {
            Style::Line if is_line => {
                let line = decode(record.text);
                let fields: Vec<_> = line.split('\t').map(printable).collect();
                self.text.extend_from_slice(fields.join("\t").as_bytes());
                self.text.push(b'\n');
                self.ends.push(self.text.len());
            }
            _ => self.add(&mut Row::of(record), added),
        }
    }

    /// Adds a record with an equivalent `puzzle` in place of its own. Every other field that
    /// describes the old puzzle goes through `change`. The formats that are not structured show the
    /// puzzle alone.
    ///
    /// Returns the names of the fields that describe the old puzzle, and are written unchanged.
    pub fn replaced(
        &mut self,
        record: &Record,
        puzzle: &Puzzle,
        change: &dyn Change,
        added: &[Value],
    ) -> Vec<String> {
        let Settings { keeps_notation, style, .. } = &*self.encoder.0;
        let mut replacement = Replacement::new(record, puzzle, change, *keeps_notation);
        replacement.keeps_lists = self.table.is_some() && matches!(record.origin, Origin::Row(..));
        match style {
            Style::Line if let Some(line) = replacement.line(record) => {
                self.show(record.layout, Value::Text(&line), None);
            }
            Style::Csv(_) | Style::Jsonl(_) if let Some(text) = replacement.overwritten(record) => {
                let record = Record { text: &text, puzzle: Ok(puzzle), ..*record };
                self.add(&mut Row::of(&record), added);
            }
            _ => {
                let fields = self.encoder.has_columns().then(|| replacement.fields(record));
                self.add(&mut Row { puzzle: Some(puzzle), fields, ..Row::of(record) }, added);
            }
        }
        let mut stale = replacement.stale;
        stale.retain(|name| !self.encoder.drops(record.layout, name));
        stale
    }

    /// Adds a puzzle that comes from no record; see [`Layout::for_shape`].
    pub fn puzzle(&mut self, puzzle: &Puzzle, added: &[Value]) {
        let layout = &*Arc::clone(&self.encoder.0.layout);
        let fields = self.encoder.has_columns().then(|| {
            let mut fields = Fields::empty(&layout.columns);
            replace::set_puzzle(layout, &mut fields, puzzle);
            fields
        });
        self.add(&mut Row { layout, record: None, puzzle: Some(puzzle), fields }, added);
    }

    /// Adds a row's columns, or else its puzzle.
    #[inline]
    fn add(&mut self, row: &mut Row, added: &[Value]) {
        if !self.encoder.has_columns() {
            let puzzle = row.puzzle.map_or(Value::Text("invalid"), Value::Puzzle);
            return self.show(row.layout, puzzle, None);
        }
        let Settings { format, layout, dropped, rules, style, .. } = &*self.encoder.0;
        if !dropped.is_empty() {
            let mut fields = row.take_fields();
            self.refusal = self.refusal.take().or(dropped.remove(row.layout, &mut fields).err());
            row.fields = Some(fields);
        }
        if let Some(record) = row.record.filter(|record| !Arc::ptr_eq(layout, record.layout)) {
            self.refusal = self.refusal.take().or_else(|| rule_columns::loss(*format, record));
        }
        let added = &*rules.append(added, row.puzzle);
        match (style, &mut self.table) {
            (Style::Csv(csv), _) => csv.row(&mut self.text, row, added),
            (Style::Jsonl(jsonl), _) => jsonl.row(&mut self.text, row, added),
            (Style::Typed(packer), Some(table)) if self.refusal.is_none() => {
                self.refusal = packer.row(table, row, added).err();
            }
            _ => {}
        }
        self.ends.push(self.text.len());
    }

    /// Adds a value alone: as a line, a picture or an array. A grid may be the solution of `puzzle`.
    fn show(&mut self, layout: &Layout, value: Value, puzzle: Option<&Puzzle>) {
        let out = &mut self.text;
        let symbols = layout.symbols();
        match (&self.encoder.0.style, value) {
            (Style::Typed(packer), _) => {
                if let Some(table) = self.table.as_mut().filter(|_| self.refusal.is_none()) {
                    self.refusal = packer.one_grid(table, layout, value, puzzle.is_some()).err();
                }
                return self.ends.push(0);
            }
            (style, Value::Puzzle(puzzle))
                if layout.has_hidden_rules(puzzle) && !puzzle.shape().has_constraints() =>
            {
                match sudex_variants::to_iss(puzzle) {
                    Some(text) => out.extend_from_slice(text.as_bytes()),
                    None => self.refusal = Some(rule_columns::no_room(self.encoder.format())),
                }
                out.extend(matches!(style, Style::Grid { .. }).then_some(b'\n'));
            }
            (&Style::Grid { colour }, Value::Grid(grid)) => {
                let givens = puzzle.filter(|_| colour).map(Puzzle::givens);
                picture::grid(out, grid, puzzle.map(Puzzle::shape), symbols, givens);
            }
            (&Style::Grid { colour }, Value::Puzzle(puzzle)) => {
                picture::puzzle(out, puzzle, symbols, colour);
            }
            (Style::Grid { .. }, _) => {
                value.write(out, symbols);
                out.push(b'\n');
            }
            (_, Value::Puzzle(puzzle)) => layout.write_puzzle(out, puzzle),
            _ => value.write(out, symbols),
        }
        out.push(b'\n');
        self.ends.push(out.len());
    }

    /// Sets the next row apart from the last: by an empty line in the line format, and by nothing
    /// in the others. This is no row of its own.
    pub fn separate(&mut self) {
        if self.format() == OutputFormat::Line {
            self.text.push(b'\n');
        }
    }

    /// Keeps only the rows for whose position, from 0, `keep` holds. It is asked in order.
    pub fn retain(&mut self, keep: impl FnMut(usize) -> bool) {
        let keep: Vec<_> = (0..self.len()).map(keep).collect();
        if let Some(table) = self.table.as_mut().filter(|_| self.refusal.is_none()) {
            table.retain(&keep);
        }
        let mut keep = keep.into_iter();
        let mut start = 0;
        let mut kept = 0;
        self.ends.retain_mut(|end| {
            let row = std::mem::replace(&mut start, *end)..*end;
            let keeps = keep.next() == Some(true);
            if keeps {
                self.text.copy_within(row.clone(), kept);
                kept += row.len();
                *end = kept;
            }
            keeps
        });
        self.text.drain(kept..start);
    }
}
