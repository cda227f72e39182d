//! Records that are ready to be written. This runs on the workers.

use std::borrow::Cow;
use std::sync::Arc;

use sudex_board::Puzzle;

use super::packer::{Packed, Packer};
use super::replace::Replacement;
use super::rule_columns::{self, RuleColumns};
use super::{AddedColumn, Change, ColumnMismatch, Encoder, OutputFormat, Value, WriteOptions};
use crate::{Layout, Record};

/// Makes [`Rows`] of one file's records for a [`Writer`](crate::Writer). It is cheap to clone, and
/// can be shared among threads.
#[derive(Clone, Debug)]
pub struct RowEncoder(Arc<Plan>);

#[derive(Debug)]
struct Plan {
    format: OutputFormat,
    layout: Arc<Layout>,
    keeps_notation: bool,
    rules: RuleColumns,
    style: Style,
}

#[derive(Debug)]
pub(super) enum Style {
    Text(Encoder),
    Packed(Packer),
}

impl RowEncoder {
    pub(super) fn new(
        format: OutputFormat,
        options: &WriteOptions,
        layout: &Arc<Layout>,
        added: &[AddedColumn],
    ) -> Self {
        let rules = RuleColumns::new(format, layout, added.len());
        let added = &added.iter().cloned().chain(rules.columns()).collect::<Vec<_>>();
        let style = if format.is_binary() {
            Style::Packed(Packer::new(format, options, layout, added))
        } else {
            let names: Vec<_> = added.iter().map(AddedColumn::name).collect();
            Style::Text(Encoder::new(format, options, layout, &names))
        };
        let layout = Arc::clone(layout);
        Self(Arc::new(Plan { format, layout, keeps_notation: options.keep_notation, rules, style }))
    }

    /// An encoder that carries on the same output with the records of another file. Where the
    /// format has fixed columns, each of that file's needs a place among them.
    pub fn continued(&self, layout: &Arc<Layout>) -> Result<Self, ColumnMismatch> {
        let style = match &self.0.style {
            Style::Text(encoder) => Style::Text(encoder.continued(layout)?),
            Style::Packed(packer) => Style::Packed(packer.continued(layout)?),
        };
        Ok(Self(Arc::new(Plan { layout: Arc::clone(layout), style, ..*self.0 })))
    }

    /// The format.
    #[inline]
    pub fn format(&self) -> OutputFormat {
        self.0.format
    }

    /// No rows yet, and room for about this many.
    pub fn rows(&self, expected: usize) -> Rows {
        // A solution to each record is the commonest output by far.
        let bytes = Vec::with_capacity(expected * (self.0.layout.size().pow(2) + 1));
        Rows { encoder: self.clone(), bytes, ends: Vec::with_capacity(expected), refusal: None }
    }

    pub(super) fn style(&self) -> &Style {
        &self.0.style
    }
}

/// Records that are ready for a [`Writer`](crate::Writer).
///
/// Each call adds one row. Its `added` values go with the writer's [`AddedColumn`]s, and only the
/// [structured](OutputFormat::is_structured) formats write them.
#[derive(Clone, Debug)]
pub struct Rows {
    encoder: RowEncoder,
    /// Text, or packed slots.
    pub(super) bytes: Vec<u8>,
    /// Where each row ends in the bytes.
    pub(super) ends: Vec<usize>,
    /// Why the format cannot hold one of the rows, for the writer to report.
    pub(super) refusal: Option<String>,
}

