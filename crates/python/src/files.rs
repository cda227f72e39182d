//! `read` and `write`.

use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use sudex::board::{BoxSize, Monitor, Puzzle, Variant};
use sudex::corpus::{
    AddedColumn, Column, ColumnKind, OutputFormat, Record, StoredSolution, Value, WriteError,
    WriteOptions,
};
use sudex::job::{self, Block, Contents, Page, Reads, Sink, Source};
use sudex::{Labels, variants};

use crate::column::{Borrowed, Field};
use crate::error::{Raise, cause, file_error, value_error, warn};
use crate::keywords::Keywords;
use crate::members::Members;
use crate::output::{Array, Causes, INVALID, Texts, givens};
use crate::records::{Arguments, check_len};
use crate::runner::Runner;

const MOST_WARNINGS: usize = 10;

/// What all the records in one array must have in common.
type SharedShape = (Variant, Option<BoxSize>);

/// Consecutive records, as columns. An array that no record has needed is empty.
#[derive(Default)]
struct Loaded {
    size: Option<usize>,
    rules: Option<SharedShape>,
    puzzles: Vec<u8>,
    solutions: Vec<u8>,
    regions: Vec<u8>,
    texts: Texts,
    kept: Vec<Vec<String>>,
    members: Members,
    causes: Causes,
    warnings: Vec<String>,
}

#[derive(IntoPyObject)]
pub(crate) struct Read<'py> {
    size: usize,
    variant: &'static str,
    boxes: Option<(usize, usize)>,
    puzzles: Array<'py, u8>,
    solutions: Array<'py, u8>,
    regions: Array<'py, u8>,
    texts: Texts,
    kept: Vec<Vec<String>>,
    /// Unless some columns were named, the name of each other one and its values as JSON.
    members: Vec<(String, String)>,
    causes: Causes,
}

#[pyfunction]
pub(crate) fn read<'py>(
    py: Python<'py>,
    paths: Vec<PathBuf>,
    keep: Option<Vec<String>>,
    keywords: Keywords<'py>,
) -> PyResult<Read<'py>> {
    let mut options = keywords.notation()?;
    options.format = keywords.parsed("format")?;
    options.encoding = keywords.parsed("encoding")?;
    options.column = keywords.parsed("column")?;
    let runner = Runner::new(keywords.threads()?, false);
    keywords.finish()?;

    let keeps_all = keep.is_none();
    let keep: Vec<_> =
        keep.into_iter().flatten().map(|name| Labels::Column(Column::Name(name))).collect();
    let mut all = Loaded { kept: vec![Vec::new(); keep.len()], ..Loaded::default() };
    let worker = |block: &Block<'_>, _: &mut Page<'_>, _: &dyn Monitor| {
        let mut loaded = Loaded::of(block, &keep)?;
        if keeps_all {
            block.batch().records().for_each(|record| loaded.members.push(&record));
        }
        PyResult::Ok(loaded)
    };
    runner.run(py, Source::files(paths, &options), |job| {
        job.reading(if keeps_all { Reads::Everything } else { Reads::Fields }).run(
            &Contents::records(),
            || worker,
            |more, _| Ok::<_, Failure>(all.append(more?)?),
        )
    })?;

    all.warnings.iter().take(MOST_WARNINGS).try_for_each(|warning| warn(py, warning))?;
    let (variant, boxes) = all.rules.unwrap_or((options.variant, options.boxes));
    all.pad();
    Ok(Read {
        size: all.size.or(boxes.map(BoxSize::size)).unwrap_or(9),
        variant: variant.name(),
        boxes: boxes.map(|boxes| (boxes.rows(), boxes.columns())),
        puzzles: all.puzzles.into_pyarray(py),
        solutions: all.solutions.into_pyarray(py),
        regions: all.regions.into_pyarray(py),
        texts: all.texts,
        kept: all.kept,
        members: all.members.into_arrays(),
        causes: all.causes,
    })
}

impl Loaded {
    fn of(block: &Block<'_>, keep: &[Labels<'_>]) -> PyResult<Self> {
        let kept = keep.iter().map(|labels| labels.of_block(block).map_err(value_error));
        let warnings = block.batch().warnings().iter().map(ToString::to_string).collect();
        let mut contents =
            Self { kept: kept.collect::<PyResult<_>>()?, warnings, ..Self::default() };
        block.records().try_for_each(|(index, record)| contents.push(index, &record))?;
        Ok(contents)
    }

    fn push(&mut self, index: u64, record: &Record<'_>) -> PyResult<()> {
        let layout = record.layout();
        let start = self.puzzles.len();
        let end = start + layout.size().pow(2);
        agree(&mut self.size, Some(layout.size()))?;
        match record.puzzle() {
            Ok(puzzle) if states_own_rules(record, puzzle) => {
                self.puzzles.extend_from_slice(puzzle.givens().cells());
                self.texts.extend(variants::to_iss(puzzle).map(|text| (index, text)));
            }
            Ok(puzzle) => {
                let shape = puzzle.shape();
                agree(&mut self.rules, Some((shape.variant(), shape.boxes())))?;
                self.puzzles.extend_from_slice(givens(puzzle)?.cells());
                place(&mut self.regions, start, shape.regions().unwrap_or_default());
            }
            Err(damage) => {
                self.puzzles.resize(end, INVALID);
                self.causes.insert(
                    index,
                    format!("{}:{}: {}", layout.name(), record.line(), cause(damage)),
                );
            }
        }
        match record.solution() {
            StoredSolution::Grid(grid) => place(&mut self.solutions, start, grid.cells()),
            StoredSolution::Malformed => {
                place(&mut self.solutions, start, &vec![INVALID; end - start]);
            }
            StoredSolution::Absent => {}
        }
        Ok(())
    }

    fn append(&mut self, mut more: Self) -> PyResult<()> {
        agree(&mut self.size, more.size)?;
        agree(&mut self.rules, more.rules)?;
        place(&mut self.solutions, self.puzzles.len(), &more.solutions);
        place(&mut self.regions, self.puzzles.len(), &more.regions);
        self.puzzles.append(&mut more.puzzles);
        self.kept.iter_mut().zip(more.kept).for_each(|(column, more)| column.extend(more));
        self.texts.extend(more.texts);
        self.members.append(more.members);
        self.causes.extend(more.causes);
        self.warnings.extend(more.warnings);
        Ok(())
    }

    /// Gives the arrays that are in use a grid for every record.
    fn pad(&mut self) {
        for array in [&mut self.solutions, &mut self.regions] {
            array.resize(if array.is_empty() { 0 } else { self.puzzles.len() }, 0);
        }
    }
}

