//! CSV and its relatives.
//!
//! Quoting follows RFC 4180, with one repair: a quote that is never properly closed is plain text.
//! A stray one then spoils a single row, where a general CSV parser lets it swallow the rows below.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr3};

use super::{Columns, Field, Fields};
use crate::error::{Damage, DamageKind};
use crate::notation::{Nine, Notation, cells, is_figure};
use crate::text::{decode, is_comment, past_line_end};
use crate::window::{Edge, Window};

/// The syntax of CSV and its relatives.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// The byte between fields.
    pub separator: u8,
    /// The line on which the header starts.
    pub header_line: Option<u64>,
    /// Rows above this line are titles, or the header.
    pub body_line: u64,
}

/// Where a field is in its row.
struct Span {
    /// Without any quotes.
    content: Range<usize>,
    is_quoted: bool,
    /// The separator or line ending after the field.
    end: usize,
}

/// The field at `start`, if it has all arrived.
fn field_at(window: Window, start: usize, separator: u8) -> Option<Span> {
    let Window { text, edge } = window;
    let past_spaces = |from: usize| from + text[from..].iter().take_while(|&&b| b == b' ').count();
    let at_end = (edge == Edge::End).then_some(text.len());
    let opening = past_spaces(start);
    if text.get(opening) == Some(&b'"') {
        let mut from = opening + 1;
        loop {
            let Some(quote) = memchr(b'"', &text[from..]).map(|offset| from + offset) else {
                at_end?;
                break;
            };
            if text.get(quote + 1) == Some(&b'"') {
                from = quote + 2;
                continue;
            }
            let end = past_spaces(quote + 1);
            match text.get(end) {
                None => at_end?,
                Some(&next) if next == separator || next == b'\n' || next == b'\r' => end,
                Some(_) => break,
            };
            return Some(Span { content: opening + 1..quote, is_quoted: true, end });
        }
    }
    let end = memchr3(separator, b'\n', b'\r', &text[start..]).map(|len| start + len).or(at_end)?;
    Some(Span { content: start..end, is_quoted: false, end })
}

/// The first row and its length with the line ending, if it has all arrived.
#[inline]
pub fn row(window: Window<'_>, separator: u8) -> Option<(&[u8], usize)> {
    let text = window.text;
    let mut end = match memchr3(b'"', b'\n', b'\r', text) {
        None => return window.line(),
        Some(quote) if text[quote] == b'"' => field_at(window, 0, separator)?.end,
        Some(end) => end,
    };
    while text.get(end) == Some(&separator) {
        end = field_at(window, end + 1, separator)?.end;
    }
    Some((&text[..end], past_line_end(text, end)))
}

fn spans(row: &[u8], separator: u8) -> impl Iterator<Item = Span> {
    let field = move |start| field_at(Window::whole(row), start, separator);
    let mut start = 0;
    std::iter::from_fn(move || {
        let span = (start <= row.len()).then(|| field(start))??;
        start = span.end + 1;
        Some(span)
    })
}

/// The text of each field of a row.
pub fn split(row: &[u8], separator: u8) -> impl Iterator<Item = Cow<'_, str>> {
    let texts = spans(row, separator).map(|span| match decode(&row[span.content]) {
        text if span.is_quoted && text.contains('"') => text.replace("\"\"", "\"").into(),
        text => text,
    });
    texts.map(crate::formula::unescaped)
}

impl Table {
    /// Reads a row that has a plain 9x9 in its place. The general rules would agree on these.
    #[inline(always)]
    pub(crate) fn quick(
        &self,
        column: usize,
        notation: &Notation,
        row: &[u8],
        puzzle: &mut Nine,
    ) -> bool {
        self.field_of_81(row, column).is_some_and(|text| notation.quick_nine(text, puzzle))
    }

