//! Why a text is not a problem.

use std::io;

use super::MAX_TEXT_BYTES;
use crate::BuildError;

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// An item or an option was refused.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The line has a NUL, or bytes that the encoding of the text does not allow.
    #[error("the line has bytes that are not text")]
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
    /// A text of unstated format has one line, which could only be a list of items.
    #[error("there are no options: this line names the items, and nothing follows it")]
    NoOptions,
    /// A word of an option starts with `|`, and the rest of it is not a cost.
    #[error("{0:?} is a bad cost: write |N, with a whole number from 0 to {max}", max = u64::MAX)]
    BadCost(String),
    /// The line above a matrix gives a size that the matrix does not have.
    #[error("this line is not the size of the matrix, which has {rows} rows and {columns} columns")]
    WrongSize {
        /// The rows of the matrix.
        rows: usize,
        /// Its columns.
        columns: usize,
    },
    /// A matrix has more above it than a header or a size.
    #[error(
        "a matrix seems to start on line {row}: above it may stand one header, and comments that start with `#`"
    )]
    AboveMatrix {
        /// The line of its first row.
        row: usize,
    },
    /// A bracket of a matrix lacks its partner.
    #[error("the bracket {0:?} has no partner")]
    Unmatched(char),
    /// Something stands between or after the bracketed rows of a matrix.
    #[error("{0:?} is outside the rows of the matrix")]
    OutsideRows(String),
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
    pub(super) fn at(self, line: usize) -> ReadError {
        ReadError { line, fault: self }
    }
}

/// Why a stream did not yield a problem.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The stream failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The stream starts like a binary file.
    #[error(
        "this is not UTF-8 text or any other; if it is compressed, pipe it through a decompressor"
    )]
    NotText,
    /// The stream is too long.
    #[error("a problem may take at most {} GiB of text", MAX_TEXT_BYTES >> 30)]
    TooLarge,
    /// The text is not a problem.
    #[error(transparent)]
    Read(#[from] ReadError),
}
