//! Reading leaves in step, a few rows at a time, and packing them into rows.

use std::fs::File;
use std::io;
use std::sync::Arc;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::guarded;
use super::leaf::{Entry, PRESENT, ParquetLeaf};
use super::tree::Tree;
use super::value::{self, Meaning};
use crate::columnar::slot::{self, Slot, Tag};
use crate::columnar::source::{Fault, RowStream, TableFile, invalid};
use crate::columnar::{Leaf, Schema, Storage};
use crate::limits::{COLUMNS, JSON_DEPTH};
use crate::text::excerpt;
use crate::{Format, ReadOptions};

/// Rows are decoded about this many bytes at a time, and at most this many at a time.
const BATCH_BYTES: u64 = 1 << 20;
const BATCH_ROWS: u64 = 1024;

/// Bytes that do not claim to be text, and take more than this for each row, are no puzzle.
const LARGEST_GRID_BYTES: i64 = 1 << 12;

/// The most bytes that a row may have in one leaf.
const VALUE_BYTES: usize = 1 << 31;

/// An open Parquet file.
#[derive(Clone)]
pub struct ParquetFile {
    reader: Arc<SerializedFileReader<File>>,
    leaves: Vec<ParquetLeaf>,
}

impl ParquetFile {
    /// Opens a file, and reads its footer.
    pub fn open(file: File, options: &ReadOptions) -> io::Result<(Self, Schema)> {
        let reader = Arc::new(guarded(|| SerializedFileReader::new(file))?);
        let metadata = reader.metadata().file_metadata();
        let leaves: Vec<_> =
            metadata.schema_descr().columns().iter().cloned().map(ParquetLeaf::new).collect();
        if leaves.len() > COLUMNS {
            return Err(invalid(format!("there are more columns than the limit of {COLUMNS}")));
        }

        let mut schema = Schema::new(Format::Parquet, options.plus_one);
        schema.metadata = metadata.key_value_metadata().cloned().unwrap_or_default();
        let mut unplaced = leaves.iter().enumerate();
        for field in metadata.schema().get_fields() {
            let (tree, paths) = Tree::new(field).ok_or_else(|| {
                invalid(format!("a column is nested deeper than the limit of {JSON_DEPTH} levels"))
            })?;
            let own = paths.into_iter().zip(&mut unplaced).map(|(name, (index, leaf))| Leaf {
                name,
                is_bulky: is_bulky(reader.metadata(), index),
                storage: Storage::Parquet(leaf.clone()),
            });
            schema.add(field.name().into(), own.collect(), Some(tree));
        }
        Ok((Self { reader: Arc::clone(&reader), leaves }, schema))
    }
}

fn is_bulky(metadata: &ParquetMetaData, leaf: usize) -> bool {
    let descriptor = metadata.file_metadata().schema_descr().column(leaf);
    let bytes_a_row =
        |group: &RowGroupMetaData| group.column(leaf).uncompressed_size() / group.num_rows().max(1);
    value::is_text(&descriptor)
        && value::meaning(&descriptor) == Meaning::Plain
        && metadata.row_groups().iter().any(|group| bytes_a_row(group) > LARGEST_GRID_BYTES)
}

impl TableFile for ParquetFile {
    fn row_count(&self) -> u64 {
        self.reader.metadata().file_metadata().num_rows().unsigned_abs()
    }

    fn rows(&self, wanted: &[bool]) -> io::Result<Box<dyn RowStream>> {
        Ok(Box::new(Rows {
            file: self.clone(),
            wanted: wanted.into(),
            decoders: Vec::new(),
            next_group: 0,
            left_in_group: 0,
            batch_rows: 0,
            left_in_batch: 0,
        }))
    }
}

struct Rows {
    file: ParquetFile,
    wanted: Vec<bool>,
    /// One for each wanted leaf of the current row group.
    decoders: Vec<Option<Box<dyn Decoder>>>,
    next_group: usize,
    left_in_group: u64,
    batch_rows: u64,
    left_in_batch: u64,
}

impl Rows {
    fn open_group(&mut self) -> Result<(), Fault> {
        let group = guarded(|| self.file.reader.get_row_group(self.next_group))?;
        let mut bytes = 0u64;
        self.decoders.clear();
        for (index, leaf) in self.file.leaves.iter().enumerate() {
            let open = || {
                let chunk = group.metadata().column(index);
                bytes = bytes.saturating_add(chunk.uncompressed_size().unsigned_abs());
                if chunk
                    .data_page_offset()
                    .min(chunk.compressed_size())
                    .min(chunk.dictionary_page_offset().unwrap_or(0))
                    < 0
                {
                    return Err(ParquetError::General("its pages are out of place".into()));
                }
                Ok(decoder(leaf.clone(), group.get_column_reader(index)?))
            };
            let decoder = self.wanted[index].then(|| guarded(open)).transpose();
            self.decoders.push(decoder.map_err(|error| fault(index, leaf, &error))?);
        }
        self.next_group += 1;
        self.left_in_group = group.metadata().num_rows().unsigned_abs();
        self.batch_rows =
            (BATCH_BYTES.saturating_mul(self.left_in_group) / bytes.max(1)).clamp(1, BATCH_ROWS);
        Ok(())
    }

