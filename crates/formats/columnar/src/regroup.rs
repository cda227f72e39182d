//! Cutting rows into batches of about one size.
//!
//! Where a batch ends depends on the rows alone, and not on how they were handed over. So a file's
//! bytes are the same for any number of threads.

use std::mem;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, OffsetSizeTrait, RecordBatch, make_array};
use arrow_buffer::OffsetBuffer;
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, SchemaRef};
use arrow_select::concat::concat;

use crate::build::Piece;
use crate::categories::concat_unified;
use crate::file::BYTES_PER_COLUMN;

/// A batch of this size is still in the cache when it is compressed.
const BATCH_BYTES: usize = 1 << 18;

/// Some rows, and about how many bytes they take.
pub(crate) struct Batch {
    pub(crate) batch: RecordBatch,
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub(crate) bytes: usize,
}

pub(crate) struct Regrouper {
    schema: SchemaRef,
    waiting: Vec<Piece>,
    waiting_bytes: usize,
}

impl Regrouper {
    pub(crate) fn new(schema: SchemaRef) -> Self {
        Self { schema, waiting: Vec::new(), waiting_bytes: 0 }
    }

    /// Takes some rows, and gives the batches that they complete.
    pub(crate) fn push(&mut self, piece: &Piece) -> Result<Vec<Batch>, ArrowError> {
        let limit = BATCH_BYTES.max(piece.len() * BYTES_PER_COLUMN);
        let mut sizes = vec![0; piece[0].len()];
        piece.iter().for_each(|array| add_sizes(array, &mut sizes));
        let mut batches = Vec::new();
        let mut start = 0;
        for (end, size) in (1..).zip(&sizes) {
            self.waiting_bytes += size;
            let is_full = self.waiting_bytes >= limit;
            if is_full || end == sizes.len() {
                self.waiting.push(piece.iter().map(|it| it.slice(start, end - start)).collect());
                start = end;
            }
            if is_full {
                batches.extend(self.flush()?);
            }
        }
        Ok(batches)
    }

    /// The rows that wait, if any do.
    pub(crate) fn flush(&mut self) -> Result<Option<Batch>, ArrowError> {
        let pieces = mem::take(&mut self.waiting);
        if pieces.is_empty() {
            return Ok(None);
        }
        let columns = self.schema.fields().iter().enumerate().map(|(column, field)| {
            let arrays: Vec<_> = pieces.iter().map(|piece| &*piece[column]).collect();
            match field.data_type() {
                DataType::Dictionary(..) => concat_unified(field, &arrays),
                _ => Ok(make_array(compacted(concat(&arrays)?.to_data())?)),
            }
        });
        let columns = columns.collect::<Result<_, _>>()?;
        let batch = RecordBatch::try_new(Arc::clone(&self.schema), columns)?;
        Ok(Some(Batch { batch, bytes: mem::take(&mut self.waiting_bytes) }))
    }
}

/// Adds to each row's size that of its value.
fn add_sizes(array: &ArrayRef, sizes: &mut [usize]) {
    fn add(sizes: &mut [usize], more: impl Iterator<Item = usize>) {
        sizes.iter_mut().zip(more).for_each(|(size, more)| *size += 4 + more);
    }
    fn add_lists(sizes: &mut [usize], items: &ArrayRef, lengths: impl Iterator<Item = usize>) {
        let mut of_items = vec![0; items.len()];
        add_sizes(items, &mut of_items);
        let mut of_items = of_items.into_iter();
        add(sizes, lengths.map(|len| of_items.by_ref().take(len).sum()));
    }
    fn add_spans<O: OffsetSizeTrait>(
        sizes: &mut [usize],
        items: &dyn Array,
        ends: &OffsetBuffer<O>,
    ) {
        let start = ends[0].as_usize();
        let items = items.slice(start, ends[ends.len() - 1].as_usize() - start);
        add_lists(sizes, &items, ends.lengths());
    }
    let widen = |len: u32| len as usize;
    match array.data_type() {
        DataType::Utf8 => add(sizes, array.as_string::<i32>().offsets().lengths()),
        DataType::LargeUtf8 => add(sizes, array.as_string::<i64>().offsets().lengths()),
        DataType::Utf8View => add(sizes, array.as_string_view().lengths().map(widen)),
        DataType::Binary => add(sizes, array.as_binary::<i32>().offsets().lengths()),
        DataType::LargeBinary => add(sizes, array.as_binary::<i64>().offsets().lengths()),
        DataType::BinaryView => add(sizes, array.as_binary_view().lengths().map(widen)),
        DataType::FixedSizeBinary(len) => add(sizes, std::iter::repeat(*len as usize)),
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            add_spans(sizes, list.values(), list.offsets());
        }
        DataType::LargeList(_) => {
            let list = array.as_list::<i64>();
            add_spans(sizes, list.values(), list.offsets());
        }
        DataType::Map(..) => add_spans(sizes, array.as_map().entries(), array.as_map().offsets()),
        DataType::FixedSizeList(_, len) => {
            add_lists(sizes, array.as_fixed_size_list().values(), std::iter::repeat(*len as usize));
        }
        DataType::Struct(_) => {
            array.as_struct().columns().iter().for_each(|member| add_sizes(member, sizes));
        }
        _ => add(sizes, std::iter::repeat(4)),
    }
}

/// Views refer to whole buffers of their input, all of which would be written with each batch.
fn compacted(data: ArrayData) -> Result<ArrayData, ArrowError> {
    fn has_views(data: &ArrayData) -> bool {
        matches!(data.data_type(), DataType::Utf8View | DataType::BinaryView)
            || data.child_data().iter().any(has_views)
    }
    match data.data_type() {
        _ if !has_views(&data) => Ok(data),
        DataType::Utf8View => Ok(make_array(data).as_string_view().gc().into_data()),
        DataType::BinaryView => Ok(make_array(data).as_binary_view().gc().into_data()),
        _ => {
            let parts =
                data.child_data().iter().cloned().map(compacted).collect::<Result<_, _>>()?;
            data.into_builder().child_data(parts).build()
        }
    }
}
