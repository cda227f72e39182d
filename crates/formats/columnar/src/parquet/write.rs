//! Gathering batches into row groups, and those into a file.

use std::collections::HashMap;
use std::io::Write;
use std::mem;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, FieldRef, SchemaRef, TimeUnit};
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions,
    compute_leaves,
};
use parquet::arrow::{ArrowSchemaConverter, ArrowWriter};
use parquet::basic::{Compression, Type as Physical};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};
use sudex_pipeline::{Pool, Threads};

use super::text::{self, TextWriter};
use crate::regroup::Batch;
use crate::schema::map_leaves;
use crate::writer::Encoder;
use crate::{Error, Schema};

/// A row group ends with the batch that brings it to this size, before compression.
const GROUP_BYTES: usize = 1 << 24;
const PAGE_BYTES: usize = 1 << 17;
/// A column with more than this in distinct values is not worth a dictionary.
const DICTIONARY_BYTES: usize = 1 << 15;

/// The nearest type that Parquet can declare. The library would store these as bare numbers.
pub(crate) fn storable(data_type: &DataType) -> DataType {
    map_leaves(data_type, &|leaf| match leaf {
        DataType::Timestamp(TimeUnit::Second, zone) => {
            DataType::Timestamp(TimeUnit::Millisecond, zone.clone())
        }
        DataType::Time32(TimeUnit::Second) => DataType::Time32(TimeUnit::Millisecond),
        DataType::Date64 => DataType::Date32,
        DataType::Dictionary(key, values) if **values == DataType::Utf8View => {
            DataType::Dictionary(key.clone(), DataType::Utf8.into())
        }
        leaf => leaf.clone(),
    })
}

pub(crate) struct ParquetWriter {
    /// It writes to memory, so that the errors of the real sink keep their kind.
    file: SerializedFileWriter<Vec<u8>>,
    factory: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    threads: Threads,
    /// The columns of the unfinished row group, and its size.
    group: Vec<Column>,
    group_bytes: usize,
    scratch: Vec<u8>,
}

impl ParquetWriter {
    pub(crate) fn new(
        schema: &SchemaRef,
        input: Option<&Schema>,
        threads: Threads,
    ) -> Result<Self, Error> {
        let declared = declared(schema, input)?;
        let pairs = schema.metadata.iter().map(|(key, it)| KeyValue::new(key.clone(), it.clone()));
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .set_data_page_size_limit(PAGE_BYTES)
            .set_dictionary_page_size_limit(DICTIONARY_BYTES)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_key_value_metadata(Some(pairs.collect()));
        // The least and greatest of a column of grids or images would serve no query.
        for leaf in
            declared.columns().iter().filter(|it| it.physical_type() == Physical::BYTE_ARRAY)
        {
            properties = properties
                .set_column_statistics_enabled(leaf.path().clone(), EnabledStatistics::None);
        }
        let options = ArrowWriterOptions::new()
            .with_properties(properties.build())
            .with_parquet_schema(declared);
        let writer = ArrowWriter::try_new_with_options(Vec::new(), Arc::clone(schema), options)?;
        let (file, factory) = writer.into_serialized_writer()?;
        let schema = Arc::clone(schema);
        Ok(Self {
            file,
            factory,
            schema,
            threads,
            group: Vec::new(),
            group_bytes: 0,
            scratch: Vec::new(),
        })
    }

    /// The writers of a row group that begins with these arrays.
    fn start_group(&self, first: &[ArrayRef]) -> Result<Vec<Column>> {
        let leaves = self.file.schema_descr();
        let writers = self.factory.create_column_writers(self.file.flushed_row_groups().len())?;
        let mut writers = writers.into_iter().enumerate().peekable();
        let mut group = Vec::new();
        for (column, (field, array)) in self.schema.fields().iter().zip(first).enumerate() {
            let is_own = |(leaf, _): &(usize, _)| leaves.get_column_root_idx(*leaf) == column;
            let own: Vec<_> = std::iter::from_fn(|| writers.next_if(is_own)).collect();
            let writer = match own[..] {
                [(leaf, _)] if text::suits(field, array) => {
                    Writer::Text(TextWriter::new(leaves.column(leaf))?)
                }
                _ => Writer::Leaves(own.into_iter().map(|(_, writer)| writer).collect()),
            };
            group.push(Column { field: Arc::clone(field), waiting: Vec::new(), writer });
        }
        Ok(group)
    }

    /// Encodes the columns in parallel. The threads that make rows may all be waiting for this, so
    /// it has a pool of its own.
    fn end_group(&mut self, sink: &mut dyn Write) -> Result<(), Error> {
        let columns = mem::take(&mut self.group);
        let mut chunks: Vec<_> = columns.iter().map(|_| Ok(Chunks::Leaves(Vec::new()))).collect();
        let threads =
            if mem::take(&mut self.group_bytes) < PAGE_BYTES { Threads::ONE } else { self.threads };
        Pool::with(threads, |pool| {
            pool.for_each(columns.into_iter().zip(&mut chunks), |(column, chunks)| {
                *chunks = column.close();
            });
        });
        let mut group = self.file.next_row_group()?;
        for chunks in chunks {
            chunks?.append_to(&mut group, &mut self.scratch)?;
        }
        group.close()?;
        self.file.flush()?;
        sink.write_all(self.file.inner())?;
        self.file.inner_mut().clear();
        Ok(())
    }
}

