//! The tables of a report.

use strum::IntoEnumIterator;

use super::document::Column::{Bars, Figure, Name};
use super::document::{Cell, Document, Section, Sheet};
use super::figures::{amount, bytes, counted, percent, ratio, speed, spread, time, whole};
use super::notes::{self, SettingNames};
use crate::run::saved::{Conditions, Kind, Measurements, Mode, Race, Run, ThreadTimings};
use crate::run::standings::{self, Overall, Ranking, Record, Row, Status};
use crate::run::stats::{Estimate, rate};

pub(super) const RATIOS: &str =
    "× is the median of each round's ratio, so it can differ from the quotient of two medians";

pub(super) fn document(run: &Run, names: SettingNames) -> Document {
    let tables = run.tables();
    let sections = tables.iter().map(|table| section(run, table, names)).collect();
    let summaries = Mode::iter().filter_map(|mode| match instances(&tables, mode) {
        Some(instances) => Some(solved(&instances, mode, run.conditions.time_cap_nanos)),
        None => overall(&tables, mode),
    });
    let summaries = summaries.collect();
    let Conditions { sudex, date, seed, rounds, time_cap_nanos, .. } = &run.conditions;
    let rounds = counted(*rounds, "round");
    let cap = time(*time_cap_nanos as f64);
    let day = date.split('T').next().unwrap_or_default();
    let settings =
        format!("Measured by sudex {sudex} on {day}: seed {seed}, {rounds}, time cap {cap}");
    Document {
        facts: vec![format!("Task: {}", task(run)), machine(run), settings, RATIOS.into()],
        sections,
        summaries,
    }
}

pub(super) fn task(run: &Run) -> String {
    match run.races.first().and_then(|race| race.limit) {
        _ if run.races.iter().any(|race| race.minimize) => "find the least cost".into(),
        None => "count every solution".into(),
        Some(1) => "find a solution".into(),
        Some(2) => "solve and prove uniqueness".into(),
        Some(limit) => format!("count solutions up to {limit}"),
    }
}

pub(super) fn machine(run: &Run) -> String {
    let machine = &run.conditions.machine;
    format!("{}, {}, vector level {}", machine.cpu, machine.system, machine.vector_level)
}

pub(super) fn titled(name: &str, mode: Mode) -> String {
    match mode {
        Mode::InProcess => name.into(),
        Mode::WholeProcess => format!("{name}, as whole processes"),
    }
}

pub(super) fn contents(race: &Race) -> String {
    match race.corpus.kind {
        Kind::Sudoku => {
            format!("{}, {}", counted(race.corpus.records, "puzzle"), race.corpus.shape)
        }
        Kind::Cover => race.corpus.shape.clone(),
    }
}

/// A row's ratio to the best, or why it has none.
pub(super) fn ratio_or_status(row: &Row<'_>) -> String {
    match row.status {
        Status::Ranked => row.slowdown.map(ratio).unwrap_or_default(),
        Status::Wrong => "WRONG".into(),
        status => status.to_string(),
    }
}

fn section(run: &Run, table: &Ranking<'_>, names: SettingNames) -> Section {
    let sheets = [throughput(table), usage(table), per_puzzle(table), scaling(table)];
    Section {
        title: titled(&table.race.corpus.name, table.mode),
        detail: contents(table.race),
        sheets: sheets.into_iter().flatten().collect(),
        notes: notes::on(run, table, names),
    }
}

fn throughput(table: &Ranking<'_>) -> Option<Sheet> {
    let corpus = &table.race.corpus;
    let (speed_title, last) = match (corpus.kind, table.mode) {
        (Kind::Cover, _) => ("time", "guesses"),
        (Kind::Sudoku, _) => ("puzzles/s", "finished"),
    };
    let cells = |row: &Row<'_>| {
        let name = row.entry.name.as_str().into();
        let place = if row.status >= Status::Failed { Cell::Alert } else { Cell::Text }(
            ratio_or_status(row),
        );
        let Some(measured) = row.measured else { return vec![name, "".into(), "".into(), place] };
        let rate = measured.own().rate();
        let records = measured.own().records;
        let bar = row.slowdown.map_or("".into(), |slowdown| Cell::Bar(1.0 / slowdown));
        let last = match corpus.kind {
            Kind::Cover => guesses(measured),
            Kind::Sudoku if records == corpus.records => "all".into(),
            Kind::Sudoku => format!("{} of {}", whole(records), whole(corpus.records)),
        };
        let speed = speed(corpus.kind, rate.median);
        vec![name, speed.into(), spread(&rate).into(), place, bar, last.into()]
    };
    let [speed, spread, place, last] = [speed_title, "spread", "time vs best", last].map(Figure);
    Sheet::new(&[Name("solver"), speed, spread, place, Bars, last], table.rows.iter().map(cells))
}

fn usage(table: &Ranking<'_>) -> Option<Sheet> {
    let cells = |(name, measured): (&str, &Measurements)| {
        let rounds = Some(&measured.usage).filter(|rounds| !rounds.is_empty())?;
        let cpu = Estimate::of(rounds.iter().map(|usage| usage.cpu_nanos as f64)).median;
        let peak = rounds.iter().filter_map(|usage| usage.peak_bytes).max();
        let each = time(cpu / measured.own().puzzles as f64);
        Some(vec![name.into(), each.into(), peak.map(bytes).unwrap_or_default().into()])
    };
    let cpu = if table.race.corpus.kind == Kind::Cover { "CPU time" } else { "CPU time a puzzle" };
    Sheet::new(
        &[Name("program"), Figure(cpu), Figure("peak memory")],
        table.timed().filter_map(cells),
    )
}

