//! `rate` and `explain`.

use pyo3::prelude::*;
use sudex::logic::{Rating, Ratings};
use sudex::rate::{Explain, NoRating, Rate, mistake};

use crate::error::value_error;
use crate::keywords::Keywords;
use crate::output::{Causes, Values, Words, json};
use crate::records::Arguments;
use crate::runner::Runner;

/// Where there is no rating, a number is NaN and the technique is `""`.
#[derive(Default, IntoPyObject)]
pub(crate) struct RatingColumns {
    status: Words,
    er: Values<f64>,
    ep: Values<f64>,
    ed: Values<f64>,
    technique: Words,
}

impl RatingColumns {
    pub(crate) fn push(&mut self, result: Result<Ratings, NoRating>) {
        self.push_row(result.map_or_else(NoRating::name, |_| "rated"), result.ok());
    }

    pub(crate) fn push_row(&mut self, status: &'static str, ratings: Option<Ratings>) {
        let number =
            |rating: fn(Ratings) -> Rating| ratings.map_or(f64::NAN, |it| rating(it).into());
        self.status.push(status);
        self.er.push(number(|ratings| ratings.er));
        self.ep.push(number(|ratings| ratings.ep));
        self.ed.push(number(|ratings| ratings.ed));
        self.technique.push(ratings.and_then(|it| it.hardest).map_or("", |it| it.name()));
    }
}

pub(crate) fn rating(number: f64) -> PyResult<Rating> {
    number.try_into().map_err(|error| value_error(format_args!("{error}, not {number}")))
}

pub(crate) fn limits(keywords: &Keywords<'_>) -> PyResult<Rate> {
    let mut rate = Rate::default();
    rate.budget = keywords.budget("budget")?.unwrap_or_default();
    rate.max_rating = keywords.take("max_rating", "a number")?.map(rating).transpose()?;
    Ok(rate)
}

#[pyfunction]
pub(crate) fn rate<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<(RatingColumns, Causes)> {
    let rate = limits(&keywords)?;
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, records.len() <= 1);
    keywords.finish()?;

    let mut columns = RatingColumns::default();
    let (_, causes) =
        runner.run(py, records.source(), |job| rate.run(job, |it| columns.push(it)))?;
    Ok((columns, causes))
}

/// A puzzle on one line, and its steps as JSON.
type Steps = (String, String);

#[pyfunction]
pub(crate) fn explain<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<(RatingColumns, Vec<Option<Steps>>, Causes)> {
    let mut explain = Explain::default();
    explain.rate = limits(&keywords)?;
    let records = puzzles.records(&keywords.notation()?)?;
    let runner = Runner::new(keywords.threads()?, records.len() <= 1);
    keywords.finish()?;

    let mut columns = RatingColumns::default();
    let mut all = Vec::new();
    let mut unsolvable = Vec::new();
    let (_, mut causes) = runner.run(py, records.source_of_any_sizes(), |job| {
        explain.run(job, |found| {
            unsolvable.extend((found == Err(NoRating::None)).then_some(all.len()));
            columns.push(found.as_ref().map_or_else(|&word| Err(word), |it| Ok(it.ratings?)));
            all.push(found.ok().map(|it| (it.puzzle.to_string(), json(&it.steps))));
        })
    })?;
    for index in unsolvable {
        let position = records.puzzle_of_any_size(index).ok();
        causes.extend(position.map(|it| (index as u64, py.detach(|| mistake(&it)))));
    }
    Ok((columns, all, causes))
}

/// The page that shows the steps of a batch of one.
#[pyfunction]
pub(crate) fn explain_html<'py>(
    py: Python<'py>,
    puzzle: Arguments<'py>,
    keywords: Keywords<'py>,
) -> PyResult<String> {
    let mut explain = Explain::default();
    explain.rate = limits(&keywords)?;
    let records = puzzle.records(&keywords.notation()?)?;
    keywords.finish()?;

    let runner = Runner::new(None, true);
    let ((explanation, _), _) = runner.run(py, records.source(), |job| explain.only(job))?;
    Ok(explanation.to_html().to_string())
}
