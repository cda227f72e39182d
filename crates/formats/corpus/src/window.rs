//! The part of the input that a parser may look at.

use crate::limits::RECORD_BYTES;
use crate::text::first_line;

/// The input from some point on, as far as it has arrived and a record can reach.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    /// The bytes.
    pub text: &'a [u8],
    /// What lies after them.
    pub edge: Edge,
}

/// What lies past a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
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
    pub fn line(self) -> Option<(&'a [u8], usize)> {
        match first_line(self.text) {
            Some((end, next)) => Some((&self.text[..end], next)),
            None if self.edge == Edge::End && !self.text.is_empty() => {
                Some((self.text, self.text.len()))
            }
            None => None,
        }
    }
}
