//! Why a text is not a problem.

use std::io;

use super::{Format, MAX_TEXT_BYTES};
use crate::BuildError;

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// An item or an option was refused.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The line has a NUL.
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
    #[error("this could be {0} or {1}")]
    Ambiguous(Format, Format),
    /// A text of unstated format has one line, which could only be a list of items.
    #[error("there are no options: this line names the items, and nothing follows it")]
    NoOptions,
    /// A word of an option starts with `|`, and the rest of it is not a cost.
    #[error("{0:?} is a bad cost: write |N, with a whole number from 0 to {max}", max = u64::MAX)]
    BadCost(String),
    /// The line above a matrix gives a size that the matrix does not have.
    #[error(
        "this line is not the size of the matrix, which has {rows} rows and {columns} columns; if it counts secondary columns, write a header with `|` before the first of them"
    )]
    WrongSize {
        /// The rows of the matrix.
        rows: usize,
        /// Its columns.
        columns: usize,
    },
    /// The line above Knuth's item line gives counts that the problem does not have.
    #[error(
        "this line is not the size of the problem, which has {items} items and {options} options"
    )]
    WrongCounts {
        /// The items of the problem.
        items: usize,
        /// Its options.
        options: usize,
    },
    /// A number in OR-Library's format is out of range, or is no number.
    #[error("{word:?} should be {what}, from {least} to {most}")]
    BadNumber {
        /// What stands there.
        word: String,
        /// What should.
        what: &'static str,
        /// The least that it may be.
        least: u64,
        /// The most.
        most: u64,
    },
    /// A text in OR-Library's format ends before this number.
    #[error("the text ends where {0} should be")]
    EndsEarly(&'static str),
    /// It goes on after its last option.
    #[error("there is more than the {stated} options that the first line states")]
    MoreOptions {
        /// The options that it states.
        stated: u64,
    },
    /// The text is in no format, and looks like sets as mathematics or a program writes them.
    #[error(
        "this seems to be a list of sets, with braces or labels: name all items on the first line, and then write each set on a line, with nothing but blanks between its items"
    )]
    Sets,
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
    #[error("this is not text")]
    NotText,
    /// The stream is too long.
    #[error("a problem may take at most {} GiB of text", MAX_TEXT_BYTES >> 30)]
    TooLarge,
    /// The text is not a problem.
    #[error(transparent)]
    Read(#[from] ReadError),
}
