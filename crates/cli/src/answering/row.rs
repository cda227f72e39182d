//! Writing one record's answer.

use sudex::board::{Outcome, Verdict};
use sudex::corpus::{Encoder, Record, Value};

/// A record with its index in the input and its outcome; a damaged record has none.
pub struct Row<'a> {
    pub index: u64,
    pub record: Record<'a>,
    pub outcome: Option<&'a Outcome>,
}

impl<'a> Row<'a> {
    /// Pairs records with the outcomes of those that have a puzzle.
    pub fn all(
        records: impl Iterator<Item = (u64, Record<'a>)>,
        outcomes: &'a [Outcome],
    ) -> impl Iterator<Item = Self> {
        let mut outcomes = outcomes.iter();
        records.map(move |(index, record)| {
            let outcome = record.puzzle().ok().and_then(|_| outcomes.next());
            Self { index, record, outcome }
        })
    }

    /// The names of the columns that [`Row::write`] adds around a command's own.
    pub fn columns(own: &[&'static str]) -> Vec<&'static str> {
        [&["record", "status"], own, &["clues", "guesses", "detail"]].concat()
    }

    /// The verdict, or `invalid`.
    pub fn status(&self) -> &'static str {
        self.outcome.map_or("invalid", |outcome| outcome.verdict().name())
    }

    /// Writes the `answer`, or for a structured format a row with the command's `own` values.
    #[inline]
    pub fn write(
        &self,
        encoder: &Encoder,
        out: &mut Vec<u8>,
        answer: Value<'_>,
        own: &[Value<'_>],
    ) {
        if encoder.format().is_structured() {
            self.write_columns(encoder, out, answer, own);
        } else {
            encoder.answer(out, &self.record, answer, &[]);
        }
    }

    fn write_columns(
        &self,
        encoder: &Encoder,
        out: &mut Vec<u8>,
        answer: Value<'_>,
        own: &[Value<'_>],
    ) {
        let puzzle = self.record.puzzle();
        let detail = match (puzzle, self.outcome.map(Outcome::verdict)) {
            (Err(damage), _) => Some(damage.to_string()),
            (Ok(puzzle), Some(Verdict::None)) => puzzle.clash().map(|clash| clash.to_string()),
            _ => None,
        };
        let before = [Value::Number(self.index + 1), Value::Text(self.status())];
        let after = [
            puzzle.map_or(Value::Null, |puzzle| Value::Number(puzzle.givens().filled() as u64)),
            self.outcome.map_or(Value::Null, |outcome| Value::Number(outcome.guesses)),
            detail.as_deref().map_or(Value::Null, Value::Text),
        ];
        encoder.answer(out, &self.record, answer, &[&before, own, &after].concat());
    }
}
