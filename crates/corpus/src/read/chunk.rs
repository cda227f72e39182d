//! Parsing a chunk into records. This runs on the workers.

use std::sync::Arc;

use crate::batch::{Entry, Store};
use crate::notation::Nine;
use crate::syntax::{Kind, Lines, Piece, Reading, Syntax, Table, Window, read_piece, table};
use crate::text::{count_lines, is_comment, past_line_end};
use crate::{Batch, Damage, Layout};

/// Whole records, not yet parsed.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub(super) layout: Arc<Layout>,
    pub(super) text: Vec<u8>,
    pub(super) first_line: u64,
    pub(super) pieces: Vec<Piece>,
}

impl Chunk {
    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// Replaces what the batch holds with the chunk's records.
    pub fn parse(self, batch: &mut Batch) {
        if let Some(schema) = &self.layout.schema {
            return super::columnar::parse(&self.layout, schema, self.text, self.first_line, batch);
        }
        batch.reset(&self.layout, Store::Text);
        let (layout, text) = (&*self.layout, &self.text[..]);
        let mut parser = Parser { layout, text, batch, offset: 0, line: self.first_line };
        match &layout.syntax {
            Syntax::Lines(lines) => parser.lines(lines),
            Syntax::Table(table) => parser.rows(table),
            Syntax::JsonLines(_) => parser.json_lines(),
            Syntax::Grids(_) | Syntax::Json(_) | Syntax::Xml => parser.pieces(&self.pieces),
        }
        batch.text = self.text;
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
            // Most files are nothing but 81 cells and a line ending, over and over.
            while let text = self.rest().text
                && let Some(b'\n' | b'\r') = text.get(81)
                && self.add_quickly(81, |digits| notation.quick_nine(text, digits))
            {
                self.advance(past_line_end(text, 81), 1);
            }
            let Some((line, len)) = self.rest().line() else { break };
            if !self.add_quickly(line.len(), |digits| lines.quick(notation, line, digits)) {
                match lines.read(notation, line) {
                    Reading::Nothing | Reading::Note if self.is_unanswered(line) => {
                        self.add_gap(line)
                    }
                    reading => self.add(line.len(), reading),
                }
            }
            self.advance(len, 1);
        }
    }

    fn rows(&mut self, table: &Table) {
        let (layout, has_quotes) = (self.layout, memchr::memchr(b'"', self.text).is_some());
        while !self.rest().text.is_empty()
            && let Some((row, len)) = table::row(self.rest(), table.separator)
        {
            let line = self.line;
            if !self.add_quickly(row.len(), |digits| table.quick(layout, row, line, digits)) {
                // In a table of several columns, an empty line is not even an empty row.
                let is_row =
                    line >= table.body_line && (!row.is_empty() || layout.columns().len() == 1);
                match table.read(layout, row, line) {
                    Reading::Nothing if is_row && self.is_unanswered(row) => self.add_gap(row),
                    reading => self.add(row.len(), reading),
                }
            }
            self.advance(len, 1 + if has_quotes { count_lines(row) } else { 0 });
        }
    }

    fn json_lines(&mut self) {
        while let Some((line, len)) = self.rest().line() {
            let reading = if is_comment(line) {
                Reading::Note
            } else if matches!(line.trim_ascii(), b"" | b"\x1a") {
                Reading::Nothing
            } else {
                Reading::Record(read_piece(self.layout, line))
            };
            self.add(line.len(), reading);
            self.advance(len, 1);
        }
    }

    fn pieces(&mut self, pieces: &[Piece]) {
        for &Piece { kind, len } in pieces {
            let text = &self.rest().text[..len];
            let reading = match kind {
                Kind::Nothing => Reading::Nothing,
                Kind::Note => Reading::Note,
                Kind::Record => Reading::Record(read_piece(self.layout, text)),
            };
            self.add(len, reading);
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
            self.add_entry(len, None);
        }
        is_added
    }

    fn add(&mut self, len: usize, reading: Reading) {
        match reading {
            Reading::Nothing => {}
            Reading::Note => self.batch.skipped += 1,
            Reading::Record(Ok(puzzle)) => {
                self.batch.puzzles.push(puzzle);
                self.add_entry(len, None);
            }
            Reading::Record(Err(damage)) => self.add_entry(len, Some(damage)),
        }
    }

    #[inline(always)]
    fn add_entry(&mut self, len: usize, damage: Option<Damage>) {
        let span = self.offset..self.offset + len;
        self.batch.entries.push(Entry { line: self.line, span, damage });
    }

    /// Whether a line without a grid holds the place of an answer.
    fn is_unanswered(&self, line: &[u8]) -> bool {
        self.layout.keeps_every_line && !is_comment(line)
    }

    fn add_gap(&mut self, line: &[u8]) {
        self.add(line.len(), Reading::Record(Err(Damage::new("there is no answer"))));
    }
}
