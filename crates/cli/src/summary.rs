//! The closing summary, as people read it.

use indicatif::HumanCount;
use sudex::check::{Abstention, Checkers};
use sudex::job::Totals;
use sudex::solve::Summary;

use crate::console::{self, counted};

/// A closing line: the records, their rate, and those of `counts` that are not zero.
pub(crate) fn line(totals: &Totals, counts: &[(u64, &str)]) -> String {
    let own = [(totals.invalid, "invalid"), (totals.skipped, "skipped as titles or notes")];
    let parts: Vec<_> = (counts.iter().chain(&own).filter(|(count, _)| *count > 0))
        .map(|&(count, label)| format!("{} {label}", HumanCount(count)))
        .collect();
    let rate = match totals.records_per_second() {
        rate if rate > 0.0 && rate < 1.0 => format!("{:.1} s a puzzle", 1.0 / rate),
        rate => format!("{} a second", counted(rate as u64, "puzzle")),
    };
    format!(
        "{} in {:.3} s ({rate}){}{}",
        counted(totals.records, "record"),
        totals.seconds,
        if parts.is_empty() { "" } else { ": " },
        parts.join(", "),
    )
}

/// The closing line of a command that solves, and a line for each checker.
pub(crate) fn show_solving(summary: &Summary) {
    let counts = summary.counts;
    let verdicts = [
        (counts.unique, "unique"),
        (counts.solved, "solved"),
        (counts.multiple, "multiple"),
        (counts.none, "none"),
        (counts.unknown - counts.disputed, "unknown"),
        (counts.disputed, "disputed"),
    ];
    console::say(line(&summary.totals, &verdicts));
    for checker in summary.checkers() {
        let [confirmed, abstained, disputed] =
            [checker.confirmed, checker.abstained, checker.disputed].map(HumanCount);
        console::say(format_args!(
            "  {:10} confirmed {confirmed}, abstained on {abstained}, disputed {disputed}",
            checker.name
        ));
    }
}

/// Warns of the checks that were asked for and did not happen.
pub(crate) fn warn_unchecked(summary: &Summary) {
    if let unverified @ 1.. = summary.unverified() {
        let answers = counted(unverified, "answer");
        console::warning(format_args!(
            "{answers} could not be verified in the steps allowed; --cross-check-budget allows more"
        ));
    }
    if let Some(checkers) = summary.cross_check.as_ref().filter(|_| summary.counts.answered() > 0) {
        warn_unconfirmed(checkers);
    }
}

/// Warns of each solver of a cross-check that confirmed nothing.
pub(crate) fn warn_unconfirmed(checkers: &Checkers) {
    if checkers.is_empty() {
        console::warning(
            "nothing was cross-checked: no solver checks its own answers, so list another",
        );
    }
    for checker in checkers.iter() {
        let cause = match checker.abstention() {
            Some(Abstention::OutOfBudget) => "raise --cross-check-budget".into(),
            Some(cause) => cause.to_string(),
            None => continue,
        };
        console::warning(format_args!("{} confirmed nothing: {cause}", checker.name));
    }
}
