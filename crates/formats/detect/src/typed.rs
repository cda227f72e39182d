//! Recognising a file of typed columns, and which of them hold the puzzles.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use crate::layout::{self, ReadRequest};
use crate::source::{self, Source};
use sudex_corpus::columnar::scalar::{Scalar, is_cell_count};
use sudex_corpus::columnar::slot::slots;
use sudex_corpus::columnar::source::{Fault, TableFile};
use sudex_corpus::columnar::{Leaf, NUMPY_MAGIC, NumpyFile, Schema, is_numpy_archive};
use sudex_corpus::error::Refusal;
use sudex_corpus::input::Input;
use sudex_corpus::limits::PREFIX_BYTES;
use sudex_corpus::names::{self, Role};
use sudex_corpus::read::Columnar;
use sudex_corpus::syntax::Columns;
use sudex_corpus::{Chunks, Format, Hint, Layout, ReadError, ReadErrorKind};

/// A longer field is no puzzle, and is left out of the rows that settle the layout.
const LONGEST_SAMPLED: usize = 1 << 14;

/// What a source turns out to be.
pub(crate) enum Sniffed {
    /// Its first bytes, and the rest.
    Text(Vec<u8>, Source),
    Columnar(File, Format),
    /// A zip archive of anything but arrays.
    Archive(File),
}

/// `regular` is the source again, if that is a regular file. These formats are not read from front
/// to back, so any other source of them is first copied to a temporary file.
pub(crate) fn sniff(mut source: Source, regular: Option<&File>) -> io::Result<Sniffed> {
    let start = source::first_bytes(&mut source)?;
    let format = match &start[..] {
        b"PAR1" => Format::Parquet,
        b"PK\x03\x04" => Format::Npz,
        magic if magic == &NUMPY_MAGIC[..4] => Format::Npy,
        _ => return Ok(Sniffed::Text(start, source)),
    };
    let file = match regular {
        Some(file) => file.try_clone()?,
        None => {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut start.as_slice().chain(source), &mut file)?;
            file
        }
    };
    if format == Format::Npz && !is_numpy_archive(&file) {
        return Ok(Sniffed::Archive(file));
    }
    Ok(Sniffed::Columnar(file, format))
}

/// The layout is settled from the first rows, by the rules for JSON objects.
pub(crate) fn open(
    name: &str,
    file: File,
    format: Format,
    request: &ReadRequest,
) -> Result<Chunks, ReadError> {
    let failed = |error| ReadError::io(name, &error);
    let size = file.metadata().map_err(failed)?.len();
    let (file, schema) = open_file(file, format, request).map_err(failed)?;

    let (sample, mut fault) = sample(&*file, &schema).map_err(failed)?;
    let mut request = request.clone();
    request.options.format = Some(Format::Jsonl);
    let found = layout::settle(&mut Input::new(Box::new(Cursor::new(sample))), name, &request);
    if seems_plus_one(&*file, &schema, found.as_ref().ok()) {
        let refusal = ReadErrorKind::Options
            .because("the arrays seem to hold each digit plus one, and 1 for a blank");
        return Err(ReadError::content(name, refusal.hinting(Hint::PlusOne)));
    }
    let mut layout = found.map_err(|refusal| {
        fault.take().map_or_else(|| about_table(name, refusal, &schema), failed)
    })?;
    // The column that cannot be decoded may be the one that really holds the puzzles.
    if let Some(fault) =
        fault.filter(|_| !Role::of(&layout.columns.names[layout.columns.puzzle]).is_certain())
    {
        return Err(failed(fault));
    }
    if file.row_count() == 0 && !schema.columns.is_empty() {
        layout.columns = columns_by_name(&schema);
    }
    let columnar = Columnar::new(file, &schema, size);
    layout.format = format;
    layout.schema = Some(Arc::new(schema));
    Ok(Chunks::of_columns(layout, columnar))
}

fn open_file(
    file: File,
    format: Format,
    request: &ReadRequest,
) -> io::Result<(Box<dyn TableFile>, Schema)> {
    match format {
        #[cfg(feature = "parquet")]
        Format::Parquet => {
            let (file, schema) = sudex_corpus::columnar::ParquetFile::open(file, &request.options)?;
            Ok((Box::new(file), schema))
        }
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "reading Parquet needs the `parquet` feature",
        )),
        _ => {
            let (file, schema) = NumpyFile::open(file, format, &request.options)?;
            Ok((Box::new(file), schema))
        }
    }
}