    /// The 81 bytes that start a column, if its field could end after them.
    #[inline(always)]
    pub(crate) fn field_of_81<'a>(&self, row: &'a [u8], column: usize) -> Option<&'a [u8]> {
        let mut start = 0;
        for _ in 0..column {
            start = field_at(Window::whole(row), start, self.separator)?.end + 1;
            row.get(start)?;
        }
        let (field, next) = match &row[start..] {
            [b'"', rest @ ..] if rest.get(81) == Some(&b'"') => (rest, rest.get(82)),
            field => (field, field.get(81)),
        };
        field.get(..81).filter(|_| next.is_none_or(|&next| next == self.separator))
    }

    /// Whether a row is a comment. An id may start like one, so a row is not if it has a puzzle in its
    /// place, or the table's width and a first field such as `#7` or `# 7`.
    pub(crate) fn is_comment(&self, columns: &Columns, notation: &Notation, row: &[u8]) -> bool {
        if !is_comment(row) {
            return false;
        }
        let fields: Vec<_> = split(row, self.separator).collect();
        let is_grid = |text: &Cow<str>| notation.looks_like_puzzle(text);
        let id = fields[0].trim().trim_start_matches(['#', '/']);
        let has_id =
            (!id.contains(' ') || is_figure(id.trim())) && fields.len() >= columns.names.len();
        match columns.puzzle {
            // A puzzle after the mark has been commented out, but a solution without one has lost it.
            0 => !has_id || is_grid(&id.into()) || !fields.iter().any(is_grid),
            column => !has_id && !fields.get(column).is_some_and(is_grid),
        }
    }

    /// Whether a row is the header again, as in files that were joined, or Markdown's line under it.
    pub(crate) fn repeats_header(&self, columns: &Columns, row: &[u8]) -> bool {
        let fields = self.fields(columns, row);
        let repeats_name = |&column: &usize| {
            let name = fields.content(Some(column)).trim_matches(cells::is_separator);
            name.eq_ignore_ascii_case(&columns.names[column])
        };
        // One name alone could be a damaged row's content.
        let named = (0..columns.names.len()).filter(repeats_name).count();
        let filled = split(row, self.separator).filter(|text| !text.trim().is_empty()).count();
        let is_underline = row.iter().all(|byte| b"-=+:| ".contains(byte)) && row.len() > 2;
        is_underline || (repeats_name(&columns.puzzle) && named >= filled.min(2))
    }

    /// The cause of a row's damage, if a quote before its puzzle is never closed.
    pub(crate) fn unclosed_quote(&self, columns: &Columns, row: &[u8]) -> Option<Damage> {
        let is_unclosed =
            |span: Span| !span.is_quoted && row[span.content].trim_ascii_start().starts_with(b"\"");
        let number = spans(row, self.separator).take(columns.puzzle + 1).position(is_unclosed)? + 1;
        Some(
            DamageKind::Syntax
                .because(format_args!("the quote that opens field {number} is never closed")),
        )
    }

    /// How many rows a row has swallowed: of its lines that would be rows with puzzles if its quotes
    /// were plain text, all but one.
    pub(crate) fn swallowed_rows(
        &self,
        columns: &Columns,
        notation: &Notation,
        row: &[u8],
    ) -> usize {
        let is_row = |line: &&[u8]| {
            let fields = || line.split(|&byte| byte == self.separator);
            let puzzle =
                fields().nth(columns.puzzle).filter(|_| fields().count() >= columns.names.len());
            puzzle.is_some_and(|puzzle| notation.looks_like_puzzle(&decode(puzzle)))
        };
        // A prompt may well have several grids, each on a line of its own.
        if columns.has_prose && columns.names.len() == 1 {
            return 0;
        }
        row.split(|byte| matches!(byte, b'\n' | b'\r')).filter(is_row).count().saturating_sub(1)
    }

    /// Fields past the last column are kept together, as one more.
    pub(crate) fn fields<'a>(&self, columns: &Columns, row: &'a [u8]) -> Fields<'a> {
        let mut texts = split(row, self.separator);
        let placed = columns.names.iter().map(|_| texts.next().map(Field::text)).collect();
        let mut fields = Fields { columns: placed, others: Vec::new() };
        let mut surplus: Vec<_> = texts.collect();
        while surplus.pop_if(|text| text.trim().is_empty()).is_some() {}
        if !surplus.is_empty() {
            let text = surplus.join(char::from(self.separator).encode_utf8(&mut [0; 4]));
            fields.others.push((Columns::EXTRA.into(), Field::text(text)));
        }
        fields
    }
}
