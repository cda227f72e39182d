//! What a job has to tell while it runs.

use sudex_corpus::{OwnedRecord, Warning};

use crate::check::Dispute;

/// News of a job, in input order. Indices count records from 0, through all files and shards.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// More records are done.
    #[non_exhaustive]
    Progress {
        /// The records so far.
        records: u64,
        /// The bytes of the source, before decompression, since the last such event.
        more_bytes: u64,
    },
    /// A record holds no puzzle. It keeps its place in the results.
    #[non_exhaustive]
    Invalid {
        /// Its index.
        index: u64,
        /// The record, with its file, line and damage.
        record: OwnedRecord,
    },
    /// Something about a file is doubtful, though its records are read.
    Warning(Warning),
    /// Some solver is wrong about a record, whose answer is withdrawn.
    #[non_exhaustive]
    Dispute {
        /// Its index.
        index: u64,
        /// The record.
        record: OwnedRecord,
        /// What each solver said.
        dispute: Dispute,
    },
}
