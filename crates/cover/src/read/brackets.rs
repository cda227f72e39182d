//! Matrices as JSON and programming languages write them: `[[1, 0], [0, 1]]`, `{{1, 0}, {0, 1}}`,
//! NumPy's `array([[1 0] [0 1]], dtype=int8)`, MATLAB's `[1 0; 0 1]`, or a list on each line.
//!
//! A row is a bracket with no other inside it, and all rows are equally deep.

use std::collections::VecDeque;
use std::mem;

use csv::StringRecord;

use super::rows::{Row, bit};
use super::text::is_blank;
use super::{Fault, ReadError};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// Whether a first line starts such a matrix, perhaps after `name =` or the name of a function.
pub(super) fn opens(line: &str) -> bool {
    let Some((before, after)) = without_assignment(line).split_once(OPENING) else { return false };
    let is_function = |name: &str| name.chars().all(|c| c.is_alphabetic() || "._!".contains(c));
    let first = after.split(is_separator).next().unwrap_or("").trim();
    is_function(before.trim())
        && (first.is_empty() || first.starts_with(['#', '/']) || bit(first).is_some())
}

pub(super) fn rows<'a>(
    mut lines: impl Iterator<Item = (usize, &'a str)>,
) -> impl Iterator<Item = Result<Row, ReadError>> {
    let mut parser = Parser::default();
    std::iter::from_fn(move || {
        while parser.rows.is_empty() {
            let Some((line, text)) = lines.next() else {
                let (bracket, line) = parser.open.pop()?;
                return Some(Err(Fault::Unmatched(bracket).at(line)));
            };
            if let Err(fault) = parser.read_line(line, text) {
                return Some(Err(fault.at(line)));
            }
        }
        parser.rows.pop_front().map(Ok)
    })
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';') || is_blank(c) || OPENING.contains(&c) || CLOSING.contains(&c)
}

/// What follows a start such as `int m[2][3] =`.
fn without_assignment(line: &str) -> &str {
    match line.split_once('=') {
        Some((name, value))
            if !name.contains(',') && !value.trim_start().starts_with(char::is_numeric) =>
        {
            value
        }
        _ => line,
    }
}

#[derive(Default)]
struct Parser {
    /// The brackets that are open, with their lines.
    open: Vec<(char, usize)>,
    /// Whether the innermost open bracket has held no other so far.
    in_row: bool,
    fields: StringRecord,
    /// How deep the rows are, once one has ended.
    row_depth: Option<usize>,
    /// Whether the outermost bracket has closed. Only a list on each line may go on after that.
    closed: bool,
    rows: VecDeque<Row>,
}

impl Parser {
    fn read_line(&mut self, line: usize, text: &str) -> Result<(), Fault> {
        let is_first = self.open.is_empty() && !self.closed;
        let text = if is_first { without_assignment(text) } else { text };
        let text =
            [" #", "//"].iter().fold(text, |text, mark| text.split(mark).next().unwrap_or(""));
        let mut has_closed = false;
        for piece in text.split_inclusive(is_separator) {
            let separator = piece.chars().next_back().filter(|&c| is_separator(c));
            let word = piece.trim_end_matches(is_separator);
            let opening = separator.filter(|c| OPENING.contains(c));
            // A word before a bracket names a function, and one with `=` is another argument.
            if self.in_row && !word.is_empty() && opening.is_none() {
                self.fields.push_field(word.trim_matches(['"', '\'']));
            } else if !word.is_empty() && opening.is_none() && !word.contains('=') {
                return Err(Fault::OutsideRows(word.into()));
            }
            match separator {
                Some(bracket) if opening.is_some() => {
                    if let Some(field) = self.fields.get(0) {
                        return Err(Fault::OutsideRows(field.into()));
                    }
                    if has_closed || (self.closed && self.row_depth != Some(1)) {
                        return Err(Fault::OutsideRows(bracket.into()));
                    }
                    self.open.push((bracket, line));
                    self.in_row = true;
                }
                Some(bracket) if CLOSING.contains(&bracket) => {
                    self.close(line, bracket)?;
                    has_closed = self.open.is_empty();
                    self.closed |= has_closed;
                }
                Some(';') if !self.fields.is_empty() => self.end_row(line)?,
                _ => {}
            }
        }
        // In MATLAB a line ends a row. Within a row of a nested list, it only wraps it.
        let is_matlab = self.open.len() == 1 && !text.trim_end().ends_with(',');
        if is_matlab && !self.fields.is_empty() { self.end_row(line) } else { Ok(()) }
    }

    fn close(&mut self, line: usize, bracket: char) -> Result<(), Fault> {
        let pair = self.open.last().map(|&(opening, _)| (opening, bracket));
        if !OPENING.into_iter().zip(CLOSING).any(|matching| Some(matching) == pair) {
            return Err(Fault::Unmatched(bracket));
        }
        if mem::take(&mut self.in_row) && !self.fields.is_empty() {
            self.end_row(line)?;
        }
        self.open.pop();
        Ok(())
    }

    fn end_row(&mut self, line: usize) -> Result<(), Fault> {
        if *self.row_depth.get_or_insert(self.open.len()) != self.open.len() {
            return Err(Fault::OutsideRows(self.fields[0].into()));
        }
        self.rows.push_back(Row { line, fields: mem::take(&mut self.fields) });
        Ok(())
    }
}
