//! Pairing a file's answers with the records: in order, or by their ids.

use std::io::Read;
use std::path::PathBuf;

use sudex_corpus::{Column, Layout, Record};
use sudex_detect::{Answer, AnswerOptions, Answers};

use super::error::AuditError;
use super::join::Join;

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
        let join = options.id.map(|_| read_all(&mut answers)).transpose()?;
        Ok(Pairing { answers, join, records: 0 })
    }
}

pub(super) struct Pairing {
    answers: Answers,
    join: Option<Join<Answer>>,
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
            Some(join) => join.take(id).map_err(|cause| AuditError::RepeatedId {
                file: record.layout().name().into(),
                line: record.line(),
                cause,
            }),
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
        if self.records > 0 && join.is_untouched() {
            return Err(AuditError::NothingJoined(self.answers.name().into()));
        }
        Ok(join.surplus())
    }
}

fn read_all(answers: &mut Answers) -> Result<Join<Answer>, AuditError> {
    let mut join = Join::default();
    while let Some(mut answer) = answers.next().transpose()? {
        let id = answer.id.take().unwrap_or_default();
        let line = answer.line;
        if !answer.is_empty_line {
            join.add(&id, answer).map_err(|cause| AuditError::RepeatedId {
                file: answers.name().into(),
                line,
                cause,
            })?;
        }
    }
    Ok(join)
}
