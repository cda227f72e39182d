//! Parsing a chunk into records. This runs on the workers.

use std::ops::Range;
use std::sync::Arc;

use sudex_board::Puzzle;

use crate::batch::Entry;
use crate::syntax::{Kind, Lines, Piece, Reading, Syntax, Table, Window, read_piece, table};
use crate::text::{count_lines, is_comment};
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
        batch.entries.clear();
        batch.puzzles.clear();
        batch.skipped = 0;
        let (layout, text) = (&*self.layout, &self.text[..]);
        let mut parser = Parser { layout, text, batch, offset: 0, line: self.first_line };
        match &layout.syntax {
            Syntax::Lines(lines) => parser.lines(lines),
            Syntax::Table(table) => parser.rows(table),
            Syntax::JsonLines(_) => parser.json_lines(),
            Syntax::Grids(_) | Syntax::Json(_) | Syntax::Xml => parser.pieces(&self.pieces),
        }
        (batch.layout, batch.text) = (self.layout, self.text);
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
            // Most files are nothing but 81 cells and an LF, over and over.
            while self.rest().text.get(81) == Some(&b'\n')
                && let Some(grid) = notation.quick_grid(self.rest().text)
                && let Some(puzzle) = notation.quick_puzzle(grid)
            {
                self.add_puzzle(81, puzzle);
                self.advance(82, 1);
            }
            let Some((line, len)) = self.rest().line() else { break };
            match lines.quick(notation, line) {
                Some(puzzle) => self.add_puzzle(line.len(), puzzle),
                None => match lines.read(notation, line) {
                    Reading::Nothing | Reading::Note if self.is_unanswered(line) => {
                        self.add_gap(line)
                    }
                    reading => self.add(line.len(), reading),
                },
            }
            self.advance(len, 1);
        }
    }

    fn rows(&mut self, table: &Table) {
        let has_quotes = memchr::memchr(b'"', self.text).is_some();
        while !self.rest().text.is_empty()
            && let Some((row, len)) = table::row(self.rest(), table.separator)
        {
            match table.quick(self.layout, row, self.line) {
                Some(puzzle) => self.add_puzzle(row.len(), puzzle),
                None => match table.read(self.layout, row, self.line) {
                    // In a table of several columns, an empty line is not even an empty row.
                    Reading::Nothing
                        if self.line >= table.body_line
                            && self.is_unanswered(row)
                            && (!row.is_empty() || self.layout.columns().len() == 1) =>
                    {
                        self.add_gap(row);
                    }
                    reading => self.add(row.len(), reading),
                },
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

    #[inline]
    fn span(&self, len: usize) -> Range<usize> {
        self.offset..self.offset + len
    }

    #[inline(always)]
    fn add_puzzle(&mut self, len: usize, puzzle: Puzzle) {
        self.batch.puzzles.push(puzzle);
        self.batch.entries.push(Entry { line: self.line, span: self.span(len), damage: None });
    }

    fn add(&mut self, len: usize, reading: Reading) {
        match reading {
            Reading::Nothing => {}
            Reading::Note => self.batch.skipped += 1,
            Reading::Record(Ok(puzzle)) => self.add_puzzle(len, puzzle),
            Reading::Record(Err(damage)) => {
                let entry = Entry { line: self.line, span: self.span(len), damage: Some(damage) };
                self.batch.entries.push(entry);
            }
        }
    }

    /// Whether a line without a grid holds the place of an answer.
    fn is_unanswered(&self, line: &[u8]) -> bool {
        self.layout.keeps_every_line && !is_comment(line)
    }

    fn add_gap(&mut self, line: &[u8]) {
        self.add(line.len(), Reading::Record(Err(Damage::new("there is no answer"))));
    }
}
