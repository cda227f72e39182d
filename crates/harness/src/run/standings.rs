//! Ranking the contenders of a run.

use strum::IntoEnumIterator;

use super::saved::{Entry, EntryResult, Measurements, Mode, Race, Run};
use super::stats::geometric_mean;

/// How a contender fared on a corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It was timed, on the whole corpus or on as much as fitted the time cap.
    Ranked,
    /// It was timed, but its output does not show that it did the whole task.
    Unproven,
    /// It finished nothing within the time cap.
    Unfinished,
    /// It lacks the corpus's shape, or a feature of the problem.
    Unsupported,
    /// It hung, crashed, flooded or printed something other than answers.
    Failed,
    /// It gave a wrong answer, on this corpus or another.
    Wrong,
}

/// One contender's result on one corpus.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing<'a> {
    /// The corpus's name.
    pub corpus: &'a str,
    /// The contender's name.
    pub name: &'a str,
    /// Whether it was timed as a whole process.
    pub is_program: bool,
    /// How it fared.
    pub status: Status,
    /// Its median speed on the puzzles that it finished.
    pub puzzles_per_second: Option<f64>,
    /// Its time over the best contender's, on the same puzzles.
    pub slowdown: Option<f64>,
}

/// The contenders of one mode on one corpus, best first.
pub(crate) struct Ranking<'a> {
    pub race: &'a Race,
    pub mode: Mode,
    pub rows: Vec<Row<'a>>,
}

pub(crate) struct Row<'a> {
    pub entry: &'a Entry,
    pub status: Status,
    /// Withheld from a wrong contender.
    pub measured: Option<&'a Measurements>,
    pub slowdown: Option<f64>,
}

impl<'a> Ranking<'a> {
    pub(crate) fn timed(&self) -> impl Iterator<Item = (&'a str, &'a Measurements)> {
        self.rows.iter().filter_map(|row| Some((row.entry.name.as_str(), row.measured?)))
    }
}

impl Run {
    /// Every result: corpus by corpus, solvers before programs, and the best first.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let mut standings = Vec::new();
        for Ranking { race, mode, rows } in self.tables() {
            standings.extend(rows.into_iter().map(|row| Standing {
                corpus: &race.corpus.name,
                name: &row.entry.name,
                is_program: mode == Mode::WholeProcess,
                status: row.status,
                puzzles_per_second: row.measured.map(|measured| measured.own().rate().median),
                slowdown: row.slowdown,
            }));
        }
        standings
    }

    /// Whether solvers disagreed on some puzzle, with no time to find out which is wrong.
    pub fn has_open_dispute(&self) -> bool {
        self.races.iter().any(|race| !race.unresolved.disputed_lines.is_empty())
    }

    /// Whether some answer was wrong: a contender's, or one of two in an open dispute.
    pub fn has_wrong_answer(&self) -> bool {
        self.has_status(Status::Wrong) || self.has_open_dispute()
    }

    /// Whether a contender failed, or none could be ranked.
    pub fn has_failure(&self) -> bool {
        self.has_status(Status::Failed) || !self.has_status(Status::Ranked)
    }

    fn has_status(&self, status: Status) -> bool {
        self.standings().iter().any(|standing| standing.status == status)
    }

    pub(crate) fn tables(&self) -> Vec<Ranking<'_>> {
        let tables =
            self.races.iter().flat_map(|race| Mode::iter().map(move |mode| self.table(race, mode)));
        tables.filter(|table| !table.rows.is_empty()).collect()
    }

    fn table<'a>(&'a self, race: &'a Race, mode: Mode) -> Ranking<'a> {
        let entries = race.entries.iter().filter(|entry| entry.mode == mode);
        let mut rows: Vec<_> = entries.map(|entry| self.unranked_row(entry)).collect();
        let ranked = |row: &Row<'a>| row.measured.filter(|_| row.status == Status::Ranked);
        let best = rows.iter().filter_map(ranked).reduce(|best, other| {
            if other.slowdown(best).is_some_and(|ratio| ratio.median < 1.0) { other } else { best }
        });
        for row in &mut rows {
            let ratio = ranked(row).zip(best).and_then(|(measured, best)| measured.slowdown(best));
            row.slowdown = ratio.map(|ratio| ratio.median);
        }
        let slowdown = |row: &Row<'_>| row.slowdown.unwrap_or(f64::INFINITY);
        rows.sort_by(|a, b| a.status.cmp(&b.status).then(slowdown(a).total_cmp(&slowdown(b))));
        Ranking { race, mode, rows }
    }

    fn unranked_row<'a>(&self, entry: &'a Entry) -> Row<'a> {
        let (status, measured) = match &entry.result {
            EntryResult::Wrong(_) => (Status::Wrong, None),
            _ if self.first_wrong_race(entry).is_some() => (Status::Wrong, None),
            EntryResult::Timed(measured) if measured.unproven => {
                (Status::Unproven, Some(&**measured))
            }
            EntryResult::Timed(measured) => (Status::Ranked, Some(&**measured)),
            EntryResult::Unfinished => (Status::Unfinished, None),
            EntryResult::Unsupported => (Status::Unsupported, None),
            EntryResult::Failed(_) => (Status::Failed, None),
        };
        Row { entry, status, measured, slowdown: None }
    }

    pub(crate) fn first_wrong_race(&self, contender: &Entry) -> Option<&Race> {
        let is_its_fault = |entry: &Entry| {
            (&entry.name, entry.mode) == (&contender.name, contender.mode)
                && matches!(entry.result, EntryResult::Wrong(_))
        };
        self.races.iter().find(|race| race.entries.iter().any(is_its_fault))
    }
}

