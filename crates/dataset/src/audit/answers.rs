//! Pairing a file's answers with the records: in order, or by their ids.

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;

use sudex_corpus::{Answer, AnswerOptions, Answers, Column, Layout, Record};

use super::error::AuditError;

/// A file of answers to score, such as a model's predictions.
pub struct AnswerFile {
    origin: Origin,
    /// The column that holds the answers, unless the file makes that plain.
    pub column: Option<Column>,
    /// The column of ids, in the records and the answers alike, by which they are paired. Without
    /// one, they are paired in order.
    pub join: Option<Column>,
}

enum Origin {
    Path(PathBuf),
    Stream(String, Box<dyn Read + Send + Sync>),
}

impl AnswerFile {
    /// The answers in a file.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { origin: Origin::Path(path.into()), column: None, join: None }
    }

    /// The answers in a stream, with a name for messages.
    pub fn stream(name: impl Into<String>, stream: impl Read + Send + Sync + 'static) -> Self {
        Self { origin: Origin::Stream(name.into(), Box::new(stream)), column: None, join: None }
    }

    /// Opens it, for puzzles of this layout.
    pub(super) fn open(self, puzzles: &Layout) -> Result<Pairing, AuditError> {
        let mut options = AnswerOptions::default();
        (options.column, options.id) = (self.column, self.join);
        let mut answers = match self.origin {
            Origin::Path(path) => Answers::open_with(path, puzzles, &options)?,
            Origin::Stream(name, stream) => Answers::new(name, stream, puzzles, &options)?,
        };
        let join = options.id.map(|_| Join::read(&mut answers)).transpose()?;
        Ok(Pairing { answers, join, records: 0 })
    }
}

pub(super) struct Pairing {
    answers: Answers,
    join: Option<Join>,
    records: u64,
}

impl Pairing {
    /// The answer to the next record, which has this id if they are joined.
    pub(super) fn answer(
        &mut self,
        record: &Record<'_>,
        id: &str,
    ) -> Result<Option<Answer>, AuditError> {
        self.records += 1;
        match &mut self.join {
            Some(join) => join.take(record, id),
            None => Ok(self.answers.next().transpose()?),
        }
    }

    /// The column that the answers come from, if their file has columns.
    pub(super) fn column(&self) -> Option<String> {
        self.answers.column().map(Into::into)
    }

    /// The number of answers left when the records have run out. Empty lines are no answers.
    pub(super) fn surplus(mut self) -> Result<u64, AuditError> {
        let Some(join) = self.join else {
            let mut left = 0;
            for answer in &mut self.answers {
                left += u64::from(!answer?.is_empty_line);
            }
            self.answers.check_count(self.records)?;
            return Ok(left);
        };
        let left = join.by_id.values().flatten().count() as u64 + join.without_id;
        if self.records > 0 && left > 0 && join.by_id.values().all(Option::is_some) {
            return Err(AuditError::NothingJoined(self.answers.name().into()));
        }
        Ok(left)
    }
}

#[derive(Default)]
struct Join {
    /// `None` once a record has taken the answer.
    by_id: HashMap<String, Option<Answer>>,
    without_id: u64,
}

impl Join {
    fn read(answers: &mut Answers) -> Result<Self, AuditError> {
        let mut join = Self::default();
        while let Some(mut answer) = answers.next().transpose()? {
            let (id, line) = (answer.id.take().unwrap_or_default(), answer.line);
            if key(&id).is_empty() {
                join.without_id += u64::from(!answer.is_empty_line);
            } else if join.by_id.insert(key(&id).into(), Some(answer)).is_some() {
                return Err(AuditError::RepeatedId { file: answers.name().into(), line, id });
            }
        }
        Ok(join)
    }

    fn take(&mut self, record: &Record<'_>, id: &str) -> Result<Option<Answer>, AuditError> {
        let repeated = || {
            let file = record.layout().name().into();
            AuditError::RepeatedId { file, line: record.line(), id: id.into() }
        };
        self.by_id.get_mut(key(id)).map(|answer| answer.take().ok_or_else(repeated)).transpose()
    }
}

/// An id as it is compared. Data frames write whole numbers as `7.0` once a column has a gap.
fn key(id: &str) -> &str {
    let id = id.trim();
    id.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(id)
}
