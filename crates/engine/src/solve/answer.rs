//! One record's answer, and its row in the output.

use sudex_board::{Ending, Grid, Outcome, Verdict};
use sudex_corpus::write::AddedFields;
use sudex_corpus::{AddedColumn, ColumnKind, Record, Rows, Value};
use sudex_simd::BareOutcome;

/// A record with what the solvers made of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The record's index in the whole input, from 0.
    pub index: u64,
    /// The record.
    pub record: Record<'a>,
    /// The checked outcome, unless the record is invalid.
    pub outcome: Option<&'a Outcome>,
}

impl<'a> Answer<'a> {
    /// An answer from its parts.
    pub fn new(index: u64, record: Record<'a>, outcome: Option<&'a Outcome>) -> Self {
        Self { index, record, outcome }
    }

    /// Pairs records, given with their indices, with the outcomes of those that have a puzzle.
    #[inline]
    pub fn all(
        records: impl Iterator<Item = (u64, Record<'a>)>,
        outcomes: impl IntoIterator<Item = &'a Outcome>,
    ) -> impl Iterator<Item = Self> {
        let mut outcomes = outcomes.into_iter();
        records.map(move |(index, record)| {
            let outcome = record.puzzle().ok().and_then(|_| outcomes.next());
            Self { index, record, outcome }
        })
    }

    /// The verdict's name, or `invalid`.
    #[inline]
    pub fn status(&self) -> &'static str {
        self.outcome.map_or("invalid", |outcome| outcome.verdict().name())
    }

    /// The solution, if it is the only one or no second was sought.
    #[inline]
    pub fn solution(&self) -> Option<&'a Grid> {
        let outcome = self.outcome?;
        let is_answer = matches!(outcome.verdict(), Verdict::Unique | Verdict::Solved);
        outcome.solution.as_ref().filter(|_| is_answer)
    }

    /// Why the record is invalid, or which of its givens clash.
    #[inline]
    pub fn detail(&self) -> Option<String> {
        match (self.record.puzzle(), self.outcome.map(Outcome::verdict)) {
            (Err(damage), _) => Some(damage.to_string()),
            (Ok(puzzle), Some(Verdict::None)) => puzzle.clash().map(|clash| clash.to_string()),
            _ => None,
        }
    }

    /// An operation's `own` columns, among those that [`write`](Self::write) puts around them.
    pub fn columns(own: &[(&str, ColumnKind)]) -> Vec<AddedColumn> {
        use ColumnKind::{Number, Text};

        let before = [("record", Number), ("status", Text)];
        let after = [("clues", Number), ("guesses", Number), ("detail", Text)];
        let all = before.iter().chain(own).chain(&after);
        all.map(|&(name, kind)| AddedColumn::new(name, kind)).collect()
    }

    /// Writes `line`, or in a structured format a row with the operation's `own` values.
    #[inline(always)]
    pub fn write(&self, rows: &mut Rows, line: Value<'_>, own: &[Value<'_>]) {
        if rows.format().is_structured() {
            self.write_columns(rows, line, own);
        } else {
            rows.answer(&self.record, line, &[]);
        }
    }

    fn write_columns(&self, rows: &mut Rows, line: Value<'_>, own: &[Value<'_>]) {
        let puzzle = self.record.puzzle();
        let detail = self.detail();
        let before = [Value::Number(self.index + 1), Value::Text(self.status())];
        let after = [
            puzzle.map_or(Value::Null, |puzzle| Value::Number(puzzle.givens().filled() as u64)),
            self.outcome.map_or(Value::Null, |outcome| Value::Number(outcome.guesses)),
            detail.as_deref().map_or(Value::Null, Value::Text),
        ];
        match (before, own, after) {
            // Solving is quick enough for a vector to be felt.
            ([a, b], &[own], [c, d, e]) => rows.answer(&self.record, line, &[a, b, own, c, d, e]),
            _ => rows.answer(&self.record, line, &[&before, own, &after].concat()),
        }
    }

    pub(super) const SOLUTION: &'static [(&'static str, ColumnKind)] =
        &[("solution", ColumnKind::Grid)];

    #[inline(always)]
    pub(super) fn write_solution(&self, rows: &mut Rows) {
        match self.solution() {
            Some(solution) => self.write(rows, Value::Grid(solution), &[Value::Grid(solution)]),
            None => self.write(rows, Value::Text(self.status()), &[Value::Null]),
        }
    }

    /// The same columns for a proper puzzle that has no record.
    #[inline(always)]
    pub(super) fn add_unique(
        fields: &mut AddedFields<'_>,
        index: u64,
        givens: &[u8; 81],
        outcome: &BareOutcome,
    ) {
        // Summing in bytes lets the compiler use vectors.
        let clues = givens.iter().fold(0u8, |sum, &digit| sum.wrapping_add(digit.min(1)));
        fields.number(index + 1);
        fields.word(Verdict::Unique.name());
        fields.grid(outcome.solution().expect("the puzzle is proper"));
        fields.number(clues.into());
        fields.number(outcome.guesses);
        fields.empty();
    }

    pub(super) const COUNT: &'static [(&'static str, ColumnKind)] =
        &[("count", ColumnKind::Number), ("exact", ColumnKind::Bool)];

    pub(super) fn write_count(&self, rows: &mut Rows) {
        let Some(outcome) = self.outcome.filter(|outcome| outcome.verdict() != Verdict::Unknown)
        else {
            return self.write(rows, Value::Text(self.status()), &[Value::Null, Value::Null]);
        };
        let count = Value::Number(outcome.count);
        let is_exact = outcome.ending == Ending::Exhausted;
        let own = [count, Value::Bool(is_exact)];
        if is_exact {
            self.write(rows, count, &own);
        } else {
            self.write(rows, Value::Text(&format!("{}+", outcome.count)), &own);
        }
    }
}
