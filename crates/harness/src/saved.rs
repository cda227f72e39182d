//! What a benchmark measured, and its JSON form. Nothing derived is stored.
//!
//! These types are the file format: a field may be added with a default, but renaming or removing
//! one needs a new version.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::machine::Machine;

const VERSION: u64 = 1;

/// The raw samples of a benchmark. [`Display`](std::fmt::Display) gives the terminal report.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub(super) setting: Setting,
    pub(super) races: Vec<Race>,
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
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u64,
    #[serde(flatten)]
    setting: Setting,
    races: Vec<Race>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Setting {
    pub sudex: String,
    pub date: String,
    pub machine: Machine,
    pub seed: u64,
    pub rounds: usize,
    pub time_cap_nanos: u64,
}

/// Every contender on one corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Race {
    pub corpus: Source,
    /// The count at which each search stopped, if any.
    pub limit: Option<u64>,
    #[serde(flatten)]
    pub doubts: Doubts,
    pub entries: Vec<Entry>,
}

/// What the referees had no time for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Doubts {
    /// Puzzles whose verdict no second solver confirmed.
    pub unconfirmed: usize,
    /// Puzzles on which solvers disagree, and it is not known which is wrong.
    pub disputed_lines: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Source {
    pub name: String,
    pub kind: Kind,
    pub shape: String,
    pub records: usize,
    pub sha256: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Sudoku,
    Cover,
}

/// How a contender is run. Times are only ever compared within one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    InProcess,
    WholeProcess,
}

impl Mode {
    pub const ALL: [Self; 2] = [Self::InProcess, Self::WholeProcess];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub name: String,
    pub mode: Mode,
    pub result: Finish,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Finish {
    Timed(Box<Timing>),
    Unfinished,
    Unsupported,
    Wrong(Fault),
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Timing {
    /// Never empty, and in falling order of `records`. The first is the contender's own.
    pub heats: Vec<Heat>,
    /// Whether its output left open how many solutions a puzzle has.
    pub unproven: bool,
    pub effort: Option<Effort>,
    pub latency: Option<Latency>,
    pub scaling: Vec<Scaled>,
    /// A program's time on next to no work.
    pub startup_nanos: Option<u64>,
    /// The size of a file on which a program had to be stopped.
    pub stopped_on: Option<usize>,
}

/// The first `records` of the shuffled corpus, dealt over and over to make `puzzles`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Heat {
    pub records: usize,
    pub puzzles: usize,
    /// One time for each round.
    pub nanos: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Effort {
    pub puzzles: usize,
    pub guesses: u64,
    pub without_guessing: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Latency {
    pub puzzles: usize,
    /// The 101 percentiles, from the quickest puzzle to the slowest.
    pub percentile_nanos: Vec<u64>,
    pub worst_line: u64,
    pub worst_puzzle: String,
}

/// Each of `threads` threads solved `puzzles` at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Scaled {
    pub threads: usize,
    pub puzzles: usize,
    pub nanos: Vec<u64>,
}

/// A contender's first wrong answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fault {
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
        let Self { setting, races } = self.clone();
        let file = File { version: VERSION, setting, races };
        serde_json::to_string_pretty(&file).expect("a run is strings and integers") + "\n"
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
        let File { setting, races, .. } = serde_json::from_str(text).map_err(damaged)?;
        races.iter().try_for_each(Race::validate).map_err(LoadError::Damaged)?;
        Ok(Self { setting, races })
    }
}

impl Race {
    fn validate(&self) -> Result<(), String> {
        let mut seen = HashSet::new();
        for Entry { name, mode, result } in &self.entries {
            let flaw = match result {
                _ if !seen.insert((name, mode)) => Some("is entered twice"),
                Finish::Timed(timing) => timing.flaw(self.corpus.records),
                _ => None,
            };
            if let Some(flaw) = flaw {
                return Err(format!("{name:?} on {:?} {flaw}", self.corpus.name));
            }
        }
        Ok(())
    }
}

impl Timing {
    /// The contender's own heat: the most records that it could finish.
    pub fn own(&self) -> &Heat {
        &self.heats[0]
    }

    /// What would make a report divide by zero or index out of range.
    fn flaw(&self, records: usize) -> Option<&'static str> {
        let are_times = |nanos: &[u64]| !nanos.is_empty() && !nanos.contains(&0);
        let fits =
            |heat: &Heat| (1..=records).contains(&heat.records) && heat.puzzles >= heat.records;
        let is_sound = |row: &Scaled| row.threads > 0 && row.puzzles > 0 && are_times(&row.nanos);
        let has_percentiles = |Latency { percentile_nanos: nanos, .. }: &Latency| {
            nanos.len() == 101 && nanos.is_sorted() && are_times(nanos)
        };
        if self.heats.is_empty() || !self.heats.iter().all(|heat| are_times(&heat.nanos)) {
            Some("has a missing or zero time")
        } else if !self.heats.iter().all(fits)
            || !self.heats.is_sorted_by(|a, b| a.records > b.records)
        {
            Some("has heats that do not fit the corpus")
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
