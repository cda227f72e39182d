//! Encoding and compressing one row group, leaf by leaf. This can run on a thread of its own.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Type as Physical};
use parquet::column::writer::{
    ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer,
};
use parquet::data_type::{ByteArray, DataType, Int96};
use parquet::file::properties::WriterPropertiesPtr;
use parquet::schema::types::ColumnDescPtr;

use super::leaf::{PRESENT, ParquetLeaf};
use super::pages::ZstdPages;
use super::value::{self, array};
use crate::WriteError;
use crate::columnar::scalar::Scalar;
use crate::columnar::slot::{Slot, Tag};
use crate::columnar::target::misfit;

/// Packed rows, few enough to stay in the cache while each leaf takes its part.
#[derive(Clone)]
pub(super) struct Batch {
    pub(super) packed: Bytes,
    /// Where each row starts.
    pub(super) starts: Vec<usize>,
}

/// A row group in the making.
pub(super) struct Group(Vec<(ParquetLeaf, ColumnWriter<'static>, ZstdPages)>);

/// The pages of each leaf, with what the footer says of them.
pub(super) type Encoded = Vec<(Bytes, ColumnCloseResult)>;

impl Group {
    pub(super) fn new(leaves: &[ColumnDescPtr], properties: &WriterPropertiesPtr) -> Self {
        let open = |leaf: &ColumnDescPtr| {
            let pages = ZstdPages::new();
            let writer = get_column_writer(
                Arc::clone(leaf),
                Arc::clone(properties),
                Box::new(pages.clone()),
            );
            (ParquetLeaf::new(Arc::clone(leaf)), writer, pages)
        };
        Self(leaves.iter().map(open).collect())
    }

    pub(super) fn add(&mut self, batch: &Batch) -> Result<(), WriteError> {
        let mut rows: Vec<_> = batch.starts.iter().map(|&start| &batch.packed[start..]).collect();
        self.0.iter_mut().try_for_each(|(leaf, writer, _)| {
            let slots = rows.iter_mut().map(|row| Slot::take(row).unwrap_or(Slot::NULL));
            write_leaf(leaf, writer, &batch.packed, slots)
        })
    }

    /// Adds these last batches, and ends the group.
    pub(super) fn finish(mut self, batches: Vec<Batch>) -> Result<Encoded, WriteError> {
        batches.into_iter().try_for_each(|batch| self.add(&batch))?;
        let close = |(_, writer, pages): (_, ColumnWriter, ZstdPages)| {
            let mut closed = writer.close()?;
            let zstd = Compression::ZSTD(Default::default());
            closed.metadata = closed.metadata.into_builder().set_compression(zstd).build()?;
            Ok((pages.take()?, closed))
        };
        self.0.into_iter().map(close).collect()
    }
}

fn write_leaf<'a>(
    leaf: &ParquetLeaf,
    writer: &mut ColumnWriter,
    packed: &Bytes,
    slots: impl ExactSizeIterator<Item = Slot<'a>>,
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
    slots: impl ExactSizeIterator<Item = Slot<'a>>,
    typed: impl Fn(&[u8]) -> T::T,
) -> Result<(), WriteError> {
    let descriptor = &*leaf.descriptor;
    let greatest = descriptor.max_def_level();
    let is_list = leaf.is_list();
    let native = match descriptor.physical_type() {
        _ if leaf.is_plain_text() => Tag::Text,
        Physical::INT64 if leaf.is_flat && value::is_integer(descriptor) => Tag::Integer,
        _ => Tag::Stored,
    };
    let mut definitions = Vec::with_capacity(slots.len());
    let mut values = Vec::with_capacity(slots.len());
    let mut repetitions = Vec::new();
    let mut converted = Vec::new();
    for slot in slots {
        let refusal = || misfit(&descriptor.path().parts()[0], slot);
        let bytes = match slot.tag {
            Tag::Null if greatest == 0 => return Err(refusal()),
            Tag::Null | Tag::Nested => {
                for entry in leaf.entries(slot) {
                    definitions.push(i16::from(entry.definition).min(greatest));
                    repetitions.extend(is_list.then_some(i16::from(entry.repetition)));
                    if entry.definition == PRESENT {
                        values.push(typed(entry.value));
                    }
                }
                continue;
            }
            _ if !leaf.is_flat => return Err(refusal()),
            tag if tag == Tag::Stored || tag == native => slot.bytes,
            _ => {
                converted.clear();
                value::write(descriptor, &mut converted, &Scalar::of_slot(slot))
                    .ok_or_else(refusal)?;
                &converted
            }
        };
        definitions.push(greatest);
        values.push(typed(bytes));
    }
    writer.write_batch(
        &values,
        (greatest > 0).then_some(&definitions),
        is_list.then_some(&repetitions),
    )?;
    Ok(())
}
