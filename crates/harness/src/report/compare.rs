//! What changed between two runs.

use super::document::Column::{Figure, Name};
use super::document::{Cell, Column, Note, Section, Sheet};
use super::figures::{counted, ratio, speed};
use super::results::{machine, ratio_or_status, titled};
use crate::run::saved::{Kind, Measurements, Race, Run};
use crate::run::standings::{Ranking, Row, Status};

/// Runs at different times drift by this much even when the rounds within each agree.
const DRIFT: f64 = 1.05;
const COLUMNS: [Column; 5] =
    [Name("solver"), Figure("before"), Figure("now"), Figure("speed"), Name("verdict")];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trend {
    Regression,
    Improvement,
    Neither,
}

struct Change {
    /// Before, now, and the one over the other.
    figures: [String; 3],
    verdict: &'static str,
    trend: Trend,
}

pub(super) fn section(baseline: &Run, run: &Run) -> Section {
    let before = baseline.tables();
    let mut sheets = vec![];
    let mut notes = vec![];
    let mut trends = vec![];
    if baseline.conditions.machine != run.conditions.machine {
        notes.push(Note::alert(format!(
            "The baseline is from another machine: {}.",
            machine(baseline)
        )));
    }
    for table in run.tables() {
        let title = titled(&table.race.corpus.name, table.mode);
        let old = match counterpart(&before, &table) {
            Ok(old) => old,
            Err(why) => {
                notes.push(Note::remark(format!("{title} is not compared: {why}.")));
                continue;
            }
        };
        let same_seed = baseline.conditions.seed == run.conditions.seed;
        let rows = table.rows.iter().map(|row| {
            let was = old.rows.iter().find(|old| old.entry.name == row.entry.name);
            let Change { figures, verdict, trend } = change(was, row, table.race, same_seed);
            trends.push(trend);
            let emphasis = if trend == Trend::Regression { Cell::Alert } else { Cell::Text };
            let cells = [row.entry.name.clone()].into_iter().chain(figures);
            cells.map(Cell::Text).chain([emphasis(verdict.into())]).collect()
        });
        let sheet = Sheet::new(&COLUMNS, rows);
        sheets.extend(sheet.map(|sheet| Sheet { caption: Some(title), ..sheet }));
    }
    let [worse, better] = [(Trend::Regression, "regression"), (Trend::Improvement, "improvement")]
        .map(|(trend, noun)| counted(trends.iter().filter(|&&it| it == trend).count(), noun));
    let date = baseline.conditions.date.replace('T', " ").replace('Z', " UTC");
    Section {
        title: "Changes".into(),
        detail: format!("{worse} and {better} since {date}"),
        sheets,
        notes,
    }
}

/// The earlier table on the same puzzles and task, whatever the file was called.
fn counterpart<'a>(
    before: &'a [Ranking<'a>],
    now: &Ranking<'_>,
) -> Result<&'a Ranking<'a>, &'static str> {
    let corpus = &now.race.corpus;
    let limit = now.race.limit;
    let same_mode = || before.iter().filter(|old| old.mode == now.mode);
    let has_the_puzzles = |old: &&Ranking<'_>| {
        (&old.race.corpus.sha256, &old.race.corpus.shape) == (&corpus.sha256, &corpus.shape)
    };
    match same_mode().find(has_the_puzzles) {
        Some(old) if old.race.limit == limit && old.race.minimize == now.race.minimize => Ok(old),
        Some(_) => Err("the baseline had another task"),
        None if same_mode().any(|old| old.race.corpus.name == corpus.name) => {
            Err("its puzzles have changed")
        }
        None => Err("the baseline lacks it"),
    }
}

fn change(was: Option<&Row<'_>>, now: &Row<'_>, race: &Race, same_seed: bool) -> Change {
    let kind = race.corpus.kind;
    let figure = |row: &Row<'_>| match row.measured {
        Some(measured) if row.status == Status::Ranked => rate(kind, measured.own().rate().median),
        _ => ratio_or_status(row),
    };
    let plain = |verdict, trend| Change {
        figures: [was.map(figure).unwrap_or_default(), figure(now), String::new()],
        verdict,
        trend,
    };
    let Some(was) = was else { return plain("new", Trend::Neither) };
    match (was.measured.zip(now.measured), was.status.cmp(&now.status)) {
        (_, order) if order.is_lt() => plain("REGRESSION", Trend::Regression),
        (_, order) if order.is_gt() => plain("improved", Trend::Improvement),
        (Some((was, now)), _) => change_of_speed(was, now, race, same_seed)
            .unwrap_or_else(|| plain("other puzzles", Trend::Neither)),
        (None, _) => plain("same", Trend::Neither),
    }
}

fn change_of_speed(
    was: &Measurements,
    now: &Measurements,
    race: &Race,
    same_seed: bool,
) -> Option<Change> {
    // Another seed shuffles other records to the front, so only the whole corpus is the same.
    let (was, now) = was
        .on_same_records(now)
        .filter(|(sample, _)| same_seed || sample.records == race.corpus.records)?;
    let was = was.rate();
    let now = now.rate();
    let speedup = now.median / was.median;
    let (verdict, trend) = if now.high < was.low && speedup < 1.0 / DRIFT {
        ("REGRESSION", Trend::Regression)
    } else if now.low > was.high && speedup > DRIFT {
        ("faster", Trend::Improvement)
    } else {
        ("within noise", Trend::Neither)
    };
    let [was, now] = [was, now].map(|estimate| rate(race.corpus.kind, estimate.median));
    Some(Change { figures: [was, now, ratio(speedup)], verdict, trend })
}

fn rate(kind: Kind, rate: f64) -> String {
    speed(kind, rate) + if kind == Kind::Sudoku { "/s" } else { "" }
}
