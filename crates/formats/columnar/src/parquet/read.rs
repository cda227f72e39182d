//! Decoding a Parquet file, a few rows at a time.

use std::fs::File;
use std::io;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask};
use parquet::basic::{ConvertedType, Type as Physical};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use crate::error::invalid;
use crate::file::{Batch, Batches, Decoder, table_rows};
use crate::guard::guarded;
use crate::note::Note;
use crate::{Fault, Format, Schema};

/// Bytes that do not claim to be text, and take more than this for each row, are no puzzle.
const LARGEST_GRID_BYTES: i64 = 1 << 12;

#[derive(Clone)]
pub(crate) struct ParquetFile {
    file: Arc<File>,
    metadata: ArrowReaderMetadata,
}

impl ParquetFile {
    pub(crate) fn open(file: Arc<File>) -> io::Result<(Self, Schema)> {
        let mut declarations = Vec::new();
        let metadata = guarded("Parquet", || {
            let mut options = ArrowReaderOptions::new();
            let mut metadata = ArrowReaderMetadata::load(&*file, options.clone())?;
            let root = metadata.parquet_schema().root_schema_ptr();
            declarations = root.get_fields().to_vec();
            let plain = with_plain_intervals(&root)?;
            if plain != root {
                options = options.with_parquet_schema(SchemaDescriptor::new(plain).into());
                metadata = ArrowReaderMetadata::load(&*file, options)?;
            }
            with_true_timestamps(metadata)
        })?;
        let is_bulky = bulky_columns(metadata.metadata());
        let fields = metadata.schema().fields().iter().zip(is_bulky);
        let fields = fields.map(|(field, is_bulky)| match is_bulky {
            true => Note::Bulky.put(Field::clone(field), "").into(),
            false => Arc::clone(field),
        });
        let arrow = arrow_schema::Schema {
            fields: fields.collect(),
            metadata: metadata.schema().metadata.clone(),
        };
        let schema = Schema { declarations, ..Schema::new(Format::Parquet, arrow.into()) };
        Ok((Self { file, metadata }, schema))
    }

    /// A reader of one row group. A batch that spanned two would lose the order of its categories.
    fn reader(&self, group: usize, columns: &[usize]) -> Result<ParquetRecordBatchReader> {
        let mask = ProjectionMask::roots(self.metadata.parquet_schema(), columns.iter().copied());
        let own = self.metadata.metadata().row_group(group);
        let chunks = own.columns().iter().enumerate().filter(|(leaf, _)| mask.leaf_included(*leaf));
        let bytes = chunks.fold(0i64, |sum, (_, it)| sum.saturating_add(it.uncompressed_size()));
        let rows = table_rows(columns.len(), (bytes / own.num_rows().max(1)) as usize);
        ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.file.try_clone()?,
            self.metadata.clone(),
        )
        .with_row_groups(vec![group])
        .with_projection(mask)
        .with_batch_size(rows)
        .build()
    }

    /// The library does not say which column is at fault, so each is tried alone.
    fn blame(&self, error: io::Error, group: usize, columns: &[usize]) -> Fault {
        let decode = |column: usize| {
            self.reader(group, &[column])?.try_for_each(|batch| batch.map(drop))?;
            Ok::<_, ParquetError>(())
        };
        let column = columns.iter().copied().find(|&it| guarded("", || decode(it)).is_err());
        let Some(field) = column.map(|column| self.metadata.schema().field(column)) else {
            return error.into();
        };
        Fault { error: invalid(format!("{error}, in the column {:?}", field.name())), column }
    }
}

/// The library drops the months of an interval, so it is told to read the twelve bytes instead.
fn with_plain_intervals(field: &TypePtr) -> Result<TypePtr> {
    let info = field.get_basic_info();
    Ok(match &**field {
        Type::GroupType { fields, .. } => Arc::new(Type::GroupType {
            basic_info: info.clone(),
            fields: fields.iter().map(with_plain_intervals).collect::<Result<_>>()?,
        }),
        _ if info.converted_type() == ConvertedType::INTERVAL => {
            let bytes = Type::primitive_type_builder(info.name(), Physical::FIXED_LEN_BYTE_ARRAY);
            bytes.with_length(12).with_repetition(info.repetition()).build()?.into()
        }
        _ => Arc::clone(field),
    })
}

