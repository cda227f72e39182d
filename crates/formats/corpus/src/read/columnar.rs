//! Parquet and NumPy files, as chunks of packed rows.

use std::io;
use std::sync::Arc;

use super::Chunk;
use crate::batch::Store;
use crate::columnar::Schema;
use crate::columnar::slot::{Slot, slots};
use crate::columnar::source::{RowStream, TableFile};
use crate::record::row_fields;
use crate::{Batch, Layout, ReadError};

/// The serial stage of reading a file of typed columns.
pub struct Columnar {
    file: Box<dyn TableFile>,
    size: u64,
    /// For each leaf, whether to decode it.
    wanted: Vec<bool>,
    /// Started by the first chunk.
    stream: Option<Box<dyn RowStream>>,
    rows_read: u64,
    /// A fault waits until the rows before it are out.
    fault: Option<io::Error>,
}

impl Columnar {
    /// The rows of a file of this many bytes.
    pub fn new(file: Box<dyn TableFile>, schema: &Schema, size: u64) -> Self {
        let wanted = vec![true; schema.leaves.len()];
        Self { file, size, wanted, stream: None, rows_read: 0, fault: None }
    }

    /// Leaves undecoded all but the puzzles and these of the layout's columns.
    pub(super) fn keep_columns(&mut self, layout: &Layout, others: &[usize]) {
        let kept = others.iter().copied().chain(layout.columns.of_puzzle());
        let Some(schema) = &layout.schema else { return };
        let column = |index: usize| schema.column_of(layout.columns.names.get(index)?);
        if let Some(columns) = kept.map(column).collect::<Option<Vec<_>>>() {
            self.wanted.fill(false);
            columns
                .into_iter()
                .for_each(|index| self.wanted[schema.columns[index].leaves.clone()].fill(true));
        }
    }

    /// The file's size, shared out evenly among its rows.
    pub(super) fn bytes_read(&self) -> u64 {
        let share = self.rows_read as f64 / self.file.row_count().max(1) as f64;
        (self.size as f64 * share.min(1.0)) as u64
    }

    pub(super) fn bytes_left(&self) -> u64 {
        self.size.saturating_sub(self.bytes_read())
    }

    pub(super) fn next_chunk(
        &mut self,
        layout: &Arc<Layout>,
        wanted: usize,
    ) -> Result<Option<Chunk>, ReadError> {
        let rows = self.next_rows(wanted).map_err(|error| ReadError::io(layout.name(), &error))?;
        Ok(rows.map(|(text, first_line)| Chunk {
            layout: Arc::clone(layout),
            text,
            first_line,
            pieces: Vec::new(),
            is_first: first_line == 1,
        }))
    }

    /// About `wanted` bytes of packed rows, and the number of the first.
    fn next_rows(&mut self, wanted: usize) -> io::Result<Option<(Vec<u8>, u64)>> {
        let stream = match &mut self.stream {
            Some(stream) => stream,
            none => none.insert(self.file.rows(&self.wanted)?),
        };
        let mut packed = Vec::with_capacity(wanted + wanted / 8);
        let first = self.rows_read + 1;
        while packed.len() < wanted && self.fault.is_none() {
            let start = packed.len();
            match stream.next_row(&mut packed) {
                Ok(true) => self.rows_read += 1,
                Ok(false) => break,
                Err(fault) => {
                    packed.truncate(start);
                    self.fault = Some(fault.error);
                }
            }
        }
        if packed.is_empty() {
            self.fault.take().map_or(Ok(None), Err)
        } else {
            Ok(Some((packed, first)))
        }
    }
}

/// Replaces what the batch holds with the records of packed rows.
pub(super) fn parse(
    layout: &Arc<Layout>,
    schema: &Schema,
    packed: Vec<u8>,
    first_line: u64,
    batch: &mut Batch,
) {
    batch.reset(layout, Store::Rows);
    let notation = &layout.notation;
    let quick_leaf = schema.leaf_of(&layout.columns.names[layout.columns.puzzle]);
    let mut rest = &packed[..];
    let mut line = first_line;
    while !rest.is_empty() {
        let start = packed.len() - rest.len();
        schema.leaves.iter().for_each(|_| _ = Slot::take(&mut rest));
        let span = start..packed.len() - rest.len();
        let row = &packed[span.clone()];

        let mut text = [0; 81];
        let mut digits = [0; 81];
        let is_added = quick_leaf
            .filter(|_| !layout.columns.states_rules())
            .and_then(|leaf| schema.nine(leaf, slots(row).nth(leaf)?, &mut text))
            .is_some_and(|text| {
                notation.quick_nine(text, &mut digits)
                    && notation.push_nine(&mut batch.puzzles, &digits)
            });
        if is_added {
            batch.push_entry(line, span);
        } else {
            let record = batch.variations.fields(layout, &row_fields(layout, schema, row));
            batch.push(line, span, record);
        }
        line += 1;
    }
    batch.skipped = if first_line == 1 { schema.skipped } else { 0 };
    batch.text = packed;
}
