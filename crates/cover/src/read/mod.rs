//! Reading problems from text, in Knuth's format or as a matrix.

mod brackets;
mod error;
mod knuth;
mod matrix;
mod rows;
mod text;

use std::io::Read;
use std::str::FromStr;

pub use self::error::{Fault, LoadError, ReadError};
use self::rows::Syntax;
use crate::{BuildError, Builder, OptionId, Problem};

/// The whole text is held in memory, so an endless stream must be refused.
const MAX_TEXT_BYTES: u64 = 2 << 30;
/// A NUL among this many first bytes marks a stream as something other than text.
const HEAD_BYTES: u64 = 1024;

/// How a problem is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's: a line of items, with `|` before the secondary ones, then an option a line.
    Dlx,
    /// Rows of `0` and `1`: bare, with or without blanks, or in brackets. A row is an option, and
    /// a column is a primary item.
    Matrix,
    /// A matrix with commas, semicolons or tabs, perhaps under a header that names the items.
    Csv,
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
    /// Reads a stream of up to 2 GiB, in this format or else in [whichever](Self::read_any) it is in.
    pub fn load(mut source: impl Read, format: Option<Format>) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
        if text::decode(&bytes).0.contains('\0') {
            return Err(LoadError::NotText);
        }
        source.take(MAX_TEXT_BYTES + 1 - bytes.len() as u64).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            return Err(LoadError::TooLarge);
        }
        Ok(format.map_or_else(|| Self::read_any(&bytes), |format| Self::read(&bytes, format))?)
    }

    /// Reads text in this format, and in any common encoding.
    pub fn read(text: &[u8], format: Format) -> Result<Self, ReadError> {
        let text = text::decode_checked(text)?;
        match format {
            Format::Dlx => knuth::read(&text),
            Format::Matrix => matrix::read(&text, Syntax::of_matrix(&text)),
            Format::Csv => matrix::read(&text, Syntax::of_csv(&text)),
        }
    }

    /// Reads text in whichever format it is in. Knuth's format allows names such as `01` and
    /// `1,0`, so a text can be valid in two; that is [`Fault::Ambiguous`]. Nearly any line passes
    /// as a list of items, so one with nothing after it is [`Fault::NoOptions`].
    pub fn read_any(text: &[u8]) -> Result<Self, ReadError> {
        let text = text::decode_checked(text)?;
        let (line, first) = text::lines(&text).next().ok_or(Fault::NoItems.at(1))?;
        let as_dlx = knuth::read(&text).and_then(|instance| {
            let has_options = text::lines(&text).nth(1).is_some();
            if has_options { Ok(instance) } else { Err(Fault::NoOptions.at(line)) }
        });
        // Failing at the very first option is more likely a title above a matrix.
        let as_dlx = as_dlx.map_err(|error| match (&error.fault, rows::late_start(&text)) {
            (Fault::Build(BuildError::UnknownItem(_)), Some(row))
                if text::lines(&text).nth(1).is_some_and(|(second, _)| second == error.line) =>
            {
                Fault::AboveMatrix { row }.at(error.line)
            }
            _ => error,
        });
        let Some(syntax) = Syntax::resembled_by(&text) else { return as_dlx };
        match (matrix::read(&text, syntax), as_dlx) {
            // Numbered items, as in `1 2`, may give the size of their options by chance.
            (Ok(_), Ok(_)) if !first.contains(|c| matches!(c, '2'..='9')) => {
                Err(Fault::Ambiguous.at(line))
            }
            (_, Ok(instance)) | (Ok(instance), _) => Ok(instance),
            (Err(as_matrix), Err(as_dlx)) => {
                // The format that reads further is the likelier. But any one word passes as an
                // item line, and a wrong size shows only after the last row.
                let is_dlx = as_dlx.line > as_matrix.line
                    && first.trim_ascii().contains([' ', '\t'])
                    && !matches!(as_matrix.fault, Fault::WrongSize { .. });
                Err(if is_dlx { as_dlx } else { as_matrix })
            }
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
struct Draft {
    builder: Builder,
    secondary: bool,
    kept: usize,
    dropped: Vec<Dropped>,
}

impl Draft {
    /// Takes in a word of the item line.
    fn declare(&mut self, word: &str) -> Result<(), Fault> {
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
    fn record(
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

    fn finish(self) -> Result<Instance, ReadError> {
        let problem = self.builder.build();
        if problem.primary_items().next().is_none() {
            return Err(Fault::NoItems.at(1));
        }
        Ok(Instance { problem, dropped: self.dropped })
    }
}
