//! A record's ratings in the output.

use sudex_corpus::{AddedColumn, ColumnKind, Rows, Value};
use sudex_engine::job::Contents;
use sudex_engine::solve::Answer;
use sudex_logic::Ratings;

use super::NoRating;

pub(crate) const RATING_COLUMNS: [(&str, ColumnKind); 4] = [
    ("er", ColumnKind::Decimal),
    ("ep", ColumnKind::Decimal),
    ("ed", ColumnKind::Decimal),
    ("technique", ColumnKind::Text),
];

/// The values of [`RATING_COLUMNS`].
pub(crate) fn rating_values(ratings: Option<Ratings>) -> [Value<'static>; 4] {
    let Some(Ratings { er, ep, ed, hardest, .. }) = ratings else { return [Value::Null; 4] };
    let [er, ep, ed] = [er, ep, ed].map(|rating| Value::Decimal(rating.into()));
    [er, ep, ed, hardest.map_or(Value::Null, |technique| Value::Text(technique.name()))]
}

/// The columns that [`write`] fills, the `last` of which are an operation's own.
pub(super) fn table(last: &[(&str, ColumnKind)]) -> Contents {
    let first = [("record", ColumnKind::Number), ("status", ColumnKind::Text)];
    let all = [&first[..], &RATING_COLUMNS, &[("detail", ColumnKind::Text)], last].concat();
    Contents::results(all.into_iter().map(|(name, kind)| AddedColumn::new(name, kind)))
}

/// Writes a row of a structured format.
pub(super) fn write(
    rows: &mut Rows,
    answer: &Answer<'_>,
    ratings: Result<Ratings, NoRating>,
    detail: Option<String>,
    last: &[Value<'_>],
) {
    let status = ratings.map_or_else(NoRating::name, |_| "rated");
    let first = [Value::Number(answer.index + 1), Value::Text(status)];
    let detail = if let Err(NoRating::Above(_)) = ratings { Some(brief(ratings)) } else { detail };
    let detail = [detail.as_deref().map_or(Value::Null, Value::Text)];
    let values = [&first[..], &rating_values(ratings.ok()), &detail, last].concat();
    rows.answer(&answer.record, Value::Null, &values);
}

/// Writes a record's answer in a format without columns.
pub(super) fn write_text(rows: &mut Rows, answer: &Answer<'_>, text: &str) {
    // A line break within one value would be written as an escape.
    text.split('\n').for_each(|line| rows.answer(&answer.record, Value::Text(line), &[]));
}

/// `ER/EP/ED`, or the word in its place.
pub(super) fn brief(ratings: Result<Ratings, NoRating>) -> String {
    ratings.map_or_else(|word| word.to_string(), |ratings| ratings.to_string())
}
