//! What can go wrong with an option, a record or a whole file.
//!
//! No message names an option, since each front has its own names for them. A [`Hint`] says which
//! one would help.

use std::{fmt, io};

use sudex_board::{BoxSize, Puzzle, Variant};

use crate::limits::RECORD_BYTES;
use crate::text::printable;

/// Why some text is not a format, a column or a set of symbols.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(pub(crate) String);

/// The option that would probably mend an error, a damaged record or a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Read the file as this variant.
    Variant(Variant),
    /// Read the file with these boxes.
    Boxes(BoxSize),
    /// Read grids of this prime size as jigsaws, or with boxes one cell high as Latin squares.
    JigsawOrLatin(usize),
    /// Leave out the rules that are stated only in prose or drawings.
    IgnoreProse,
    /// Say how digits are written.
    Symbols,
    /// Say whether the format is grids or lines.
    GridOrLine,
    /// Choose the column of puzzles.
    Column,
    /// Choose the column of answers.
    AnswersColumn,
    /// Say that arrays hold each digit plus one.
    PlusOne,
    /// Name the encoding of the text.
    Encoding,
}

/// What is wrong with a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DamageKind {
    /// The place of the puzzle is empty.
    Missing,
    /// There are too many or too few cells, or one that is neither a digit nor a blank.
    Cells,
    /// The JSON, XML or quoting is broken.
    Syntax,
    /// The puzzle does not suit the boxes or the variant, or its region map is faulty.
    Shape,
    /// The record holds several puzzles.
    Ambiguous,
    /// The puzzle has rules that no solver here knows.
    Unsupported,
    /// The damage was made by [`Damage::new`].
    Other,
}

/// Why a record holds no puzzle. It is shown as the cause alone, free of control characters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.cause)]
pub struct Damage(Box<DamageDetails>);

/// Boxed, since every record has room for its damage.
#[derive(Clone, Debug, PartialEq, Eq)]
struct DamageDetails {
    kind: DamageKind,
    cause: String,
    hint: Option<Hint>,
    provisional: Option<Puzzle>,
}

impl DamageKind {
    pub(crate) fn because(self, cause: impl fmt::Display) -> Damage {
        let cause = printable(&cause.to_string()).into();
        Damage(Box::new(DamageDetails { kind: self, cause, hint: None, provisional: None }))
    }
}

impl Damage {
    /// Damage with this cause, for a record that comes from no file.
    pub fn new(cause: impl fmt::Display) -> Self {
        DamageKind::Other.because(cause)
    }

    pub(crate) fn hinting(mut self, hint: Hint) -> Self {
        self.0.hint = Some(hint);
        self
    }

    pub(crate) fn keeping(mut self, provisional: Puzzle) -> Self {
        self.0.provisional = Some(provisional);
        self
    }

    /// The puzzle under the rules that could be read, if the record may state more.
    pub fn provisional_puzzle(&self) -> Option<&Puzzle> {
        self.0.provisional.as_ref()
    }

    /// The kind of damage.
    pub fn kind(&self) -> DamageKind {
        self.0.kind
    }

    /// The option with which the record might read.
    pub fn hint(&self) -> Option<&Hint> {
        self.0.hint.as_ref()
    }
}

/// What stops the reading of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The bytes could not be fetched or unpacked; see [`ReadError::io_kind`].
    Io,
    /// The JSON or XML is broken or cut short.
    Syntax,
    /// The file has content, but no puzzle.
    NoPuzzle,
    /// The file, or its kind or size of puzzle, is one that cannot be read.
    Unsupported,
    /// The file can be read in more than one way.
    Ambiguous,
    /// The options do not suit the file, or each other.
    Options,
    /// The input is past a limit.
    Limit,
}

/// Why a file cannot be read, or read further. It is shown as `file: cause` or `file:line: cause`,
/// free of control characters.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    name: String,
    refusal: Refusal,
    io_kind: Option<io::ErrorKind>,
}

impl ReadError {
    /// The error for a file whose content is refused.
    pub fn content(name: &str, refusal: Refusal) -> Self {
        Self { name: name.into(), refusal, io_kind: None }
    }

    /// A source that parses what it passes on wraps its refusals in I/O errors.
    pub fn io(name: &str, error: &io::Error) -> Self {
        match error.get_ref().and_then(|inner| inner.downcast_ref::<Refusal>()) {
            Some(refusal) => Self::content(name, refusal.clone()),
            None => Self {
                io_kind: Some(error.kind()),
                ..Self::content(name, ReadErrorKind::Io.because(error))
            },
        }
    }

    /// The kind of error.
    pub fn kind(&self) -> ReadErrorKind {
        self.refusal.kind
    }

    /// The line at fault, from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.refusal.line
    }

    /// The kind of failure, if the bytes could not be fetched or decompressed.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    /// The option with which the file might read.
    pub fn hint(&self) -> Option<&Hint> {
        self.refusal.hint.as_ref()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.name))?;
        if let Some(line) = self.line() {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", printable(&self.refusal.cause))
    }
}

/// Why a file's content is refused, before the file's name is put to it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Refusal {
    kind: ReadErrorKind,
    line: Option<u64>,
    cause: String,
    hint: Option<Hint>,
}

impl ReadErrorKind {
    /// A refusal of this kind.
    pub fn because(self, cause: impl fmt::Display) -> Refusal {
        Refusal { kind: self, line: None, cause: cause.to_string(), hint: None }
    }
}

impl Refusal {
    /// The refusal of a record that is past the limit.
    pub fn too_long() -> Self {
        let limit = RECORD_BYTES >> 20;
        ReadErrorKind::Limit
            .because(format_args!("a record is longer than the limit of {limit} MiB"))
    }

    pub(crate) fn unclosed_quote() -> Self {
        let cause = format!("{}, since a quote that opens in it is not closed", Self::too_long());
        ReadErrorKind::Limit.because(cause)
    }

    /// Names the line.
    pub fn at(self, line: u64) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    /// Adds what the caller could do about it.
    pub fn hinting(self, hint: Hint) -> Self {
        Self { hint: Some(hint), ..self }
    }
}

/// What is wrong with every record is wrong with the file.
impl From<Damage> for Refusal {
    fn from(damage: Damage) -> Self {
        let DamageDetails { cause, hint, .. } = *damage.0;
        Self { kind: ReadErrorKind::Unsupported, line: None, cause, hint }
    }
}

impl From<Refusal> for io::Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(io::ErrorKind::InvalidData, refusal)
    }
}

/// A note that a grid in a comment, or above a table, was passed over. It is shown as
/// `file:line: cause`, free of control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(crate) name: String,
    pub(crate) line: u64,
}

impl Warning {
    /// The line in question, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = "a grid is skipped, as it stands in a comment or outside the records";
        write!(f, "{}:{}: {cause}", printable(&self.name), self.line)
    }
}
