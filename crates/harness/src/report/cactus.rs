//! The cactus plot: how many instances each contender solves within any time.

use maud::{Markup, html};
use strum::IntoEnumIterator;
use sudex_corpus::printable;

use super::chart::{across, power_of_ten, shortened};
use super::results::{instances, titled};
use crate::run::saved::{Mode, Run};
use crate::run::standings::{self, Record};

/// Pixels for a whole panel, and for the top and the bottom of its plot.
pub(super) const HEIGHT: usize = 300;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 256.0;
const LEGEND_ROW: f64 = 18.0;
/// Percentages of a panel's width.
const LEFT: f64 = 13.0;
const RIGHT: f64 = 72.0;
/// As many colours as the style sheet has for lines.
const COLOURS: usize = 8;

/// A panel for each mode in which several instances were raced, and some solved.
pub(super) fn panels(run: &Run) -> Vec<Markup> {
    let tables = run.tables();
    let panel_of = |mode| {
        let instances = instances(&tables, mode)?;
        let records = standings::records(&instances, run.conditions.time_cap_nanos);
        panel(&titled("Instances solved", mode), &records, instances.len())
    };
    Mode::iter().filter_map(panel_of).collect()
}

fn panel(title: &str, records: &[Record<'_>], instances: usize) -> Option<Markup> {
    let decades =
        || records.iter().flat_map(|it| &it.solved).map(|&time| (time as u64).max(1).ilog10());
    let first = decades().min()?;
    let last = decades().max()? + 1;
    let height = |power: f64| {
        let share = (power - f64::from(first)) / f64::from(last - first);
        format!("{:.1}", BOTTOM - (BOTTOM - TOP) * share)
    };
    let y = |nanos: f64| height(nanos.max(1.0).log10());
    let x =
        |solved: usize| across(LEFT + (RIGHT - LEFT) * (solved as f64 - 0.5) / instances as f64);
    let step = instances.div_ceil(8);
    Some(html! {
        text.strong x="0" y="15" { (title) }
        @for decade in first..=last {
            @let y = height(decade.into());
            line.rule x1=(across(LEFT)) x2=(across(RIGHT)) y1=(y) y2=(y) {}
            text.faint.end x=(across(LEFT - 1.5)) y=(y) dy="4" { (power_of_ten(decade)) }
        }
        @for solved in (step..=instances).step_by(step) {
            text.faint.centre x=(x(solved)) y=(BOTTOM + 16.0) { (solved) }
        }
        text.faint.centre x=(across(f64::midpoint(LEFT, RIGHT))) y=(BOTTOM + 34.0) {
            "instances, from each solver's quickest"
        }
        @for (index, record) in records.iter().filter(|it| !it.solved.is_empty()).enumerate() {
            g class={ "series series-" (index % COLOURS) } {
                title { (printable(record.name)) }
                @for (solved, pair) in (1..).zip(record.solved.windows(2)) {
                    line x1=(x(solved)) y1=(y(pair[0])) x2=(x(solved + 1)) y2=(y(pair[1])) {}
                }
                @for (solved, &time) in (1..).zip(&record.solved) {
                    circle cx=(x(solved)) cy=(y(time)) r="2" {}
                }
                circle cx=(across(RIGHT + 4.0)) cy=(TOP + LEGEND_ROW * index as f64) r="3" {}
            }
            text x=(across(RIGHT + 6.5)) y=(TOP + LEGEND_ROW * index as f64 + 4.0) {
                (shortened(record.name, 11))
            }
        }
    })
}
