//! Writing arrays. A header states the number of rows and the width of text, so the columns wait in
//! a temporary file until the last row has come.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_cast::cast;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{DataType, Field, FieldRef};
use npyz::{DType, WriteOptions, WriterBuilder};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::dtype::{Dtype, NOT_A_TIME};
use crate::build::Piece;
use crate::merge::{cast_exactly, conformed, merged};
use crate::note::Note;
use crate::plan::axes_of;
use crate::{Datum, Error, Format, Plan, Section};

pub(crate) struct NumpyWriter {
    spool: Arc<File>,
    spooled: u64,
    /// For each column, its arrays so far.
    columns: Vec<Vec<Spooled>>,
    rows: u64,
}

/// An array in the spool, and the field that it was made for.
struct Spooled {
    field: FieldRef,
    data_type: DataType,
    bytes: Range<u64>,
}

impl NumpyWriter {
    pub(crate) fn new(columns: usize) -> io::Result<Self> {
        let columns = (0..columns).map(|_| Vec::new()).collect();
        Ok(Self { spool: tempfile::tempfile()?.into(), spooled: 0, columns, rows: 0 })
    }

    pub(crate) fn write(&mut self, plan: &Plan, piece: &Piece) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for ((array, field), column) in piece.iter().zip(&plan.fields).zip(&mut self.columns) {
            let start = self.spooled + bytes.len() as u64;
            let batch = RecordBatch::try_from_iter([("", Arc::clone(array))])?;
            StreamWriter::try_new(&mut bytes, batch.schema_ref())?.write(&batch)?;
            column.push(Spooled {
                field: Arc::clone(field),
                data_type: array.data_type().clone(),
                bytes: start..self.spooled + bytes.len() as u64,
            });
        }
        self.spooled += bytes.len() as u64;
        self.rows += piece[0].len() as u64;
        Ok(self.spool.write_all(&bytes)?)
    }

    /// Writes an archive with an array for each column, or one array in which they are stacked.
    pub(crate) fn finish(
        self,
        format: Format,
        fields: Vec<Field>,
        sink: &mut dyn Write,
    ) -> Result<(), Error> {
        let columns = fields.into_iter().zip(&self.columns);
        let columns = columns.map(|(field, arrays)| Column::new(field, arrays, &self.spool));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        if format == Format::Npy {
            return self.write_array(&columns, sink);
        }
        let mut archive = ZipWriter::new_stream(BufWriter::new(sink));
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::STORE)
            .large_file(true);
        for stack in columns.chunk_by(Column::stacks_with) {
            let field = &stack[0].field;
            let name = Note::Stack.of(field).filter(|_| stack.len() > 1).unwrap_or(field.name());
            let name = format!("{}.npy", name.replace(['/', '\\'], "_"));
            archive.start_file(name, options).map_err(io::Error::from)?;
            self.write_array(stack, &mut archive)?;
        }
        Ok(archive.finish().map_err(io::Error::from)?.flush()?)
    }

    fn write_array(&self, stack: &[Column], sink: &mut dyn Write) -> Result<(), Error> {
        let first = &stack[0];
        let mut shape = vec![self.rows];
        shape.extend((stack.len() > 1).then_some(stack.len() as u64));
        shape.extend(&first.shape);
        let header =
            WriteOptions::new_header_only().dtype(DType::Plain(first.dtype.spelling.clone()));
        sink.write_all(&header.shape(&shape).writer(Vec::new()).write_header_only()?)?;
        for index in 0..first.arrays.len() {
            let parts = stack.iter().map(|column| column.encode(index));
            let parts = parts.collect::<Result<Vec<_>, _>>()?;
            let bytes = match &parts[..] {
                [only] => only,
                _ => &interleaved(&parts, first.row_bytes()),
            };
            sink.write_all(bytes)?;
        }
        Ok(())
    }
}

fn interleaved(parts: &[Vec<u8>], row_bytes: usize) -> Vec<u8> {
    let starts = (0..parts[0].len()).step_by(row_bytes);
    let rows = starts.flat_map(|start| parts.iter().map(move |part| &part[start..][..row_bytes]));
    rows.collect::<Vec<_>>().concat()
}

/// A column, with the type and shape that hold all of it.
struct Column<'a> {
    field: Field,
    arrays: &'a [Spooled],
    spool: &'a Arc<File>,
    dtype: Dtype,
    shape: Vec<u64>,
}

impl<'a> Column<'a> {
    fn new(mut field: Field, arrays: &'a [Spooled], spool: &'a Arc<File>) -> Result<Self, Error> {
        for array in arrays {
            if array.data_type != *field.data_type() && array.data_type != DataType::Null {
                field = merged(
                    &field,
                    &Field::clone(&array.field).with_data_type(array.data_type.clone()),
                )?;
            }
        }
        let axes: Vec<_> = axes_of(field.data_type()).0.iter().map(|&len| len as u64).collect();
        let lengths = Note::Shape.of(&field).unwrap_or_default().split(',');
        let noted: Vec<u64> = lengths.filter_map(|len| len.parse().ok()).collect();
        let shape = if noted.iter().filter(|&&len| len != 1).eq(&axes) { noted } else { axes };
        let mut column = Self { field, arrays, spool, dtype: Dtype::native("U1"), shape };
        column.dtype = column.settle_dtype()?;
        Ok(column)
    }

    fn stacks_with(&self, next: &Self) -> bool {
        let traits = |it: &'_ Self| (it.dtype.clone(), it.shape.clone());
        Note::Stack.is_on(&self.field)
            && Note::Stack.of(&self.field) == Note::Stack.of(&next.field)
            && traits(self) == traits(next)
    }

