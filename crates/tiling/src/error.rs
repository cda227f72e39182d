//! Why pieces or a board cannot be read, or do not make a problem.

use std::fmt;

use sudex_cover::BuildError;
use sudex_search::SearchError;

use crate::{Grid, MAX_CELLS, MAX_ENTRIES};

/// What is wrong with the text of some pieces or a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// No set of pieces has this name.
    #[error("no set of pieces is called {0:?}: choose from {names}", names = crate::named::names())]
    UnknownSet(String),
    /// This is not the size of a board on the grid.
    #[error("{0:?} is not a size, such as 6x10, or 3x4x5 for squares and cubes")]
    BadSize(String),
    /// There is no cell, or no piece.
    #[error("there is no {0}")]
    Missing(&'static str),
    /// There are more than [`MAX_CELLS`].
    #[error("there may be at most {MAX_CELLS} cells")]
    TooManyCells,
    /// A picture has a character that takes no column, or several.
    #[error("{0:?} has no fixed width, so it cannot stand in a picture")]
    NoWidth(char),
    /// The picture of a piece has these two marks.
    #[error("a piece is drawn with one mark, but this has {0:?} and {1:?}")]
    SecondMark(char, char),
    /// The picture of a piece falls apart.
    #[error("this picture is not one piece: part pieces with an empty line")]
    Disconnected,
    /// A mark stands where the grid has no such cell.
    #[error("{0}")]
    OffGrid(&'static str),
    /// This does not name cells of the board that could be left empty.
    #[error("{0:?} is not a mark of the board, alone or with the number of one of its cells")]
    BadLeave(String),
    /// A word of Knuth's notation is not a cell.
    #[error(
        "{0:?} is not a cell such as 05, [0-5]3' or 012, with as many coordinates as the first"
    )]
    BadCell(String),
    /// The word before a piece's cells is not its name.
    #[error("{0:?} is not the name of a piece, such as Y, 25*Y or 0:1|Y")]
    BadName(String),
    /// Two lines of one piece give it different numbers of copies.
    #[error("piece {0:?} has another number of copies on an earlier line")]
    OtherCopies(String),
}

impl Fault {
    pub(crate) fn at(self, line: usize) -> ReadError {
        ReadError { line: Some(line), fault: self }
    }
}

/// Why some text is not pieces or a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The line, from 1, unless the whole text is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub fault: Fault,
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { line: None, fault }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        self.fault.fmt(f)
    }
}

/// Why some pieces and a board have no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TilingError {
    /// The grid of the pieces, and that of the board.
    #[error("the pieces are made of {0}, and the board of {1}")]
    OtherGrid(Grid, Grid),
    /// Pieces in space have no side that is up.
    #[error("only the pieces of a flat puzzle can be one-sided")]
    OneSidedSolid,
    /// The board has a mark that is not a piece's name.
    #[error("the board's mark {0:?} is neither `#`, `?` nor the name of a piece")]
    UnknownPiece(char),
    /// The cells with this mark are not a way to place that piece.
    #[error("the board's cells marked {0:?} do not have the shape of that piece")]
    Misplaced(char),
    /// The problem could have this many entries, which is more than [`MAX_ENTRIES`].
    #[error("the pieces' placements could cover {0} cells in all, and the limit is {MAX_ENTRIES}")]
    TooLarge(u64),
    /// A class of tilings does not lie in any one shard.
    #[error("distinct tilings can be listed in shards, but not counted")]
    DistinctShard,
    /// A piece's name cannot be that of an item.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The search failed.
    #[error(transparent)]
    Search(#[from] SearchError),
}
