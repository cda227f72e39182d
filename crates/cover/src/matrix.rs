//! Reading 0/1 matrices, as plain text or CSV. A row is an option and a column is an item.

use crate::read::{Draft, content_lines};
use crate::{BuildError, Fault, Format, ItemId, ReadError};

const COMMENT_MARKS: &[u8] = b"#|";

/// The kind of matrix that the text starts like, if any, after the number and text of its first line.
pub(crate) fn resemblance(text: &[u8]) -> Option<(usize, &str, Format)> {
    let mut lines = content_lines(text, COMMENT_MARKS).map_while(Result::ok);
    let (line, first) = lines.next()?;
    let second = lines.next().map_or(first, |(_, second)| second);
    let made_of = |line: &str, symbols: &str| line.chars().all(|c| symbols.contains(c));
    if first.contains([',', ';']) && made_of(second, "01,;\" \t") {
        Some((line, first, Format::Csv))
    } else {
        made_of(first, "01 \t").then_some((line, first, Format::Matrix))
    }
}

pub(crate) fn read_plain(text: &[u8], draft: &mut Draft) -> Result<(), ReadError> {
    let mut matrix = Matrix { draft, columns: None };
    for row in content_lines(text, COMMENT_MARKS) {
        let (line, row) = row?;
        if row.contains([' ', '\t']) {
            matrix.add_row(line, row.split_ascii_whitespace())?;
        } else {
            matrix.add_row(line, row.split_inclusive(|_| true))?;
        }
    }
    Ok(())
}

pub(crate) fn read_csv(text: &[u8], draft: &mut Draft) -> Result<(), ReadError> {
    let mut matrix = Matrix { draft, columns: None };
    // The reader counts lines loosely around blank ones, so it gets only those that hold a row.
    let (lines, rows): (Vec<_>, Vec<_>) = content_lines(text, b"#").collect::<Result<_, _>>()?;
    let commas = rows.last().is_none_or(|row| !row.contains(';'));
    let rows = rows.join("\n");
    let records = csv::ReaderBuilder::new()
        .delimiter(if commas { b',' } else { b';' })
        .terminator(csv::Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(rows.as_bytes())
        .into_records();
    for (line, record) in lines.into_iter().zip(records) {
        let record = record.map_err(|_| Fault::Encoding.at(line))?;
        if matrix.columns.is_none() && is_header(&record) {
            matrix.name_columns(&record).map_err(|fault| fault.at(line))?;
        } else {
            matrix.add_row(line, record.iter())?;
        }
    }
    Ok(())
}

/// A first row with a slip in it, such as `1,0,1,2`, is no header, since it repeats a name.
fn is_header(record: &csv::StringRecord) -> bool {
    let times = |bit| record.iter().filter(|&field| field == bit).count();
    times("0") + times("1") < record.len() && times("0").max(times("1")) <= 1
}

struct Matrix<'a> {
    draft: &'a mut Draft,
    /// Known from the first row on.
    columns: Option<usize>,
}

impl Matrix<'_> {
    fn name_columns(&mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Fault> {
        for name in names {
            // A heading is a label, in which a blank is common and means nothing.
            let name = name.as_ref().replace(' ', "_");
            if name == "|" {
                return Err(BuildError::BadName(name).into());
            }
            self.draft.declare(&name)?;
            *self.columns.get_or_insert(0) += 1;
        }
        Ok(())
    }

    fn add_row<'f>(
        &mut self,
        line: usize,
        fields: impl Iterator<Item = &'f str>,
    ) -> Result<(), ReadError> {
        let (mut items, mut found) = (Vec::new(), 0);
        for field in fields {
            match field {
                "0" => {}
                "1" => items.push(ItemId::new(found)),
                _ => return Err(Fault::NotABit(field.into()).at(line)),
            }
            found += 1;
        }
        match self.columns {
            None => {
                let names = (1..=found).map(|column| format!("c{column}"));
                self.name_columns(names).map_err(|fault| fault.at(line))?;
            }
            Some(expected) if expected != found => {
                return Err(Fault::RowLength { found, expected }.at(line));
            }
            Some(_) => {}
        }
        let added = self.draft.builder.option_of(items);
        self.draft.record(line, added)
    }
}
