//! Encoding and compressing one row group, leaf by leaf. This can run on a thread of its own.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Type as Physical;
use parquet::column::writer::{
    ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer,
};
use parquet::data_type::{ByteArray, DataType, Int96};
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::leaf::{PRESENT, ParquetLeaf};
use super::value::{self, array};
use crate::WriteError;
use crate::columnar::scalar::Scalar;
use crate::columnar::slot::{Slot, Tag};
use crate::columnar::target::misfit;

/// Rows go to a column writer this many at a time.
const BATCH_ROWS: usize = 1024;

/// The rows of one group, and how to write them.
pub(super) struct Group {
    pub(super) packed: Bytes,
    /// Where each row starts.
    pub(super) starts: Vec<usize>,
    pub(super) leaves: Vec<ColumnDescPtr>,
    pub(super) properties: WriterPropertiesPtr,
}

/// The pages of each leaf, with what the footer says of them.
pub(super) type Encoded = Result<Vec<(Bytes, ColumnCloseResult)>, WriteError>;

impl Group {
    pub(super) fn encode(&self) -> Encoded {
        let mut rows: Vec<_> = self.starts.iter().map(|&start| &self.packed[start..]).collect();
        let encode = |leaf: &ColumnDescPtr| {
            let mut pages = TrackedWrite::new(Vec::new());
            let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
            let mut writer =
                get_column_writer(Arc::clone(leaf), Arc::clone(&self.properties), page_writer);
            let slots = rows.iter_mut().map(|row| Slot::take(row).unwrap_or(Slot::NULL));
            write_leaf(&ParquetLeaf::new(Arc::clone(leaf)), &mut writer, &self.packed, slots)?;
            let closed = writer.close()?;
            Ok((pages.into_inner()?.into(), closed))
        };
        self.leaves.iter().map(encode).collect()
    }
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
