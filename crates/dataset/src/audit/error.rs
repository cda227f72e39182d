//! Why an audit ends without a report.

use sudex_corpus::{OutputFormat, ReadError};
use sudex_engine::job;

use crate::rate::RateError;
use crate::score::ScoreError;

/// Why an audit could not run to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuditError {
    /// The sink is to get annotated records, in a format without columns.
    #[error("the {0} format has no room for annotations")]
    NoRoom(OutputFormat),
    /// A puzzle cannot be rated.
    #[error(transparent)]
    Rate(#[from] RateError),
    /// The answers cannot be scored.
    #[error(transparent)]
    Score(#[from] ScoreError),
    /// The sink is to say which records are clean, and this many that they might overlap are invalid.
    #[error(
        "{0} of the records to compare with cannot be read, so no record is known to be free of leaks"
    )]
    UnreadableReference(u64),
    /// The records or the answers could not be read, or the sink written.
    #[error(transparent)]
    Job(#[from] job::Error),
}

impl From<ReadError> for AuditError {
    fn from(error: ReadError) -> Self {
        Self::Job(error.into())
    }
}
