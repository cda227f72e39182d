//! `audit`.

use pyo3::prelude::*;
use sudex::audit::{Audited, DatasetAudit};
use sudex::score::Flaw;
use sudex::solve::Question;

use crate::error::value_error;
use crate::keywords::Keywords;
use crate::output::{Causes, Values, Words, json};
use crate::rate::{RatingColumns, limits};
use crate::records::{Arguments, Records};
use crate::runner::{Runner, warn_unconfirmed};

/// The columns of the annotated table. Where that is empty, a word is `""` and a number is -1.
#[derive(Default, IntoPyObject)]
pub(crate) struct Annotations {
    status: Words,
    clean: Values<bool>,
    clues: Values<i32>,
    guesses: Values<i64>,
    difficulty: Words,
    stored_answer: Words,
    duplicate_of: Values<i64>,
    equivalent_to: Values<i64>,
    overlaps: Values<i64>,
    not_minimal: Values<bool>,
    causes: Causes,
}

impl Annotations {
    fn push(&mut self, audited: &Audited<'_>) {
        let Audited { record, examined, standing, .. } = audited;
        let index = |number: Option<u64>| number.map_or(-1, |number| number as i64 - 1);
        self.status.push(audited.answer().status());
        self.clean.push(standing.is_clean);
        self.clues.push(record.puzzle().map_or(-1, |puzzle| puzzle.givens().filled() as i32));
        self.guesses.push(examined.map_or(-1, |it| it.outcome.guesses as i64));
        self.difficulty.push(examined.and_then(|it| it.difficulty).map_or("", |it| it.name()));
        self.stored_answer.push(examined.and_then(|it| it.stored_answer).map_or("", Flaw::word));
        self.duplicate_of.push(index(standing.duplicate_of));
        self.equivalent_to.push(index(standing.equivalent_to));
        self.overlaps.push(index(standing.overlaps));
        self.not_minimal.push(examined.is_some_and(|it| it.is_minimal == Some(Ok(false))));
    }
}

#[pyfunction]
pub(crate) fn audit<'py>(
    py: Python<'py>,
    puzzles: Arguments<'py>,
    against: Option<(Arguments<'py>, Keywords<'py>)>,
    keywords: Keywords<'py>,
) -> PyResult<(Annotations, Option<RatingColumns>, String)> {
    let records = puzzles.records(&keywords.notation()?)?;
    let against = against.as_ref().map(|(it, keywords)| it.records(&keywords.notation()?));
    let against = against.transpose()?;
    let mut audit = DatasetAudit::default();
    audit.solve = keywords.solving(Question::Unique)?;
    audit.rate = keywords.flag("rate")?.then(|| limits(&keywords)).transpose()?;
    audit.rate.iter_mut().for_each(|rate| rate.budget = audit.solve.budget);
    audit.minimal = keywords.flag("minimal")?;
    audit.group_by = keywords.group_by()?;
    audit.max_findings = keywords.number("max_findings")?.unwrap_or(audit.max_findings);
    audit.against = against.as_ref().map(Records::source_of_any_sizes);
    let runner = Runner::new(keywords.threads()?, records.len() <= 1 && against.is_none());
    keywords.finish()?;

    let mut annotations = Annotations::default();
    let mut rated = audit.rate.map(|_| RatingColumns::default());
    let (summary, causes) = runner.run(py, records.source_of_any_sizes(), |job| {
        audit.for_each(job, |audited| {
            annotations.push(audited);
            match (&mut rated, audited.examined.and_then(|examined| examined.ratings)) {
                (Some(rated), Some(result)) => rated.push(result),
                (Some(rated), None) => rated.push_row(audited.answer().status(), None),
                (None, _) => {}
            }
        })
    })?;
    if let Some(against) =
        against.as_ref().filter(|_| summary.against.is_some_and(|it| it.invalid > 0))
        && let Some((index, cause)) = against.first_invalid()
    {
        return Err(value_error(format_args!(
            "against[{index}] cannot be read, and might hide a leak: {cause}"
        )));
    }
    warn_unconfirmed(py, &summary.solving)?;
    Ok((Annotations { causes, ..annotations }, rated, json(&summary)))
}
