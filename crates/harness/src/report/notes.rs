//! What a reader must know before trusting a table, and what to do about it.

use super::document::Note;
use super::figures::{counted, percent, time};
use crate::saved::{Fault, Finish, Kind, Race, Run, Timing};
use crate::standings::{Row, Status, Table};

/// A spread above this means that something else was using the machine.
const NOISY: f64 = 0.10;
/// A start-up above this share of a turn colours the figure.
const SLOW_START: f64 = 0.10;

pub(super) fn on(run: &Run, table: &Table<'_>) -> Vec<Note> {
    let mut notes: Vec<_> = table.rows.iter().filter_map(|row| absence(run, table, row)).collect();
    notes.extend(table.timed().flat_map(|(name, timing)| caveats(name, timing)).flatten());
    notes.extend(unfinished(run, table));
    notes.extend(noise(table));
    notes.extend(ties(table));
    notes.extend(doubts(table.race).into_iter().flatten());
    notes.sort_by_key(|note| !note.is_alert);
    notes
}

/// Why a contender is not ranked.
fn absence(run: &Run, table: &Table<'_>, row: &Row<'_>) -> Option<Note> {
    let (name, kind) = (&row.entry.name, table.race.corpus.kind);
    Some(match (&row.entry.result, row.status) {
        (Finish::Wrong(fault), _) => wrong(name, fault, kind),
        (_, Status::Wrong) => {
            let corpus = &run.first_wrong_race(row.entry)?.corpus.name;
            Note::alert(format!("{name} is wrong on {corpus}, and so is ranked nowhere."))
        }
        (Finish::Failed(reason), _) => Note::alert(format!("{name} failed: {reason}")),
        (_, Status::Unproven) => Note::remark(format!(
            "{name} does not say how many solutions a puzzle has, so it may be doing less than \
             the task. To rank it, race with --first."
        )),
        _ => return None,
    })
}

fn doubts(Race { corpus, doubts, .. }: &Race) -> [Option<Note>; 2] {
    let disputed = doubts.disputed_lines.first().map(|line| {
        let subject = match corpus.kind {
            Kind::Cover => "the count".into(),
            Kind::Sudoku => {
                format!("{}, such as line {line}", counted(doubts.disputed_lines.len(), "puzzle"))
            }
        };
        Note::alert(format!(
            "Solvers disagree on {subject}, and there was no time to find out which is wrong. \
             Trust no rank here, and raise --time."
        ))
    });
    let unconfirmed = (doubts.unconfirmed > 0).then(|| {
        let verdicts = counted(doubts.unconfirmed, "verdict");
        Note::remark(format!(
            "No second solver confirmed {verdicts} in time, though every solution shown was \
             checked. Raise --time."
        ))
    });
    [disputed, unconfirmed]
}

fn unfinished(run: &Run, table: &Table<'_>) -> Option<Note> {
    let rows = table.rows.iter().filter(|row| row.status == Status::Unfinished);
    let names: Vec<_> = rows.map(|row| row.entry.name.as_str()).collect();
    let what =
        if table.race.corpus.kind == Kind::Cover { "the search" } else { "the first puzzle" };
    let (names, cap) = (names.join(", "), time(run.setting.time_cap_nanos as f64));
    let text = format!("{names} did not finish {what} in {cap}. Raise --time.");
    (!names.is_empty()).then(|| Note::remark(text))
}

fn wrong(name: &str, Fault { line, probe, puzzle, reason }: &Fault, kind: Kind) -> Note {
    let place = match (kind, probe) {
        (Kind::Cover, _) => String::new(),
        (Kind::Sudoku, true) => format!(" on this probe, made from line {line}"),
        (Kind::Sudoku, false) => format!(" on this scramble of line {line}"),
    };
    let note = Note::alert(format!("{name} is wrong{place}: {reason}."));
    Note { puzzle: (!puzzle.is_empty()).then(|| puzzle.clone()), ..note }
}

fn caveats(name: &str, timing: &Timing) -> [Option<Note>; 2] {
    let stopped = timing.stopped_on.map(|puzzles| {
        let file = counted(puzzles, "puzzle");
        Note::alert(format!("{name} hung or was too slow on a file of {file}, and was stopped."))
    });
    let turn = timing.own().puzzles as f64 * 1e9 / timing.own().rate().median;
    let share = timing.startup_nanos.map(|startup| (startup as f64 / turn).min(1.0));
    let slow_start = share.filter(|&share| share > SLOW_START).map(|share| {
        Note::remark(format!("Starting up is {} of {name}'s time. Raise --time.", percent(share)))
    });
    [stopped, slow_start]
}

fn noise(table: &Table<'_>) -> Option<Note> {
    let spreads = table.timed().filter_map(|(_, timing)| timing.own().rate().spread());
    let worst = spreads.reduce(f64::max).filter(|&spread| spread > NOISY)?;
    Some(Note::remark(format!(
        "The machine is noisy: rounds differ by up to ±{}. Close other programs, or raise --time.",
        percent(worst)
    )))
}

/// Neighbours in the ranking who each won their share of the rounds.
fn ties(table: &Table<'_>) -> Option<Note> {
    let tie = |pair: &[Row<'_>]| {
        let [ahead, behind] = pair else { return None };
        let ratio = behind.timing?.slowdown(ahead.timing?)?;
        // Two rounds say nothing of the noise, so only a wide gap counts then.
        let needed = if ratio.samples < 3 { 1.0 + 2.0 * NOISY } else { 1.0 };
        (behind.status == Status::Ranked && ratio.low <= needed)
            .then(|| format!("{} and {}", ahead.entry.name, behind.entry.name))
    };
    let ties: Vec<_> = table.rows.windows(2).filter_map(tie).collect();
    (!ties.is_empty()).then(|| {
        let ties = ties.join(", and between ");
        Note::remark(format!("The noise is larger than the gap between {ties}."))
    })
}
