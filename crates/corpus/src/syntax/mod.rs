//! The syntax of each format: where its records end, and what their fields are.
//!
//! Lines and rows can be cut apart without being read, so workers find them. Grids and documents
//! are cut into [`Piece`]s in order, by a framer that sees the input through a [`Window`].

pub(crate) mod document;
pub(crate) mod grid;
pub(crate) mod json;
pub(crate) mod lines;
pub(crate) mod table;
pub(crate) mod xml;

use std::borrow::Cow;

use sudex_board::Puzzle;

pub(crate) use grid::Grids;
pub(crate) use json::Json;
pub(crate) use lines::Lines;
pub(crate) use table::Table;

use crate::layout::Columns;
use crate::limits::RECORD_BYTES;
use crate::text::{decode, first_line};
use crate::{Damage, Layout, Record};

#[derive(Clone, Debug)]
pub(crate) enum Syntax {
    Lines(Lines),
    Table(Table),
    Grids(Grids),
    JsonLines(Json),
    Json(Json),
    Xml,
}

/// What a line, a row or a piece turns out to be.
pub(crate) enum Reading {
    /// Space, a frame or a header.
    Nothing,
    /// A title, a comment or a note.
    Note,
    Record(Result<Puzzle, Damage>),
}

/// A stretch of a grid file or a document.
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

/// The input from some point on, as far as it has arrived and a record can reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) edge: Edge,
}

/// What lies past a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    /// More may come, and is worth waiting for.
    Open,
    /// The input ends.
    End,
    /// More that will not be shown: it is past the limit, or past a read error.
    Hidden,
}

impl<'a> Window<'a> {
    pub(crate) fn new(text: &'a [u8], edge: Edge) -> Self {
        match text.get(..=RECORD_BYTES) {
            Some(text) => Self { text, edge: Edge::Hidden },
            None => Self { text, edge },
        }
    }

    pub(crate) fn whole(text: &'a [u8]) -> Self {
        Self { text, edge: Edge::End }
    }

    pub(crate) fn after(self, len: usize) -> Self {
        Self { text: &self.text[len..], ..self }
    }

    /// The first line and its length with the ending, if it has all arrived.
    #[inline]
    pub(crate) fn line(self) -> Option<(&'a [u8], usize)> {
        match first_line(self.text) {
            Some((end, next)) => Some((&self.text[..end], next)),
            None if self.edge == Edge::End && !self.text.is_empty() => {
                Some((self.text, self.text.len()))
            }
            None => None,
        }
    }
}

/// What a record holds under one name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field<'a> {
    pub(crate) text: Cow<'a, str>,
    /// Whether the text is JSON for something other than a string.
    pub(crate) is_json: bool,
}

impl<'a> Field<'a> {
    pub(crate) fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), is_json: false }
    }

    fn is_null(&self) -> bool {
        self.is_json && self.text == "null"
    }

    /// The text, taking JSON's `null` for none.
    pub(crate) fn content(&self) -> &str {
        if self.is_null() { "" } else { &self.text }
    }

    pub(crate) fn into_content(self) -> Cow<'a, str> {
        if self.is_null() { "".into() } else { self.text }
    }
}

/// The members of a JSON object, or the attributes of an XML element.
pub(crate) type Members<'a> = Vec<(Cow<'a, str>, Field<'a>)>;

/// Everything that a record holds.
#[derive(Debug)]
pub(crate) struct Fields<'a> {
    /// One for each column of the layout.
    pub(crate) columns: Vec<Option<Field<'a>>>,
    /// Members that the file's first record did not have.
    pub(crate) others: Members<'a>,
}

impl<'a> Fields<'a> {
    /// The fields of a record. One that is nothing but a drawing or an array of cells has its
    /// puzzle on one line, as tables usually have it.
    pub(crate) fn of_record(record: &Record<'a>) -> Self {
        let layout = record.layout;
        let is_bare = match &layout.syntax {
            Syntax::Grids(_) => true,
            Syntax::Json(_) | Syntax::JsonLines(_) => record.text.trim_ascii().starts_with(b"["),
            Syntax::Lines(_) | Syntax::Table(_) | Syntax::Xml => false,
        };
        match record.puzzle() {
            Ok(puzzle) if is_bare => {
                Self::puzzle_only(&layout.columns, layout.symbols().puzzle_text(puzzle).into())
            }
            _ => Self::of(layout, record.text),
        }
    }

    /// Splits the text of a record.
    pub(crate) fn of(layout: &Layout, text: &'a [u8]) -> Self {
        let members = match &layout.syntax {
            Syntax::Lines(lines) => return lines.fields(layout, text),
            Syntax::Table(table) => return table.fields(&layout.columns, text),
            Syntax::Grids(_) => None,
            Syntax::Json(json) | Syntax::JsonLines(json) => json.members(text).ok(),
            Syntax::Xml => xml::attributes(text).ok(),
        };
        members.map_or_else(
            || Self::puzzle_only(&layout.columns, decode(text.trim_ascii())),
            |members| Self::by_name(&layout.columns, members),
        )
    }

    pub(crate) fn empty(columns: &Columns) -> Self {
        Self { columns: vec![None; columns.names.len()], others: Vec::new() }
    }

    fn puzzle_only(columns: &Columns, text: Cow<'a, str>) -> Self {
        let mut fields = Self::empty(columns);
        fields.columns[columns.puzzle] = Some(Field::text(text));
        fields
    }

    fn by_name(columns: &Columns, members: Members<'a>) -> Self {
        let mut fields = Self::empty(columns);
        for (place, (name, field)) in members.into_iter().enumerate() {
            let index = match columns.names.get(place) {
                Some(expected) if *expected == name => Some(place),
                _ => columns.names.iter().position(|known| *known == name),
            };
            match index.map(|index| &mut fields.columns[index]) {
                Some(slot @ None) => *slot = Some(field),
                _ => fields.others.push((name, field)),
            }
        }
        fields
    }

    /// The text in a column, if there is such a column.
    pub(crate) fn content(&self, column: Option<usize>) -> &str {
        column.and_then(|index| self.columns[index].as_ref()).map_or("", Field::content)
    }

    /// Reads the puzzle that the fields state.
    pub(crate) fn puzzle(&self, layout: &Layout) -> Result<Puzzle, Damage> {
        let Columns { names, puzzle, regions, .. } = &layout.columns;
        if self.columns[*puzzle].is_none() {
            return Err(Damage::new(format_args!("the record has no {:?}", names[*puzzle])));
        }
        let (text, regions) = (self.content(Some(*puzzle)), self.content(*regions));
        layout.notation.puzzle(text.as_bytes(), regions.as_bytes()).or_else(|damage| {
            // A field may hold a whole picture, frame and all.
            let is_picture = text.contains('\n') && !text.contains('[');
            is_picture
                .then(|| Grids::default().read(&layout.notation, text.as_bytes()).ok())
                .flatten()
                .ok_or(damage)
        })
    }
}

/// Reads a record that a framer has cut out.
pub(crate) fn read_piece(layout: &Layout, text: &[u8]) -> Result<Puzzle, Damage> {
    let members = match &layout.syntax {
        Syntax::Grids(grids) => return grids.read(&layout.notation, text),
        Syntax::Json(json) | Syntax::JsonLines(json) => json.members(text)?,
        Syntax::Xml => xml::attributes(text)?,
        Syntax::Lines(_) | Syntax::Table(_) => return Fields::of(layout, text).puzzle(layout),
    };
    Fields::by_name(&layout.columns, members).puzzle(layout)
}
