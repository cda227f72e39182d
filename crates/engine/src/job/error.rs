//! Why a job ends without a summary.

use sudex_board::Shape;
use sudex_corpus::{ReadError, WriteError};

use sudex_roster::UnknownSolver;

/// Why an operation could not run to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, or read further.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The sink cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// A solver was asked for that does not exist.
    #[error(transparent)]
    UnknownSolver(#[from] UnknownSolver),
    /// The answering solver cannot take one of the puzzles.
    #[error(
        "{file}:{line}: the {solver} solver does not support {shape} {}puzzles",
        if *pencilmarks { "pencilmark " } else { "" }
    )]
    #[non_exhaustive]
    Unsupported {
        /// The name of the first such puzzle's file.
        file: String,
        /// Its line.
        line: u64,
        /// The solver's name.
        solver: String,
        /// The puzzle's shape.
        shape: Shape,
        /// Whether it has pencilmarks.
        pencilmarks: bool,
    },
    /// A field describes a puzzle that is being replaced, and cannot be changed to match.
    #[error(
        "{file}:{line}: {column:?} describes the grid, and cannot be changed to match the new one"
    )]
    Stale {
        /// The name of the record's file.
        file: String,
        /// Its line.
        line: u64,
        /// The field's name.
        column: String,
    },
    /// The sink would replace an input, and lose some of what that holds.
    #[error("the output would replace an input, and lose {0}: give it another name")]
    WouldLose(&'static str),
    /// The operation needs every record, but the job has a shard.
    #[error("this compares records with each other, so it cannot take a shard")]
    Sharded,
    /// The job's monitor stopped it.
    #[error("the job was cancelled")]
    Cancelled,
}