fn guesses(measured: &Measurements) -> String {
    measured.effort.map(|it| amount(it.guesses as f64 / it.puzzles as f64)).unwrap_or_default()
}

fn per_puzzle(table: &Ranking<'_>) -> Option<Sheet> {
    let cells = |(name, measured): (&str, &Measurements)| {
        let effort = measured.effort.filter(|_| table.race.corpus.kind == Kind::Sudoku)?;
        let unguessed = percent(effort.without_guessing as f64 / effort.puzzles as f64);
        let mut cells = vec![name.into(), guesses(measured), unguessed];
        if let Some(latency) = &measured.latency {
            cells.extend([50, 99, 100].map(|share| time(latency.percentile_nanos[share] as f64)));
            cells.extend([format!("line {}", latency.worst_line), whole(latency.puzzles)]);
        }
        Some(cells.into_iter().map(Cell::Text).collect())
    };
    let figures = ["guesses", "no guess", "median", "99%", "worst", "worst at", "sample"];
    let columns: Vec<_> = [Name("per puzzle")].into_iter().chain(figures.map(Figure)).collect();
    Sheet::new(&columns, table.timed().filter_map(cells))
}

fn scaling(table: &Ranking<'_>) -> Option<Sheet> {
    let together = |row: &ThreadTimings| rate(row.puzzles as f64 * row.threads as f64, &row.nanos);
    let rows = table.timed().flat_map(|(name, measured)| {
        measured.scaling.iter().map(move |row| {
            let rate = together(row);
            let speedup = rate.median / together(&measured.scaling[0]).median;
            let efficiency = percent(speedup / row.threads as f64);
            let threads = whole(row.threads);
            let speed = amount(rate.median);
            let cells = [name.into(), threads, speed, spread(&rate), ratio(speedup), efficiency];
            cells.map(Cell::Text).into()
        })
    });
    let speed = if table.race.corpus.kind == Kind::Cover { "searches/s" } else { "puzzles/s" };
    let figures = ["threads", speed, "spread", "speed-up", "efficiency"].map(Figure);
    Sheet::new(&[Name("scaling")].into_iter().chain(figures).collect::<Vec<_>>(), rows)
}

/// The tables of a mode, if they are of several exact-cover instances.
pub(super) fn instances<'t, 'a>(
    tables: &'t [Ranking<'a>],
    mode: Mode,
) -> Option<Vec<&'t Ranking<'a>>> {
    let is_instance = |it: &&Ranking<'_>| it.mode == mode && it.race.corpus.kind == Kind::Cover;
    Some(tables.iter().filter(is_instance).collect::<Vec<_>>()).filter(|tables| tables.len() > 1)
}

fn solved(tables: &[&Ranking<'_>], mode: Mode, cap_nanos: u64) -> Section {
    let records = standings::records(tables, cap_nanos);
    let with_a_ranking = tables.iter().copied().filter(|it| it.rows[0].status == Status::Ranked);
    let overalls = standings::overall(&with_a_ranking.collect::<Vec<_>>());
    let cells = |record: &Record<'_>| {
        if record.is_wrong {
            return vec![record.name.into(), Cell::Alert("WRONG".into())];
        }
        let slowdown = overalls.iter().find(|it| it.name == record.name).and_then(|it| it.slowdown);
        vec![
            record.name.into(),
            format!("{} of {}", record.solved.len(), tables.len()).into(),
            time(record.score).into(),
            Cell::Bar(records[0].score / record.score),
            slowdown.map(ratio).unwrap_or_default().into(),
        ]
    };
    let columns = [Name("solver"), Figure("solved"), Figure("PAR-2"), Bars, Figure("time vs best")];
    Section {
        title: titled("Overall", mode),
        detail: "PAR-2 is the mean time, with twice the cap for an instance that was not solved"
            .into(),
        sheets: Sheet::new(&columns, records.iter().map(cells)).into_iter().collect(),
        notes: Vec::new(),
    }
}

fn overall(tables: &[Ranking<'_>], mode: Mode) -> Option<Section> {
    let has_a_ranking = |table: &&Ranking<'_>| table.rows[0].status == Status::Ranked;
    let tables: Vec<_> = tables.iter().filter(|it| it.mode == mode).filter(has_a_ranking).collect();
    if tables.len() < 2 {
        return None;
    }
    let overalls = standings::overall(&tables);
    let best = overalls.first()?.slowdown.unwrap_or(1.0);
    let cells = |overall: &Overall<'_>| {
        let (place, bar) = match overall.slowdown {
            Some(slowdown) => (ratio(slowdown).into(), Cell::Bar(best / slowdown)),
            None if overall.is_wrong => (Cell::Alert("WRONG".into()), "".into()),
            None => ("incomplete".into(), "".into()),
        };
        let ranked_on = format!("{} of {}", overall.ranked_on, tables.len());
        vec![overall.name.into(), place, bar, ranked_on.into()]
    };
    let columns = [Name("solver"), Figure("time vs best"), Bars, Figure("ranked on")];
    Some(Section {
        title: titled("Overall", mode),
        detail: format!("geometric mean of the ratios on {} corpora", tables.len()),
        sheets: Sheet::new(&columns, overalls.iter().map(cells)).into_iter().collect(),
        notes: Vec::new(),
    })
}
