//! `canon`, `scramble` and `split`.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use sudex::Labels;
use sudex::scramble::{Image, Scramble};
use sudex::split::Split;

use crate::error::Raise;
use crate::keywords::Keywords;
use crate::output::{Array, Causes, Grids, PuzzleArrays, Puzzles};
use crate::records::{Arguments, Records, check_len};
use crate::runner::{QUICK_RECORDS, Runner};

fn arrays<'py>(py: Python<'py>, len: usize, like: &Records<'_>) -> PyResult<PuzzleArrays<'py>> {
    PuzzleArrays::new(py, len, like.form, like.plus_one, like.variant)
}

#[pyfunction]
pub(crate) fn canon<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<Puzzles<'py>> {
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, records.len() <= 1);
    keywords.finish()?;

    let mut forms = arrays(py, records.len(), &records)?;
    let writer = forms.writer();
    let mut index = 0;
    runner.run(py, records.source(), |job| {
        sudex::canon::forms(job, |form| {
            match form {
                Some(form) => runner.require(writer.set(index, &form)),
                None => writer.set_invalid(index),
            }
            index += 1;
        })
    })?;
    Ok(forms.finish())
}

#[pyfunction]
pub(crate) fn scramble<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<(Puzzles<'py>, Option<Bound<'py, PyAny>>, Causes)> {
    let mut scramble = Scramble::default();
    scramble.copies = keywords.positive("copies")?.unwrap_or(scramble.copies);
    scramble.seed = keywords.number("seed")?.unwrap_or(scramble.seed);
    scramble.keep_original = keywords.flag("keep_original")?;
    let records = puzzles.records(&keywords.notation()?)?;
    let copies = scramble.copies;
    let len = records.len().saturating_mul(scramble.copies as usize);
    let runner = Runner::new(keywords.threads()?, len <= QUICK_RECORDS);
    keywords.finish()?;

    let mut puzzles = arrays(py, len, &records)?;
    let solutions = || Grids::new(py, len, records.form, records.plus_one);
    let mut solutions = records.has_solutions().then(solutions).transpose()?;
    let (writer, solution_writer) = (puzzles.writer(), solutions.as_mut().map(Grids::writer));
    let store = |Image { index, copy, puzzle, solution, .. }| {
        runner.require(writer.set(index * copies + copy, &puzzle));
        if let Some((writer, solution)) = solution_writer.as_ref().zip(solution) {
            writer.set(index * copies + copy, &solution);
        }
    };
    let (_, invalid) = runner.run(py, records.source(), |job| scramble.for_each(job, store))?;

    let mut causes = Causes::new();
    for (index, cause) in invalid {
        for place in index * copies..(index + 1) * copies {
            writer.set_invalid(place);
            causes.insert(place, cause.clone());
        }
    }
    Ok((puzzles.finish(), solutions.map(Grids::finish), causes))
}

/// The index of each record's part.
#[pyfunction]
pub(crate) fn split<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    shares: Vec<f64>,
    labels: Option<PyReadonlyArray1<'py, u32>>,
    keywords: Keywords<'py>,
) -> PyResult<Array<'py, u8>> {
    let records = puzzles.records(&keywords.notation()?)?;
    let labels = labels.as_ref().map(|labels| labels.as_slice()).transpose()?;
    check_len("labels", labels.map_or(records.len(), <[_]>::len), records.len())?;
    let mut split = Split::new(shares).map_err(Raise::raise)?;
    split.seed = keywords.seed()?;
    split.group_by = keywords.group_by()?;
    split.stratify = labels.map(Labels::Numbered);
    let runner = Runner::new(keywords.threads()?, false);
    keywords.finish()?;

    let (assignment, _) = runner.run(py, records.source_of_any_sizes(), |job| split.assign(job))?;
    Ok(assignment.parts.into_pyarray(py))
}
