//! Closing a run of `cover`: its summary, its warnings and its exit code.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanCount;
use serde_json::json;
use sudex::check::Tally;
use sudex::cover::{Ending, Estimate, Instance, Mean, OptionId, Report, SearchError};

use super::Cover;
use crate::console::{self, counted};
use crate::destination::Destination;
use crate::exit::Exit;

const SUMMARY_VERSION: u32 = 1;
/// With fewer probes than this ending in a solution, their estimated number is doubtful.
const FEW_HITS: u64 = 10;

pub struct Closing<'a> {
    pub command: &'a Cover,
    pub instance: &'a Instance,
    /// The solver that answered, which for `auto` is the one that it picked.
    pub answerer: &'a str,
}

impl Closing<'_> {
    pub fn close(
        &self,
        report: &Report,
        elapsed: Duration,
        summary: Option<Destination>,
    ) -> Result<Exit> {
        let checkers = self.checkers(report);
        if !self.command.run.quiet {
            self.show_summary(report, elapsed, &checkers);
        }
        let halted = matches!(report.ending, Ending::Halted(_));
        if halted {
            let found = counted(report.count, "solution");
            console::warning(format_args!("the budget ran out after {found}"));
        } else if report.ending == Ending::ReachedLimit && self.command.limit.is_none() {
            console::warning("the count does not fit in 64 bits, so this is a lower bound");
        }
        let checking = self.command.solving.cross_check.is_some();
        let unconfirmed = checking && !halted && report.parts > 0 && !vouch(&checkers);
        if let Some(file) = summary {
            file.commit_json(&self.json(report, elapsed, &checkers))?;
        }
        Ok(Exit::Findings.when(halted || unconfirmed))
    }

    /// Those that the user named, or those of the usual ones that apply.
    fn checkers<'r>(&self, report: &'r Report) -> Vec<&'r (String, Tally)> {
        let listed = self.command.solving.cross_check.as_ref().is_some_and(|it| !it.is_empty());
        report.checkers.iter().filter(|(_, tally)| listed || tally.unsupported == 0).collect()
    }

    fn show_summary(&self, report: &Report, elapsed: Duration, checkers: &[&(String, Tally)]) {
        let problem = self.instance.problem();
        console::say(format_args!(
            "{}{} in {:.3} s: {}, {}, {} by {}",
            if report.ending == Ending::Exhausted { "" } else { "at least " },
            counted(report.count, "solution"),
            elapsed.as_secs_f64(),
            counted(problem.items().len() as u64, "item"),
            counted(problem.options().len() as u64, "option"),
            counted(report.steps, "step"),
            self.answerer,
        ));
        for (name, tally) in checkers {
            console::say(format_args!(
                "  {name:10} confirmed {} of {} of the search, abstained on {}",
                HumanCount(tally.confirmed),
                counted(report.parts, "part"),
                HumanCount(tally.abstained + tally.unsupported),
            ));
        }
    }

    fn json(
        &self,
        report: &Report,
        elapsed: Duration,
        checkers: &[&(String, Tally)],
    ) -> serde_json::Value {
        let (command, problem) = (self.command, self.instance.problem());
        let mut summary = json!({
            "version": SUMMARY_VERSION,
            "solver": command.solving.solver,
            "answered_by": self.answerer,
            "threads": command.run.threads().get(),
            "shard": command.shard.shard.to_string(),
            "items": problem.items().len(),
            "options": problem.options().len(),
            "dropped": self.instance.dropped_lines().len(),
            "count": report.count,
            "exact": report.ending == Ending::Exhausted,
            "guesses": report.steps,
            "parts": report.parts,
            "seconds": elapsed.as_secs_f64(),
        });
        if command.solving.cross_check.is_some() {
            let entry = |Tally { confirmed, abstained, disputed, unsupported, .. }| {
                json!({
                    "confirmed": confirmed,
                    "abstained": abstained + unsupported,
                    "disputed": disputed,
                    "unsupported": unsupported,
                })
            };
            let entries: BTreeMap<_, _> = checkers.iter().map(|it| (&it.0, entry(it.1))).collect();
            summary["checkers"] = json!(entries);
        }
        summary
    }

    /// Shows what the solvers differ on. A search is deterministic, so the same command repeats it.
    pub fn dispute(&self, error: &SearchError) -> Exit {
        let show = |label, options: &[OptionId]| {
            let numbers: Vec<_> =
                options.iter().map(|&option| self.instance.number(option).to_string()).collect();
            console::say(format_args!("  {label:16} [{}]", numbers.join(", ")));
        };
        console::error(format_args!("{}: {error}", self.command.input.name()));
        match error {
            SearchError::WrongSolution { options, .. } => show("options", options),
            SearchError::Disagreement(part) => {
                show("with options", &part.forced);
                show("without options", &part.excluded);
            }
            _ => {}
        }
        console::say("  reproduce: run the same command again, with any -j");
        Exit::Dispute
    }
}

/// Warns of each checker that confirmed nothing, and says whether any confirmed something.
fn vouch(checkers: &[&(String, Tally)]) -> bool {
    if checkers.is_empty() {
        console::warning(
            "nothing was cross-checked: no solver checks its own answers, so list another",
        );
    }
    for (name, tally) in checkers.iter().filter(|(_, tally)| tally.confirmed == 0) {
        let cause = if tally.unsupported > 0 {
            "it cannot take this problem"
        } else {
            "raise --cross-check-budget"
        };
        console::warning(format_args!("{name} confirmed nothing: {cause}"));
    }
    checkers.iter().any(|(_, tally)| tally.confirmed > 0)
}

pub fn close_estimate(
    estimate: &Estimate,
    seed: u64,
    destination: Destination,
    summary: Option<Destination>,
) -> Result<Exit> {
    let means =
        [("solutions", estimate.solutions), ("nodes", estimate.nodes), ("steps", estimate.steps)];
    let lines = means.map(|(name, mean)| format!("{name:10} {}\n", figure(mean)));
    destination.commit_bytes(
        format!("{}{:10} {}\n", lines.concat(), "probes", estimate.probes).as_bytes(),
    )?;
    if estimate.hits < FEW_HITS.min(estimate.probes) && estimate.steps.value > 0.0 {
        let hits = counted(estimate.hits, "probe");
        console::warning(format_args!(
            "{hits} reached a solution, too few to tell their number: raise --probes"
        ));
    }
    if let Some(file) = summary {
        let mut summary = json!({
            "version": SUMMARY_VERSION,
            "seed": seed,
            "probes": estimate.probes,
            "hits": estimate.hits,
        });
        for (name, mean) in means {
            summary[name] = json!({ "value": mean.value, "error": mean.error });
        }
        file.commit_json(&summary)?;
    }
    Ok(Exit::Success)
}

/// A mean and its standard error, to no more digits than a reader can use.
fn figure(mean: Mean) -> String {
    let text =
        |value: f64| if mean.value < 1e9 { format!("{value:.0}") } else { format!("{value:.2e}") };
    match (mean.value.is_finite(), mean.error.is_finite()) {
        (false, _) => "more than 1e308".into(),
        (true, false) => text(mean.value),
        (true, true) => format!("{} +/- {}", text(mean.value), text(mean.error)),
    }
}
