//! Parquet, Arrow and NumPy files, as chunks of rows.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use sudex_columnar::{Table, TableFile, Tables};

use crate::batch::Store;
use crate::{Batch, Layout};

/// The serial stage of reading a file of typed columns.
pub(super) struct Columnar {
    file: TableFile,
    size: u64,
    /// For each of the file's columns, whether to decode it.
    wanted: Vec<bool>,
    /// Started by the first chunk.
    tables: Option<Tables>,
    /// What is left of the table that was decoded last.
    rest: Option<TableRows>,
    rows_read: u64,
    /// How much of the file those are, from 0 to 1.
    progress: f64,
}

/// Consecutive rows of a table.
#[derive(Clone, Debug)]
pub(super) struct TableRows {
    table: Arc<Table>,
    pub(super) rows: Range<usize>,
}

impl Columnar {
    /// The rows of a file of this many bytes.
    pub(super) fn new(file: TableFile, size: u64) -> Self {
        let wanted = vec![true; file.schema().names().len()];
        Self { file, size, wanted, tables: None, rest: None, rows_read: 0, progress: 0.0 }
    }

    /// Leaves undecoded all but the puzzles and these of the layout's columns.
    pub(super) fn keep_columns(&mut self, layout: &Layout, others: &[usize]) {
        let kept = others.iter().copied().chain(layout.columns.of_puzzle());
        let paths = kept.map(|column| layout.schema.as_ref()?.direct_path(column));
        if let Some(paths) = paths.collect::<Option<Vec<_>>>() {
            self.wanted.fill(false);
            paths.into_iter().for_each(|path| self.wanted[path.column] = true);
        }
    }

    pub(super) fn bytes_read(&self) -> u64 {
        (self.size as f64 * self.progress.min(1.0)) as u64
    }

    /// At most `wanted` rows, and the number of the first.
    pub(super) fn next_rows(&mut self, wanted: usize) -> io::Result<Option<(TableRows, u64)>> {
        let tables = match &mut self.tables {
            Some(tables) => tables,
            none => none.insert(self.file.tables(&self.wanted)?),
        };
        let TableRows { table, rows } = match self.rest.take() {
            Some(rest) => rest,
            None => match tables.next().transpose().map_err(|fault| fault.error)? {
                Some(table) => TableRows { rows: 0..table.row_count(), table: table.into() },
                None => return Ok(None),
            },
        };
        // Equal parts leave no short one at the end.
        let count = rows.len().div_ceil(rows.len().div_ceil(wanted));
        let end = rows.start + count;
        self.progress += (table.progress() - self.progress) * count as f64 / rows.len() as f64;
        self.rest =
            (end < rows.end).then(|| TableRows { table: Arc::clone(&table), rows: end..rows.end });
        let first = self.rows_read + 1;
        self.rows_read += count as u64;
        Ok(Some((TableRows { table, rows: rows.start..end }, first)))
    }
}

impl TableRows {
    /// Replaces what the batch holds with these records.
    pub(super) fn parse(self, layout: &Arc<Layout>, first_line: u64, batch: &mut Batch) {
        let Layout { notation, columns, .. } = &**layout;
        let schema = layout.schema.as_ref().expect("a table has a schema");
        let table = &*self.table;
        batch.reset(layout, Store::Table(Arc::clone(&self.table)));
        let may_be_plain = !columns.states_rules();
        let mut text = [0; 81];
        let mut digits = [0; 81];
        for (line, row) in (first_line..).zip(self.rows) {
            if may_be_plain
                && let Some(text) = schema.nine(table, row, columns.puzzle, &mut text)
                && notation.quick_nine(text, &mut digits)
                && notation.push_nine(&mut batch.puzzles, &digits)
            {
                batch.push_entry(line, row..row, None);
            } else {
                let record = batch.variations.fields(layout, &schema.fields(layout, table, row));
                batch.push(line, row..row, record);
            }
        }
        batch.skipped = if first_line == 1 { schema.skipped() } else { 0 };
    }
}
