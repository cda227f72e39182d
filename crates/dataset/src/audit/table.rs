//! What an audit makes of one record, and its row in the annotated table.

use sudex_corpus::{ColumnKind, Format, OutputFormat, Record, Rows, Value};
use sudex_engine::job::Contents;
use sudex_engine::solve::Answer;

use super::examine::Examined;
use super::state::Standing;
use crate::rate::{RATING_COLUMNS, rating_values};
use crate::score::{Flaw, Mark};

const ANNOTATIONS: [(&str, ColumnKind); 6] = [
    ("clean", ColumnKind::Bool),
    ("difficulty", ColumnKind::Text),
    ("stored_answer", ColumnKind::Text),
    ("duplicate_of", ColumnKind::Number),
    ("equivalent_to", ColumnKind::Number),
    ("overlaps", ColumnKind::Number),
];
const MARKS: [(&str, ColumnKind); 3] = [
    ("scored_answer", ColumnKind::Text),
    ("cells", ColumnKind::Number),
    ("right_cells", ColumnKind::Number),
];
const MINIMAL: [(&str, ColumnKind); 1] = [("minimal", ColumnKind::Bool)];

/// All that an audit found out about one record.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Audited<'a> {
    /// The record.
    pub record: Record<'a>,
    /// The facts about it alone, unless it is invalid.
    pub examined: Option<&'a Examined>,
    /// How it stands to the others.
    pub standing: Standing,
    /// How its answer did, if one was scored.
    pub mark: Option<Mark>,
}

/// Which of the optional columns an annotated table has.
#[derive(Clone, Copy)]
pub(super) struct Annotations {
    pub(super) marks: bool,
    pub(super) ratings: bool,
    pub(super) minimal: bool,
}

impl Annotations {
    pub(super) fn table(self) -> Contents {
        let marks = MARKS.iter().filter(|_| self.marks);
        let ratings = RATING_COLUMNS.iter().filter(|_| self.ratings);
        let minimal = MINIMAL.iter().filter(|_| self.minimal);
        let own: Vec<_> =
            ANNOTATIONS.iter().chain(marks).chain(ratings).chain(minimal).copied().collect();
        Contents::results(Answer::columns(&own)).with_default_format(structured_like)
    }

    pub(super) fn write(self, rows: &mut Rows, audited: &Audited<'_>) {
        let Audited { examined, standing, mark, .. } = *audited;
        let number = |number: Option<u64>| number.map_or(Value::Null, Value::Number);
        let word = |word: Option<&'static str>| word.map_or(Value::Null, Value::Text);
        let mut values = vec![
            Value::Bool(standing.is_clean),
            word(examined.and_then(|it| it.difficulty).map(|class| class.name())),
            word(examined.and_then(|it| it.stored_answer).map(Flaw::word)),
            number(standing.duplicate_of),
            number(standing.equivalent_to),
            number(standing.overlaps),
        ];
        if self.marks {
            values.extend([
                word(mark.map(|mark| Flaw::word(mark.result))),
                number(mark.map(|mark| mark.cells)),
                number(mark.map(|mark| mark.right_cells)),
            ]);
        }
        if self.ratings {
            values.extend(rating_values(examined.and_then(|it| it.ratings?.ok())));
        }
        if self.minimal {
            let is_minimal = examined.and_then(|it| it.is_minimal?.ok());
            values.push(is_minimal.map_or(Value::Null, Value::Bool));
        }
        audited.answer().write(rows, Value::Null, &values);
    }
}

impl<'a> Audited<'a> {
    /// The record with the solver's outcome.
    pub fn answer(&self) -> Answer<'a> {
        Answer::new(self.standing.record - 1, self.record, self.examined.map(|it| &it.outcome))
    }
}

fn structured_like(input: Format) -> OutputFormat {
    Some(OutputFormat::keeping(input)).filter(|it| it.is_structured()).unwrap_or(OutputFormat::Csv)
}
