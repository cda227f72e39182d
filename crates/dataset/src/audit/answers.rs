//! Pairing a file's answers with the records.

use std::iter::Fuse;
use std::path::PathBuf;

use sudex_corpus::{Answer, Answers, Column, Layout, Record};

use super::error::AuditError;

/// A file of answers to score, such as a model's predictions.
#[derive(Debug)]
#[non_exhaustive]
pub struct AnswerFile {
    path: PathBuf,
    /// The column that holds the answers, unless the file makes that plain.
    pub column: Option<Column>,
    /// The column of ids, in the records and the answers alike, by which they are paired. Without
    /// one, they are paired in order.
    pub join: Option<Column>,
}

impl AnswerFile {
    /// The answers in a file.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), column: None, join: None }
    }

    /// Opens it, for puzzles of this layout.
    pub(super) fn open(self, puzzles: &Layout) -> Result<Pairing, AuditError> {
        Ok(Pairing(Answers::open(&self.path, puzzles, self.column.as_ref())?.fuse()))
    }
}

pub(super) struct Pairing(Fuse<Answers>);

impl Pairing {
    pub(super) fn answer(&mut self, _: &Record<'_>, _: &str) -> Result<Option<Answer>, AuditError> {
        Ok(self.0.next().transpose()?)
    }

    pub(super) fn column(&self) -> Option<String> {
        None
    }

    /// The answers left when the records have run out. Empty lines there are no answers.
    pub(super) fn surplus(mut self) -> Result<u64, AuditError> {
        self.0.try_fold(0, |count, answer| Ok(count + u64::from(!answer?.is_empty_line)))
    }
}
