//! What a reader must know before trusting a table, and what to do about it.

use super::document::Note;
use super::figures::{counted, percent, time};
use crate::run::saved::{EntryResult, Kind, Measurements, Race, Run, WrongAnswer};
use crate::run::standings::{Ranking, Row, Status};

/// A spread above this means that something else was using the machine.
const NOISY: f64 = 0.10;
/// A start-up above this share of a turn distorts the figure.
const SLOW_START: f64 = 0.10;

/// What the advice in a report calls the settings that a reader might change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingNames {
    /// By default, "the time cap".
    pub time_cap: &'static str,
    /// The task of finding any solution. By default, "a limit of 1".
    pub any_solution: &'static str,
}

impl Default for SettingNames {
    fn default() -> Self {
        Self { time_cap: "the time cap", any_solution: "a limit of 1" }
    }
}

pub(super) fn on(run: &Run, table: &Ranking<'_>, names: SettingNames) -> Vec<Note> {
    let SettingNames { time_cap, any_solution } = names;
    let unranked = table.rows.iter().filter_map(|row| why_unranked(run, table, row, any_solution));
    let mut notes: Vec<_> = unranked.collect();
    for (name, measured) in table.timed() {
        notes.extend(stopped(name, measured, table.race.corpus.kind));
        notes.extend(slow_start(name, measured, table.race.corpus.kind, time_cap));
    }
    notes.extend(unfinished(run, table, time_cap));
    notes.extend(noise(table, time_cap));
    notes.extend(ties(table));
    notes.extend(unresolved(table.race, time_cap).into_iter().flatten());
    notes.sort_by_key(|note| !note.is_alert);
    notes
}

fn why_unranked(run: &Run, table: &Ranking<'_>, row: &Row<'_>, any_solution: &str) -> Option<Note> {
    let name = &row.entry.name;
    let kind = table.race.corpus.kind;
    Some(match (&row.entry.result, row.status) {
        (EntryResult::Wrong(fault), _) => wrong(name, fault, kind),
        (_, Status::Wrong) => {
            let corpus = &run.first_wrong_race(row.entry)?.corpus.name;
            Note::alert(format!("{name} is wrong on {corpus}, and so is ranked nowhere."))
        }
        (EntryResult::Failed(reason), _) => Note::alert(format!("{name} failed: {reason}")),
        (_, Status::Unproven) if table.race.minimize || table.race.limit == Some(1) => {
            Note::remark(format!(
                "{name} prints no solution, so its answer cannot be checked. To rank it, have it \
                 print each option on a line."
            ))
        }
        (_, Status::Unproven) => Note::remark(format!(
            "{name} does not say how many solutions a puzzle has, so it may be doing less than \
             the task. To rank it, race with {any_solution}."
        )),
        _ => return None,
    })
}

fn unresolved(Race { corpus, unresolved, .. }: &Race, time_cap: &str) -> [Option<Note>; 2] {
    let disputed = unresolved.disputed_lines.first().map(|line| {
        let subject = match corpus.kind {
            Kind::Cover => "the count".into(),
            Kind::Sudoku => {
                format!(
                    "{}, such as line {line}",
                    counted(unresolved.disputed_lines.len(), "puzzle")
                )
            }
        };
        Note::alert(format!(
            "Solvers disagree on {subject}, and there was no time to find out which is wrong. \
             Trust no rank here, and raise {time_cap}."
        ))
    });
    let unconfirmed = (unresolved.unconfirmed > 0).then(|| {
        let verdicts = counted(unresolved.unconfirmed, "verdict");
        Note::remark(format!(
            "No second solver confirmed {verdicts} in time, though every solution shown was \
             checked. Raise {time_cap}."
        ))
    });
    [disputed, unconfirmed]
}

fn unfinished(run: &Run, table: &Ranking<'_>, time_cap: &str) -> Option<Note> {
    let rows = table.rows.iter().filter(|row| row.status == Status::Unfinished);
    let names: Vec<_> = rows.map(|row| row.entry.name.as_str()).collect();
    let what =
        if table.race.corpus.kind == Kind::Cover { "the search" } else { "the first puzzle" };
    let names = names.join(", ");
    let cap = time(run.conditions.time_cap_nanos as f64);
    let text = format!("{names} did not finish {what} in {cap}. Raise {time_cap}.");
    (!names.is_empty()).then(|| Note::remark(text))
}

fn wrong(
    name: &str,
    WrongAnswer { line, probe, puzzle, reason }: &WrongAnswer,
    kind: Kind,
) -> Note {
    let place = match (kind, probe) {
        (Kind::Cover, true) => " on a small probe".into(),
        (Kind::Cover, false) => String::new(),
        (Kind::Sudoku, true) => format!(" on this probe, made from line {line}"),
        (Kind::Sudoku, false) => format!(" on this scramble of line {line}"),
    };
    let note = Note::alert(format!("{name} is wrong{place}: {reason}."));
    Note { puzzle: (!puzzle.is_empty()).then(|| puzzle.clone()), ..note }
}

fn stopped(name: &str, measured: &Measurements, kind: Kind) -> Option<Note> {
    let count = measured.stopped_on?;
    let input = match kind {
        Kind::Sudoku => format!("a file of {}", counted(count, "puzzle")),
        Kind::Cover => counted(count, "shuffle") + " of the instance",
    };
    Some(Note::alert(format!("{name} hung or was too slow on {input}, and was stopped.")))
}

fn slow_start(name: &str, measured: &Measurements, kind: Kind, time_cap: &str) -> Option<Note> {
    // More time gives a Sudoku program a longer file, but an instance has only one size.
    let (puzzles_per_process, advice) = match kind {
        Kind::Sudoku => (measured.own().puzzles, format!(" Raise {time_cap}.")),
        Kind::Cover => (1, String::new()),
    };
    let process_nanos = puzzles_per_process as f64 * 1e9 / measured.own().rate().median;
    let share = (measured.startup_nanos? as f64 / process_nanos).min(1.0);
    let text = format!("Starting up is {} of {name}'s time.{advice}", percent(share));
    (share > SLOW_START).then(|| Note::remark(text))
}

fn noise(table: &Ranking<'_>, time_cap: &str) -> Option<Note> {
    let spreads = table.timed().filter_map(|(_, measured)| measured.own().rate().spread());
    let worst = spreads.reduce(f64::max).filter(|&spread| spread > NOISY)?;
    Some(Note::remark(format!(
        "The machine is noisy: rounds differ by up to ±{}. Close other programs, or raise {time_cap}.",
        percent(worst)
    )))
}

/// Neighbours in the ranking whose order changes from round to round.
fn ties(table: &Ranking<'_>) -> Option<Note> {
    let tie = |pair: &[Row<'_>]| {
        let [ahead, behind] = pair else { return None };
        let ratio = behind.measured?.slowdown(ahead.measured?)?;
        // Two rounds say nothing of the noise, so only a wide gap counts then.
        let needed = if ratio.rounds < 3 { 1.0 + 2.0 * NOISY } else { 1.0 };
        (behind.status == Status::Ranked && ratio.low <= needed)
            .then(|| format!("{} and {}", ahead.entry.name, behind.entry.name))
    };
    let ties: Vec<_> = table.rows.windows(2).filter_map(tie).collect();
    (!ties.is_empty()).then(|| {
        let ties = ties.join(", and between ");
        Note::remark(format!("The noise is larger than the gap between {ties}."))
    })
}
