//! Parsing a chunk into records. This runs on the workers.

use std::num::NonZeroUsize;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::columnar::TableRows;
use super::scan::Pattern;
use crate::batch::{Batch, Store};
use crate::error::{DamageKind, Warning};
use crate::interpret::Interpretation;
use crate::layout::Layout;
use crate::notation::{Nine, Probe, cells};
use crate::syntax::lines::numbers_the_cells;
use crate::syntax::{Json, Kind, Lines, Piece, Reading, Syntax, Table, json, table};
use crate::text::{count_lines, decode, is_comment, past_line_end};
use crate::window::Window;

/// Whole records, not yet parsed.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub(super) layout: Arc<Layout>,
    pub(super) content: Content,
    pub(super) first_line: u64,
    pub(super) is_first: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    /// With its pieces, if a framer has cut it.
    Text {
        text: Vec<u8>,
        pieces: Vec<Piece>,
    },
    Rows(TableRows),
}

impl Chunk {
    /// The size in bytes.
    pub fn size(&self) -> usize {
        match &self.content {
            Content::Text { text, .. } => text.len(),
            Content::Rows(rows) => rows.rows.len() * self.layout.row_size(),
        }
    }

    /// Replaces what the batch holds with the chunk's records.
    pub fn parse(self, batch: &mut Batch) {
        let layout = &*self.layout;
        let (text, pieces) = match self.content {
            Content::Text { text, pieces } => (text, pieces),
            Content::Rows(rows) => return rows.parse(&self.layout, self.first_line, batch),
        };
        batch.reset(&self.layout, Store::Text);
        let mut parser = Parser { layout, text: &text, batch, offset: 0, line: self.first_line };
        match &layout.syntax {
            Syntax::Lines(lines) => parser.lines(lines),
            Syntax::Table(table) => parser.rows(table),
            Syntax::JsonLines(json) => parser.json_lines(json),
            Syntax::Json(json) => parser.numbered_json(json),
            Syntax::Grids(_) | Syntax::Xml => parser.pieces(&pieces),
        }
        batch.text = text;
    }

    /// The layout of the file that it comes from.
    pub(crate) fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// The text of the records, unless they are in typed columns.
    pub(crate) fn text(&self) -> &[u8] {
        match &self.content {
            Content::Text { text, .. } => text,
            Content::Rows(_) => &[],
        }
    }

    /// Empties a batch, and leaves it the chunk's memory to read the next one into.
    pub fn recycle(self, batch: &mut Batch) {
        batch.reset(&self.layout, Store::Text);
        if let Content::Text { text, .. } = self.content {
            batch.text = text;
        }
    }

    /// See [`Span::parse_every`](super::Span::parse_every).
    pub(super) fn parse_every(
        self,
        batch: &mut Batch,
        step: NonZeroUsize,
        first: impl FnOnce(usize) -> usize,
    ) {
        let Layout { syntax, notation, .. } = &*self.layout;
        let line_len = match (&self.content, syntax) {
            (Content::Text { text, .. }, Syntax::Lines(_)) if !self.is_first => {
                notation.uniform_line_len(text)
            }
            _ => None,
        };
        match (line_len, self.content) {
            (Some(len), Content::Text { text, .. }) => {
                batch.reset(&self.layout, Store::Text);
                let count = text.len() / len;
                for position in (first(count)..count).step_by(step.get()) {
                    let offset = position * len;
                    let line = self.first_line + position as u64;
                    let mut parser =
                        Parser { layout: &self.layout, text: &text, batch, offset, line };
                    parser.add_quickly(81, |digits| notation.quick_nine(&text[offset..], digits));
                }
                batch.text = text;
            }
            (_, content) => {
                Self { content, ..self }.parse(batch);
                let first = first(batch.len());
                batch.retain(|position| position >= first && (position - first) % step == 0);
            }
        }
    }
}

struct Parser<'a> {
    layout: &'a Layout,
    text: &'a [u8],
    batch: &'a mut Batch,
    offset: usize,
    line: u64,
}

impl<'a> Parser<'a> {
    fn lines(&mut self, lines: &Lines) {
        let notation = &self.layout.notation;
        loop {
            dispatch!(Level::new(), simd => self.bare_lines(simd));
            let Some((line, len)) = self.rest().line() else { break };
            if lines.is_solution(notation, line) {
                self.batch.skipped += 1;
            } else if !self.add_quickly(line.len(), |digits| lines.quick(notation, line, digits)) {
                match self.batch.variations.line(self.layout, lines, line) {
                    Ok(record) => self.add(line, record),
                    Err(Reading::Nothing | Reading::Note) if self.is_answer(line) => {
                        self.add_gap(line)
                    }
                    Err(Reading::Note) => self.skip(line),
                    Err(_) => {}
                }
            }
            self.advance(len, 1);
        }
    }

