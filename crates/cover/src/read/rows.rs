//! Cutting the text of a matrix into rows of fields.

use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

use super::text::{self, is_blank};
use super::{Fault, ReadError, brackets};

const MOST_TITLE_LINES: usize = 6;

/// A row as it is written, which may yet prove to be a header or a size.
pub(super) struct Row {
    pub line: usize,
    pub fields: StringRecord,
}

impl Row {
    /// The fields; or the characters, of a row such as `0110` that has no separators.
    pub(super) fn entries(&self) -> impl Iterator<Item = &str> {
        let is_packed = self.fields.len() == 1
            && self.fields[0].starts_with(['0', '1'])
            && bit(&self.fields[0]).is_none();
        self.fields.iter().flat_map(move |field| {
            let (characters, whole) = if is_packed { (field, None) } else { ("", Some(field)) };
            characters.split_inclusive(|_| true).chain(whole)
        })
    }

    pub(super) fn width(&self) -> usize {
        self.entries().count()
    }
}

pub(super) type Rows<'a> = Box<dyn Iterator<Item = Result<Row, ReadError>> + 'a>;

/// What separates the fields of a matrix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Blanks, or nothing at all.
    Blanks,
    /// This character, with the quoting of CSV.
    Delimited(u8),
    /// The nested lists of JSON and of programming languages.
    Brackets,
}

impl Syntax {
    /// The syntax of the matrix that the text starts like, if any.
    pub(super) fn resembled_by(text: &str) -> Option<Self> {
        let mut lines = lines(text).map(|(_, line)| line);
        let first = lines.next()?;
        let second = lines.next().unwrap_or(first);
        if brackets::opens(first) {
            Some(Self::Brackets)
        } else if !is_row(second) && !is_row(first) {
            None
        } else if [first, second].iter().any(|line| line.contains([',', ';'])) {
            Some(Self::of_csv(text))
        } else {
            Some(Self::of_matrix(text))
        }
    }

    pub(super) fn of_matrix(text: &str) -> Self {
        if lines(text).next().is_some_and(|(_, first)| brackets::opens(first)) {
            Self::Brackets
        } else if is_tab_separated(text) {
            Self::Delimited(b'\t')
        } else {
            Self::Blanks
        }
    }

    pub(super) fn of_csv(text: &str) -> Self {
        let last = lines(text).last().map_or("", |(_, line)| line);
        Self::Delimited(
            b";,\t".iter().copied().find(|&it| last.contains(it as char)).unwrap_or(b','),
        )
    }

    pub(super) fn rows(self, text: &str) -> Rows<'_> {
        match self {
            Self::Blanks => Box::new(lines(text).map(|(line, row)| {
                Ok(Row {
                    line,
                    fields: text::words(row).map(|word| word.trim_matches('"')).collect(),
                })
            })),
            Self::Delimited(delimiter) => Box::new(delimited_rows(text, delimiter)),
            Self::Brackets => Box::new(brackets::rows(lines(text))),
        }
    }
}

pub(super) fn is_packed(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '0' | '1') || is_blank(c))
}

/// Whether a line is mostly the entries of a matrix, or ends in some after a label of any length.
fn is_row(line: &str) -> bool {
    let last_fields = line.rsplit([',', ';', '\t']).map(|field| field.trim_matches(is_blank));
    is_packed(line)
        || 2 * words(line).filter_map(bit).count() >= words(line).count()
        || last_fields.map_while(bit).count() >= 2
}

/// Whether the text starts with braces or a label, and goes on with anything but a matrix.
pub(super) fn are_sets(text: &str) -> bool {
    let start: Vec<_> = lines(text).take(MOST_TITLE_LINES).map(|(_, line)| line).collect();
    let has_label = |line| words(line).next().is_some_and(|word| word.ends_with(':'));
    start.first().is_some_and(|first| first.contains('{') || has_label(first))
        && !is_row(&start.join(" ").replace(['{', '}'], " "))
}

/// The line on which a matrix starts, if that is soon after the first.
pub(super) fn late_start(text: &str) -> Option<usize> {
    let is_row = |line| words(line).nth(1).is_some() && words(line).all(|word| bit(word).is_some());
    let mut lines = lines(text).skip(1).take(MOST_TITLE_LINES);
    lines.find(|&(_, line)| is_row(line) || line.starts_with("[[")).map(|(number, _)| number)
}

/// The value of an entry, written as a digit, a float or a truth value.
pub(super) fn bit(field: &str) -> Option<bool> {
    match field {
        "0" | "false" | "False" | "FALSE" => Some(false),
        "1" | "true" | "True" | "TRUE" => Some(true),
        _ if field.contains(['.', ',', '+']) => match field.replace(',', ".").parse::<f64>() {
            Ok(0.0) => Some(false),
            Ok(1.0) => Some(true),
            _ => None,
        },
        _ => None,
    }
}

/// Whether a field is what a spreadsheet writes for a failed formula, such as `#REF!`.
pub(super) fn is_failed_formula(field: &str) -> bool {
    field == "#N/A"
        || field.starts_with('#') && field.ends_with(['!', '?']) && field == field.to_uppercase()
}

/// The fields of a line, whatever its syntax.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| matches!(c, ',' | ';' | '"') || is_blank(c)).filter(|word| !word.is_empty())
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text::lines(text).filter(|(_, line)| !is_comment(line))
}

/// A line that starts with `//` or `#` is a comment, unless it is a row whose first field starts so.
pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(is_blank);
    if !line.starts_with('#') && !line.starts_with("//") {
        return false;
    }
    let words: Vec<_> = words(line).collect();
    let first = words[0];
    let rest = &words[1..];
    let ends_like_a_row = rest.iter().all(|word| bit(word).is_some() || *word == first);
    let is_a_field = first.contains(char::is_alphabetic) && rest.len() > 1;
    !(is_failed_formula(first) || is_a_field && ends_like_a_row)
}

/// Whether tabs delimit the fields, some perhaps empty, rather than pad them like any blank.
fn is_tab_separated(text: &str) -> bool {
    let mut tabs = lines(text).map(|(_, line)| line.matches('\t').count());
    let ends_in_one_field = |(_, line): (_, &str)| {
        line.trim_ascii().rsplit('\t').next().is_some_and(|it| !it.trim_ascii().contains(' '))
    };
    tabs.next().is_some_and(|first| first > 0 && tabs.all(|count| count == first))
        && lines(text).last().is_some_and(ends_in_one_field)
}

/// Each line is parsed alone, so a stray quote cannot swallow the rows after it.
fn delimited_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, ReadError>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(Cursor::new(&b""[..]));
    lines(text).map(move |(line, row)| {
        let mut fields = StringRecord::new();
        *reader.get_mut() = Cursor::new(row.as_bytes());
        reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| reader.read_record(&mut fields))
            .map_err(|_| Fault::Encoding.at(line))?;
        Ok(Row { line, fields })
    })
}
