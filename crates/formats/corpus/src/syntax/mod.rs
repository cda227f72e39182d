//! The syntax of each format: where its records end, and what their fields are.
//!
//! Lines and rows can be cut apart without being read, so workers find them. Grids and XML are cut
//! into [`Piece`]s in order, by a framer that sees the input through a window.

pub(crate) mod chat;
pub(crate) mod fields;
pub(crate) mod grid;
pub(crate) mod grid_framer;
pub(crate) mod json;
pub(crate) mod lines;
pub(crate) mod table;
pub(crate) mod xml;

use sudex_board::Puzzle;

pub(crate) use fields::{Columns, Field, Fields, Members};
pub(crate) use grid::Grids;
pub(crate) use json::Json;
pub(crate) use lines::Lines;
pub(crate) use table::Table;

use crate::error::Damage;
use crate::notation::Notation;
use crate::text::decode;

#[derive(Clone, Debug)]
pub(crate) enum Syntax {
    Lines(Lines),
    Table(Table),
    Grids(Grids),
    JsonLines(Json),
    /// The records of a document, each on a line after the number of the line that it came from.
    Json(Json),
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
            Self::Grids(_) => Fields::puzzle_only(columns, decode(text.trim_ascii())),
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
pub(crate) struct Piece {
    pub(crate) kind: Kind,
    pub(crate) len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Nothing,
    Note,
    Record,
}

impl Kind {
    pub(crate) fn of(self, len: usize) -> Piece {
        Piece { kind: self, len }
    }
}
