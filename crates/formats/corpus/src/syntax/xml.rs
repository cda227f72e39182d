//! OpenSudoku's XML, in which each `<game data="..."/>` is a record.

use memchr::{memchr, memmem};
use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attributes;
use quick_xml::parser::{ElementParser, Parser};

use super::{Field, Kind, Members, Piece};
use crate::error::{Damage, DamageKind};
use crate::text::decode;
use crate::window::{Edge, Window};

const GAME: &str = "<game";

/// Cuts a document into pieces.
#[derive(Debug, Default)]
pub struct Framer {
    depth: usize,
}

impl Framer {
    /// Whether the document would be whole if the input ended here.
    pub(crate) fn is_closed(&self) -> bool {
        self.depth == 0
    }

    /// The piece at the start of the window, once it has all arrived.
    pub fn piece(&mut self, window: Window) -> Option<Piece> {
        let text = window.text;
        let through = |end: &str| memmem::find(text, end.as_bytes()).map(|at| at + end.len());
        if !text.starts_with(b"<") {
            let len = memchr(b'<', text).or((window.edge == Edge::End).then_some(text.len()));
            let len = len.filter(|&len| len > 0)?;
            let is_space = text[..len].trim_ascii().is_empty();
            return Some(if is_space { Kind::Nothing } else { Kind::Note }.of(len));
        }
        if text.starts_with(b"<!--") {
            return Some(Kind::Note.of(through("-->")?));
        }
        if text.starts_with(b"<![CDATA[") {
            return Some(Kind::Note.of(through("]]>")?));
        }
        let tag = &text[..=ElementParser::default().feed(text)?];
        match tag {
            [_, b'/', ..] => self.depth = self.depth.saturating_sub(1),
            [_, b'?' | b'!', ..] | [.., b'/', _] => {}
            _ => self.depth += 1,
        }
        let after_name = tag.strip_prefix(GAME.as_bytes()).and_then(<[u8]>::first);
        let is_game =
            after_name.is_some_and(|next| next.is_ascii_whitespace() || b"/>".contains(next));
        Some(if is_game { Kind::Record } else { Kind::Nothing }.of(tag.len()))
    }
}

/// The attributes of a game's tag.
pub fn attributes(tag: &[u8]) -> Result<Members<'static>, Damage> {
    let malformed = |error: &dyn std::error::Error| {
        DamageKind::Syntax.because(format_args!("bad XML: {error}"))
    };
    let tag = decode(tag);
    let mut attributes = Attributes::new(tag.trim_end_matches(['/', '>']), GAME.len());
    let mut members = Vec::new();
    for attribute in attributes.with_checks(false) {
        let attribute = attribute.map_err(|error| malformed(&error))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|error| malformed(&error))?.into_owned();
        members.push((attribute.key.0.to_owned().into(), Field::text(value)));
    }
    Ok(members)
}
