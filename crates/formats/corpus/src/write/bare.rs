//! Writing the answers to [bare](BarePuzzles) puzzles, which have no records.

use fearless_simd::{Level, dispatch};

use super::encoder::{Settings, Style};
use super::value::write_number;
use super::{RowEncoder, Rows};
use crate::symbols::in_usual_symbols;
use crate::{BarePuzzles, Chunk};

impl RowEncoder {
    /// Whether it can write answers to bare puzzles: as lines, or after rows of a table that go
    /// out as they came in.
    pub fn takes_bare_puzzles(&self) -> bool {
        let Settings { layout, dropped, rules, style, .. } = &*self.0;
        match style {
            Style::Line => true,
            Style::Csv(csv) => {
                dropped.is_empty() && rules.is_empty() && csv.padding_of_copy(layout).is_some()
            }
            _ => false,
        }
    }
}

impl Rows {
    /// Adds a line for each answer: a solution, or the word in its place.
    ///
    /// # Panics
    ///
    /// If the format is not that of lines.
    pub fn bare_lines<'a>(&mut self, answers: impl Iterator<Item = Result<&'a [u8; 81], &'a str>>) {
        assert!(matches!(self.encoder.0.style, Style::Line));
        dispatch!(Level::new(), _ => for answer in answers {
            match answer {
                // Each addition to the text waits for the one before, so a line is one.
                Ok(digits) => {
                    let mut line = [b'\n'; 82];
                    line[..81].copy_from_slice(&in_usual_symbols(digits));
                    self.text.extend_from_slice(&line);
                }
                Err(word) => self.text.extend(word.bytes().chain([b'\n'])),
            }
            self.ends.push(self.text.len());
        });
    }

    /// Copies each row of a bare chunk. `add` is given its position, and fills every added column.
    ///
    /// # Panics
    ///
    /// If the format is that of lines, or the encoder [takes](RowEncoder::takes_bare_puzzles) no
    /// bare puzzles.
    pub fn bare_rows(
        &mut self,
        chunk: &Chunk,
        puzzles: &BarePuzzles,
        mut add: impl FnMut(usize, &mut AddedFields),
    ) {
        let Style::Csv(csv) = &self.encoder.0.style else { panic!("a table has rows") };
        let padding = csv.padding_of_copy(chunk.layout()).expect("the rows can be copied");
        let separator = csv.separator;
        let text = chunk.text();
        dispatch!(Level::new(), _ => for (position, span) in puzzles.spans.iter().enumerate() {
            self.text.extend_from_slice(&text[span.clone()]);
            let mut fields = AddedFields { out: &mut self.text, separator };
            (0..padding).for_each(|_| fields.empty());
            add(position, &mut fields);
            self.text.push(b'\n');
            self.ends.push(self.text.len());
        });
    }
}

/// The fields after a row's own, none of which needs quotes.
#[derive(Debug)]
pub struct AddedFields<'a> {
    out: &'a mut Vec<u8>,
    separator: u8,
}

impl AddedFields<'_> {
    /// Adds an empty field.
    #[inline(always)]
    pub fn empty(&mut self) {
        self.out.push(self.separator);
    }

    /// Adds a whole number.
    #[inline(always)]
    pub fn number(&mut self, number: u64) {
        self.out.push(self.separator);
        write_number(self.out, number);
    }

    /// Adds a word of ASCII letters.
    #[inline(always)]
    pub fn word(&mut self, word: &'static str) {
        debug_assert!(word.bytes().all(|byte| byte.is_ascii_alphabetic()));
        self.out.push(self.separator);
        self.out.extend_from_slice(word.as_bytes());
    }

    /// Adds a grid.
    #[inline(always)]
    pub fn grid(&mut self, digits: &[u8; 81]) {
        self.out.push(self.separator);
        self.out.extend_from_slice(&in_usual_symbols(digits));
    }
}
