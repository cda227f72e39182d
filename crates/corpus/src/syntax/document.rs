//! Finding the records of a JSON document, however they are wrapped.
//!
//! A record is a board, or an object with the puzzle's member. An array that holds a record is a
//! list, and everything in a list is a record, sound or not. Anything else is searched.

use super::json::{self, Flaw, Json, children, filler_len, value_len};
use super::{Edge, Kind, Piece, Window};
use crate::Layout;
use crate::detect::names::Role;
use crate::error::Refusal;
use crate::limits::JSON_DEPTH;

/// Cuts a JSON document, or several in a row, into pieces.
#[derive(Debug)]
pub(crate) struct Framer {
    json: Json,
    open: Vec<Container>,
    /// The meaning of the key that has just been passed, while its value is awaited.
    key: Option<Role>,
}

#[derive(Clone, Copy, Debug)]
struct Container {
    is_object: bool,
    is_list: bool,
    /// Whether the container is named as solutions, or lies in one that is.
    holds_solutions: bool,
}

/// Whether an object has numbers for keys, as pandas writes a column.
pub(crate) fn is_numbered(object: &[u8]) -> bool {
    children(object).next().is_some_and(|child| child.key.parse::<u64>().is_ok())
}

impl Framer {
    pub(crate) fn new(json: Json) -> Self {
        Self { json, open: Vec::new(), key: None }
    }

    /// Whether the document would be whole if the input ended here.
    pub(crate) fn is_closed(&self) -> bool {
        self.open.is_empty()
    }

    /// The piece at the start of the window, once enough has arrived to tell.
    pub(crate) fn piece(
        &mut self,
        layout: &Layout,
        window: Window,
    ) -> Result<Option<Piece>, Refusal> {
        let text = window.text;
        let (parent, filler) = (self.open.last().copied(), filler_len(text));
        let Some(&first) = text.first() else { return Ok(None) };
        if filler > 0 {
            return Ok(Some(Kind::Nothing.of(filler)));
        }
        if parent.is_some_and(|parent| first == if parent.is_object { b'}' } else { b']' }) {
            self.open.pop();
            self.key = None;
            return Ok(Some(Kind::Nothing.of(1)));
        }
        let is_container = first == b'[' || first == b'{';
        let is_in_list = parent.is_some_and(|parent| parent.is_list);
        // A container that is not whole is still searched, as far as it is sound.
        let value = match value_len(text) {
            // A number may go on in what has yet to arrive.
            Ok(len) if len == text.len() && !is_container && window.edge != Edge::End => {
                return Ok(None);
            }
            Ok(len) => Ok(&text[..len]),
            Err(Flaw::Unfinished) if window.edge == Edge::Open => return Ok(None),
            Err(Flaw::Unfinished) if is_container && !is_in_list => Err(text),
            Err(Flaw::Malformed(at)) if is_container && !is_in_list => Err(&text[..at]),
            Err(Flaw::Unfinished) if window.edge == Edge::Hidden => return Ok(None),
            Err(flaw) => return Err(Refusal::new(flaw)),
        };
        if parent.is_some_and(|parent| parent.is_object) && self.key.is_none() {
            let key = value
                .ok()
                .filter(|_| !is_container)
                .ok_or_else(|| Refusal::new(Flaw::Malformed(0)))?;
            self.key = Some(Role::of(&json::field(key).text));
            return Ok(Some(Kind::Nothing.of(key.len())));
        }
        let holds_solutions = matches!(self.key.take(), Some(Role::Solution(_)))
            || parent.is_some_and(|parent| parent.holds_solutions);
        let is_wanted = !holds_solutions || layout.keeps_every_line;
        match value {
            Ok(value) if is_wanted && (is_in_list || self.is_record(layout, value)) => {
                Ok(Some(Kind::Record.of(value.len())))
            }
            Ok(value) if !is_container => {
                let is_damaged =
                    is_wanted && layout.notation.looks_like_puzzle(&json::field(value).text);
                Ok(Some(if is_damaged { Kind::Record } else { Kind::Note }.of(value.len())))
            }
            _ if self.open.len() == JSON_DEPTH => Err(Refusal::new(Flaw::TooDeep)),
            Ok(text) | Err(text) => {
                let is_object = first == b'{';
                let is_list = is_wanted
                    && (!is_object || is_numbered(text))
                    && children(text)
                        .any(|child| child.is_whole && self.is_record(layout, child.value));
                self.open.push(Container { is_object, is_list, holds_solutions });
                Ok(Some(Kind::Nothing.of(1)))
            }
        }
    }

    fn is_record(&self, layout: &Layout, value: &[u8]) -> bool {
        if value.starts_with(b"{") {
            let members = self.json.members(value).unwrap_or_default();
            return members.iter().any(|(name, _)| Some(&**name) == self.json.key.as_deref());
        }
        let text = json::field(value).text;
        let text = text.as_bytes();
        text.len() >= layout.notation.cell_count()
            && (layout.notation.grid(text).is_ok() || layout.notation.puzzle(text, b"").is_ok())
    }
}
