//! Ranking the contenders of a run.

use super::saved::{Entry, Finish, Mode, Race, Run, Timing};
use super::stats::geometric_mean;

/// How a contender fared on a corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
pub(super) struct Table<'a> {
    pub race: &'a Race,
    pub mode: Mode,
    pub rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    pub entry: &'a Entry,
    pub status: Status,
    /// Withheld from a wrong contender.
    pub timing: Option<&'a Timing>,
    pub slowdown: Option<f64>,
}

impl<'a> Table<'a> {
    pub fn timed(&self) -> impl Iterator<Item = (&'a str, &'a Timing)> {
        self.rows.iter().filter_map(|row| Some((row.entry.name.as_str(), row.timing?)))
    }
}

impl Run {
    /// Every result: corpus by corpus, solvers before programs, and the best first.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let mut standings = Vec::new();
        for Table { race, mode, rows } in self.tables() {
            standings.extend(rows.into_iter().map(|row| Standing {
                corpus: &race.corpus.name,
                name: &row.entry.name,
                is_program: mode == Mode::WholeProcess,
                status: row.status,
                puzzles_per_second: row.timing.map(|timing| timing.own().rate().median),
                slowdown: row.slowdown,
            }));
        }
        standings
    }

    /// Whether solvers disagreed on some puzzle, with no time to find out which is wrong.
    pub fn has_open_dispute(&self) -> bool {
        self.races.iter().any(|race| !race.doubts.disputed_lines.is_empty())
    }

    pub(super) fn tables(&self) -> Vec<Table<'_>> {
        let tables =
            self.races.iter().flat_map(|race| Mode::ALL.map(|mode| self.table(race, mode)));
        tables.filter(|table| !table.rows.is_empty()).collect()
    }

    fn table<'a>(&'a self, race: &'a Race, mode: Mode) -> Table<'a> {
        let entries = race.entries.iter().filter(|entry| entry.mode == mode);
        let mut rows: Vec<_> = entries.map(|entry| self.unplaced(entry)).collect();
        let ranked = |row: &Row<'a>| row.timing.filter(|_| row.status == Status::Ranked);
        let best = rows.iter().filter_map(ranked).reduce(|best, other| {
            if other.slowdown(best).is_some_and(|ratio| ratio.median < 1.0) { other } else { best }
        });
        for row in &mut rows {
            let ratio = ranked(row).zip(best).and_then(|(timing, best)| timing.slowdown(best));
            row.slowdown = ratio.map(|ratio| ratio.median);
        }
        let slowdown = |row: &Row<'_>| row.slowdown.unwrap_or(f64::INFINITY);
        rows.sort_by(|a, b| a.status.cmp(&b.status).then(slowdown(a).total_cmp(&slowdown(b))));
        Table { race, mode, rows }
    }

    fn unplaced<'a>(&self, entry: &'a Entry) -> Row<'a> {
        let (status, timing) = match &entry.result {
            Finish::Wrong(_) => (Status::Wrong, None),
            _ if self.first_wrong_race(entry).is_some() => (Status::Wrong, None),
            Finish::Timed(timing) if timing.unproven => (Status::Unproven, Some(&**timing)),
            Finish::Timed(timing) => (Status::Ranked, Some(&**timing)),
            Finish::Unfinished => (Status::Unfinished, None),
            Finish::Unsupported => (Status::Unsupported, None),
            Finish::Failed(_) => (Status::Failed, None),
        };
        Row { entry, status, timing, slowdown: None }
    }

    pub(super) fn first_wrong_race(&self, contender: &Entry) -> Option<&Race> {
        let is_its_fault = |entry: &Entry| {
            (&entry.name, entry.mode) == (&contender.name, contender.mode)
                && matches!(entry.result, Finish::Wrong(_))
        };
        self.races.iter().find(|race| race.entries.iter().any(is_its_fault))
    }
}

/// A contender's record over all corpora.
pub(super) struct Overall<'a> {
    pub name: &'a str,
    pub is_wrong: bool,
    /// The corpora on which it was ranked.
    pub ranked_on: usize,
    /// The geometric mean of its slowdowns, if it was ranked on all.
    pub slowdown: Option<f64>,
}

/// The contenders of some tables of one mode, best first.
pub(super) fn overall<'a>(tables: &[&Table<'a>]) -> Vec<Overall<'a>> {
    let record = |first: &Row<'a>| {
        let name = first.entry.name.as_str();
        let rows = tables.iter().flat_map(|table| &table.rows).filter(|row| row.entry.name == name);
        let ratios: Vec<_> = rows.filter_map(|row| row.slowdown).collect();
        let slowdown = (ratios.len() == tables.len()).then(|| geometric_mean(&ratios));
        Overall { name, is_wrong: first.status == Status::Wrong, ranked_on: ratios.len(), slowdown }
    };
    let mut records: Vec<_> = tables.iter().take(1).flat_map(|it| &it.rows).map(record).collect();
    let slowdown = |record: &Overall<'_>| record.slowdown.unwrap_or(f64::INFINITY);
    records.sort_by(|a, b| slowdown(a).total_cmp(&slowdown(b)).then(b.ranked_on.cmp(&a.ranked_on)));
    records
}
