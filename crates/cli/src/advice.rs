//! The flags that would mend a library's error.

use sudex::audit::AuditError;
use sudex::corpus::{OutputFormat, ReadError, WriteError};
use sudex::generate::RunError;
use sudex::job;
use sudex::rate::RateError;
use sudex::split::SplitError;

use crate::hints;

/// What to try after this error, if a flag helps.
pub(crate) fn on(error: &anyhow::Error) -> Option<String> {
    match error.downcast_ref() {
        Some(RateError::Job(error)) => return on_job(error),
        Some(RateError::SecondRecord { .. }) => return Some("give --html a single puzzle".into()),
        Some(RateError::OnlyGrids(OutputFormat::Grid)) => return Some("try --grid".into()),
        Some(RateError::OnlyGrids(_)) => return Some("try npz, parquet or csv".into()),
        _ => {}
    }
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(AuditError::NoRoom(_)), ..) => Some("use csv, jsonl or --clean".into()),
        (Some(AuditError::Job(error)), ..)
        | (_, Some(SplitError::Job(error)), _)
        | (.., Some(RunError::Job(error))) => on_job(error),
        _ => error
            .downcast_ref()
            .and_then(on_job)
            .or_else(|| error.downcast_ref().and_then(on_write))
            .or_else(|| error.downcast_ref().and_then(on_read)),
    }
}

fn on_job(error: &job::Error) -> Option<String> {
    match error {
        job::Error::Read(error) => on_read(error),
        job::Error::Write(error) => on_write(error),
        job::Error::Unsupported { .. } => Some("try --solver auto".into()),
        job::Error::Sharded => Some("leave out --shard".into()),
        _ => None,
    }
}

fn on_read(error: &ReadError) -> Option<String> {
    hints::advice(error.hint()?)
}

fn on_write(error: &WriteError) -> Option<String> {
    match error {
        WriteError::Columns(_) => Some("that is --to jsonl".into()),
        WriteError::Extension { .. } => {
            Some("to write it all the same, choose the content with --to".into())
        }
        _ => None,
    }
}
