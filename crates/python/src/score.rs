//! `score`.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use sudex::Labels;
use sudex::board::Grid;
use sudex::score::{Answers, Flaw, Mark, Marked, Scoring};
use sudex::solve::Question;

use crate::column::{Borrowed, Field, Form};
use crate::keywords::Keywords;
use crate::output::{Grids, Values, Words, json};
use crate::records::{Arguments, Records, check_len};
use crate::runner::{Runner, warn_unconfirmed};
use crate::solve::is_small;

#[derive(Default)]
struct Marks {
    right: Values<bool>,
    status: Words,
    cells: Counts,
    right_cells: Counts,
    all_cells: Counts,
    right_of_all_cells: Counts,
}

type Counts = Values<i32>;

impl Marks {
    fn push(&mut self, mark: Option<Mark>) {
        let count = |count: fn(Mark) -> u64| mark.map_or(0, count) as i32;
        self.right.push(mark.is_some_and(|mark| mark.result.is_ok()));
        self.status.push(mark.map_or("unscored", |mark| Flaw::word(mark.result)));
        self.cells.push(count(|mark| mark.cells));
        self.right_cells.push(count(|mark| mark.right_cells));
        self.all_cells.push(count(|mark| mark.all_cells));
        self.right_of_all_cells.push(count(|mark| mark.right_of_all_cells));
    }
}

/// Marks an answer for each puzzle, and gives the grids that were found and the scores.
///
/// If the answers are not in order, `ids` has those of the puzzles and those of the answers.
/// `labels` are numbered from 0.
#[pyfunction]
pub(crate) fn score<'py>(
    puzzles: Arguments<'py>,
    answers: Borrowed<'py>,
    ids: Option<[Vec<String>; 2]>,
    labels: Option<PyReadonlyArray1<'py, u32>>,
    keywords: Keywords<'py>,
    py: Python<'py>,
) -> PyResult<Bound<'py, PyTuple>> {
    let solve = keywords.solving(Question::Unique)?;
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, is_small(&solve, &records));
    keywords.finish()?;
    let answers = answers.column(records.plus_one)?;
    let labels = labels.as_ref().map(|labels| labels.as_slice()).transpose()?;
    records.check("answers", &answers, ids.as_ref().map_or(records.len(), |[_, ids]| ids.len()))?;
    check_len("ids", ids.as_ref().map_or(records.len(), |[ids, _]| ids.len()), records.len())?;
    check_len("labels", labels.map_or(records.len(), <[_]>::len), records.len())?;

    let read = |answer, record| read(&records, record, answers.get(answer));
    let ids = ids.as_ref().map(|ids| ids.each_ref().map(Vec::as_slice));
    let mut scoring = Scoring::new(Answers::from_fn(answers.len(), read, ids));
    scoring.by = labels.map(Labels::Numbered);
    scoring.solve = solve;
    let mut marks = Marks::default();
    let mut found = Vec::new();
    let ((scores, summary), causes) = runner.run(py, records.source_of_any_sizes(), |job| {
        scoring.run(job, |Marked { grid, mark, .. }| {
            marks.push(mark);
            found.push(grid);
        })
    })?;
    warn_unconfirmed(py, &summary)?;
    let grids = array_of(py, &records, &found)?;
    let Marks { right, status, cells, right_cells, all_cells, right_of_all_cells } = marks;
    let scores = json(&scores);
    (right, status, cells, right_cells, all_cells, right_of_all_cells, grids, causes, scores)
        .into_pyobject(py)
}

/// The grid in an answer to the record with this index.
fn read(records: &Records<'_>, index: usize, answer: Field<'_>) -> Result<Grid, Flaw> {
    match answer {
        Field::Grid(grid) => Ok(grid),
        Field::Text(text) => {
            let own = records.own_parser(index);
            own.as_ref().unwrap_or(&records.parser).answer(text).ok_or(Flaw::Malformed)
        }
        Field::Missing => Err(Flaw::Missing),
        Field::Damaged(_) => Err(Flaw::Malformed),
    }
}

/// Where sizes are mixed, each row is as long as the largest grid.
fn array_of<'py>(
    py: Python<'py>,
    records: &Records<'_>,
    found: &[Option<Grid>],
) -> PyResult<Bound<'py, PyAny>> {
    let sizes = found.iter().flatten().map(|grid| grid.cells().len().isqrt());
    let form = Form { size: sizes.fold(records.form.size, usize::max), ..records.form };
    let mut grids = Grids::new(py, found.len(), form, records.plus_one)?;
    let writer = grids.writer();
    for (index, grid) in (0..).zip(found) {
        grid.iter().for_each(|grid| writer.set(index, grid));
    }
    Ok(grids.finish())
}
