//! Records that are ready to be written. This runs on the workers.

use std::sync::Arc;

use sudex_board::{Grid, Puzzle};

use super::replace::Replacement;
use super::{
    AddedColumn, ColumnMismatch, Encoder, OutputFormat, Untransformed, Value, WriteOptions,
};
use crate::{Layout, Record};

/// Makes [`Rows`] of one file's records for a [`Writer`](crate::Writer). It is cheap to clone, and
/// can be shared among threads.
#[derive(Clone, Debug)]
pub struct RowEncoder(Arc<Plan>);

#[derive(Debug)]
struct Plan {
    layout: Arc<Layout>,
    text: Encoder,
    keeps_notation: bool,
}

impl RowEncoder {
    pub(super) fn new(
        format: OutputFormat,
        options: &WriteOptions,
        layout: &Arc<Layout>,
        added: &[AddedColumn],
    ) -> Self {
        let names: Vec<_> = added.iter().map(AddedColumn::name).collect();
        let text = Encoder::new(format, options, layout, &names);
        Self(Arc::new(Plan {
            layout: Arc::clone(layout),
            text,
            keeps_notation: options.keep_notation,
        }))
    }

    /// An encoder that carries on the same output with the records of another file. Where the
    /// format has a header, each of that file's columns needs a place under it.
    pub fn continued(&self, layout: &Arc<Layout>) -> Result<Self, ColumnMismatch> {
        let text = self.0.text.continued(layout)?;
        Ok(Self(Arc::new(Plan { layout: Arc::clone(layout), text, ..*self.0 })))
    }

    /// The format.
    #[inline]
    pub fn format(&self) -> OutputFormat {
        self.0.text.format()
    }

    /// No rows yet, and room for about this many.
    pub fn rows(&self, expected: usize) -> Rows {
        // A solution to each record is the commonest output by far.
        let text = Vec::with_capacity(expected * (self.0.layout.size().pow(2) + 1));
        Rows { encoder: self.clone(), text, ends: Vec::with_capacity(expected) }
    }

    pub(super) fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        self.0.text.header(&mut header);
        header
    }
}

/// Records that are ready for a [`Writer`](crate::Writer).
///
/// Each call adds one row. Its `added` values go with the writer's [`AddedColumn`]s, and only the
/// [structured](OutputFormat::is_structured) formats write them.
#[derive(Clone, Debug)]
pub struct Rows {
    encoder: RowEncoder,
    pub(super) text: Vec<u8>,
    /// Where each row ends in the text.
    ends: Vec<usize>,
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
        self.text.len()
    }

    /// Takes the rows so far, and leaves none.
    #[must_use]
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, self.encoder.rows(0))
    }

    /// Adds an answer to a record. The structured formats show the record's own columns and the
    /// added ones, and the others the answer alone.
    #[inline]
    pub fn answer(&mut self, record: &Record, answer: Value, added: &[Value]) {
        self.encoder.0.text.answer(&mut self.text, record, answer, added);
        self.ends.push(self.text.len());
    }

    /// Adds a record whole. Of a record that was not a line, a line shows only the puzzle.
    pub fn record(&mut self, record: &Record, added: &[Value]) {
        self.encoder.0.text.record(&mut self.text, record, added);
        self.ends.push(self.text.len());
    }

    /// Adds a record with an equivalent `puzzle` in place of its own. Every other field that holds
    /// the old puzzle or a solution of it goes through `transform`, which must be what made the new
    /// puzzle of the old. The formats that are not structured show the puzzle alone.
    pub fn replaced(
        &mut self,
        record: &Record,
        puzzle: &Puzzle,
        transform: impl Fn(&Grid) -> Grid,
        added: &[Value],
    ) -> Untransformed {
        let plan = &*self.encoder.0;
        let mut replacement = Replacement {
            layout: record.layout,
            old: record.puzzle().ok().map(Puzzle::givens),
            puzzle,
            transform: &transform,
            keeps_notation: plan.keeps_notation,
            missed: Untransformed::default(),
        };
        let fields = || {
            let mut fields = record.own_fields();
            replacement.apply(&mut fields);
            fields
        };
        plan.text.puzzle_among(&mut self.text, puzzle, fields, added);
        self.ends.push(self.text.len());
        replacement.missed
    }

    /// Adds a puzzle that comes from no record; see [`Layout::for_shape`].
    pub fn puzzle(&mut self, puzzle: &Puzzle, added: &[Value]) {
        self.encoder.0.text.puzzle(&mut self.text, puzzle, added);
        self.ends.push(self.text.len());
    }

    /// Sets the next row apart from the last: by an empty line in the line format, and by nothing
    /// in the others. This is no row of its own.
    pub fn separate(&mut self) {
        if self.format() == OutputFormat::Line {
            self.text.push(b'\n');
        }
    }

    /// Keeps only the rows for whose position, from 0, `keep` holds. It is asked in order.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let (mut position, mut start, mut kept) = (0, 0, 0);
        self.ends.retain_mut(|end| {
            let (row, keeps) = (start..*end, keep(position));
            (position, start) = (position + 1, *end);
            if keeps {
                self.text.copy_within(row.clone(), kept);
                kept += row.len();
                *end = kept;
            }
            keeps
        });
        self.text.drain(kept..start);
    }
}