    /// Decodes more rows, and says whether there were any.
    fn decode_batch(&mut self) -> Result<bool, Fault> {
        while self.left_in_group == 0 {
            if self.next_group == self.file.reader.num_row_groups() {
                return Ok(false);
            }
            self.open_group()?;
        }
        let rows = self.batch_rows.min(self.left_in_group);
        for (index, decoder) in self.decoders.iter_mut().enumerate() {
            if let Some(decoder) = decoder {
                guarded(|| decoder.decode(rows as usize))
                    .map_err(|error| fault(index, &self.file.leaves[index], &error))?;
            }
        }
        self.left_in_group -= rows;
        self.left_in_batch = rows;
        Ok(true)
    }
}

fn fault(index: usize, leaf: &ParquetLeaf, error: &io::Error) -> Fault {
    let column = excerpt(&leaf.descriptor.path().parts()[0]);
    Fault { error: invalid(format!("{error}, in the column {column}")), leaf: Some(index) }
}

impl RowStream for Rows {
    fn next_row(&mut self, out: &mut Vec<u8>) -> Result<bool, Fault> {
        if self.left_in_batch == 0 && !self.decode_batch()? {
            return Ok(false);
        }
        self.left_in_batch -= 1;
        for decoder in &mut self.decoders {
            match decoder {
                Some(decoder) => decoder.pack_row(out)?,
                None => Slot::NULL.push(out),
            }
        }
        Ok(true)
    }
}

/// A leaf's reader, whatever its physical type.
trait Decoder: Send {
    /// Decodes exactly this many rows, in place of those before.
    fn decode(&mut self, rows: usize) -> Result<(), ParquetError>;

    /// Appends the slot of the next decoded row.
    fn pack_row(&mut self, out: &mut Vec<u8>) -> io::Result<()>;
}

fn decoder(leaf: ParquetLeaf, reader: ColumnReader) -> Box<dyn Decoder> {
    match reader {
        ColumnReader::BoolColumnReader(reader) => Typed::boxed(leaf, reader),
        ColumnReader::Int32ColumnReader(reader) => Typed::boxed(leaf, reader),
        ColumnReader::Int64ColumnReader(reader) => Typed::boxed(leaf, reader),
        ColumnReader::Int96ColumnReader(reader) => Typed::boxed(leaf, reader),
        ColumnReader::FloatColumnReader(reader) => Typed::boxed(leaf, reader),
        ColumnReader::DoubleColumnReader(reader) => Typed::boxed(leaf, reader),
        ColumnReader::ByteArrayColumnReader(reader) => Typed::boxed(leaf, reader),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => Typed::boxed(leaf, reader),
    }
}

struct Typed<T: DataType> {
    leaf: ParquetLeaf,
    reader: ColumnReaderImpl<T>,
    /// The levels are empty if the leaf has none.
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: Vec<T::T>,
    next_level: usize,
    next_value: usize,
}

impl<T: DataType> Typed<T> {
    fn boxed(leaf: ParquetLeaf, reader: ColumnReaderImpl<T>) -> Box<dyn Decoder> {
        let definitions = Vec::new();
        let repetitions = Vec::new();
        let values = Vec::new();
        Box::new(Self {
            leaf,
            reader,
            definitions,
            repetitions,
            values,
            next_level: 0,
            next_value: 0,
        })
    }
}

impl<T: DataType> Decoder for Typed<T> {
    fn decode(&mut self, rows: usize) -> Result<(), ParquetError> {
        let Self { leaf, reader, definitions, repetitions, values, .. } = self;
        definitions.clear();
        repetitions.clear();
        values.clear();
        reader.read_records(rows, Some(definitions), Some(repetitions), values)?;

        // Packing, and writing the levels again, rely on these.
        let greatest = leaf.descriptor.max_def_level();
        let deepest = leaf.descriptor.max_rep_level();
        let levels = if greatest == 0 { values.len() } else { definitions.len() };
        let starts = if deepest == 0 {
            levels
        } else {
            repetitions.iter().filter(|&&level| level == 0).count()
        };
        let is_sound = starts == rows
            && repetitions.first().is_none_or(|&level| level == 0)
            && definitions.iter().all(|level| (0..=greatest).contains(level))
            && repetitions.iter().all(|level| (0..=deepest).contains(level));
        (self.next_level, self.next_value) = (0, 0);
        is_sound.then_some(()).ok_or_else(|| ParquetError::General("its rows do not add up".into()))
    }

    fn pack_row(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        let Self { leaf, definitions, repetitions, values, next_level, next_value, .. } = self;
        let greatest = leaf.descriptor.max_def_level();
        let mut next_entry = |level: usize| {
            let repetition = repetitions.get(level).map_or(0, |&level| level as u8);
            match definitions.get(level) {
                Some(&level) if level < greatest => {
                    Entry { definition: level as u8, repetition, value: &[] }
                }
                _ => {
                    *next_value += 1;
                    Entry {
                        definition: PRESENT,
                        repetition,
                        value: values[*next_value - 1].as_bytes(),
                    }
                }
            }
        };
        let first = *next_level;
        *next_level += 1;
        if leaf.is_flat {
            let entry = next_entry(first);
            slot::push(
                out,
                if entry.definition == PRESENT { Tag::Stored } else { Tag::Null },
                entry.value,
            );
            return Ok(());
        }
        *next_level += repetitions.iter().skip(first + 1).take_while(|&&level| level > 0).count();
        slot::push_with(out, Tag::Nested, |out| {
            let start = out.len();
            for level in first..*next_level {
                leaf.push_entry(out, next_entry(level));
                if out.len() - start > VALUE_BYTES {
                    out.truncate(start);
                    return Err(invalid("a row's list is longer than the limit of 2 GiB"));
                }
            }
            Ok(())
        })
    }
}
