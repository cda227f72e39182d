//! `score`.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyTuple;
use sudex::audit::{Flaw, Join, Mark, Score};
use sudex::board::Grid;
use sudex::solve::{Answer, Question};

use crate::column::{Borrowed, Field};
use crate::error::value_error;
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
/// If the answers are not in order, `ids` has those of the puzzles and those of the answers.
/// `labels` are numbered from 0.
#[pyfunction]
pub(crate) fn score<'py>(
    puzzles: Arguments<'py>,
    answers: Borrowed<'py>,
    ids: Option<[Vec<PyBackedStr>; 2]>,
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
    let (places, surplus) = ids.map(|[own, answers]| join(&own, &answers)).transpose()?.unzip();

    let mark = |&Answer { index, ref record, outcome, .. }: &Answer<'_>| {
        let place = places.as_ref().map_or(Some(index as usize), |it| it[index as usize]);
        let grid = read(&records, place.map_or(Field::Missing, |place| answers.get(place)));
        Mark::of(record, outcome?, grid.as_ref().map_err(|&flaw| flaw))
    };
    let label_count = labels.and_then(|it| it.iter().max()).map_or(0, |&last| last as usize + 1);
    let mut marks = Marks::default();
    let mut scores = vec![Score::default(); 1 + label_count];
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
    let scores = json(&scores);
    let surplus = surplus.unwrap_or(0);
    (right, status, cells, right_cells, all_cells, right_of_all_cells, causes, scores, surplus)
        .into_pyobject(py)
}

/// The index of each puzzle's answer, and the number of answers left over.
fn join(ids: &[PyBackedStr], answer_ids: &[PyBackedStr]) -> PyResult<(Vec<Option<usize>>, u64)> {
    let repeated = |owners, cause| value_error(format_args!("among the {owners}, {cause}"));
    let mut join = Join::default();
    for (place, id) in answer_ids.iter().enumerate() {
        join.add(id, place).map_err(|cause| repeated("answers", cause))?;
    }
    let places: Result<_, _> = ids.iter().map(|id| join.take(id)).collect();
    let places = places.map_err(|cause| repeated("puzzles", cause))?;
    if let ([id, ..], [answer_id, ..]) = (ids, answer_ids)
        && join.is_untouched()
    {
        return Err(value_error(format_args!(
            "no answer has the id of a puzzle: the first are {:?} and {:?}",
            &**answer_id, &**id
        )));
    }
    Ok((places, join.surplus()))
}

fn read(records: &Records<'_>, answer: Field<'_>) -> Result<Grid, Flaw> {
    match answer {
        Field::Grid(grid) => Ok(grid),
        Field::Text(text) => records.parser.answer(text).ok_or(Flaw::Malformed),
        Field::Missing => Err(Flaw::Missing),
        Field::Damaged(_) => Err(Flaw::Malformed),
    }
}