    fn row_bytes(&self) -> usize {
        self.shape.iter().product::<u64>() as usize * self.dtype.size
    }

    /// As in pandas, whole numbers become floats if one is missing. Whatever NumPy has no type for
    /// becomes text.
    fn settle_dtype(&self) -> Result<Dtype, Error> {
        let item = match axes_of(self.field.data_type()).1 {
            DataType::Dictionary(_, values) => values,
            item => item,
        };
        let noted = Note::Dtype.of(&self.field).and_then(|it| Dtype::new(it.parse().ok()?));
        let noted = noted.filter(|it| it.data_type() == *item && !item.is_temporal());
        let own = noted.clone().or_else(|| Dtype::of(item)).filter(|own| !own.is_text());
        if let Some(own) = own {
            let is_whole = item.is_integer() || *item == DataType::Boolean;
            if !is_whole || self.all(|array| !lacks_a_value(array))? {
                return Ok(own);
            }
            if self.all(|array| cast_exactly(&items_of(array), &DataType::Float64).is_some())? {
                return Ok(Dtype::native("f8"));
            }
        }
        let is_bytes = noted.is_some() && *item == DataType::Binary;
        let mut width = noted.map_or(1, |it| it.spelling.size_field() as usize);
        self.all(|array| {
            let items = items_of(array);
            for item in self.data(&items) {
                let len = if is_bytes {
                    item.bytes().map_or(0, <[u8]>::len)
                } else {
                    item.text().chars().count()
                };
                width = width.max(len);
            }
            true
        })?;
        Ok(Dtype::native(&format!("{}{width}", if is_bytes { 'S' } else { 'U' })))
    }

    fn all(&self, mut holds: impl FnMut(&ArrayRef) -> bool) -> Result<bool, Error> {
        for index in 0..self.arrays.len() {
            if !holds(&self.load(index)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn load(&self, index: usize) -> Result<ArrayRef, Error> {
        let Spooled { field, bytes, .. } = &self.arrays[index];
        let stream = Section::new(self.spool, bytes.start).take(bytes.end - bytes.start);
        let batch = StreamReader::try_new_buffered(stream, None)?.next();
        let batch = batch.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))??;
        conformed(batch.column(0), field, &self.field)
    }

    fn data<'b>(&'b self, array: &'b ArrayRef) -> impl Iterator<Item = Datum<'b>> {
        (0..array.len()).map(move |row| Datum { field: &self.field, array, row })
    }

    /// The bytes of one of the column's arrays. A list that is missing is all zeros.
    fn encode(&self, index: usize) -> Result<Vec<u8>, Error> {
        let array = self.load(index)?;
        let mut bytes = self.encode_items(&items_of(&array))?;
        self.dtype.swap_if_foreign(&mut bytes);
        if array.data_type().is_nested() && array.null_count() > 0 {
            let rows = bytes.chunks_exact_mut(self.row_bytes().max(1)).enumerate();
            rows.filter(|(row, _)| array.is_null(*row)).for_each(|(_, bytes)| bytes.fill(0));
        }
        Ok(bytes)
    }

    fn encode_items(&self, items: &ArrayRef) -> Result<Vec<u8>, Error> {
        let size = self.dtype.size;
        let mut bytes = vec![0; items.len() * size];
        let places = bytes.chunks_exact_mut(size);
        match self.dtype.data_type() {
            DataType::Utf8 => {
                for (place, item) in places.zip(self.data(items)) {
                    for (code, character) in place.chunks_exact_mut(4).zip(item.text().chars()) {
                        code.copy_from_slice(&u32::from(character).to_ne_bytes());
                    }
                }
            }
            DataType::Binary | DataType::FixedSizeBinary(_) => {
                for (place, item) in places.zip(self.data(items)) {
                    let own = item.bytes().unwrap_or_default();
                    place[..own.len()].copy_from_slice(own);
                }
            }
            time if time.is_temporal() => {
                let counts = cast(items, &DataType::Int64)?;
                for (place, count) in places.zip(counts.as_primitive::<Int64Type>()) {
                    place.copy_from_slice(&count.unwrap_or(NOT_A_TIME).to_ne_bytes());
                }
            }
            number => {
                let stored = if number == DataType::Boolean { DataType::UInt8 } else { number };
                let data = cast(items, &stored)?.to_data();
                bytes.copy_from_slice(
                    &data.buffers()[0][data.offset() * size..][..items.len() * size],
                );
                if data.null_count() > 0 && stored.is_floating() {
                    let nan =
                        cast(&arrow_array::Float64Array::from(vec![f64::NAN]), &stored)?.to_data();
                    let places = bytes.chunks_exact_mut(size).enumerate();
                    for (_, place) in places.filter(|(row, _)| data.is_null(*row)) {
                        place.copy_from_slice(&nan.buffers()[0][..size]);
                    }
                }
            }
        }
        Ok(bytes)
    }
}

/// The values inside any lists of fixed length.
fn items_of(array: &ArrayRef) -> ArrayRef {
    array.as_fixed_size_list_opt().map_or_else(|| Arc::clone(array), |list| items_of(list.values()))
}

/// Whether a value is missing, other than as part of a row whose whole list is.
fn lacks_a_value(array: &ArrayRef) -> bool {
    let items = items_of(array);
    let is_list = array.as_fixed_size_list_opt().is_some();
    let is_excused = |item: usize| is_list && array.is_null(item / (items.len() / array.len()));
    items.null_count() > 0 && (0..items.len()).any(|item| items.is_null(item) && !is_excused(item))
}