    /// Most files are nothing but 81 cells and a line ending, over and over.
    #[inline(always)]
    fn bare_lines<S: Simd>(&mut self, simd: S) {
        let notation = &self.layout.notation;
        let mut digits = [0; 81];
        while let text = self.rest().text
            && let Some(b'\n' | b'\r') = text.get(81)
            && notation.quick_nine_with(simd, text, &mut digits)
            && notation.push_nine(&mut self.batch.puzzles, &digits)
        {
            self.batch.push_entry(self.line, self.offset..self.offset + 81, None);
            self.advance(past_line_end(text, 81), 1);
        }
    }

    /// Most tables are nothing but plain records with 81 cells in one field, over and over.
    fn plain_records(&mut self) {
        if let Some(pattern) = &self.layout.pattern {
            dispatch!(Level::new(), simd => self.records_like(simd, pattern));
        }
    }

    #[inline(always)]
    fn records_like<S: Simd>(&mut self, simd: S, pattern: &Pattern) {
        let Layout { notation, columns, .. } = self.layout;
        let mut digits = [0; 81];
        while let text = self.rest().text
            && let Some((len, places)) = pattern.scan(simd, text, columns)
            && notation.quick_nine_with(simd, &text[places.puzzle()], &mut digits)
            && notation.push_nine(&mut self.batch.puzzles, &digits)
        {
            self.batch.push_entry(self.line, self.offset..self.offset + len, Some(places));
            self.advance(past_line_end(text, len), 1);
        }
    }

    fn rows(&mut self, table: &Table) {
        let notation = &self.layout.notation;
        let columns = self.layout.stored_columns();
        let has_quotes = memchr::memchr(b'"', self.text).is_some();
        loop {
            if self.line >= table.body_line {
                self.plain_records();
            }
            let next = table::row(self.rest(), table.separator);
            let Some((row, len)) = next.filter(|_| !self.rest().text.is_empty()) else { break };
            let more_lines = if has_quotes { count_lines(row) } else { 0 };
            let may_be_plain = self.line >= table.body_line && !self.layout.columns.states_rules();
            let quick = |digits: &mut Nine| table.quick(columns.puzzle, notation, row, digits);
            if more_lines > 0
                && let swallowed @ 1.. = table.swallowed_rows(columns, notation, row)
            {
                let rows =
                    if swallowed == 1 { "a row".into() } else { format!("{swallowed} rows") };
                let cause = format!("a quote that opens here makes {rows} below part of this one");
                self.add(row, Err(DamageKind::Syntax.because(cause)).into());
            } else if !(may_be_plain && self.add_quickly(row.len(), quick)) {
                self.row(table, row);
            }
            self.advance(len, 1 + more_lines);
        }
    }

    fn row(&mut self, table: &Table, row: &[u8]) {
        let Layout { notation, keeps_every_line, .. } = self.layout;
        let columns = self.layout.stored_columns();
        if Some(self.line) == table.header_line {
            return;
        }
        if cells::words(&decode(row)).next().is_none() {
            // In a table of several columns, an empty line is not even an empty row.
            let is_row =
                self.line >= table.body_line && (!row.is_empty() || columns.names.len() == 1);
            if is_row && *keeps_every_line {
                self.add_gap(row);
            }
            return;
        }
        // Answers are found by their column afterwards, so only its width shows a row to be one.
        let is_wide = || {
            columns.names.len() > 1
                && table::split(row, table.separator).count() == columns.names.len()
        };
        let is_answer = || *keeps_every_line && (is_wide() || self.is_answer(row));
        if self.line < table.body_line || (table.is_comment(columns, notation, row) && !is_answer())
        {
            return self.skip(row);
        }
        let mut record = self.batch.variations.fields(self.layout, &self.layout.fields(row));
        let is_header = || table.repeats_header(columns, row) || numbers_the_cells(notation, row);
        if record.puzzle.is_err() && is_header() {
            self.batch.skipped += 1;
            return;
        }
        record.puzzle =
            record.puzzle.map_err(|damage| table.unclosed_quote(columns, row).unwrap_or(damage));
        self.add(row, record);
    }

