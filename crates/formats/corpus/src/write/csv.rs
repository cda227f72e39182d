//! Writing CSV and TSV: a fixed header, and fields that a spreadsheet will not run.

use super::placement::{self, Placement};
use super::rows::Row;
use super::{AddedColumn, ColumnMismatch, Value, WriteOptions};
use crate::syntax::Syntax;
use crate::{Layout, formula, printable};

/// How the records of one file go under the output's header.
#[derive(Debug)]
pub(super) struct Csv {
    placement: Placement,
    pub(super) separator: u8,
    escapes_formulas: bool,
    escapes_controls: bool,
}

impl Csv {
    pub(super) fn new(
        separator: u8,
        options: &WriteOptions,
        layout: &Layout,
        added: &[AddedColumn],
    ) -> Self {
        Self {
            placement: Placement::new(&placement::columns_of(layout), added, options),
            separator,
            escapes_formulas: options.escape_formulas,
            escapes_controls: options.for_terminal,
        }
    }

    pub(super) fn continued(&self, layout: &Layout) -> Result<Self, ColumnMismatch> {
        let placement = self.placement.continued(layout, &placement::columns_of(layout))?;
        Ok(Self { placement, ..*self })
    }

    pub(super) fn header(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for name in self.placement.names() {
            self.text(&mut out, name, false);
            out.push(self.separator);
        }
        end_row(&mut out);
        out
    }

    /// How many of the header's columns a plain row of this layout lacks, if it can be copied.
    #[inline(always)]
    pub(super) fn padding_of_copy(&self, layout: &Layout) -> Option<usize> {
        let is_alike =
            matches!(&layout.syntax, Syntax::Table(it) if it.separator == self.separator);
        (is_alike && self.placement.is_direct)
            .then(|| self.placement.sources.len() - layout.columns().len())
    }

    #[inline]
    pub(super) fn row(&self, out: &mut Vec<u8>, row: &mut Row, added: &[Value]) {
        let layout = row.layout;
        if let Some(text) = row.plain_text()
            && let Some(padding) = self.padding_of_copy(layout)
        {
            out.extend_from_slice(text);
            (0..=padding).for_each(|_| out.push(self.separator));
        } else {
            self.own_fields(out, row);
        }
        for index in 0..self.placement.added.len() {
            match added.get(index) {
                None | Some(Value::Null) => {}
                Some(Value::Text(text) | Value::Json(text)) => self.text(out, text, false),
                Some(value) => value.write(out, layout.symbols()),
            }
            out.push(self.separator);
        }
        end_row(out);
    }

    fn own_fields(&self, out: &mut Vec<u8>, row: &mut Row) {
        let mut fields = row.take_fields();
        placement::place_others(row.layout, &mut fields);
        for source in &self.placement.sources {
            if let Some(field) = source.and_then(|index| fields.columns.get(index)?.as_ref()) {
                let text = field.content();
                let is_grid = || row.layout.notation.grid(text.as_bytes()).is_ok();
                let is_harmless =
                    text.starts_with('-') && is_grid() && !text.contains(['(', '|', '!', '+']);
                self.text(out, text, is_harmless);
            }
            out.push(self.separator);
        }
    }

    #[inline]
    fn text(&self, out: &mut Vec<u8>, text: &str, is_harmless: bool) {
        // Without a branch, this becomes vector code.
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'.') | (byte == b'_');
        if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            out.extend_from_slice(text.as_bytes());
        } else {
            self.guarded_text(out, text, is_harmless);
        }
    }

    fn guarded_text(&self, out: &mut Vec<u8>, text: &str, is_harmless: bool) {
        let text = if self.escapes_controls { printable(text) } else { text.into() };
        let is_formula = self.escapes_formulas && !is_harmless && formula::needs_escape(&text);
        let escape = if is_formula { "'" } else { "" };
        // Spreadsheets in many locales split at semicolons or tabs, which could expose a formula.
        let needs_quotes = |byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t' | b'|');
        // A row that starts with `#` would be read back as a comment.
        if text.bytes().any(needs_quotes) || text.trim_start().starts_with(['#', '/']) {
            out.extend_from_slice(format!("\"{escape}{}\"", text.replace('"', "\"\"")).as_bytes());
        } else {
            out.extend_from_slice(escape.as_bytes());
            out.extend_from_slice(text.as_bytes());
        }
    }
}

/// Turns the separator after the last field into a line ending.
#[inline]
fn end_row(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}
