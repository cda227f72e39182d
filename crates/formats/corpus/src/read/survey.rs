//! The types of a JSON file's columns, which only its values tell.
//!
//! They are taken from the start of the file, whichever records are then written. So every shard
//! and every part of a split gets the same schema.

use std::sync::Arc;

use sudex_columnar::{Kind, Scalar};

use super::Chunks;
use super::chunk::{Chunk, Content};
use crate::syntax::{Field, Syntax};
use crate::{Batch, Layout};

/// The text that is parsed at a time.
const STEP_BYTES: usize = 1 << 17;

/// What a column held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seen {
    kind: Kind,
    has_gap: bool,
}

impl Seen {
    fn add(&mut self, field: Option<&Field>) {
        let value = match field {
            None => Scalar::Null,
            Some(Field { text, is_json: true }) => Scalar::of_json(text),
            Some(Field { text, .. }) => Scalar::Text((**text).into()),
        };
        self.kind = self.kind.with(&value);
        self.has_gap |= value == Scalar::Null;
    }
}

impl Chunks {
    /// Before the first chunk, has the layout take in the types of the columns in at most `limit`
    /// bytes, for an output that must state them. Returns how many bytes it looked at.
    pub fn survey_types(&mut self, limit: usize) -> usize {
        let is_json = matches!(self.layout.syntax, Syntax::Json(_) | Syntax::JsonLines(_));
        if !is_json || self.columnar.is_some() {
            return 0;
        }
        self.input.fill_to(limit + 1);
        let mut rest = self.input.prefix(self.input.len().min(limit));
        if self.input.len() > limit {
            rest = &rest[..memchr::memrchr(b'\n', rest).unwrap_or(0)];
        }
        let mut seen = vec![Seen::default(); self.layout.columns().len()];
        let mut batch = Batch::default();
        let mut first_line = self.input.line_number();
        while !rest.is_empty() {
            let start = STEP_BYTES.min(rest.len());
            let len =
                memchr::memchr(b'\n', &rest[start..]).map_or(rest.len(), |end| start + end + 1);
            let content = Content::Text { text: rest[..len].into(), pieces: Vec::new() };
            Chunk { layout: Arc::clone(&self.layout), content, first_line, is_first: false }
                .parse(&mut batch);
            for record in batch.records() {
                let fields = record.own_fields().columns;
                seen.iter_mut().zip(&fields).for_each(|(seen, field)| seen.add(field.as_ref()));
            }
            first_line += crate::text::count_lines(&rest[..len]);
            rest = &rest[len..];
        }
        Arc::make_mut(&mut self.layout).seen = seen;
        self.input.len().min(limit)
    }
}

impl Layout {
    /// The kind of a column's values, as far as it is known. `fills_gaps` says that a whole number
    /// which is missing will be NaN.
    pub(crate) fn kind_of(&self, column: usize, fills_gaps: bool) -> Kind {
        let partition = column.checked_sub(self.stored_columns().names.len());
        let mut seen = self.seen.get(column).copied().unwrap_or_default();
        match (partition.and_then(|index| self.partition_fields().get(index)), &self.syntax) {
            (Some(field), _) => seen.add(field.as_ref()),
            (None, Syntax::Json(_) | Syntax::JsonLines(_)) => {}
            (None, _) => return Kind::Text,
        }
        if fills_gaps && seen.has_gap && seen.kind == Kind::Integer {
            Kind::Float
        } else {
            seen.kind
        }
    }
}
