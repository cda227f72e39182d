//! What can go wrong with an option, a record or a whole file.

use std::{fmt, io};

use crate::limits::RECORD_BYTES;
use crate::printable;

/// Why some text is not a format, a column or a set of symbols.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(pub(crate) String);

/// Why a record holds no puzzle. It is shown as the cause alone, free of control characters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Damage(Box<str>);

impl Damage {
    /// Damage with this cause, for a record that comes from no file.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(printable(&cause.to_string()).into())
    }
}

/// Why a file cannot be read, or read further. It is shown as `file: cause` or `file:line: cause`,
/// free of control characters.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    name: String,
    line: Option<u64>,
    cause: String,
    io_kind: Option<io::ErrorKind>,
}

impl ReadError {
    pub(crate) fn content(name: &str, refusal: Refusal) -> Self {
        Self { name: name.into(), line: refusal.line, cause: refusal.cause, io_kind: None }
    }

    pub(crate) fn io(name: &str, error: &io::Error) -> Self {
        Self {
            name: name.into(),
            line: None,
            cause: error.to_string(),
            io_kind: Some(error.kind()),
        }
    }

    /// The line at fault, from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The kind of failure, if the bytes could not be fetched or decompressed.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.name))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", printable(&self.cause))
    }
}

/// Why a file's content is refused, before the file's name is put to it.
#[derive(Debug)]
pub(crate) struct Refusal {
    line: Option<u64>,
    cause: String,
}

impl Refusal {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub(crate) fn too_long() -> Self {
        Self::new(format_args!("a record is longer than the limit of {} MiB", RECORD_BYTES >> 20))
    }

    pub(crate) fn at(self, line: u64) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }
}
