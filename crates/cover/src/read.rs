//! Reading problems from text: Knuth's format here, matrices in [`crate::matrix`].

use std::str::FromStr;

use crate::{BuildError, Builder, OptionId, Problem, matrix};

/// How a problem is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's: a line of items, with `|` before the secondary ones, then an option a line.
    Dlx,
    /// Rows of `0` and `1`, with or without blanks between them. A row is an option, and a column
    /// is a primary item.
    Matrix,
    /// A matrix with commas or semicolons, perhaps under a header that names the items.
    Csv,
}

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// An item or an option was refused.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The bytes are not text.
    #[error("the line is not UTF-8 text")]
    Encoding,
    /// There is nothing but comments and blank lines, or every item is secondary.
    #[error("there are no primary items")]
    NoItems,
    /// The item line has two separators.
    #[error("the item line has a second `|`")]
    SecondBar,
    /// The text before an item's `|` is not one number or two.
    #[error("{0:?} has bad bounds: write UPPER|NAME or LOWER:UPPER|NAME, with whole numbers")]
    BoundSyntax(String),
    /// A secondary item has bounds.
    #[error("{0:?} is secondary, so it cannot have bounds")]
    BoundedSecondary(String),
    /// An entry of a matrix is something else.
    #[error("{0:?} is neither 0 nor 1")]
    NotABit(String),
    /// A row of a matrix differs from the first in length.
    #[error("the row has {found} columns, not {expected}")]
    RowLength {
        /// The columns of this row.
        found: usize,
        /// The columns of the first.
        expected: usize,
    },
    /// The text is a valid problem in two formats.
    #[error("this could be a 0/1 matrix, or Knuth's format with items named in 0 and 1")]
    Ambiguous,
}

/// Why some text is not a problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub fault: Fault,
}

impl Fault {
    pub(crate) fn at(self, line: usize) -> ReadError {
        ReadError { line, fault: self }
    }
}

/// A problem as read from text, which knows the numbers that its options had there.
///
/// ```
/// let instance: sudex_cover::Instance = "a b | x\n x\n a x:red\n b x:red".parse()?;
/// assert_eq!(instance.dropped_lines().collect::<Vec<_>>(), [2]);
/// let first = instance.problem().options().next().unwrap();
/// assert_eq!(instance.number(first), 2);
/// # Ok::<(), sudex_cover::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    problem: Problem,
    dropped: Vec<Dropped>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Dropped {
    line: usize,
    kept_before: usize,
}

impl Instance {
    /// Reads text in this format.
    pub fn read(text: &[u8], format: Format) -> Result<Self, ReadError> {
        let text = without_mark(text);
        let mut draft = Draft::default();
        match format {
            Format::Dlx => read_dlx(text, &mut draft)?,
            Format::Matrix => matrix::read_plain(text, &mut draft)?,
            Format::Csv => matrix::read_csv(text, &mut draft)?,
        }
        let problem = draft.builder.build();
        if problem.primary_items().next().is_none() {
            return Err(Fault::NoItems.at(1));
        }
        Ok(Self { problem, dropped: draft.dropped })
    }

    /// Reads text in whichever format it is in. Knuth's format allows names such as `01` and
    /// `1,0`, so a text can be valid in two; that is [`Fault::Ambiguous`].
    pub fn read_any(text: &[u8]) -> Result<Self, ReadError> {
        let Some((line, first, format)) = matrix::resemblance(without_mark(text)) else {
            return Self::read(text, Format::Dlx);
        };
        // Nearly any word passes as an item line, so getting past one is no sign of Knuth's format.
        let lists_items = first.contains([' ', '\t']);
        match (Self::read(text, format), Self::read(text, Format::Dlx)) {
            (Ok(_), Ok(_)) => Err(Fault::Ambiguous.at(line)),
            (Err(_), Ok(instance)) => Ok(instance),
            (Err(as_matrix), Err(as_dlx)) if lists_items && as_dlx.line > as_matrix.line => {
                Err(as_dlx)
            }
            (as_matrix, Err(_)) => as_matrix,
        }
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The place of an option among those of the text, from 1. Dropped options count.
    pub fn number(&self, option: OptionId) -> usize {
        let index = option.index();
        index + 1 + self.dropped.partition_point(|dropped| dropped.kept_before <= index)
    }

    /// The lines of the options that were dropped for having no primary item.
    pub fn dropped_lines(&self) -> impl ExactSizeIterator<Item = usize> {
        self.dropped.iter().map(|dropped| dropped.line)
    }
}

/// Reads Knuth's format.
impl FromStr for Instance {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes(), Format::Dlx)
    }
}

/// An instance being read.
#[derive(Default)]
pub(crate) struct Draft {
    pub builder: Builder,
    secondary: bool,
    kept: usize,
    dropped: Vec<Dropped>,
}

impl Draft {
    /// Takes in a word of the item line.
    pub fn declare(&mut self, word: &str) -> Result<(), Fault> {
        // A word may start with the separator, as in `a b |x y`.
        let name = word.strip_prefix('|').unwrap_or(word);
        if name != word {
            if std::mem::replace(&mut self.secondary, true) {
                return Err(Fault::SecondBar);
            }
            if name.is_empty() {
                return Ok(());
            }
        }
        match (name.split_once('|'), self.secondary) {
            (None, false) => self.builder.primary(name)?,
            (None, true) => self.builder.secondary(name)?,
            (Some(_), true) => return Err(Fault::BoundedSecondary(word.into())),
            (Some((bounds, name)), false) => {
                let (lower, upper) = bounds.split_once(':').unwrap_or((bounds, bounds));
                let number = |text: &str| text.parse().map_err(|_| Fault::BoundSyntax(word.into()));
                self.builder.primary_within(name, number(lower)?..=number(upper)?)?
            }
        };
        Ok(())
    }

    /// Takes note of what the builder made of the option on a line.
    pub fn record(
        &mut self,
        line: usize,
        added: Result<OptionId, BuildError>,
    ) -> Result<(), ReadError> {
        match added {
            Ok(_) => self.kept += 1,
            Err(BuildError::NoPrimaryItem) => {
                self.dropped.push(Dropped { line, kept_before: self.kept });
            }
            Err(error) => return Err(Fault::from(error).at(line)),
        }
        Ok(())
    }
}

fn read_dlx(text: &[u8], draft: &mut Draft) -> Result<(), ReadError> {
    let mut lines = content_lines(text, b"|");
    let (line, items) = lines.next().ok_or(Fault::NoItems.at(1))??;
    for word in items.split_ascii_whitespace() {
        draft.declare(word).map_err(|fault| fault.at(line))?;
    }
    lines.try_for_each(|option| {
        let (line, names) = option?;
        let added = draft.builder.option(names.split_ascii_whitespace());
        draft.record(line, added)
    })
}

/// The lines that are neither blank nor start with a comment mark, trimmed and numbered from 1.
/// Comments may be in any encoding.
pub(crate) fn content_lines<'a>(
    text: &'a [u8],
    comment_marks: &'a [u8],
) -> impl Iterator<Item = Result<(usize, &'a str), ReadError>> {
    // Classic Mac OS ended lines with a lone carriage return.
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    (1..)
        .zip(text.split(move |&byte| byte == end).map(<[u8]>::trim_ascii))
        .filter(|(_, line)| line.first().is_some_and(|first| !comment_marks.contains(first)))
        .map(|(number, line)| {
            Ok((number, str::from_utf8(line).map_err(|_| Fault::Encoding.at(number))?))
        })
}

/// The text after any byte order mark.
fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}
