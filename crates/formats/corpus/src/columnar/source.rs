//! What the readers of Parquet and NumPy have in common.

use std::io;

/// An open file of typed columns.
pub trait TableFile: Send {
    /// The number of rows.
    fn row_count(&self) -> u64;

    /// The rows from the first on. A leaf that is not `wanted` is null in each, and is not read.
    fn rows(&self, wanted: &[bool]) -> io::Result<Box<dyn RowStream>>;
}

/// The rows of a file, in order.
pub trait RowStream: Send {
    /// Appends the slots of the next row, and says whether there was one. After a fault, part of a
    /// row may have been appended.
    fn next_row(&mut self, out: &mut Vec<u8>) -> Result<bool, Fault>;
}

/// Why there is no next row.
pub struct Fault {
    /// What went wrong.
    pub error: io::Error,
    /// The leaf that cannot be decoded, if the others still could.
    pub leaf: Option<usize>,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self { error, leaf: None }
    }
}

pub(crate) fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}
