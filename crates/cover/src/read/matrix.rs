//! Reading 0/1 matrices. A row is an option and a column is an item.
//!
//! ```text
//! 3 2          a size, or else          ,a,b     a header
//! 1 0                                  x,1,0
//! 0 1                                  y,0,1
//! 1 1                                  ^ labels
//! ```

use std::collections::HashSet;

use super::rows::{Row, Syntax, bit, is_failed_formula};
use super::{Draft, Fault, Instance, ReadError, text};
use crate::{BuildError, ItemId};

pub(super) fn read(text: &str, syntax: Syntax) -> Result<Instance, ReadError> {
    let table = Sheet::survey(text, syntax)?;
    let mut rows = table.rows();
    let first = rows.next().ok_or(Fault::NoItems.at(1))??;
    let second = rows.next().transpose()?;
    let top = Top::of(&first, second.as_ref(), &table);
    let body = || table.rows().skip(usize::from(top != Top::Row));
    let is_labelled = match top {
        Top::Header if matches!(&first.fields[0], "" | "Unnamed: 0") => true,
        _ => are_labels(body().map_while(Result::ok)),
    };
    let labels = usize::from(is_labelled);

    let width = if top == Top::Row { &first } else { second.as_ref().unwrap_or(&first) }.width();
    let names: Vec<_> = match top {
        // R, and pandas on a screen, put no heading over the labels.
        Top::Header if is_labelled && first.width() + 1 == width => headings(&first, 0),
        Top::Header => headings(&first, labels),
        _ => (1..=width - labels).map(|column| format!("c{column}")).collect(),
    };
    let mut draft = Draft::default();
    for name in &names {
        let declared = match name.as_str() {
            "|" => Err(BuildError::BadName(name.clone()).into()),
            _ => draft.declare(name),
        };
        declared.map_err(|fault| fault.at(first.line))?;
    }
    for row in body() {
        let row = row?;
        let items = items_of(&row, labels, names.len()).map_err(|fault| fault.at(row.line))?;
        let added = draft.builder.option_of(items);
        draft.record(row.line, added)?;
    }
    let rows = table.height - 1;
    let columns = names.len();
    match top {
        Top::Size if !gives_size(&first, rows, columns) => {
            Err(Fault::WrongSize { rows, columns }.at(first.line))
        }
        _ => draft.finish(),
    }
}

/// The rows of a text, without the empty rows and columns that a spreadsheet leaves around them.
struct Sheet<'a> {
    text: &'a str,
    syntax: Syntax,
    is_filled: Vec<bool>,
    height: usize,
}

impl<'a> Sheet<'a> {
    fn survey(text: &'a str, syntax: Syntax) -> Result<Self, ReadError> {
        let mut is_filled = Vec::new();
        let mut height = 0;
        for row in syntax.rows(text) {
            let fields = row?.fields;
            is_filled.resize(is_filled.len().max(fields.len()), false);
            for (is_filled, field) in is_filled.iter_mut().zip(&fields) {
                *is_filled |= !field.is_empty();
            }
            height += usize::from(!fields.as_slice().is_empty());
        }
        Ok(Self { text, syntax, is_filled, height })
    }

    fn rows(&self) -> impl Iterator<Item = Result<Row, ReadError>> {
        let has_gaps = self.is_filled.contains(&false);
        let trimmed = move |mut row: Row| {
            if has_gaps {
                let fields = row.fields.iter().zip(&self.is_filled);
                row.fields = fields.filter(|(_, filled)| **filled).map(|(it, _)| it).collect();
            }
            row
        };
        let is_empty = |row: &Row| row.fields.as_slice().is_empty();
        let rows = self.syntax.rows(self.text);
        rows.filter(move |row| !row.as_ref().is_ok_and(is_empty)).map(move |row| row.map(trimmed))
    }
}

/// What the first line of a matrix is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Top {
    Row,
    /// The number of rows, of columns, or of rows and then columns.
    Size,
    /// The names of the items.
    Header,
}

impl Top {
    fn of(first: &Row, second: Option<&Row>, table: &Sheet<'_>) -> Self {
        let Some(second) = second else { return Self::Row };
        let rows = table.height - 1;
        let columns = second.width();
        let is_all_bits = first.entries().all(|entry| bit(entry).is_some());
        let is_numbers = first.fields.iter().all(|field| field.parse::<usize>().is_ok());
        if is_all_bits && first.width() == columns {
            Self::Row
        } else if gives_size(first, rows, columns) {
            Self::Size
        } else if is_all_bits {
            Self::Row
        } else if is_numbers && first.fields.len() <= 2 && first.fields.len() < columns {
            Self::Size
        } else if is_header(first) {
            Self::Header
        } else {
            Self::Row
        }
    }
}

fn gives_size(row: &Row, rows: usize, columns: usize) -> bool {
    let sizes = [&[rows][..], &[columns], &[rows, columns]];
    sizes.iter().any(|size| row.fields.iter().eq(size.iter().map(usize::to_string)))
}

/// A row with a slip in it, such as `1,0,2` or `#REF!,a,1`, is no header: it would be lost.
fn is_header(row: &Row) -> bool {
    let names: Vec<_> = row.fields.iter().collect();
    let times = |name| names.iter().filter(|&&field| field == name).count();
    let bits = names.iter().filter(|name| bit(name).is_some()).count();
    let is_numbering =
        matches!(names[..], ["", "0"] | ["", "0", "1"] | ["0", "1", "2"] | ["1", "2"]);
    let is_packed = names.len() == 1 && names[0].starts_with(['0', '1']);
    (bits == 0 || bits + 2 <= names.len() || is_numbering)
        && times("0").max(times("1")) <= 1
        && !is_packed
        && !names.iter().any(|name| is_failed_formula(name))
}

/// Whether the first column names the rows: with distinct words, or by counting them past 1.
fn are_labels(rows: impl Iterator<Item = Row>) -> bool {
    let mut words = HashSet::new();
    let mut counts_from = [true; 2];
    let mut height = 0;
    for row in rows {
        let label = &row.fields[0];
        for (start, counts) in counts_from.iter_mut().enumerate() {
            *counts &= label.parse() == Ok(start + height);
        }
        if label.contains(char::is_alphabetic) && bit(label).is_none() && !is_failed_formula(label)
        {
            words.insert(label.to_owned());
        }
        height += 1;
        if row.fields.len() < 2 || (words.len() < height && counts_from == [false; 2]) {
            return false;
        }
    }
    height > if words.is_empty() { 2 } else { 1 }
}

/// A heading is a label, in which a blank is common and means nothing.
fn headings(header: &Row, labels: usize) -> Vec<String> {
    let name = |heading| text::printable(heading).replace(' ', "_");
    header.fields.iter().skip(labels).map(name).collect()
}

fn items_of(row: &Row, labels: usize, columns: usize) -> Result<Vec<ItemId>, Fault> {
    let mut items = Vec::new();
    let mut found = labels;
    for entry in row.entries().skip(labels) {
        if bit(entry).ok_or_else(|| Fault::NotABit(entry.into()))? {
            items.push(ItemId::new(found - labels));
        }
        found += 1;
    }
    let expected = labels + columns;
    if found == expected { Ok(items) } else { Err(Fault::RowLength { found, expected }) }
}
