//! Charts in SVG. Widths are percentages, so a panel fits any screen and its text keeps its size.

use maud::{Markup, PreEscaped, html};
use sudex_corpus::printable;

use super::cactus;
use super::figures::{speed, time};
use super::results::{RATIOS, contents, machine, ratio_or_status, task, titled};
use crate::run::saved::{Kind, Latency, Run};
use crate::run::standings::{Ranking, Row, Status};

pub(super) const STYLE: &str = include_str!("chart.css");
pub(super) const PARTIAL: &str =
    "† timed on a sample of the corpus; ratios compare the same puzzles";

/// Pixels for a panel's heading, and for each of its rows.
const HEADING: usize = 46;
const ROW: usize = 23;
/// Percentages of a panel's width.
const PLOT_LEFT: f64 = 25.0;
const BAR_SPAN: f64 = 35.0;
const LATENCY_SPAN: f64 = 69.0;

/// The throughput panels, in two columns on a card that brings its own background.
pub(super) fn standalone(run: &Run) -> String {
    const MARGIN: usize = 24;
    const GAP: usize = 40;
    let tables = run.tables();
    let (columns, panel_width) = if tables.len() > 1 { (2, 380) } else { (1, 560) };
    let width = 2 * MARGIN + columns * (panel_width + GAP) - GAP;
    let cacti = cactus::panels(run);
    let cactus_width = (width - 2 * MARGIN + GAP) / cacti.len().max(1) - GAP;
    let mut top = if cacti.is_empty() { 80 } else { 80 + cactus::HEIGHT + 18 };
    let mut panels = Vec::new();
    for line in tables.chunks(columns) {
        let lefts = (MARGIN..).step_by(panel_width + GAP);
        panels.extend(line.iter().zip(lefts).map(|(table, left)| (table, left, top)));
        top += line.iter().map(|table| height(table.rows.len())).max().unwrap_or(0) + 18;
    }
    let title = throughput_title(run);
    let height = top + 58;
    let chart = html! {
        svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width=(width)
            height=(height) viewBox={ "0 0 " (width) " " (height) } {
            title { (title) }
            style { (PreEscaped(STYLE)) }
            rect.card x="0.5" y="0.5" width=(width - 1) height=(height - 1) rx="8" {}
            text.title x=(MARGIN) y="36" { (title) }
            text.faint x=(MARGIN) y="56" { "Task: " (task(run)) ". Longer bars are faster; × is time against the best." }
            @for (panel, left) in cacti.iter().zip((MARGIN..).step_by(cactus_width + GAP)) {
                svg x=(left) y="80" width=(cactus_width) { (panel) }
            }
            @for (table, left, top) in panels {
                svg x=(left) y=(top) width=(panel_width) { (throughput(table)) }
            }
            text.faint x=(MARGIN) y=(top + 4) { (shortened(&machine(run), 84)) }
            text.faint x=(MARGIN) y=(top + 22) { (RATIOS) }
            @if has_partial_rows(&tables) { text.faint x=(MARGIN) y=(top + 40) { (PARTIAL) } }
        }
    };
    chart.into_string() + "\n"
}

pub(super) fn throughput_title(run: &Run) -> &'static str {
    match run.races.first().map(|race| race.corpus.kind) {
        Some(Kind::Cover) => "Speed of one search",
        _ => "Puzzles a second",
    }
}

