//! Why a text is not a puzzle.

use std::fmt::Display;

use sudex_board::{PuzzleError, ShapeError};

/// Why a text is not a puzzle. Whatever it quotes of the text is short, and is shown escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is in none of the notations.
    #[error("the text is in no notation of variant Sudoku")]
    Unrecognised,
    /// It states a rule that sudex lacks.
    #[error("the rule {0:?} is not supported")]
    UnknownRule(String),
    /// Something that should name a cell does not.
    #[error("{text:?} is not a cell of a {size}x{size} grid")]
    Cell {
        /// What stands there.
        text: String,
        /// The grid's size.
        size: usize,
    },
    /// Something that should be a total, a digit or another number is not.
    #[error("{text:?} is not a valid {what}")]
    Number {
        /// What stands there.
        text: String,
        /// What should.
        what: &'static str,
    },
    /// The text does not have the form of its notation.
    #[error("{0}")]
    Syntax(String),
    /// A link's payload cannot be decompressed.
    #[error("the link's compressed data is damaged or cut short")]
    Compression,
    /// A link's payload expands past this many characters.
    #[error("the link expands past the limit of {0} characters")]
    TooLarge(usize),
    /// A SudokuPad puzzle in that site's own format.
    #[error(
        "a SudokuPad link in scl or ctc form describes a picture, and does not state its rules"
    )]
    Picture,
    /// A link that only names a puzzle kept on a server.
    #[error("the link does not hold its puzzle; export the long link instead")]
    ShortLink,
    /// The grid, its regions or a constraint make no sense.
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
}

impl Error {
    pub(crate) fn unknown_rule(name: impl Display) -> Self {
        Self::UnknownRule(excerpt(name))
    }

    pub(crate) fn cell(text: impl Display, size: usize) -> Self {
        Self::Cell { text: excerpt(text), size }
    }

    pub(crate) fn number(text: impl Display, what: &'static str) -> Self {
        Self::Number { text: excerpt(text), what }
    }

    pub(crate) fn syntax(message: impl Into<String>) -> Self {
        Self::Syntax(message.into())
    }
}

impl From<ShapeError> for Error {
    fn from(error: ShapeError) -> Self {
        Self::Puzzle(error.into())
    }
}

fn excerpt(text: impl Display) -> String {
    text.to_string().chars().take(40).collect()
}

/// Reads a number, or says what it should have been.
pub(crate) fn number<T: std::str::FromStr>(text: &str, what: &'static str) -> Result<T, Error> {
    text.parse().map_err(|_| Error::number(text, what))
}
