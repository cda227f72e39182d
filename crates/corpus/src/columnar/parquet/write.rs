//! Gathering packed rows into row groups, and writing those leaf by leaf.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, DataType, Int96};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::arrow;
use super::leaf::{PRESENT, ParquetLeaf};
use super::value::{self, array};
use crate::WriteError;
use crate::columnar::scalar::{Inferred, Scalar};
use crate::columnar::slot::{Slot, Tag, slots};
use crate::columnar::target::{Content, Targets, misfit};

/// A row group ends with the row that brings it to this many packed bytes.
const GROUP_BYTES: usize = 1 << 24;

/// Rows go to a column writer this many at a time.
const BATCH_ROWS: usize = 1024;

/// A column with more than this in distinct values is not worth a dictionary.
const DICTIONARY_BYTES: usize = 1 << 15;

/// Metadata in which other writers repeat the schema. Their readers would miss the added columns.
const STALE_KEYS: [&str; 4] = ["org.apache.spark.", "parquet.avro.", "avro.", "iceberg."];

pub(crate) struct ParquetWriter {
    targets: Arc<Targets>,
    /// The rows of the unfinished group, and where each starts.
    packed: Vec<u8>,
    starts: Vec<usize>,
    /// Made with the first group, which settles the types that the input does not give.
    file: Option<SerializedFileWriter<Vec<u8>>>,
}

impl From<ParquetError> for WriteError {
    fn from(error: ParquetError) -> Self {
        Self::Unsupported(error.to_string())
    }
}

impl ParquetWriter {
    pub(crate) fn new(targets: Arc<Targets>) -> Self {
        Self { targets, packed: Vec::new(), starts: Vec::new(), file: None }
    }

    /// Where groups end depends on the rows alone, not on how they are handed over.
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
            if self.packed.len() >= GROUP_BYTES {
                self.write_group(sink)?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, sink: &mut dyn Write) -> Result<(), WriteError> {
        self.write_group(sink)?;
        let file = self.file.expect("writing a group starts the file");
        Ok(sink.write_all(&file.into_inner()?)?)
    }

    fn write_group(&mut self, sink: &mut dyn Write) -> Result<(), WriteError> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(start_file(&self.targets, &self.packed)?),
        };
        if self.starts.is_empty() {
            return Ok(());
        }
        let packed = Bytes::from(std::mem::take(&mut self.packed));
        let leaves = file.schema_descr().columns().to_vec();
        let mut group = file.next_row_group()?;
        let mut rows: Vec<_> = self.starts.drain(..).map(|start| &packed[start..]).collect();
        for leaf in leaves.into_iter().map(ParquetLeaf::new) {
            let mut column = group.next_column()?.expect("a writer for each leaf");
            let slots = rows.iter_mut().map(|row| Slot::take(row).unwrap_or(Slot::NULL));
            write_leaf(&leaf, column.untyped(), &packed, slots)?;
            column.close()?;
        }
        group.close()?;
        self.packed = packed.into();
        self.packed.clear();

        // The library writes to memory, so that the sink's errors keep their kind.
        file.flush()?;
        sink.write_all(file.inner())?;
        file.inner_mut().clear();
        Ok(())
    }
}

fn start_file(
    targets: &Targets,
    packed: &[u8],
) -> Result<SerializedFileWriter<Vec<u8>>, ParquetError> {
    let (mut fields, mut added, mut slot) = (Vec::new(), Vec::new(), 0);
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
            Content::Inferred => slots(packed)
                .skip(slot)
                .step_by(targets.columns.len())
                .fold(Inferred::Null, Inferred::with),
        };
        fields.push(field(&target.name, kind)?.into());
        added.push((target.name.as_str(), kind));
        slot += 1;
    }
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_dictionary_page_size_limit(DICTIONARY_BYTES)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_key_value_metadata(metadata(targets, &added));
    SerializedFileWriter::new(Vec::new(), schema.into(), properties.build().into())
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

