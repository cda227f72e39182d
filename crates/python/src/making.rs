//! `reduce`, `convert` and `sheet`.

use std::io::Write;
use std::path::PathBuf;

use pyo3::prelude::*;
use sudex::convert::{Convert, ConvertError, Product};
use sudex::corpus::{FileRole, Output, check_files};
use sudex::draw::SheetFormat;
use sudex::job::{Sink, Source};
use sudex::reduce::Reduce;

use crate::error::{Raise, file_error, value_error, warn};
use crate::keywords::Keywords;
use crate::output::{Causes, Grids, PuzzleArrays, Puzzles};
use crate::rate::rating;
use crate::records::Arguments;
use crate::runner::Runner;

#[pyfunction]
pub(crate) fn reduce<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<(Puzzles<'py>, Bound<'py, PyAny>, Causes)> {
    let mut reduce = Reduce::default();
    reduce.seed = keywords.seed()?;
    reduce.budget = keywords.budget("budget")?.unwrap_or_default();
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, records.len() <= 1);
    keywords.finish()?;

    let (len, form, plus_one) = (records.len(), records.form, records.plus_one);
    let mut reduced = PuzzleArrays::new(py, len, form, plus_one, records.variant)?;
    let mut solutions = Grids::new(py, len, form, plus_one)?;
    let writer = reduced.writer();
    let solution_writer = solutions.writer();
    let mut causes = Causes::new();
    let mut index = 0;
    let (_, invalid) = runner.run(py, records.source(), |job| {
        reduce.run(job, |reduction| {
            match reduction {
                Ok((puzzle, solution)) => {
                    runner.require(writer.set(index, &puzzle));
                    solution_writer.set(index, &solution);
                }
                Err(word) => {
                    writer.set_invalid(index);
                    causes.insert(index, word.into());
                }
            }
            index += 1;
        })
    })?;
    causes.extend(invalid);
    Ok((reduced.finish(), solutions.finish(), causes))
}

/// Returns the number of puzzles that were written.
#[pyfunction]
pub(crate) fn convert(
    py: Python<'_>,
    sources: Vec<PathBuf>,
    path: PathBuf,
    keywords: Keywords<'_>,
) -> PyResult<u64> {
    let mut convert = Convert::default();
    convert.clues = keywords.range("clues")?;
    if let Some(range) = keywords.range("rating")? {
        convert.rating = Some(rating(*range.start())?..=rating(*range.end())?);
    }
    let product = match keywords.parsed("to")? {
        None => Product::named_by(&path).map_err(Raise::raise)?,
        to => Product::Records(to),
    };
    let options = keywords.notation()?;
    let runner = Runner::new(keywords.threads()?, false);
    keywords.finish()?;

    let role = if let Product::Sheet(_) = product { FileRole::Report } else { FileRole::Result };
    let inputs = sources.iter().map(|source| (source.as_path(), FileRole::Input));
    let replaces_input =
        check_files(inputs.chain([(path.as_path(), role)])).map_err(value_error)?;
    let failed = |error: std::io::Error| {
        file_error(Some(error.kind()), format_args!("{}: {error}", path.display()))
    };
    let source = Source::files(&sources, &options);
    let (summary, causes) = match product {
        Product::Records(format) => {
            let sink = Sink::file(&path).map_err(Raise::raise)?;
            let sink = sink.with_format(format).replacing_input(replaces_input);
            runner.run(py, source, |job| convert.run(job.with_sink(sink)))?
        }
        Product::Sheet(format) => {
            let mut output = Output::create(&path).map_err(failed)?;
            let ((sheet, summary), causes) =
                runner.run(py, source, |job| convert.draw(job, format))?;
            output.write_all(sheet.as_bytes()).and_then(|()| output.commit()).map_err(failed)?;
            (summary, causes)
        }
    };
    if let Some((index, cause)) = causes.first_key_value() {
        warn(
            py,
            format_args!("{} of the records are invalid; at index {index}, {cause}", causes.len()),
        )?;
    }
    Ok(summary.own.kept)
}

#[pyfunction]
pub(crate) fn sheet(
    py: Python<'_>,
    puzzles: Arguments<'_>,
    keywords: Keywords<'_>,
) -> PyResult<String> {
    let format = match keywords.take::<String>("to", "a string")?.as_deref() {
        None | Some("html") => SheetFormat::Html,
        Some("svg") => SheetFormat::Svg,
        Some(other) => {
            return Err(value_error(format_args!("to must be html or svg, not {other:?}")));
        }
    };
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, false);
    keywords.finish()?;

    if let Some((index, cause)) = records.first_invalid() {
        return Err(value_error(format_args!("the puzzle at index {index} is invalid: {cause}")));
    }
    let source = records.source_of_any_sizes();
    Ok(runner.run(py, source, |job| Convert::default().draw(job, format))?.0.0)
}

impl Raise for ConvertError {
    fn raise(self) -> PyErr {
        match self {
            Self::Job(error) => error.raise(),
            _ => value_error(self),
        }
    }
}
