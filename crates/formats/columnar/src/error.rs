//! What can go wrong with a table.

use std::{fmt, io};

/// Why a table cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// One column is at fault.
    #[error("the column {name:?} {cause}")]
    Column {
        /// The column's name.
        name: String,
        /// What is wrong with it, as the rest of a sentence.
        cause: String,
    },
    /// The format cannot hold the table, for this reason.
    #[error("{0}")]
    Unsupported(String),
}

impl Error {
    pub(crate) fn column(name: &str, cause: impl fmt::Display) -> Self {
        Self::Column { name: name.into(), cause: cause.to_string() }
    }
}

impl From<arrow_schema::ArrowError> for Error {
    fn from(error: arrow_schema::ArrowError) -> Self {
        match error {
            arrow_schema::ArrowError::IoError(_, error) => Self::Io(error),
            error => Self::Unsupported(error.to_string()),
        }
    }
}

/// A value that is not of its column's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value is not of its column's type")]
pub struct Misfit;

/// Why a file has no more rows, though it has not ended.
#[derive(Debug)]
pub struct Fault {
    /// What went wrong.
    pub error: io::Error,
    /// The column that cannot be decoded, if the others still could.
    pub column: Option<usize>,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self { error, column: None }
    }
}

pub(crate) fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}