pub(super) fn has_partial_rows(tables: &[Ranking<'_>]) -> bool {
    tables.iter().any(|table| table.rows.iter().any(|row| is_partial(table, row)))
}

fn is_partial(table: &Ranking<'_>, row: &Row<'_>) -> bool {
    row.measured.is_some_and(|measured| measured.own().records < table.race.corpus.records)
}

pub(super) fn height(rows: usize) -> usize {
    HEADING + ROW * rows
}

/// A bar for each contender, to the scale of the best.
pub(super) fn throughput(table: &Ranking<'_>) -> Markup {
    html! {
        (heading(table))
        @for (index, row) in table.rows.iter().enumerate() {
            @let y = middle(index);
            (label(&row.entry.name, y))
            @if let Some(slowdown) = row.slowdown {
                rect.bar.best[index == 0] x=(across(PLOT_LEFT)) y=(y - 7) height="14" rx="2"
                    width=(across((BAR_SPAN / slowdown).clamp(0.4, BAR_SPAN))) {}
                text.faint.end x="100%" y=(y + 4) { (ratio_or_status(row)) }
            } @else {
                text.faint.alert[row.status >= Status::Failed] x=(across(PLOT_LEFT)) y=(y + 4) {
                    (ratio_or_status(row))
                }
            }
            @if let Some(measured) = row.measured {
                text.end.strong[index == 0] x="78%" y=(y + 4) {
                    (speed(table.race.corpus.kind, measured.own().rate().median))
                }
                @if is_partial(table, row) { text.faint x="78.5%" y=(y + 4) { "†" } }
            }
        }
    }
}

/// A box plot for each solver on a logarithmic axis, and its height; `None` if there is no solver.
pub(super) fn latency(table: &Ranking<'_>) -> Option<(Markup, usize)> {
    let rows: Vec<(&str, &Latency)> = table
        .timed()
        .filter_map(|(name, measured)| Some((name, measured.latency.as_ref()?)))
        .collect();
    let first = rows.iter().map(|(_, it)| it.percentile_nanos[0]).min()?.ilog10();
    let last = rows.iter().map(|(_, it)| it.percentile_nanos[100]).max()?.ilog10() + 1;
    let x = |power: f64| PLOT_LEFT + LATENCY_SPAN * (power - first as f64) / (last - first) as f64;
    let bottom = height(rows.len());
    let labelled = (last - first).div_ceil(4);
    let panel = html! {
        (heading(table))
        @for decade in first..=last {
            @let x = across(x(decade.into()));
            line.rule x1=(x) x2=(x) y1=(HEADING) y2=(bottom) {}
            @if (decade - first) % labelled == 0 {
                text.faint.centre x=(x) y=(bottom + 15) { (power_of_ten(decade)) }
            }
        }
        @for (index, (name, latency)) in rows.iter().enumerate() {
            (label(name, middle(index)))
            (box_plot(latency, middle(index), |nanos| x((nanos as f64).log10())))
        }
    };
    Some((panel, bottom + 22))
}

fn box_plot(latency: &Latency, y: usize, x: impl Fn(u64) -> f64) -> Markup {
    let at = |percentile: usize| x(latency.percentile_nanos[percentile]);
    let [median, tail, worst] = [50, 99, 100].map(|it| time(latency.percentile_nanos[it] as f64));
    html! {
        g {
            title { "median " (median) ", 99% " (tail) ", worst " (worst) " at line " (latency.worst_line) }
            line.whisker x1=(across(at(0))) x2=(across(at(99))) y1=(y) y2=(y) {}
            rect.box x=(across(at(25))) y=(y - 6) width=(across(at(75) - at(25))) height="12" rx="2" {}
            line.median x1=(across(at(50))) x2=(across(at(50))) y1=(y - 8) y2=(y + 8) {}
            circle.worst cx=(across(at(100))) cy=(y) r="3" {}
        }
    }
}

fn heading(table: &Ranking<'_>) -> Markup {
    let name = &table.race.corpus.name;
    let file = name.rsplit(['/', '\\']).next().filter(|file| !file.is_empty()).unwrap_or(name);
    html! {
        text.strong x="0" y="15" { title { (printable(name)) } (shortened(file, 38)) }
        text.faint x="0" y="33" { (shortened(&titled(&contents(table.race), table.mode), 56)) }
    }
}

fn label(name: &str, y: usize) -> Markup {
    html! { text x="0" y=(y + 4) { title { (printable(name)) } (shortened(name, 11)) } }
}

fn middle(row: usize) -> usize {
    height(row) + ROW / 2
}

pub(super) fn across(percentage: f64) -> String {
    format!("{percentage:.2}%")
}

pub(super) fn power_of_ten(nanos: u32) -> String {
    let unit = (nanos / 3).min(3);
    format!("{} {}", 10u64.pow(nanos - 3 * unit), ["ns", "µs", "ms", "s"][unit as usize])
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    let text = printable(text);
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}
