//! What can go wrong with writing.

use std::io;

use crate::names;
use crate::{Layout, printable};

/// Why records cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The bytes could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A later file does not fit the columns that the first one settled.
    #[error(transparent)]
    Columns(#[from] ColumnMismatch),
    /// A file's name ends in this extension, which promises a format that cannot be written.
    #[error("sudex does not write .{0} files")]
    Extension(String),
    /// The format cannot hold something, for this reason.
    #[error("{0}")]
    Unsupported(String),
}

impl From<sudex_columnar::Error> for WriteError {
    fn from(error: sudex_columnar::Error) -> Self {
        match error {
            sudex_columnar::Error::Io(error) => Self::Io(error),
            error => Self::Unsupported(printable(&error.to_string()).into()),
        }
    }
}

impl WriteError {
    /// The kind of failure, if the bytes could not be written. It tells a closed pipe.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match self {
            Self::Io(error) => Some(error.kind()),
            _ => None,
        }
    }
}

/// Why a file's records cannot go in the columns that an earlier file settled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}: write this file on its own, or write JSON Lines")]
pub struct ColumnMismatch {
    file: String,
    cause: String,
}

impl ColumnMismatch {
    pub(super) fn missing(layout: &Layout, columns: &[&String]) -> Self {
        let columns = names::listed(columns);
        Self::new(
            layout,
            &format!("the header that an earlier file settled has no column {columns}"),
        )
    }

    fn new(layout: &Layout, cause: &str) -> Self {
        Self { file: printable(layout.name()).into(), cause: printable(cause).into() }
    }
}
