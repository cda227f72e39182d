//! Grids for people: as strings, and as pictures.

use pyo3::prelude::*;
use pyo3::types::PyList;
use sudex::board::Puzzle;
use sudex::corpus::{
    Layout, OutputFormat, StoredSolution, Symbols, WriteError, WriteOptions, Writer,
};
use sudex::draw;

use crate::error::{Raise, cause, value_error};
use crate::keywords::Keywords;
use crate::records::Arguments;

#[pyfunction]
pub(crate) fn to_strings<'py>(
    py: Python<'py>,
    grids: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<Bound<'py, PyList>> {
    let notation = keywords.notation()?;
    let blank = keywords.take::<char>("blank", "one character")?.filter(|&blank| blank != '.');
    let records = grids.records(&notation)?;
    let symbols = notation.symbols.unwrap_or(Symbols::usual(records.form.size));
    keywords.threads()?;
    keywords.finish()?;

    let strings = PyList::empty(py);
    for index in 0..records.len() {
        let text = records.puzzle(index).ok().map(|puzzle| symbols.puzzle_text(&puzzle));
        strings.append(text.map(|text| match blank {
            Some(blank) => text.replace('.', blank.encode_utf8(&mut [0; 4])),
            None => text,
        }))?;
        py.check_signals()?;
    }
    Ok(strings)
}

/// The givens, the same with the solution in their blanks, and drawings in SVG and in text.
type Picture = (Vec<u8>, Vec<u8>, String, String);

/// The picture of a batch of one.
#[pyfunction]
pub(crate) fn picture(grid: Arguments<'_>, keywords: Keywords<'_>) -> PyResult<Picture> {
    let records = grid.records(&keywords.notation()?)?;
    keywords.finish()?;

    let puzzle = records.puzzle(0).map_err(|damage| value_error(cause(&damage)))?;
    let givens = puzzle.givens().cells();
    let mut filled = puzzle.clone();
    match records.solution(0) {
        StoredSolution::Grid(solution) => (0..givens.len())
            .filter(|&cell| givens[cell] == 0)
            .for_each(|cell| filled.set(cell, solution.cells()[cell])),
        StoredSolution::Absent => {}
        StoredSolution::Malformed => return Err(value_error("the solution is not such a grid")),
    }
    let svg = draw::Picture::new(&puzzle, Some(filled.givens())).to_svg();
    let text = drawing(&filled).map_err(Raise::raise)?;
    Ok((givens.into(), filled.givens().cells().into(), svg, text))
}

fn drawing(puzzle: &Puzzle) -> Result<String, WriteError> {
    let mut writer = Writer::new(Vec::new(), OutputFormat::Grid, &WriteOptions::default());
    let mut rows = writer.encoder(&Layout::for_shape(puzzle.shape()).into(), &[])?.rows(1);
    rows.puzzle(puzzle, &[]);
    writer.write(rows)?;
    Ok(String::from_utf8_lossy(&writer.finish()?).into())
}