/// The first rows as JSON Lines, and the fault of any column that had to be left out of them.
fn sample(file: &dyn TableFile, schema: &Schema) -> io::Result<(Vec<u8>, Option<io::Error>)> {
    let mut wanted: Vec<_> = schema.leaves.iter().map(|leaf| !leaf.is_bulky).collect();
    let mut stream = file.rows(&wanted)?;
    let mut passed_over = None;
    let mut sample = Vec::new();
    let mut row = Vec::new();
    let mut packed_bytes = 0;
    while sample.len().max(packed_bytes / 16) < PREFIX_BYTES {
        row.clear();
        match stream.next_row(&mut row) {
            Ok(true) => {
                schema.write_json(&mut sample, &row, LONGEST_SAMPLED);
                sample.push(b'\n');
                packed_bytes += row.len();
            }
            Ok(false) => break,
            // The run meets the fault again, after the rows before it.
            Err(_) if !sample.is_empty() => break,
            Err(Fault { error, leaf: Some(leaf) })
                if Role::of(&schema.leaves[leaf].name) == Role::Unknown =>
            {
                (wanted[leaf], passed_over) = (false, Some(error));
                stream = file.rows(&wanted)?;
            }
            Err(fault) => return Err(fault.error),
        }
    }
    Ok((sample, passed_over))
}

/// Whether the first row's puzzle, or any of its lists if none was found, makes sense only as digits
/// plus one. Without the highest digit it would pass for a full grid that breaks the rules.
fn seems_plus_one(file: &dyn TableFile, schema: &Schema, layout: Option<&Layout>) -> bool {
    let puzzle = layout.map(|layout| &layout.columns.names[layout.columns.puzzle]);
    let is_suspect = |leaf: &Leaf| leaf.is_list() && puzzle.is_none_or(|name| *name == leaf.name);
    let is_shifted = |values: Vec<Scalar>| {
        let size = values.len().isqrt();
        let tokens = values.iter().map(Scalar::number);
        let count = |wanted: usize| tokens.clone().filter(|&token| token == wanted as f64).count();
        is_cell_count(values.len())
            && (1..=size + 1).map(count).sum::<usize>() == values.len()
            && ((size + 1..values.len()).contains(&count(1)) || count(size + 1) == size)
    };
    let (wanted, mut row): (Vec<_>, _) =
        (schema.leaves.iter().map(is_suspect).collect(), Vec::new());
    !schema.plus_one
        && file.rows(&wanted).is_ok_and(|mut rows| rows.next_row(&mut row).is_ok())
        && schema
            .leaves
            .iter()
            .zip(slots(&row))
            .any(|(leaf, slot)| is_shifted(schema.values(leaf, slot)))
}

/// The refusal of the sampled rows, without mention of the JSON that stood in for them.
fn about_table(name: &str, refusal: Refusal, schema: &Schema) -> ReadError {
    let error = ReadError::content(name, refusal);
    if error.kind() != ReadErrorKind::NoPuzzle {
        return error;
    }
    let columns: Vec<_> = schema.columns.iter().map(|column| &column.name).collect();
    let cause = match schema.format {
        Format::Npy => "no puzzle found: the array's first rows are not grids".into(),
        _ => format!("no puzzle found in a table with the columns {}", names::listed(&columns)),
    };
    ReadError::content(name, ReadErrorKind::NoPuzzle.because(cause))
}

/// With no rows to go by, the names decide.
fn columns_by_name(schema: &Schema) -> Columns {
    let names = names::distinct(schema.columns.iter().map(|column| column.name.clone()).collect());
    let role = |index: &usize| Role::of(&names[*index]);
    let puzzle = (0..names.len()).min_by_key(role).unwrap_or(0);
    let solution =
        (0..names.len()).find(|index| *index != puzzle && matches!(role(index), Role::Solution(_)));
    Columns { names, puzzle, solution, ..Columns::puzzle_only() }
}
