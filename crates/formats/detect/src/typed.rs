//! Recognising a file of typed columns, and which of them hold the puzzles.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::sync::Arc;

use sudex_columnar::{ArrayOptions, Format as Typed, Table, TableFile, Tables, is_array_archive};
use sudex_corpus::error::Refusal;
use sudex_corpus::input::Input;
use sudex_corpus::limits::COLUMNS;
use sudex_corpus::names::{self, Role};
use sudex_corpus::syntax::Columns;
use sudex_corpus::typed::Schema;
use sudex_corpus::{Chunks, Column, Format, Hint, Layout, Partition, ReadError, ReadErrorKind};

use crate::layout::{self, ReadRequest};
use crate::source::{self, Source};

/// A longer text is no puzzle, and is left out of the rows that settle the layout.
const LONGEST_SAMPLED: usize = 1 << 14;

/// What a source turns out to be.
pub(crate) enum Sniffed {
    /// Its first bytes, and the rest.
    Text(Vec<u8>, Source),
    Columnar(File, Typed),
    /// A zip archive of anything but arrays.
    Archive(File),
}

/// `regular` is the source again, if that is a regular file. These formats are not read from front
/// to back, so any other source of them is first copied to a temporary file.
pub(crate) fn sniff(mut source: Source, regular: Option<&File>) -> io::Result<Sniffed> {
    let mut start = source::first_bytes(&mut source)?;
    if start == b"ARRO" {
        source.by_ref().take(3).read_to_end(&mut start)?;
    }
    let format = match &start[..] {
        b"PAR1" => Typed::Parquet,
        b"PK\x03\x04" => Typed::Npz,
        b"\x93NUM" => Typed::Npy,
        b"ARROW1\0" => Typed::Arrow,
        b"\xff\xff\xff\xff" => Typed::ArrowStream,
        b"FEA1" => {
            let cause = "the file is in version 1 of Feather: save it again in version 2";
            return Err(ReadErrorKind::Unsupported.because(cause).into());
        }
        _ => return Ok(Sniffed::Text(start, source)),
    };
    let file = match regular {
        Some(file) => file.try_clone()?,
        None => source::spooled(start.as_slice().chain(source))?,
    };
    if format == Typed::Npz && !is_array_archive(&file) {
        return Ok(Sniffed::Archive(file));
    }
    Ok(Sniffed::Columnar(file, format))
}

pub(crate) fn array_options(request: &ReadRequest) -> ArrayOptions {
    let chosen = match &request.options.column {
        Some(Column::Name(name)) => Some(name.clone()),
        _ => None,
    };
    ArrayOptions { chosen, plus_one: request.options.plus_one }
}

/// The chunks of a table of `size` bytes. Its layout is settled from the first rows, by the rules
/// for JSON objects.
pub(crate) fn open(
    name: &str,
    mut file: TableFile,
    size: u64,
    partitions: &[Partition],
    request: &ReadRequest,
) -> Result<Chunks, ReadError> {
    let failed = |error| ReadError::io(name, &error);
    if file.schema().names().len() > COLUMNS {
        return Err(ReadError::content(name, names::too_many_columns()));
    }
    add_partitions(&mut file, partitions);
    let schema = Schema::new(file.schema(), request.options.plus_one);
    let Start { tables, first, mut passed_over } = Start::of(&file).map_err(failed)?;

    let mut as_json = request.clone();
    as_json.options.format = Some(Format::Jsonl);
    let sample = Sample {
        schema: schema.clone(),
        tables,
        table: first.clone(),
        row: 0,
        line: Cursor::default(),
    };
    let found = layout::settle(&mut Input::new(Box::new(sample)), name, &as_json);
    if !request.options.plus_one
        && first.as_ref().is_some_and(|it| seems_plus_one(it, &schema, found.as_ref().ok()))
    {
        let cause = "the arrays seem to hold each digit plus one, and 1 for a blank";
        return Err(ReadError::content(
            name,
            ReadErrorKind::Options.because(cause).hinting(Hint::PlusOne),
        ));
    }
    let mut layout = found.map_err(|refusal| {
        passed_over.take().map_or_else(|| about_table(name, refusal, &file), failed)
    })?;
    // The column that cannot be decoded may be the one that really holds the puzzles.
    let is_certain = Role::of(&layout.columns()[layout.puzzle_column()]).is_certain();
    if let Some(fault) = passed_over.filter(|_| !is_certain) {
        return Err(failed(fault));
    }
    if first.is_none() && schema.shown().next().is_some() {
        layout.columns = columns_by_name(&schema);
    }
    layout.format = match file.schema().format() {
        Typed::Parquet => Format::Parquet,
        Typed::Arrow | Typed::ArrowStream => Format::Arrow,
        Typed::Npy => Format::Npy,
        Typed::Npz => Format::Npz,
    };
    layout.schema = Some(Arc::new(schema.for_columns(layout.columns())));
    Ok(Chunks::of_columns(layout, file, size))
}