    fn json_lines(&mut self, json: &Json) {
        loop {
            self.plain_records();
            let Some((line, len)) = self.rest().line() else { break };
            self.json_value(line, Some(self.line) == json.metadata_line);
            self.advance(len, 1);
        }
    }

    /// The records of a document, each after the number of the line that it came from.
    fn numbered_json(&mut self, json: &Json) {
        let mut own_line = self.line;
        while let Some((line, len)) = self.rest().line() {
            let value;
            (self.line, value) = json::numbered(line);
            let number_len = line.len() - value.len();
            self.offset += number_len;
            self.json_value(value, Some(own_line) == json.metadata_line);
            self.offset += len - number_len;
            own_line += 1;
        }
    }

    fn json_value(&mut self, value: &[u8], is_metadata: bool) {
        if is_comment(value) || is_metadata {
            self.skip(value);
        } else if !matches!(value.trim_ascii(), b"" | b"\x1a") {
            self.add_fields(value);
        }
    }

    fn pieces(&mut self, pieces: &[Piece]) {
        for &Piece { kind, len } in pieces {
            let text = &self.rest().text[..len];
            match (kind, &self.layout.syntax) {
                (Kind::Nothing, _) => {}
                (Kind::Note, _) => self.skip(text),
                (Kind::Record, Syntax::Grids(grids)) => {
                    let record = self.batch.variations.drawing(self.layout, grids, text);
                    self.add(text, record);
                }
                (Kind::Record, _) => self.add_fields(text),
            }
            self.advance(len, count_lines(text));
        }
    }

    #[inline]
    fn rest(&self) -> Window<'a> {
        Window::whole(&self.text[self.offset..])
    }

    #[inline]
    fn advance(&mut self, len: usize, lines: u64) {
        self.offset += len;
        self.line += lines;
    }

    /// Adds a record if `read` finds a plain 9x9 in it.
    #[inline(always)]
    fn add_quickly(&mut self, len: usize, read: impl FnOnce(&mut Nine) -> bool) -> bool {
        let mut digits = [0; 81];
        let is_added =
            read(&mut digits) && self.layout.notation.push_nine(&mut self.batch.puzzles, &digits);
        if is_added {
            self.batch.push_entry(self.line, self.offset..self.offset + len, None);
        }
        is_added
    }

    fn add(&mut self, text: &[u8], record: Interpretation) {
        self.batch.push(self.line, self.offset..self.offset + text.len(), record);
    }

    fn add_fields(&mut self, text: &[u8]) {
        let layout = self.layout;
        let record = match layout.syntax.try_fields(layout.stored_columns(), &layout.notation, text)
        {
            Ok(fields) => self.batch.variations.fields(layout, &layout.with_partitions(fields)),
            Err(damage) => Err(damage).into(),
        };
        self.add(text, record);
    }

    /// Passes over a title or a comment. What could be a record, or part of one, is never passed over
    /// in silence: among lines it is an invalid record, and elsewhere there is a warning.
    fn skip(&mut self, text: &[u8]) {
        let notation = &self.layout.notation;
        let line = decode(text);
        let is_row = || {
            let cells = notation.split(&line, notation.size()).unwrap_or_default();
            let digits: Option<Vec<_>> = cells.iter().map(|cell| notation.digit(cell)).collect();
            digits
                .is_some_and(|digits| digits.contains(&0) && digits.iter().any(|&digit| digit > 0))
        };
        let has_grid =
            Probe::within(&line, &self.layout.options).is_some_and(|grid| grid.seen.givens() > 0);
        let is_among_lines = matches!(self.layout.syntax, Syntax::Lines(_)) && !is_comment(text);
        if is_among_lines && (has_grid || is_row()) {
            let cause = match has_grid {
                true => "the line has a grid that runs into the text around it",
                false => "the line is one row of a grid, but this file has a puzzle on each line",
            };
            return self.add(text, Err(DamageKind::Cells.because(cause)).into());
        }
        self.batch.skipped += 1;
        self.batch.first_skipped.get_or_insert(self.line);
        if has_grid {
            self.batch.warnings.push(Warning { name: self.layout.name().into(), line: self.line });
        }
    }

    /// Whether a line that is not a puzzle holds the place of an answer.
    fn is_answer(&self, line: &[u8]) -> bool {
        self.layout.keeps_every_line
            && (!is_comment(line) || self.layout.answer(&decode(line)).is_some())
    }

    fn add_gap(&mut self, line: &[u8]) {
        self.add(line, Err(DamageKind::Missing.because("there is no answer")).into());
    }
}
