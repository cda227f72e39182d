//! Gathering packed rows into row groups, and those into a file.

use std::collections::VecDeque;
use std::io::Write;
use std::mem;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{SchemaDescriptor, Type};

use super::arrow;
use super::group::{Batch, Encoded, Group};
use crate::WriteError;
use crate::columnar::scalar::Inferred;
use crate::columnar::slot::slots;
use crate::columnar::target::{Content, Targets};

/// The library writes to memory, so that the errors of the real sink keep their kind.
type FileWriter = SerializedFileWriter<Vec<u8>>;

/// A batch ends with the row that brings it to this many packed bytes, and a group with the batch.
const BATCH_BYTES: usize = 1 << 16;
const GROUP_BYTES: usize = 1 << 24;

/// More groups in hand would cost memory and gain little, as reading is serial.
const MOST_THREADS: usize = 4;

/// A page of this size is still in the cache when it is compressed.
const PAGE_BYTES: usize = 1 << 17;

/// A column with more than this in distinct values is not worth a dictionary.
const DICTIONARY_BYTES: usize = 1 << 15;

/// Metadata in which other writers repeat the schema. Their readers would miss the added columns.
const STALE_KEYS: [&str; 4] = ["org.apache.spark.", "parquet.avro.", "avro.", "iceberg."];

pub(crate) struct ParquetWriter {
    targets: Arc<Targets>,
    /// The rows of the unfinished batch, and where each starts.
    packed: Vec<u8>,
    starts: Vec<usize>,
    /// The packed bytes of the unfinished group.
    group_bytes: usize,
    /// That group's batches, if they have to wait: for a thread, or for the file to be started.
    waiting: Vec<Batch>,
    /// Otherwise the group, which takes each batch as it comes.
    group: Option<Group>,
    /// Started with the first group, which settles the types that the input does not give.
    file: Option<FileWriter>,
    /// The groups that other threads are encoding, oldest first, and how many there may be.
    pending: VecDeque<JoinHandle<Result<Encoded, WriteError>>>,
    most_pending: usize,
}

impl From<ParquetError> for WriteError {
    fn from(error: ParquetError) -> Self {
        Self::Unsupported(error.to_string())
    }
}

impl ParquetWriter {
    pub(crate) fn new(targets: Arc<Targets>, threads: usize) -> Self {
        Self {
            targets,
            packed: Vec::new(),
            starts: Vec::new(),
            group_bytes: 0,
            waiting: Vec::new(),
            group: None,
            file: None,
            pending: VecDeque::new(),
            most_pending: if threads > 1 { threads.min(MOST_THREADS) } else { 0 },
        }
    }