/// The library would misread two kinds of timestamp. pyarrow stores seconds as milliseconds, and the
/// zone that it states is then ignored. Spark's are in microseconds, and as nanoseconds they would
/// wrap round after the year 2262.
fn with_true_timestamps(metadata: ArrowReaderMetadata) -> Result<ArrowReaderMetadata> {
    let stated = || {
        let pairs = metadata.metadata().file_metadata().key_value_metadata()?;
        let encoded =
            pairs.iter().find(|pair| pair.key == ARROW_SCHEMA_META_KEY)?.value.as_ref()?;
        arrow_ipc::convert::try_schema_from_ipc_buffer(&BASE64_STANDARD.decode(encoded).ok()?).ok()
    };
    let stated = stated();
    let declarations = metadata.parquet_schema().root_schema().get_fields();
    let corrected = |(column, field): (usize, &FieldRef)| {
        let stated = stated.as_ref().and_then(|schema| schema.fields.get(column));
        let data_type = match (field.data_type(), stated.map(|it| it.data_type())) {
            (DataType::Timestamp(unit, Some(_)), Some(DataType::Timestamp(_, zone @ Some(_)))) => {
                DataType::Timestamp(*unit, zone.clone())
            }
            (DataType::Timestamp(..), None)
                if declarations[column].get_physical_type() == Physical::INT96 =>
            {
                DataType::Timestamp(TimeUnit::Microsecond, None)
            }
            _ => return Arc::clone(field),
        };
        Field::clone(field).with_data_type(data_type).into()
    };
    let old = metadata.schema();
    let fields = old.fields().iter().enumerate().map(corrected).collect();
    if fields == old.fields {
        return Ok(metadata);
    }
    let schema = arrow_schema::Schema { fields, metadata: old.metadata.clone() };
    let options = ArrowReaderOptions::new().with_schema(schema.into());
    ArrowReaderMetadata::try_new(Arc::clone(metadata.metadata()), options)
}

fn bulky_columns(metadata: &ParquetMetaData) -> Vec<bool> {
    let schema = metadata.file_metadata().schema_descr();
    let mut is_bulky = vec![false; schema.root_schema().get_fields().len()];
    for (leaf, descriptor) in schema.columns().iter().enumerate() {
        let is_large = |group: &RowGroupMetaData| {
            group.column(leaf).uncompressed_size() / group.num_rows().max(1) > LARGEST_GRID_BYTES
        };
        is_bulky[schema.get_column_root_idx(leaf)] |= descriptor.physical_type()
            == Physical::BYTE_ARRAY
            && descriptor.converted_type() == ConvertedType::NONE
            && metadata.row_groups().iter().any(is_large);
    }
    is_bulky
}

impl Decoder for ParquetFile {
    fn batches(&self, columns: Vec<usize>) -> io::Result<Batches> {
        let total = self.row_count()?.max(1) as f64;
        let file = self.clone();
        Ok(Box::new(Reader { file, columns, group: 0, reader: None, left: 0, read: 0, total }))
    }

    fn row_count(&self) -> io::Result<u64> {
        Ok(self.metadata.metadata().file_metadata().num_rows().unsigned_abs())
    }
}

struct Reader {
    file: ParquetFile,
    columns: Vec<usize>,
    /// The current row group, its reader once that is open, and the rows that it has yet to give.
    group: usize,
    reader: Option<ParquetRecordBatchReader>,
    left: i64,
    read: usize,
    total: f64,
}

impl Reader {
    fn decode(&mut self) -> Result<Option<Batch>> {
        while let Some(group) = self.file.metadata.metadata().row_groups().get(self.group) {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                none => {
                    self.left = group.num_rows();
                    none.insert(self.file.reader(self.group, &self.columns)?)
                }
            };
            if let Some(batch) = reader.next() {
                let (_, columns, rows) = batch?.into_parts();
                self.left -= rows as i64;
                self.read += rows;
                return Ok(Some(Batch { columns, rows, progress: self.read as f64 / self.total }));
            }
            if self.left != 0 {
                return Err(ParquetError::General("its rows do not add up".into()));
            }
            self.reader = None;
            self.group += 1;
        }
        Ok(None)
    }
}

impl Iterator for Reader {
    type Item = Result<Batch, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = guarded("Parquet", || self.decode());
        batch.map_err(|error| self.file.blame(error, self.group, &self.columns)).transpose()
    }
}
