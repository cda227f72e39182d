//! What a benchmark measured, and its JSON form. Nothing derived is stored.
//!
//! These types are the file format: a field may be added with a default, but renaming or removing
//! one needs a new version.

use std::collections::HashSet;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::machine::Machine;

const VERSION: u64 = 1;
/// A run takes a few kilobytes for each contender and corpus, and is read whole.
const MOST_BYTES: u64 = 256 << 20;

/// The raw timings of a benchmark, which [`Run::report`] shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub(crate) conditions: Conditions,
    pub(crate) races: Vec<Race>,
}

/// Why some text is not a saved run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The text is cut short, is something else, or contradicts itself.
    #[error("not a saved benchmark run, or a damaged one: {0}")]
    Damaged(String),
    /// The run has this format version, which a later release wrote.
    #[error("the run has format version {0}, and this sudex reads up to {VERSION}: upgrade sudex")]
    Newer(u64),
    /// The text is longer than any run.
    #[error("a saved run is at most {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    /// Reading failed, with this kind of error and this message.
    #[error("{1}")]
    Io(io::ErrorKind, String),
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u64,
    #[serde(flatten)]
    conditions: Conditions,
    races: Vec<Race>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conditions {
    pub sudex: String,
    pub date: String,
    pub machine: Machine,
    pub seed: u64,
    pub rounds: usize,
    pub time_cap_nanos: u64,
}

/// Every contender on one corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Race {
    pub corpus: Source,
    /// The count at which each search stopped, if any.
    pub limit: Option<u64>,
    /// Whether the task was a solution of least cost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub minimize: bool,
    #[serde(flatten)]
    pub unresolved: Unresolved,
    pub entries: Vec<Entry>,
}

/// The counts that there was no time to verify.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unresolved {
    /// Puzzles whose verdict no second solver confirmed.
    pub unconfirmed: usize,
    /// Puzzles on which solvers disagree, and it is not known which is wrong.
    pub disputed_lines: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub name: String,
    pub kind: Kind,
    pub shape: String,
    pub records: usize,
    pub sha256: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Sudoku,
    Cover,
}

/// How a contender is run. Times are only ever compared within one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    InProcess,
    WholeProcess,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub name: String,
    pub mode: Mode,
    pub result: EntryResult,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntryResult {
    Timed(Box<Measurements>),
    Unfinished,
    Unsupported,
    Wrong(WrongAnswer),
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measurements {
    /// Never empty, and in falling order of `records`. The first is the contender's own.
    #[serde(rename = "heats")]
    pub samples: Vec<Timings>,
    /// Whether its output left open how many solutions a puzzle has.
    pub unproven: bool,
    pub effort: Option<Effort>,
    pub latency: Option<Latency>,
    pub scaling: Vec<ThreadTimings>,
    /// A program's time on next to no work.
    pub startup_nanos: Option<u64>,
    /// The size of a file on which a program had to be stopped.
    pub stopped_on: Option<usize>,
    /// What a program used in each round, on its own sample.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub usage: Vec<Usage>,
}

/// What one process or several used, with the children that they waited for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub cpu_nanos: u64,
    /// Unknown for a process that is over at once.
    pub peak_bytes: Option<u64>,
}

impl Usage {
    pub(crate) fn with(self, earlier: Option<Self>) -> Self {
        earlier.map_or(self, |earlier| Self {
            cpu_nanos: earlier.cpu_nanos + self.cpu_nanos,
            peak_bytes: earlier.peak_bytes.max(self.peak_bytes),
        })
    }
}

/// The times on one sample: the first `records` of the shuffled corpus, repeated to make `puzzles`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timings {
    pub records: usize,
    pub puzzles: usize,
    /// One time for each round.
    pub nanos: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effort {
    pub puzzles: usize,
    pub guesses: u64,
    pub without_guessing: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Latency {
    pub puzzles: usize,
    /// The 101 percentiles, from the quickest puzzle to the slowest.
    pub percentile_nanos: Vec<u64>,
    pub worst_line: u64,
    pub worst_puzzle: String,
}

/// The times in which `threads` threads, running at once, each solved `puzzles`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ThreadTimings {
    pub threads: usize,
    pub puzzles: usize,
    pub nanos: Vec<u64>,
}