/// A contender's result over all corpora.
pub(crate) struct Overall<'a> {
    pub name: &'a str,
    pub is_wrong: bool,
    /// The corpora on which it was ranked.
    pub ranked_on: usize,
    /// The geometric mean of its slowdowns, if it was ranked on all.
    pub slowdown: Option<f64>,
}

/// A contender's times on a set of instances.
pub(crate) struct Record<'a> {
    pub name: &'a str,
    pub is_wrong: bool,
    /// The nanoseconds for each instance that it solved, ascending.
    pub solved: Vec<f64>,
    /// The PAR-2 score: its mean time, where an instance that it did not solve counts as twice the
    /// cap. No other counts as more.
    pub score: f64,
}

/// The contenders of some exact-cover tables of one mode, best first.
pub(crate) fn records<'a>(tables: &[&Ranking<'a>], cap_nanos: u64) -> Vec<Record<'a>> {
    let penalty = 2.0 * cap_nanos as f64;
    let record = |first: &Row<'a>| {
        let name = first.entry.name.as_str();
        let rows = tables.iter().flat_map(|table| &table.rows);
        let ranked = rows.filter(|row| row.entry.name == name && row.status == Status::Ranked);
        let mut solved: Vec<_> =
            ranked.filter_map(|row| Some(1e9 / row.measured?.own().rate().median)).collect();
        solved.sort_by(f64::total_cmp);
        let saved: f64 = solved.iter().map(|&time| (penalty - time).max(0.0)).sum();
        let score = penalty - saved / tables.len() as f64;
        Record { name, is_wrong: first.status == Status::Wrong, solved, score }
    };
    let mut records: Vec<_> = tables.iter().take(1).flat_map(|it| &it.rows).map(record).collect();
    records.sort_by(|a, b| a.is_wrong.cmp(&b.is_wrong).then(a.score.total_cmp(&b.score)));
    records
}

/// The contenders of some tables of one mode, best first.
pub(crate) fn overall<'a>(tables: &[&Ranking<'a>]) -> Vec<Overall<'a>> {
    let summary = |first: &Row<'a>| {
        let name = first.entry.name.as_str();
        let rows = tables.iter().flat_map(|table| &table.rows).filter(|row| row.entry.name == name);
        let ratios: Vec<_> = rows.filter_map(|row| row.slowdown).collect();
        let slowdown = (ratios.len() == tables.len()).then(|| geometric_mean(&ratios));
        Overall { name, is_wrong: first.status == Status::Wrong, ranked_on: ratios.len(), slowdown }
    };
    let mut summaries: Vec<_> =
        tables.iter().take(1).flat_map(|it| &it.rows).map(summary).collect();
    let slowdown = |overall: &Overall<'_>| overall.slowdown.unwrap_or(f64::INFINITY);
    summaries
        .sort_by(|a, b| slowdown(a).total_cmp(&slowdown(b)).then(b.ranked_on.cmp(&a.ranked_on)));
    summaries
}