/// A column that the file has itself wins over its path.
fn add_partitions(file: &mut TableFile, partitions: &[Partition]) {
    for Partition { name, value, is_number } in partitions {
        let number = value.as_ref().filter(|_| *is_number).and_then(|value| value.parse().ok());
        match number {
            _ if file.schema().names().any(|own| own == name) => {}
            Some(number) => file.add_number(name, number),
            None => file.add_text(name, value.as_deref()),
        }
    }
}

/// The first rows of a file, and the way to the rest.
struct Start {
    first: Option<Arc<Table>>,
    tables: Tables,
    /// The fault of any column that had to be left out.
    passed_over: Option<io::Error>,
}

impl Start {
    fn of(file: &TableFile) -> io::Result<Self> {
        let names: Vec<_> = file.schema().names().collect();
        let mut wanted = vec![true; names.len()];
        let mut passed_over = None;
        loop {
            let mut tables = file.tables(&wanted)?;
            let fault = match tables.next().transpose() {
                Ok(first) => return Ok(Self { first: first.map(Arc::new), tables, passed_over }),
                Err(fault) => fault,
            };
            match fault.column.filter(|&column| Role::of(names[column]) == Role::Unknown) {
                Some(column) => wanted[column] = false,
                None => return Err(fault.error),
            }
            passed_over = Some(fault.error);
        }
    }
}

/// The rows as JSON Lines, each made when it is read. They end at a fault, which the run then meets
/// again after the rows before it.
struct Sample {
    schema: Schema,
    tables: Tables,
    table: Option<Arc<Table>>,
    row: usize,
    line: Cursor<Vec<u8>>,
}

impl Read for Sample {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.table.as_ref().is_some_and(|table| self.row == table.row_count()) {
            self.table = self.tables.next().and_then(Result::ok).map(Arc::new);
            self.row = 0;
        }
        if self.line.fill_buf()?.is_empty()
            && let Some(table) = &self.table
        {
            let mut line = Vec::new();
            self.schema.write_json(&mut line, table, self.row, LONGEST_SAMPLED);
            line.push(b'\n');
            self.line = Cursor::new(line);
            self.row += 1;
        }
        self.line.read(buffer)
    }
}

/// Whether the first row's puzzle, or any of its lists if none was found, makes sense only as digits
/// plus one. Without the highest digit it would pass for a full grid that breaks the rules.
fn seems_plus_one(table: &Table, schema: &Schema, layout: Option<&Layout>) -> bool {
    let puzzle = layout.map(|layout| &layout.columns()[layout.puzzle_column()]);
    let is_shifted = |tokens: Vec<f64>| {
        let size = tokens.len().isqrt();
        let count = |wanted: usize| tokens.iter().filter(|&&token| token == wanted as f64).count();
        (1..=size + 1).map(count).sum::<usize>() == tokens.len()
            && ((size + 1..tokens.len()).contains(&count(1)) || count(size + 1) == size)
    };
    let suspects = schema.all_paths().filter(|(name, _)| puzzle.is_none_or(|it| it == name));
    suspects.filter_map(|(_, path)| table.datum(&path, 0)?.cells()).any(is_shifted)
}

/// The refusal of the sampled rows, without mention of the JSON that stood in for them.
fn about_table(name: &str, refusal: Refusal, file: &TableFile) -> ReadError {
    let error = ReadError::content(name, refusal);
    if error.kind() != ReadErrorKind::NoPuzzle {
        return error;
    }
    let columns: Vec<_> = file.schema().names().collect();
    let cause = match file.schema().format() {
        Typed::Npy => "no puzzle found: the array's first rows are not grids".into(),
        _ => format!("no puzzle found in a table with the columns {}", names::listed(&columns)),
    };
    ReadError::content(name, ReadErrorKind::NoPuzzle.because(cause))
}

/// With no rows to go by, the names decide.
fn columns_by_name(schema: &Schema) -> Columns {
    let names: Vec<_> = schema.shown().map(|(_, name)| name.clone()).collect();
    let role = |index: &usize| Role::of(&names[*index]);
    let puzzle = (0..names.len()).min_by_key(role).unwrap_or(0);
    let solution =
        (0..names.len()).find(|index| *index != puzzle && matches!(role(index), Role::Solution(_)));
    Columns { names, puzzle, solution, ..Columns::puzzle_only() }
}
