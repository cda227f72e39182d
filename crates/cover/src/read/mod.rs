//! Reading problems from text, in Knuth's format, in OR-Library's or as a matrix.

mod brackets;
mod error;
mod guess;
mod knuth;
mod matrix;
mod or_library;
mod rows;
mod text;

use std::fmt;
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
    /// OR-Library's, for set partitioning: the numbers of items and of options, and then for each
    /// option its cost, its length and its items, from 1.
    OrLibrary,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dlx => "Knuth's format",
            Self::Matrix | Self::Csv => "a 0/1 matrix",
            Self::OrLibrary => "OR-Library's format",
        })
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
    /// Reads up to 2 GiB of UTF-8, in this format or else in [whichever](Self::read_any) it is in.
    pub fn load(mut source: impl Read, format: Option<Format>) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
        if bytes.contains(&0) {
            return Err(LoadError::NotText);
        }
        source.take(MAX_TEXT_BYTES + 1 - bytes.len() as u64).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            return Err(LoadError::TooLarge);
        }
        let text = String::from_utf8(bytes).or(Err(LoadError::NotText))?;
        Ok(format.map_or_else(|| Self::read_any(&text), |format| Self::read(&text, format))?)
    }

    /// Reads text in this format.
    pub fn read(text: &str, format: Format) -> Result<Self, ReadError> {
        let text = checked(text)?;
        match format {
            Format::Dlx => knuth::read(text),
            Format::Matrix => matrix::read(text, Syntax::of_matrix(text)),
            Format::Csv => matrix::read(text, Syntax::of_csv(text)),
            Format::OrLibrary => or_library::read(text),
        }
    }

    /// Reads text in whichever format it is in. Knuth's format allows names such as `01` and
    /// `1,0`, so a text can be valid in two; that is [`Fault::Ambiguous`]. Nearly any line passes
    /// as a list of items, so one with nothing after it is [`Fault::NoOptions`].
    pub fn read_any(text: &str) -> Result<Self, ReadError> {
        guess::read(checked(text)?)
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

    /// How many options the text has, dropped or not.
    fn option_lines(&self) -> usize {
        self.problem.options().len() + self.dropped.len()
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
        Self::read(text, Format::Dlx)
    }
}

/// A problem whose options are numbered in their own order.
impl From<Problem> for Instance {
    fn from(problem: Problem) -> Self {
        Self { problem, dropped: Vec::new() }
    }
}

/// The text without a byte order mark, unless it has a NUL.
fn checked(text: &str) -> Result<&str, ReadError> {
    match text::lines(text).find(|(_, line)| line.contains('\0')) {
        Some((line, _)) => Err(Fault::Encoding.at(line)),
        None => Ok(text.strip_prefix('\u{feff}').unwrap_or(text)),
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
