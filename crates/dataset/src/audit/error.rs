//! Why an audit ends without a report.

use sudex_corpus::{OutputFormat, ReadError};
use sudex_engine::job;

use super::RepeatedId;
use crate::rate::RateError;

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
    /// Two records, or two answers, have one id.
    #[error("{file}:{line}: {cause}")]
    #[non_exhaustive]
    RepeatedId {
        /// The name of the file with the second.
        file: String,
        /// Its line.
        line: u64,
        /// The id.
        cause: RepeatedId,
    },
    /// No answer has the id of any record.
    #[error("{0}: no answer has the id of a record")]
    NothingJoined(String),
    /// The records or the answers could not be read, or the sink written.
    #[error(transparent)]
    Job(#[from] job::Error),
}

impl From<ReadError> for AuditError {
    fn from(error: ReadError) -> Self {
        Self::Job(error.into())
    }
}