impl Rows {
    /// The format.
    #[inline]
    pub fn format(&self) -> OutputFormat {
        self.encoder.format()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// About how many bytes the rows take.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Takes the rows so far, and leaves none.
    #[must_use]
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, self.encoder.rows(0))
    }

    /// Adds an answer to a record. The structured formats show the record's own columns and the
    /// added ones, and the others the answer alone.
    #[inline(always)]
    pub fn answer(&mut self, record: &Record, answer: Value, added: &[Value]) {
        let added = &*self.with_rules(record, added);
        match self.encoder.style() {
            Style::Text(encoder) => encoder.answer(&mut self.bytes, record, answer, added),
            Style::Packed(packer) => {
                note(&mut self.refusal, packer.answer(&mut self.bytes, record, answer, added))
            }
        }
        self.ends.push(self.bytes.len());
    }

    /// Adds a record whole. Of a record that was not a line, a line shows only the puzzle.
    pub fn record(&mut self, record: &Record, added: &[Value]) {
        let added = &*self.with_rules(record, added);
        match self.encoder.style() {
            Style::Text(encoder) => encoder.record(&mut self.bytes, record, added),
            Style::Packed(packer) => {
                note(&mut self.refusal, packer.record(&mut self.bytes, record, added))
            }
        }
        self.ends.push(self.bytes.len());
    }

    /// Adds a record with an equivalent `puzzle` in place of its own. Every other field that
    /// describes the old puzzle goes through `change`. The formats that are not structured show the
    /// puzzle alone.
    ///
    /// Returns the names of the fields that describe the old puzzle and could not be changed.
    pub fn replaced(
        &mut self,
        record: &Record,
        puzzle: &Puzzle,
        change: &dyn Change,
        added: &[Value],
    ) -> Vec<String> {
        let added = &*self.with_rules(record, added);
        let mut replacement =
            Replacement::new(record, puzzle, change, self.encoder.0.keeps_notation);
        let out = &mut self.bytes;
        match self.encoder.style() {
            Style::Text(encoder) => encoder.rewritten(out, record, &mut replacement, added),
            Style::Packed(packer) => {
                note(&mut self.refusal, packer.replaced(out, record, &mut replacement, added))
            }
        }
        self.ends.push(self.bytes.len());
        replacement.stale
    }

    /// Adds a puzzle that comes from no record; see [`Layout::for_shape`].
    pub fn puzzle(&mut self, puzzle: &Puzzle, added: &[Value]) {
        let added = &*self.encoder.0.rules.append(added, Some(puzzle));
        match self.encoder.style() {
            Style::Text(encoder) => encoder.puzzle(&mut self.bytes, puzzle, added),
            Style::Packed(packer) => {
                note(&mut self.refusal, packer.puzzle(&mut self.bytes, puzzle, added))
            }
        }
        self.ends.push(self.bytes.len());
    }

    /// The added values, and then any that state the record's rules.
    #[inline(always)]
    fn with_rules<'a, 'v>(
        &mut self,
        record: &Record,
        added: &'a [Value<'v>],
    ) -> Cow<'a, [Value<'v>]> {
        let Plan { format, layout, rules, .. } = &*self.encoder.0;
        if !Arc::ptr_eq(layout, record.layout) && self.refusal.is_none() {
            self.refusal = rule_columns::loss(*format, record);
        }
        rules.append(added, record.puzzle().ok())
    }

    /// Sets the next row apart from the last: by an empty line in the line format, and by nothing
    /// in the others. This is no row of its own.
    pub fn separate(&mut self) {
        if self.format() == OutputFormat::Line {
            self.bytes.push(b'\n');
        }
    }

    /// Keeps only the rows for whose position, from 0, `keep` holds. It is asked in order.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let mut position = 0;
        let mut start = 0;
        let mut kept = 0;
        self.ends.retain_mut(|end| {
            let row = start..*end;
            let keeps = keep(position);
            (position, start) = (position + 1, *end);
            if keeps {
                self.bytes.copy_within(row.clone(), kept);
                kept += row.len();
                *end = kept;
            }
            keeps
        });
        self.bytes.drain(kept..start);
    }
}

/// Keeps the first refusal.
fn note(first: &mut Option<String>, packed: Packed) {
    if let Err(refusal) = packed {
        first.get_or_insert(refusal);
    }
}
