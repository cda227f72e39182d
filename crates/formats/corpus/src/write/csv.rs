//! Writing CSV and TSV: a fixed header, and fields that a spreadsheet will not run.

use super::placement::{self, Placement};
use super::{ColumnMismatch, Value};
use crate::record::Origin;
use crate::syntax::{Fields, Syntax};
use crate::{Layout, Record};

/// How the records of one file go under the output's header.
#[derive(Clone, Debug)]
pub(super) struct Csv {
    placement: Placement,
    separator: u8,
    escapes_formulas: bool,
}

impl Csv {
    pub(super) fn new(placement: Placement, separator: u8, escapes_formulas: bool) -> Self {
        Self { placement, separator, escapes_formulas }
    }

    pub(super) fn continued(&self, layout: &Layout) -> Result<Self, ColumnMismatch> {
        Ok(Self {
            placement: self.placement.continued(layout, &placement::columns_of(layout))?,
            ..*self
        })
    }

    pub(super) fn header(&self, out: &mut Vec<u8>) {
        for name in self.placement.names() {
            self.text(out, name, false);
            out.push(self.separator);
        }
        end_row(out);
    }

    /// Writes a record as it was read.
    pub(super) fn record(&self, out: &mut Vec<u8>, record: &Record, added: &[Value]) {
        let Some(columns) = self.columns_if_plain(record) else {
            return self.row(out, record.layout, record.own_fields(), added);
        };
        out.extend_from_slice(record.text);
        out.resize(out.len() + self.placement.sources.len() - columns + 1, self.separator);
        self.finish_row(out, record.layout, added);
    }

    /// The number of fields in a record that can be copied as it is, as nearly all can.
    fn columns_if_plain(&self, record: &Record) -> Option<usize> {
        let Layout { syntax, columns, .. } = &**record.layout;
        let mut fields = 1;
        let mut others = 0;
        let separator = self.separator;
        // Without a branch, and summing in bytes, this becomes vector code.
        for block in record.text.chunks(240) {
            let mut separators = 0u8;
            for &byte in block {
                let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
                let is_plain =
                    is_letter | (byte.wrapping_sub(b'0') <= 9) | (byte == b'.') | (byte == b'_');
                separators = separators.wrapping_add(u8::from(byte == separator));
                others |= u8::from(!is_plain & (byte != separator));
            }
            fields += usize::from(separators);
        }
        let fits = match syntax {
            Syntax::Table(table) => table.separator == separator && fields <= columns.names.len(),
            Syntax::Lines(_) => fields == 1 && columns.puzzle == 0,
            _ => false,
        };
        let is_text = matches!(record.origin, Origin::Text);
        (is_text && fits && others == 0 && self.placement.is_direct).then_some(fields)
    }

    pub(super) fn row(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        mut fields: Fields,
        added: &[Value],
    ) {
        placement::place_others(layout, &mut fields);
        for source in &self.placement.sources {
            if let Some(field) = source.and_then(|index| fields.columns.get(index)?.as_ref()) {
                let text = field.content();
                let is_grid =
                    || text.starts_with('-') && layout.notation.grid(text.as_bytes()).is_ok();
                let is_harmless = is_grid() && !text.contains(['(', '|', '!', '+']);
                self.text(out, text, is_harmless);
            }
            out.push(self.separator);
        }
        self.finish_row(out, layout, added);
    }

    fn finish_row(&self, out: &mut Vec<u8>, layout: &Layout, added: &[Value]) {
        for index in 0..self.placement.added.len() {
            match added.get(index).copied().unwrap_or(Value::Null) {
                Value::Text(text) | Value::Json(text) => self.text(out, text, false),
                value => value.write(out, layout.symbols()),
            }
            out.push(self.separator);
        }
        end_row(out);
    }

    fn text(&self, out: &mut Vec<u8>, text: &str, is_harmless: bool) {
        let escape =
            if self.escapes_formulas && !is_harmless && is_formula(text) { "'" } else { "" };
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
fn end_row(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}

/// Whether a spreadsheet might run text, or the text looks as if it were escaped already. Escaping
/// both makes the escape reversible.
fn is_formula(text: &str) -> bool {
    let unescaped = text.trim_start_matches('\'');
    let is_number = || text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let starts_one = unescaped.starts_with(['\t', '\r', '\n'])
        || unescaped.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    starts_one && !is_number()
}
