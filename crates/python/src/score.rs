//! `score`.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use sudex::audit::{Flaw, Mark, Score};
use sudex::board::Grid;
use sudex::solve::{Answer, Question};

use crate::column::{Borrowed, Field};
use crate::keywords::Keywords;
use crate::output::{Values, Words, json};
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

/// Marks an answer for each puzzle, and gives the score of all and then of each label.
///
/// If the answers are not in order, `joined` has the index of each puzzle's answer or -1, and the
/// number of the answers' ids. `labels` are numbered from 0.
#[pyfunction]
pub fn score<'py>(
    puzzles: Arguments<'py>,
    answers: Borrowed<'py>,
    joined: Option<(PyReadonlyArray1<'py, i64>, usize)>,
    labels: Option<PyReadonlyArray1<'py, u32>>,
    keywords: Keywords<'py>,
    py: Python<'py>,
) -> PyResult<Bound<'py, PyTuple>> {
    let solve = keywords.solving(Question::Unique)?;
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, is_small(&solve, &records));
    keywords.finish()?;
    let answers = answers.column(records.plus_one)?;
    let places = joined.as_ref().map(|(places, _)| places.as_slice()).transpose()?;
    let labels = labels.as_ref().map(|labels| labels.as_slice()).transpose()?;
    records.check("answers", &answers, joined.as_ref().map_or(records.len(), |&(_, ids)| ids))?;
    check_len("ids", places.map_or(records.len(), <[_]>::len), records.len())?;
    check_len("labels", labels.map_or(records.len(), <[_]>::len), records.len())?;

    let mark = |&Answer { index, ref record, outcome, .. }: &Answer<'_>| {
        let place = places.map_or(Some(index as usize), |it| it[index as usize].try_into().ok());
        let grid = read(&records, place.map_or(Field::Missing, |place| answers.get(place)));
        Mark::of(record, outcome?, grid.as_ref().map_err(|&flaw| flaw))
    };
    let label_count = labels.and_then(|it| it.iter().max()).map_or(0, |&last| last as usize + 1);
    let (mut marks, mut scores) = (Marks::default(), vec![Score::default(); 1 + label_count]);
    let mut labels = labels.into_iter().flatten();
    let (summary, causes) = runner.run(py, records.source(), |job| {
        solve.map(job, mark, |mark| {
            marks.push(mark);
            scores[0].add(mark);
            if let Some(&label) = labels.next() {
                scores[1 + label as usize].add(mark);
            }
        })
    })?;
    warn_unconfirmed(py, &summary)?;
    let Marks { right, status, cells, right_cells, all_cells, right_of_all_cells } = marks;
    (right, status, cells, right_cells, all_cells, right_of_all_cells, causes, json(&scores))
        .into_pyobject(py)
}

fn read(records: &Records<'_>, answer: Field<'_>) -> Result<Grid, Flaw> {
    match answer {
        Field::Grid(grid) => Ok(grid),
        Field::Text(text) => records.parser.answer(text).ok_or(Flaw::Malformed),
        Field::Missing => Err(Flaw::Missing),
        Field::Damaged(_) => Err(Flaw::Malformed),
    }
}
