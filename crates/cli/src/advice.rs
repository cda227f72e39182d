//! The flags that would mend a library's error.

use std::fmt::Display;

use sudex::audit::AuditError;
use sudex::corpus::{Hint, OutputFormat, ReadError, WriteError};
use sudex::generate::RunError;
use sudex::job;
use sudex::rate::RateError;
use sudex::score::ScoreError;
use sudex::split::SplitError;

/// What to try after this error, if a flag helps.
pub(crate) fn on(error: &anyhow::Error) -> Option<String> {
    if let Some(RunError::Job(error)) = error.downcast_ref() {
        return on_job(error);
    }
    (error.downcast_ref().and_then(on_audit))
        .or_else(|| error.downcast_ref().and_then(on_rate))
        .or_else(|| error.downcast_ref().and_then(on_split))
        .or_else(|| error.downcast_ref().and_then(on_job))
        .or_else(|| error.downcast_ref().and_then(on_write))
        .or_else(|| error.downcast_ref().and_then(on_read))
}

/// A message of the reader's, and then the flag that its hint stands for.
pub(crate) fn advised(message: impl Display, hint: Option<&Hint>) -> String {
    match hint.and_then(on_hint) {
        Some(advice) => format!("{message}; {advice}"),
        None => message.to_string(),
    }
}

fn on_audit(error: &AuditError) -> Option<String> {
    match error {
        AuditError::NoRoom(_) => Some("use csv, jsonl or --clean".into()),
        AuditError::Score(ScoreError::NothingJoined { .. }) => {
            Some("choose another key with --join, or pass --in-order".into())
        }
        AuditError::Job(error) | AuditError::Score(ScoreError::Job(error)) => on_job(error),
        _ => None,
    }
}

fn on_rate(error: &RateError) -> Option<String> {
    match error {
        RateError::Job(error) => on_job(error),
        RateError::SecondRecord { .. } => Some("give --html a single puzzle".into()),
        RateError::OnlyGrids(OutputFormat::Grid) => Some("try --grid".into()),
        RateError::OnlyGrids(_) => Some("try npz, parquet or csv".into()),
        _ => None,
    }
}

fn on_split(error: &SplitError) -> Option<String> {
    match error {
        SplitError::Job(error) => on_job(error),
        SplitError::Unreadable { .. } => Some("mend it, or drop it with audit --clean".into()),
        SplitError::SharesUnmet { .. } => {
            Some("change the shares, or keep less together with --group-by grid or puzzle".into())
        }
        _ => None,
    }
}

fn on_job(error: &job::Error) -> Option<String> {
    match error {
        job::Error::Read(error) => on_read(error),
        job::Error::Write(error) => on_write(error),
        job::Error::Unsupported { .. } => Some("try --solver auto".into()),
        job::Error::Stale { .. } => Some("name the column in --keep or in --drop".into()),
        job::Error::Sharded => Some("leave out --shard".into()),
        _ => None,
    }
}

fn on_read(error: &ReadError) -> Option<String> {
    on_hint(error.hint()?)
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

fn on_hint(hint: &Hint) -> Option<String> {
    Some(match hint {
        Hint::Variant(variant) => format!("pass --variant {variant}"),
        Hint::Boxes(boxes) => format!("pass --box {boxes}"),
        Hint::JigsawOrLatin(size) => {
            format!("pass --variant jigsaw, or --box 1x{size} for a Latin square")
        }
        Hint::IgnoreProse => "to solve it without them, pass --ignore-prose".into(),
        Hint::Symbols => "see --symbols".into(),
        Hint::GridOrLine => "pass --from grid or --from line".into(),
        Hint::PlusOne => "pass --plus-one".into(),
        Hint::Encoding => "name its encoding with --encoding".into(),
        Hint::Column => "choose the column with --column".into(),
        Hint::AnswersColumn => "choose the column with --answers-column".into(),
        _ => return None,
    })
}
