//! The syntax of each format: where its records end, and what their fields are.
//!
//! Lines and rows can be cut apart without being read, so workers find them. Grids and XML are cut
//! into [`Piece`]s in order, by a framer that sees the input through a window.

pub(crate) mod fields;
pub mod grid;
pub(crate) mod grid_framer;
pub mod json;
pub mod lines;
pub mod table;
pub mod xml;

use sudex_board::Puzzle;

pub use fields::{Columns, Field, Fields, Members};
pub use grid::Grids;
pub use json::Json;
pub use lines::Lines;
pub use table::Table;

use crate::error::Damage;
use crate::notation::Notation;
use crate::text::decode;

/// How a file's text is divided into records and fields.
#[derive(Clone, Debug)]
pub enum Syntax {
    /// A puzzle on each line.
    Lines(Lines),
    /// CSV and its relatives.
    Table(Table),
    /// Puzzles drawn over several lines.
    Grids(Grids),
    /// A JSON record on each line.
    JsonLines(Json),
    /// The records of a document, each on a line after the number of the line that it came from.
    Json(Json),
    /// OpenSudoku's XML.
    Xml,
}

impl Syntax {
    /// Splits the text of a record. Text that cannot be split is all in the puzzle's column.
    pub(crate) fn fields<'a>(
        &self,
        columns: &Columns,
        notation: &Notation,
        text: &'a [u8],
    ) -> Fields<'a> {
        let whole = |_| Fields::puzzle_only(columns, decode(text.trim_ascii()));
        self.try_fields(columns, notation, text).unwrap_or_else(whole)
    }

    pub(crate) fn try_fields<'a>(
        &self,
        columns: &Columns,
        notation: &Notation,
        text: &'a [u8],
    ) -> Result<Fields<'a>, Damage> {
        Ok(match self {
            Self::Lines(lines) => lines.fields(columns, notation, text),
            Self::Table(table) => table.fields(columns, text),
            Self::Grids(grids) => grids.fields(columns, notation, text),
            Self::Json(json) | Self::JsonLines(json) => {
                Fields::by_name(columns, json.members(text)?)
            }
            Self::Xml => Fields::by_name(columns, xml::attributes(text)?),
        })
    }
}

/// What a line turns out to be.
pub(crate) enum Reading {
    /// Space or a frame.
    Nothing,
    /// The names of the cells.
    Header,
    /// A title, a comment or a note.
    Note,
    Record(Result<Puzzle, Damage>),
}

/// A stretch of a grid file or of XML.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// What it is.
    pub kind: Kind,
    /// Its length in bytes.
    pub len: usize,
}

/// What a piece of a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// White space or punctuation.
    Nothing,
    /// A title or a comment.
    Note,
    /// A record.
    Record,
}

impl Kind {
    pub(crate) fn of(self, len: usize) -> Piece {
        Piece { kind: self, len }
    }
}
