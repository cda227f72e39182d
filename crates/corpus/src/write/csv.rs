//! Writing CSV: a fixed header, and fields that a spreadsheet will not run.

use super::{Value, free_name, jsonl};
use crate::detect::names;
use crate::layout::Columns;
use crate::syntax::{Field, Fields, Syntax};
use crate::{Format, Layout, Record, printable};

/// Why a file's records cannot go under the CSV header that an earlier file settled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{file}: the CSV header that an earlier file settled has no column {columns}: \
     write this file on its own, or use --to jsonl"
)]
pub struct ColumnMismatch {
    file: String,
    columns: String,
}

/// How the records of one file go under the output's header.
#[derive(Clone, Debug)]
pub(super) struct Csv {
    /// The columns that come from the input.
    header: Columns,
    added: Vec<String>,
    /// The file's column for each of the header's.
    sources: Vec<Option<usize>>,
    /// Whether a row of the file is one of the output too, if it needs no quotes or escapes.
    copies_rows: bool,
    escapes_formulas: bool,
}

/// A layout's columns, with room for members that only later records have.
fn columns_of(layout: &Layout) -> Columns {
    let mut columns = layout.columns.clone();
    let may_grow = match &layout.syntax {
        Syntax::Json(json) | Syntax::JsonLines(json) => json.key.is_some(),
        Syntax::Table(table) => table.header_line.is_none(),
        Syntax::Xml => true,
        Syntax::Lines(_) | Syntax::Grids(_) => false,
    };
    if may_grow && layout.format != Format::Parquet {
        let name = free_name(Columns::EXTRA, |name| columns.names.iter().any(|n| n == name));
        columns.names.push(name);
    }
    columns
}

impl Csv {
    pub(super) fn new(layout: &Layout, added: &[String], escapes_formulas: bool) -> Self {
        let header = columns_of(layout);
        let is_taken = |name: &str| header.names.iter().any(|n| n.eq_ignore_ascii_case(name));
        let added = added.iter().map(|name| free_name(name, is_taken)).collect();
        let sources = (0..header.names.len()).map(Some).collect();
        Self { header, added, sources, copies_rows: true, escapes_formulas }
    }

    /// Places another file's columns under the same header: by their meaning, or else by name.
    pub(super) fn continued(&self, layout: &Layout) -> Result<Self, ColumnMismatch> {
        let (own, header) = (columns_of(layout), &self.header);
        let meanings =
            |columns: &Columns| [Some(columns.puzzle), columns.solution, columns.regions];
        let mut sources = vec![None; header.names.len()];
        let mut unplaced = Vec::new();
        for (index, name) in own.names.iter().enumerate() {
            let meaning = meanings(&own).iter().position(|&column| column == Some(index));
            let by_name = header.names.iter().position(|known| known == name);
            let by_name = by_name.filter(|&place| place != header.puzzle);
            let place = meaning.and_then(|meaning| meanings(header)[meaning]).or(by_name);
            match place.map(|place| &mut sources[place]) {
                Some(source @ None) => *source = Some(index),
                _ => unplaced.push(name),
            }
        }
        if !unplaced.is_empty() {
            let columns = printable(&names::listed(&unplaced)).into();
            return Err(ColumnMismatch { file: printable(layout.name()).into(), columns });
        }
        let copies_rows = sources.iter().copied().eq((0..own.names.len()).map(Some));
        Ok(Self { sources, copies_rows, ..self.clone() })
    }

    pub(super) fn header(&self, out: &mut Vec<u8>) {
        for name in self.header.names.iter().chain(&self.added) {
            self.text(out, name, false);
            out.push(b',');
        }
        end_row(out);
    }

    /// Writes a record as it was read.
    pub(super) fn record(&self, out: &mut Vec<u8>, record: &Record, added: &[Value]) {
        let Some(columns) = self.columns_if_plain(record) else {
            return self.row(out, record.layout, Fields::of_record(record), added);
        };
        out.extend_from_slice(record.text);
        out.resize(out.len() + self.sources.len() - columns + 1, b',');
        self.finish_row(out, record.layout, added);
    }

    /// The number of fields in a record that can be copied as it is, as nearly all can.
    fn columns_if_plain(&self, record: &Record) -> Option<usize> {
        let Layout { syntax, columns, .. } = &**record.layout;
        let (mut fields, mut others) = (1, 0);
        // Without a branch, and summing in bytes, this becomes vector code.
        for block in record.text.chunks(240) {
            let mut commas = 0u8;
            for &byte in block {
                let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
                let is_plain =
                    is_letter | (byte.wrapping_sub(b'0') <= 9) | (byte == b'.') | (byte == b'_');
                commas = commas.wrapping_add(u8::from(byte == b','));
                others |= u8::from(!is_plain & (byte != b','));
            }
            fields += usize::from(commas);
        }
        let fits = match syntax {
            Syntax::Table(table) => table.separator == b',' && fields <= columns.names.len(),
            Syntax::Lines(_) => fields == 1 && columns.puzzle == 0,
            _ => false,
        };
        (fits && others == 0 && self.copies_rows).then_some(fields)
    }

    pub(super) fn row(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        mut fields: Fields,
        added: &[Value],
    ) {
        self.place_others(layout, &mut fields);
        for source in &self.sources {
            if let Some(field) = source.and_then(|index| fields.columns.get(index)?.as_ref()) {
                let text = field.content();
                let is_grid =
                    || text.starts_with('-') && layout.notation.grid(text.as_bytes()).is_ok();
                let is_harmless = is_grid() && !text.contains(['(', '|', '!', '+']);
                self.text(out, text, is_harmless);
            }
            out.push(b',');
        }
        self.finish_row(out, layout, added);
    }

    /// Puts what has no column in the spare one. A table with a header has none, and there the
    /// likeliest cause is an unquoted separator, so the surplus joins the last column of text.
    fn place_others(&self, layout: &Layout, fields: &mut Fields) {
        if fields.others.is_empty() {
            return;
        }
        let Syntax::Table(table) = &layout.syntax else {
            return fields.columns.push(Some(Field::text(jsonl::object_text(&fields.others))));
        };
        let surplus = fields.others.remove(0).1;
        if table.header_line.is_none() {
            return fields.columns.push(Some(surplus));
        }
        let last = (0..fields.columns.len()).rfind(|&index| index != layout.columns.puzzle);
        let field = fields.columns[last.unwrap_or(0)].get_or_insert_default();
        field.text =
            format!("{}{}{}", field.text, char::from(table.separator), surplus.text).into();
    }

    fn finish_row(&self, out: &mut Vec<u8>, layout: &Layout, added: &[Value]) {
        for index in 0..self.added.len() {
            match added.get(index).copied().unwrap_or(Value::Null) {
                Value::Text(text) => self.text(out, text, false),
                value => value.write(out, layout.symbols()),
            }
            out.push(b',');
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

/// Turns the comma after the last field into a line ending.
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
