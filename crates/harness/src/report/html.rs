//! A report as one page, which loads nothing and runs nothing.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sudex_corpus::printable;

use super::document::{Cell, Column, Document, Note, Section, Sheet};
use super::{cactus, chart};
use crate::run::saved::Run;
use crate::run::standings::Status;

pub(super) fn render(run: &Run, document: &Document) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "sudex benchmark" }
                style { (PreEscaped(chart::STYLE)) (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "Solver benchmark" }
                    @for fact in &document.facts { p { (printable(fact)) } }
                    (notes(&failure_alerts(run)))
                }
                main {
                    @for it in &document.summaries { section { h2 { (it.title) } (body(it)) } }
                    (charts(run))
                    h2 { "Figures" }
                    @for it in &document.sections { section { h3 { (printable(&it.title)) } (body(it)) } }
                    (method())
                }
            }
        }
    };
    page.into_string() + "\n"
}

/// Wrong and failed contenders, for the top of the page.
fn failure_alerts(run: &Run) -> Vec<Note> {
    let standings = run.standings();
    let note = |(status, label): (Status, &str)| {
        let names = standings.iter().filter(|it| it.status == status).map(|it| it.name);
        let names = Vec::from_iter(names.collect::<BTreeSet<_>>()).join(", ");
        (!names.is_empty()).then(|| Note::alert(format!("{label}: {names}. The figures say how.")))
    };
    let dispute = || Note::alert("Solvers disagree. The figures say where.".into());
    let notes = [(Status::Wrong, "Wrong"), (Status::Failed, "Failed")].into_iter().filter_map(note);
    notes.chain(run.has_open_dispute().then(dispute)).collect()
}

fn charts(run: &Run) -> Markup {
    let tables = run.tables();
    let latencies: Vec<_> = tables.iter().filter_map(chart::latency).collect();
    let cacti = cactus::panels(run);
    html! {
        @if !cacti.is_empty() {
            h2 { "Instances solved" }
            p { "Each line has a solver's times in rising order. Longer and lower is better." }
            .panels { @for panel in cacti { svg.chart height=(cactus::HEIGHT) { (panel) } } }
        }
        h2 { (chart::throughput_title(run)) }
        p { "Longer bars are faster, and × is a solver's time against the best." }
        .panels {
            @for table in &tables {
                svg.chart height=(chart::height(table.rows.len())) { (chart::throughput(table)) }
            }
        }
        @if chart::has_partial_rows(&tables) { p.small { (chart::PARTIAL) } }
        @if !latencies.is_empty() {
            h2 { "Time for one puzzle" }
            p {
                "Each puzzle is solved alone. The box holds the middle half and marks the median, "
                "the line runs from the quickest to the 99th percentile, and the ring is the worst."
            }
            .panels { @for (panel, height) in latencies { svg.chart height=(height) { (panel) } } }
        }
    }
}

fn body(section: &Section) -> Markup {
    html! {
        p { (printable(&section.detail)) }
        @for it in &section.sheets { (sheet(it)) }
        (notes(&section.notes))
    }
}

fn sheet(Sheet { caption, columns, rows }: &Sheet) -> Markup {
    let class = |column: &Column| match column {
        Column::Name(_) => "name",
        Column::Figure(_) => "figure",
        Column::Bars => "bars",
    };
    let cell = |cell: &Cell, class: &str| match cell {
        Cell::Text(text) => html! { td.(class) { (printable(text)) } },
        Cell::Alert(text) => html! { td.(class).alert { (printable(text)) } },
        Cell::Bar(share) => {
            html! { td.(class) { div style=(format!("width:{:.1}%", share.min(1.0) * 100.0)) {} } }
        }
    };
    html! {
        @if let Some(caption) = caption { h3 { (printable(caption)) } }
        .sheet tabindex="0" {
            table {
                thead { tr { @for it in columns { th.(class(it)) scope="col" { (it.title()) } } } }
                tbody {
                    @for row in rows {
                        tr { @for (it, column) in row.iter().zip(columns) { (cell(it, class(column))) } }
                    }
                }
            }
        }
    }
}

fn notes(notes: &[Note]) -> Markup {
    html! {
        @if !notes.is_empty() {
            ul {
                @for note in notes {
                    li.alert[note.is_alert] {
                        (printable(&note.text))
                        @if let Some(puzzle) = &note.puzzle { code { (printable(puzzle)) } }
                    }
                }
            }
        }
    }
}

fn method() -> Markup {
    html! {
        h2 { "Method" }
        p.method {
            "Sudoku puzzles are shuffled and scrambled from the seed, and an instance's items and "
            "options are shuffled for each round. After a warm-up the solvers "
            "take turns on one thread. A speed is the median of the rounds, and its spread is half "
            "their range without the outer fifths. A solver too slow for a whole corpus gets a "
            "sample of it, and the best is timed on that sample too for the ratio."
        }
        p.method {
            "With the timer stopped, solutions are checked against the rules, and verdicts against "
            "a second solver. A solver that is wrong anywhere is ranked nowhere. Programs are timed "
            "as whole processes, and compared only with each other. This page was made by sudex, "
            "whose own solvers are among those measured."
        }
    }
}
