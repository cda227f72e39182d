//! `solve` and `count`.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};
use sudex::board::{Monitor, Outcome, Verdict};
use sudex::corpus::Rows;
use sudex::job::{self, Block, Contents, Job, Page};
use sudex::simd::BareOutcome;
use sudex::solve::{Answer, Checking, Question, Solve};

use crate::keywords::Keywords;
use crate::output::{Causes, GridWriter, Grids, Values, Words, json};
use crate::records::{Arguments, Records};
use crate::runner::{QUICK_RECORDS, Runner, warn_unconfirmed};

/// A run's summary, which stands for its JSON. Writing that is a tenth of a call on one puzzle, so
/// it waits until it is read or pickled.
#[pyclass(frozen, module = "sudex._native")]
pub struct Summary(sudex::solve::Summary);

#[pymethods]
impl Summary {
    fn __str__(&self) -> String {
        json(&self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<PyString>(), (self.__str__(),))
    }
}

/// Whether more threads would only slow this solving down.
pub(crate) fn is_small(solve: &Solve, records: &Records<'_>) -> bool {
    let is_quick = records.is_classic
        && matches!(solve.question, Question::First | Question::Unique)
        && solve.solver == "auto"
        && solve.cross_check == Checking::Off;
    records.len() <= if is_quick { QUICK_RECORDS } else { 1 }
}

#[pyfunction]
pub(crate) fn solve<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    first: bool,
    keywords: Keywords<'py>,
) -> PyResult<(Bound<'py, PyAny>, Words, Causes, Summary)> {
    let solve = keywords.solving(if first { Question::First } else { Question::Unique })?;
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, is_small(&solve, &records));
    keywords.finish()?;

    let mut solutions = Grids::new(py, records.len(), records.form, records.plus_one)?;
    let writer = solutions.writer();
    let mut status = Words::default();
    let mut details = Causes::new();
    if let Some((outcome, summary)) = py.detach(|| solve_alone(&solve, &records)) {
        status.push(outcome.verdict().name());
        if let (1, Some(solution)) = (outcome.count, &outcome.solution) {
            writer.set(0, solution);
        }
        warn_unconfirmed(py, &summary.0)?;
        return Ok((solutions.finish(), status, details, summary));
    }
    let worker = |block: &Block<'_>, outcomes: &[Outcome], _: &mut Page<'_>, _: &dyn Monitor| {
        let mut words = Words::default();
        let mut details = Causes::new();
        let mut cursor = writer.cursor();
        Answer::all(block.records(), outcomes).for_each(|answer| {
            words.push(answer.status());
            match answer.solution() {
                Some(solution) => cursor.set(answer.index, solution),
                None => details.extend(answer.detail().map(|detail| (answer.index, detail))),
            }
        });
        (words, details)
    };
    let (summary, causes) = runner.run(py, records.source(), |job| {
        if let Some((words, more, summary)) = solve_array(&solve, &job, &records, &writer)? {
            (status, details) = (words, more);
            return Ok(summary);
        }
        let collect = |(words, more): (Words, Causes), _: Option<&mut Rows>| {
            status.append(words);
            details.extend(more);
            Ok::<_, job::Error>(())
        };
        solve.run_with(job, &Contents::results([]), || worker, collect)
    })?;
    warn_unconfirmed(py, &summary)?;
    // These say the same of the invalid records, and add any advice.
    details.extend(causes);
    Ok((solutions.finish(), status, details, Summary(summary)))
}

/// The short cut for an array of classic puzzles. If it gives up, the solutions that it has written
/// are those that the job will write again.
fn solve_array(
    solve: &Solve,
    job: &Job<'_>,
    records: &Records<'_>,
    writer: &GridWriter<'_>,
) -> Result<Option<(Words, Causes, sudex::solve::Summary)>, job::Error> {
    if records.has_solutions() {
        return Ok(None);
    }
    let write = |first: usize, outcomes: &[BareOutcome]| {
        let mut words = Words::default();
        let mut details = Causes::new();
        let mut cursor = writer.cursor();
        for (index, outcome) in (first..).zip(outcomes) {
            words.push(outcome.outline().verdict().name());
            match outcome.solution() {
                Some(digits) if outcome.count == 1 => cursor.set_digits(index as u64, digits),
                Some(_) => {}
                None => {
                    let clash = records.puzzle(index).ok().and_then(|puzzle| puzzle.clash());
                    details.extend(clash.map(|clash| (index as u64, clash.to_string())));
                }
            }
        }
        (words, details)
    };
    let mut status = Words::default();
    let mut details = Causes::new();
    let collect = |(words, more)| {
        status.append(words);
        details.extend::<Causes>(more);
    };
    let givens = |index, cells: &mut _| records.read_classic(index, cells);
    let summary = solve.map_bare(job, records.len(), givens, write, collect)?;
    Ok(summary.map(|summary| (status, details, summary)))
}

/// The short cut for a batch of one classic puzzle, which is over too soon to need interrupting.
/// If no solution is found, a job must run after all, to give the cause.
fn solve_alone(solve: &Solve, records: &Records<'_>) -> Option<(Outcome, Summary)> {
    if records.len() != 1 || !is_small(solve, records) {
        return None;
    }
    let puzzle = records.puzzle(0).ok().filter(|puzzle| puzzle.as_classic().is_some())?;
    let (mut checked, summary) = solve.answer(&[puzzle]).ok()?;
    let is_found =
        |outcome: &mut Outcome| !matches!(outcome.verdict(), Verdict::None | Verdict::Unknown);
    Some((checked.outcomes.pop_if(is_found)?, Summary(summary)))
}

#[pyfunction]
pub(crate) fn count<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<Values<i64>> {
    let limit = keywords.positive("limit")?.unwrap_or(u64::MAX).min(i64::MAX as u64);
    let solve = keywords.solving(Question::Count(limit))?;
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, is_small(&solve, &records));
    keywords.finish()?;

    let count = |answer: &Answer<'_>| {
        let known = answer.outcome.filter(|outcome| outcome.verdict() != Verdict::Unknown);
        known.map_or(-1, |outcome| outcome.count as i64)
    };
    let mut counts = Values::default();
    let (summary, _) = runner.run(py, records.source_of_any_sizes(), |job| {
        solve.map(job, count, |it| counts.push(it))
    })?;
    warn_unconfirmed(py, &summary)?;
    Ok(counts)
}