/// Whether a record's rules are its own, so that no keyword for the whole batch could state them.
fn states_own_rules(record: &Record<'_>, puzzle: &Puzzle) -> bool {
    let text = || record.field(record.layout().puzzle_column()).unwrap_or_default();
    puzzle.shape().has_constraints()
        || (puzzle.as_classic().is_none() && variants::recognises(text().as_bytes()))
}

/// Puts any cells at `start`, after zeros for the records that had none.
fn place(array: &mut Vec<u8>, start: usize, cells: &[u8]) {
    if !cells.is_empty() {
        array.resize(start, 0);
        array.extend_from_slice(cells);
    }
}

fn agree<T: PartialEq + Copy>(known: &mut Option<T>, new: Option<T>) -> PyResult<()> {
    match new {
        Some(new) if *known.get_or_insert(new) != new => {
            Err(value_error("puzzles of different sizes or rules do not fit one array"))
        }
        _ => Ok(()),
    }
}

/// An error of the job, or of what is done with its records.
struct Failure(PyErr);

impl From<job::Error> for Failure {
    fn from(error: job::Error) -> Self {
        Self(error.raise())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl Raise for Failure {
    fn raise(self) -> PyErr {
        self.0
    }
}

#[pyfunction]
pub(crate) fn write<'py>(
    py: Python<'py>,
    path: PathBuf,
    puzzles: Arguments<'py>,
    columns: Vec<(String, String, Borrowed<'py>)>,
    keywords: Keywords<'py>,
) -> PyResult<()> {
    let notation = keywords.notation()?;
    let records = puzzles.records(&notation)?;
    let format = match keywords.parsed::<OutputFormat>("to")? {
        None => OutputFormat::named_by(&path).map_err(Raise::raise)?,
        format => format,
    };
    let mut options = WriteOptions::default();
    options.plus_one = keywords.flag("write_plus_one")?;
    let runner = Runner::new(keywords.threads()?, false);
    keywords.finish()?;

    let values = columns.iter().map(|(.., it)| it.column(false)).collect::<PyResult<Vec<_>>>()?;
    let kind = |((_, kind, _), values): (&(_, String, _), &crate::column::Column<'_>)| {
        let has_gap = || (0..values.len()).any(|index| matches!(values.get(index), Field::Missing));
        match kind.as_str() {
            "bool" => ColumnKind::Bool,
            // NumPy has no missing integer.
            "int" if format != Some(OutputFormat::Npz) || !has_gap() => ColumnKind::Number,
            "int" | "float" => ColumnKind::Decimal,
            "str" => ColumnKind::Text,
            _ => ColumnKind::Json,
        }
    };
    let kinds: Vec<_> = columns.iter().zip(&values).map(kind).collect();
    let table = columns.iter().zip(&kinds).map(|((name, ..), &kind)| AddedColumn::new(name, kind));
    let table = Contents::results(table);
    let columns = values;
    columns.iter().try_for_each(|it| check_len("values in a column", it.len(), records.len()))?;
    let worker = |block: &Block<'_>, page: &mut Page<'_>, _: &dyn Monitor| {
        let Some(rows) = page.rows() else { return };
        for (index, record) in block.records() {
            let values = columns.iter().zip(&kinds).map(|(column, kind)| {
                let Field::Text(text) = column.get(index as usize) else { return Value::Null };
                let value = if *kind == ColumnKind::Text { Value::Text } else { Value::Json };
                str::from_utf8(text).map_or(Value::Null, value)
            });
            rows.record(&record, &values.collect::<Vec<_>>());
        }
    };
    let failed = |error: WriteError| {
        file_error(error.io_kind(), format_args!("{}: {error}", path.display()))
    };
    let sink = Sink::file(&path).map_err(failed)?.with_format(format).with_options(options);
    runner.run(py, records.source().with_rules(notation.variant, notation.boxes), |job| {
        job.with_sink(sink).run(&table, || worker, |(), _| Ok::<_, job::Error>(()))
    })?;
    Ok(())
}