    /// Where batches and groups end depends on the rows alone, not on how they are handed over.
    pub(crate) fn write(
        &mut self,
        packed: &[u8],
        ends: &[usize],
        sink: &mut dyn Write,
    ) -> Result<(), WriteError> {
        let mut start = 0;
        for &end in ends {
            self.starts.push(self.packed.len());
            self.packed.extend_from_slice(&packed[start..end]);
            start = end;
            if self.packed.len() >= BATCH_BYTES {
                self.end_batch()?;
            }
            if self.group_bytes >= GROUP_BYTES {
                self.end_group(self.most_pending, sink)?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, sink: &mut dyn Write) -> Result<(), WriteError> {
        self.end_batch()?;
        self.end_group(0, sink)?;
        let file = self.file.expect("ending a group starts the file");
        Ok(sink.write_all(&file.into_inner()?)?)
    }

    fn end_batch(&mut self) -> Result<(), WriteError> {
        let packed = mem::replace(&mut self.packed, Vec::with_capacity(BATCH_BYTES * 9 / 8));
        let batch = Batch { packed: packed.into(), starts: mem::take(&mut self.starts) };
        self.group_bytes += batch.packed.len();
        match &mut self.group {
            Some(group) => group.add(&batch)?,
            None => self.waiting.push(batch),
        }
        Ok(())
    }

    /// Has the group encoded, and writes groups until at most `most_pending` are left.
    fn end_group(&mut self, most_pending: usize, sink: &mut dyn Write) -> Result<(), WriteError> {
        let batches = mem::take(&mut self.waiting);
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(start_file(&self.targets, &batches)?),
        };
        let new_group =
            |file: &FileWriter| Group::new(file.schema_descr().columns(), file.properties());
        let spawn = || {
            let group = new_group(file);
            let batches = batches.clone();
            thread::Builder::new().spawn(move || group.finish(batches)).ok()
        };
        let elsewhere = (most_pending > 0).then(spawn).flatten();
        let is_here = mem::take(&mut self.group_bytes) > 0 && elsewhere.is_none();
        let here =
            is_here.then(|| self.group.take().unwrap_or_else(|| new_group(file)).finish(batches));

        let left = if elsewhere.is_some() { most_pending } else { 0 };
        self.pending.extend(elsewhere);
        let due = self.pending.drain(..self.pending.len().saturating_sub(left));
        let due = due.map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        for encoded in due.chain(here) {
            append(file, encoded?, sink)?;
        }
        self.group = (self.most_pending == 0).then(|| new_group(file));
        Ok(())
    }
}

fn append(file: &mut FileWriter, encoded: Encoded, sink: &mut dyn Write) -> Result<(), WriteError> {
    let mut group = file.next_row_group()?;
    for (pages, closed) in encoded {
        group.append_column(&pages, closed)?;
    }
    group.close()?;
    file.flush()?;
    sink.write_all(file.inner())?;
    file.inner_mut().clear();
    Ok(())
}

fn start_file(targets: &Targets, first_group: &[Batch]) -> Result<FileWriter, ParquetError> {
    let mut fields = Vec::new();
    let mut added = Vec::new();
    let mut slot = 0;
    for target in &targets.columns {
        let kind = match target.content {
            Content::Copied(index) => {
                let column = targets.copied_column(index);
                fields.push(Arc::clone(&column.tree.as_ref().expect("a Parquet column").field));
                slot += column.leaves.len();
                continue;
            }
            Content::Known(kind) => Inferred::of_kind(kind),
            // Nothing is copied then, so each column has one slot.
            Content::Inferred => (first_group.iter().flat_map(|batch| slots(&batch.packed)))
                .skip(slot)
                .step_by(targets.columns.len())
                .fold(Inferred::Null, Inferred::with),
        };
        fields.push(field(&target.name, kind)?.into());
        added.push((target.name.as_str(), kind));
        slot += 1;
    }
    let schema = Arc::new(Type::group_type_builder("schema").with_fields(fields).build()?);
    let properties = WriterProperties::builder()
        .set_data_page_size_limit(PAGE_BYTES)
        .set_dictionary_page_size_limit(DICTIONARY_BYTES)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_key_value_metadata(metadata(targets, &added));
    // The least and greatest of a column of grids or images would serve no query.
    let leaves = SchemaDescriptor::new(Arc::clone(&schema));
    let binary =
        leaves.columns().iter().filter(|leaf| leaf.physical_type() == Physical::BYTE_ARRAY);
    let properties = binary.fold(properties, |properties, leaf| {
        properties.set_column_statistics_enabled(leaf.path().clone(), EnabledStatistics::None)
    });
    SerializedFileWriter::new(Vec::new(), schema, properties.build().into())
}

fn field(name: &str, kind: Inferred) -> Result<Type, ParquetError> {
    let (physical, logical) = match kind {
        Inferred::Bool => (Physical::BOOLEAN, None),
        Inferred::Integer | Inferred::LongInteger => (Physical::INT64, None),
        Inferred::Float => (Physical::DOUBLE, None),
        Inferred::Null | Inferred::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let builder = Type::primitive_type_builder(name, physical);
    builder.with_logical_type(logical).with_repetition(Repetition::OPTIONAL).build()
}

/// The input's metadata, such as pandas' index and Hugging Face's features, where it still holds.
fn metadata(targets: &Targets, added: &[(&str, Inferred)]) -> Option<Vec<KeyValue>> {
    let carry = |pair: &KeyValue| match pair.key.as_str() {
        _ if added.is_empty() => Some(pair.clone()),
        arrow::KEY => {
            Some(KeyValue::new(pair.key.clone(), arrow::extended(pair.value.as_ref()?, added)?))
        }
        key => (!STALE_KEYS.iter().any(|stale| key.starts_with(stale))).then(|| pair.clone()),
    };
    Some(targets.copied.as_ref()?.metadata.iter().filter_map(carry).collect())
}