/// The Parquet schema. A column that keeps its type also keeps its declaration, which may say
/// more than Arrow can: that it is an interval, an enumeration or a time in UTC.
fn declared(schema: &SchemaRef, input: Option<&Schema>) -> Result<SchemaDescriptor, Error> {
    let old =
        input.into_iter().flat_map(|input| input.arrow.fields().iter().zip(&input.declarations));
    let old: HashMap<_, _> = old.map(|(field, it)| (field.name(), (field, it))).collect();
    let declare = |field: &FieldRef| {
        let alone = arrow_schema::Schema::new([Arc::clone(field)]);
        let convert = || ArrowSchemaConverter::new().convert(&alone);
        let converted = crate::guard::guarded("", convert).map_err(|_| {
            let cause = format!("has the type {}, which Parquet cannot hold", field.data_type());
            Error::column(field.name(), cause)
        })?;
        let new = Arc::clone(&converted.root_schema().get_fields()[0]);
        Ok(match old.get(field.name()) {
            Some((old, its)) if old.data_type() == field.data_type() => redeclared(&new, its),
            _ => new,
        })
    };
    let fields = schema.fields().iter().map(declare).collect::<Result<_, Error>>()?;
    Ok(SchemaDescriptor::new(
        Type::group_type_builder("schema").with_fields(fields).build()?.into(),
    ))
}

/// The `new` declaration, with each leaf of the `old` that is stored in the same way and place.
fn redeclared(new: &TypePtr, old: &TypePtr) -> TypePtr {
    let storage = |field: &Type| match *field {
        Type::PrimitiveType { physical_type, type_length, .. } => {
            Some((physical_type, type_length.max(0), field.get_basic_info().repetition()))
        }
        Type::GroupType { .. } => None,
    };
    match (&**new, &**old) {
        (Type::GroupType { basic_info, fields }, Type::GroupType { fields: its, .. })
            if fields.len() == its.len() =>
        {
            let fields = fields.iter().zip(its).map(|(new, old)| redeclared(new, old)).collect();
            Arc::new(Type::GroupType { basic_info: basic_info.clone(), fields })
        }
        _ if new.is_primitive() && storage(new) == storage(old) && new.name() == old.name() => {
            Arc::clone(old)
        }
        _ => Arc::clone(new),
    }
}

impl Encoder for ParquetWriter {
    fn write(&mut self, rows: Batch, sink: &mut dyn Write) -> Result<(), Error> {
        if self.group.is_empty() {
            self.group = self.start_group(rows.batch.columns())?;
        }
        for (column, array) in self.group.iter_mut().zip(rows.batch.columns()) {
            column.waiting.push(Arc::clone(array));
            // One thread gains nothing by waiting, and the batch is still in its cache.
            if self.threads == Threads::ONE {
                column.encode_waiting()?;
            }
        }
        self.group_bytes += rows.bytes;
        if self.group_bytes >= GROUP_BYTES { self.end_group(sink) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>, sink: &mut dyn Write) -> Result<(), Error> {
        if !self.group.is_empty() {
            self.end_group(sink)?;
        }
        Ok(sink.write_all(&self.file.into_inner()?)?)
    }
}

/// One column of a row group.
struct Column {
    field: FieldRef,
    waiting: Vec<ArrayRef>,
    writer: Writer,
}

enum Writer {
    Leaves(Vec<ArrowColumnWriter>),
    Text(TextWriter),
}

enum Chunks {
    Leaves(Vec<ArrowColumnChunk>),
    Text(Box<TextWriter>, FieldRef),
}

impl Column {
    fn encode_waiting(&mut self) -> Result<()> {
        for array in self.waiting.drain(..) {
            match &mut self.writer {
                Writer::Text(writer) => writer.write(&self.field, &array)?,
                Writer::Leaves(writers) => {
                    for (writer, leaf) in
                        writers.iter_mut().zip(compute_leaves(&self.field, &array)?)
                    {
                        writer.write(&leaf)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn close(mut self) -> Result<Chunks> {
        self.encode_waiting()?;
        Ok(match self.writer {
            Writer::Text(writer) => Chunks::Text(writer.into(), self.field),
            Writer::Leaves(writers) => Chunks::Leaves(
                writers.into_iter().map(ArrowColumnWriter::close).collect::<Result<_>>()?,
            ),
        })
    }
}

impl Chunks {
    fn append_to(
        self,
        group: &mut SerializedRowGroupWriter<Vec<u8>>,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        match self {
            Self::Text(writer, field) => writer.append_to(&field, group, scratch),
            Self::Leaves(chunks) => {
                chunks.into_iter().try_for_each(|it| it.append_to_row_group(group))
            }
        }
    }
}
