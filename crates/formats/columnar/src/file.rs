//! An open file, and its rows.

use std::fs::File;
use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Int64Array, NullArray, StringArray};
use arrow_schema::{DataType, Field};

use crate::ipc::IpcFile;
use crate::metadata;
use crate::numpy::{ArrayOptions, NumpyFile};
use crate::schema::members_of;
use crate::{Datum, Fault, Format, Path, Schema};

/// Rows are decoded at most this many at a time.
const TABLE_ROWS: usize = 2048;
/// They also take about this many bytes at most. A wide table gets more, since each of its columns
/// has a fixed cost.
const TABLE_BYTES: usize = 1 << 20;
pub(crate) const BYTES_PER_COLUMN: usize = 1 << 12;

/// How many rows to decode at a time.
pub(crate) fn table_rows(columns: usize, row_bytes: usize) -> usize {
    (TABLE_BYTES.max(columns * BYTES_PER_COLUMN) / row_bytes.max(1)).clamp(1, TABLE_ROWS)
}

/// What the formats have in common.
pub(crate) trait Decoder: Send {
    /// The rows from the first on, with the columns that have these indices.
    fn batches(&self, columns: Vec<usize>) -> io::Result<Batches>;

    /// The number of rows.
    fn row_count(&self) -> io::Result<u64>;
}

pub(crate) type Batches = Box<dyn Iterator<Item = Result<Batch, Fault>> + Send>;

pub(crate) struct Batch {
    pub(crate) columns: Vec<ArrayRef>,
    pub(crate) rows: usize,
    /// How much of the file has now been read, from 0 to 1.
    pub(crate) progress: f64,
}

/// An open file of typed columns.
pub struct TableFile {
    decoder: Box<dyn Decoder>,
    schema: Schema,
    /// The last columns, which the file does not store.
    implied: Vec<Implied>,
}

#[derive(Clone)]
enum Implied {
    Numbers { start: i64, step: i64 },
    Text(Option<String>),
}

impl TableFile {
    /// Opens a file, and reads its schema.
    pub fn open(file: File, format: Format, options: &ArrayOptions) -> io::Result<Self> {
        let file = Arc::new(file);
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => Self::new(crate::parquet::ParquetFile::open(file)?),
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "reading Parquet needs the `parquet` feature",
            )),
            Format::Arrow | Format::ArrowStream => Self::new(IpcFile::open(file, format)?),
            Format::Npy => Self::new(NumpyFile::of_array(file, options)?),
            Format::Npz => Self::new(NumpyFile::of_archive(file, options)?),
        }
    }

    /// Opens some named `.npy` files as if they were one archive.
    pub fn of_arrays(files: Vec<(String, File)>, options: &ArrayOptions) -> io::Result<Self> {
        Self::new(NumpyFile::of_files(files, options)?)
    }

    fn new((decoder, mut schema): (impl Decoder + 'static, Schema)) -> io::Result<Self> {
        let mut implied = Vec::new();
        if let Some(index) = metadata::range_index(&schema.arrow)
            && index.len == decoder.row_count()?
        {
            implied.push(Implied::Numbers { start: index.start, step: index.step });
            schema.arrow = index.as_column_of(&schema.arrow).into();
        }
        Ok(Self { decoder: Box::new(decoder), schema, implied })
    }

    /// Adds a column that has the same text, or none, in each row.
    pub fn add_text(&mut self, name: &str, text: Option<&str>) {
        self.add(name, DataType::Utf8, Implied::Text(text.map(String::from)));
    }

    /// Adds a column that has the same number in each row.
    pub fn add_number(&mut self, name: &str, number: i64) {
        self.add(name, DataType::Int64, Implied::Numbers { start: number, step: 0 });
    }

    fn add(&mut self, name: &str, data_type: DataType, values: Implied) {
        let arrow = Arc::make_mut(&mut self.schema.arrow);
        let field = Arc::new(Field::new(name, data_type, true));
        arrow.fields = arrow.fields.iter().cloned().chain([field]).collect();
        self.implied.push(values);
    }

    /// The file's columns.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The rows from the first on. A column that is not `wanted` is not decoded, and is null.
    pub fn tables(&self, wanted: &[bool]) -> io::Result<Tables> {
        let stored = &wanted[..wanted.len() - self.implied.len()];
        let columns = (0..stored.len()).filter(|&column| stored[column]).collect();
        Ok(Tables {
            batches: self.decoder.batches(columns)?,
            schema: Arc::clone(&self.schema.arrow),
            wanted: stored.into(),
            implied: self.implied.clone(),
            rows_read: 0,
        })
    }
}

/// The rows of a file, some at a time.
pub struct Tables {
    batches: Batches,
    schema: arrow_schema::SchemaRef,
    wanted: Vec<bool>,
    implied: Vec<Implied>,
    rows_read: usize,
}

impl Iterator for Tables {
    type Item = Result<Table, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_empty = |batch: &Result<Batch, _>| batch.as_ref().is_ok_and(|it| it.rows == 0);
        let batch = self.batches.find(|batch| !is_empty(batch))?;
        Some(batch.map(|batch| self.table(batch)))
    }
}

impl Tables {
    fn table(&mut self, Batch { columns, rows, progress }: Batch) -> Table {
        let bytes: usize = columns.iter().map(|column| column.get_buffer_memory_size()).sum();
        let absent: ArrayRef = Arc::new(NullArray::new(rows));
        let mut decoded = columns.into_iter();
        let stored = self.wanted.iter().map(|&is_wanted| {
            is_wanted.then(|| decoded.next()).flatten().unwrap_or_else(|| Arc::clone(&absent))
        });
        let numbers = self.rows_read as i64..(self.rows_read + rows) as i64;
        let implied = self.implied.iter().map(|implied| -> ArrayRef {
            match implied {
                Implied::Numbers { start, step } => Arc::new(Int64Array::from_iter_values(
                    numbers.clone().map(|row| start.wrapping_add(step.wrapping_mul(row))),
                )),
                Implied::Text(text) => Arc::new(StringArray::from(vec![text.as_deref(); rows])),
            }
        });
        let columns = stored.chain(implied).collect();
        self.rows_read += rows;
        Table { schema: Arc::clone(&self.schema), columns, rows, row_bytes: bytes / rows, progress }
    }
}

/// Consecutive rows of a file, at least one.
#[derive(Debug)]
pub struct Table {
    schema: arrow_schema::SchemaRef,
    pub(crate) columns: Vec<ArrayRef>,
    rows: usize,
    pub(crate) row_bytes: usize,
    progress: f64,
}

impl Table {
    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.rows
    }

    /// How much of the file has been read with these rows, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.progress
    }

    /// What a row holds in a column or a member, unless that is in a struct which the row lacks.
    #[inline]
    pub fn datum(&self, path: &Path, row: usize) -> Option<Datum<'_>> {
        let mut field = self.schema.field(path.column);
        let mut array = &*self.columns[path.column];
        for &member in &path.members {
            let outer = array.as_struct_opt().filter(|outer| outer.is_valid(row))?;
            field = &members_of(field)[member];
            array = outer.column(member);
        }
        Some(Datum { field, array, row })
    }
}