fn write_leaf<'a>(
    leaf: &ParquetLeaf,
    writer: &mut ColumnWriter,
    packed: &Bytes,
    slots: impl Iterator<Item = Slot<'a>>,
) -> Result<(), WriteError> {
    // A value that is in the packed rows is shared with them, not copied.
    let binary = |bytes: &[u8]| match packed.as_ptr_range().contains(&bytes.as_ptr()) {
        true => ByteArray::from(packed.slice_ref(bytes)),
        false => ByteArray::from(bytes.to_vec()),
    };
    let int96 = |bytes: &[u8]| {
        Int96::from(bytes.chunks(4).map(|word| u32::from_le_bytes(array(word))).collect::<Vec<_>>())
    };
    match writer {
        ColumnWriter::BoolColumnWriter(it) => write_typed(leaf, it, slots, |bytes| bytes == [1]),
        ColumnWriter::Int32ColumnWriter(it) => {
            write_typed(leaf, it, slots, |bytes| i32::from_le_bytes(array(bytes)))
        }
        ColumnWriter::Int64ColumnWriter(it) => {
            write_typed(leaf, it, slots, |bytes| i64::from_le_bytes(array(bytes)))
        }
        ColumnWriter::Int96ColumnWriter(it) => write_typed(leaf, it, slots, int96),
        ColumnWriter::FloatColumnWriter(it) => {
            write_typed(leaf, it, slots, |bytes| f32::from_le_bytes(array(bytes)))
        }
        ColumnWriter::DoubleColumnWriter(it) => {
            write_typed(leaf, it, slots, |bytes| f64::from_le_bytes(array(bytes)))
        }
        ColumnWriter::ByteArrayColumnWriter(it) => write_typed(leaf, it, slots, binary),
        ColumnWriter::FixedLenByteArrayColumnWriter(it) => {
            write_typed(leaf, it, slots, |bytes| binary(bytes).into())
        }
    }
}

fn write_typed<'a, T: DataType>(
    leaf: &ParquetLeaf,
    writer: &mut ColumnWriterImpl<T>,
    slots: impl Iterator<Item = Slot<'a>>,
    typed: impl Fn(&[u8]) -> T::T,
) -> Result<(), WriteError> {
    let descriptor = &*leaf.descriptor;
    let (greatest, is_list) = (descriptor.max_def_level(), leaf.is_list());
    let native = match descriptor.physical_type() {
        _ if leaf.is_plain_text() => Tag::Text,
        Physical::INT64 if leaf.is_flat && value::is_integer(descriptor) => Tag::Integer,
        _ => Tag::Stored,
    };
    let (mut definitions, mut repetitions, mut values, mut converted) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut slots = slots.peekable();
    while slots.peek().is_some() {
        for slot in slots.by_ref().take(BATCH_ROWS) {
            let refusal = move || misfit(&descriptor.path().parts()[0], slot);
            match slot.tag {
                Tag::Null if greatest == 0 => return Err(refusal()),
                Tag::Null | Tag::Stored | Tag::Nested => {}
                tag if tag == native => {}
                _ if !leaf.is_flat => return Err(refusal()),
                _ => {
                    converted.clear();
                    value::write(descriptor, &mut converted, &Scalar::of_slot(slot))
                        .ok_or_else(refusal)?;
                    definitions.push(greatest);
                    values.push(typed(&converted));
                    continue;
                }
            }
            for entry in leaf.entries(slot) {
                definitions.push(i16::from(entry.definition).min(greatest));
                repetitions.extend(is_list.then_some(i16::from(entry.repetition)));
                if entry.definition == PRESENT {
                    values.push(typed(entry.value));
                }
            }
        }
        writer.write_batch(
            &values,
            (greatest > 0).then_some(&definitions),
            is_list.then_some(&repetitions),
        )?;
        definitions.clear();
        repetitions.clear();
        values.clear();
    }
    Ok(())
}