/// A contender's first wrong answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WrongAnswer {
    pub line: u64,
    /// Whether the puzzle is a probe made from the record on that line.
    pub probe: bool,
    /// The puzzle as the contender got it.
    pub puzzle: String,
    pub reason: String,
}

impl Run {
    /// The run as JSON, which every later release can [read](Run::from_json).
    pub fn to_json(&self) -> String {
        let Self { conditions, races } = self.clone();
        let file = File { version: VERSION, conditions, races };
        serde_json::to_string_pretty(&file).expect("a run is strings and integers") + "\n"
    }

    /// Reads a saved run of at most 256 MiB from a file or a stream.
    pub fn read(source: impl Read) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        match source.take(MOST_BYTES + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > MOST_BYTES => Err(LoadError::TooLarge),
            Ok(_) => Self::from_json(&String::from_utf8_lossy(&bytes)),
            Err(error) => Err(LoadError::Io(error.kind(), error.to_string())),
        }
    }

    /// Reads what [`Run::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with a version")]
        struct Header {
            version: u64,
        }

        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let damaged = |error: serde_json::Error| LoadError::Damaged(error.to_string());
        match serde_json::from_str::<Header>(text).map_err(damaged)?.version {
            0 => return Err(LoadError::Damaged("there is no format version 0".into())),
            VERSION => {}
            newer => return Err(LoadError::Newer(newer)),
        }
        let File { conditions, races, .. } = serde_json::from_str(text).map_err(damaged)?;
        races.iter().try_for_each(Race::validate).map_err(LoadError::Damaged)?;
        Ok(Self { conditions, races })
    }
}

impl Race {
    fn validate(&self) -> Result<(), String> {
        let mut seen = HashSet::new();
        for Entry { name, mode, result } in &self.entries {
            let flaw = match result {
                _ if !seen.insert((name, mode)) => Some("is entered twice"),
                EntryResult::Timed(measured) => measured.flaw(self.corpus.records),
                _ => None,
            };
            if let Some(flaw) = flaw {
                return Err(format!("{name:?} on {:?} {flaw}", self.corpus.name));
            }
        }
        Ok(())
    }
}

impl Measurements {
    /// The contender's own sample: the most records that it could finish.
    pub(crate) fn own(&self) -> &Timings {
        &self.samples[0]
    }

    /// What would make a report divide by zero or index out of range.
    fn flaw(&self, records: usize) -> Option<&'static str> {
        let are_times = |nanos: &[u64]| !nanos.is_empty() && !nanos.contains(&0);
        let fits = |sample: &Timings| {
            (1..=records).contains(&sample.records) && sample.puzzles >= sample.records
        };
        let is_sound =
            |row: &ThreadTimings| row.threads > 0 && row.puzzles > 0 && are_times(&row.nanos);
        let has_percentiles = |Latency { percentile_nanos: nanos, .. }: &Latency| {
            nanos.len() == 101 && nanos.is_sorted() && are_times(nanos)
        };
        if self.samples.is_empty() || !self.samples.iter().all(|sample| are_times(&sample.nanos)) {
            Some("has a missing or zero time")
        } else if !self.samples.iter().all(fits)
            || !self.samples.is_sorted_by(|a, b| a.records > b.records)
        {
            Some("has samples that do not fit the corpus")
        } else if self.effort.is_some_and(|it| it.puzzles < it.without_guessing.max(1)) {
            Some("has impossible guess counts")
        } else if !self.latency.iter().all(has_percentiles) {
            Some("has impossible percentiles")
        } else if !self.scaling.iter().all(is_sound) {
            Some("has impossible thread timings")
        } else {
            None
        }
    }
}
