//! What every operation counts.

use serde::Serialize;

/// The version of every operation's summary, as it serialises. Later releases only add members.
pub const SUMMARY_VERSION: u32 = 1;

/// What a job read, and how long it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// The records, invalid ones included.
    pub records: u64,
    /// The records that hold no puzzle.
    pub invalid: u64,
    /// The titles, comments and notes that were passed over.
    pub skipped: u64,
    /// The time from start to end.
    pub seconds: f64,
}

impl Totals {
    /// The totals of an operation that makes its own records.
    pub fn made(records: u64, seconds: f64) -> Self {
        Self { records, seconds, ..Self::default() }
    }

    /// The rate of the whole job.
    pub fn records_per_second(&self) -> f64 {
        self.records as f64 / self.seconds.max(f64::MIN_POSITIVE)
    }

    pub(super) fn add(&mut self, more: Self) {
        self.records += more.records;
        self.invalid += more.invalid;
        self.skipped += more.skipped;
    }
}

/// How an operation went: what every job counts, and its own figures. It serialises as one object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary<Own> {
    version: u32,
    /// What was read.
    #[serde(flatten)]
    pub totals: Totals,
    /// What the operation did with it.
    #[serde(flatten)]
    pub own: Own,
}

impl<Own> Summary<Own> {
    /// A summary of the current version.
    pub fn new(totals: Totals, own: Own) -> Self {
        Self { version: SUMMARY_VERSION, totals, own }
    }
}
