//! Adding up the answers of a run, and closing it with a summary and an exit code.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use indicatif::HumanCount;
use serde::Serialize;
use sudex::board::{Ending, Halt, Verdict};
use sudex::check::{Checked, Tally};
use sudex::corpus::Record;

use super::{Checking, Plan, dispute};
use crate::console::{self, Flood};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::RunFlags;
use crate::stream::{Reading, place};

const SUMMARY_VERSION: u32 = 1;

/// The accounts of some records, kept by a worker.
#[derive(Default)]
pub struct Entries {
    counts: Counts,
    tallies: Vec<Tally>,
    disputes: Vec<Vec<String>>,
    /// The complaint about the first puzzle that the answering solver does not support.
    unsupported: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Counts {
    unique: u64,
    solved: u64,
    multiple: u64,
    none: u64,
    unknown: u64,
    /// Those of the unknown whose answer was withdrawn.
    disputed: u64,
    guesses: u64,
}

impl Entries {
    /// Enters the answers to these records, of which the damaged ones have none.
    pub fn enter<'a>(
        &mut self,
        plan: &Plan,
        records: impl IntoIterator<Item = Record<'a>>,
        checked: &Checked,
    ) {
        add_tallies(&mut self.tallies, &checked.tallies);
        let unknown_before = self.counts.unknown;
        for outcome in &checked.outcomes {
            self.counts.guesses = self.counts.guesses.saturating_add(outcome.guesses);
            *match outcome.verdict() {
                Verdict::Unique => &mut self.counts.unique,
                Verdict::Solved => &mut self.counts.solved,
                Verdict::Multiple => &mut self.counts.multiple,
                Verdict::None => &mut self.counts.none,
                Verdict::Unknown => &mut self.counts.unknown,
            } += 1;
        }
        if self.counts.unknown > unknown_before {
            self.explain_unknowns(plan, records, checked);
        }
    }

    fn explain_unknowns<'a>(
        &mut self,
        plan: &Plan,
        records: impl IntoIterator<Item = Record<'a>>,
        checked: &Checked,
    ) {
        let sound: Vec<_> = records
            .into_iter()
            .filter_map(|record| Some((record.puzzle().ok()?, record)))
            .collect();
        for dispute in &checked.disputes {
            let (puzzle, record) = &sound[dispute.position];
            self.counts.disputed += 1;
            self.disputes.push(dispute::describe(plan, &place(record), puzzle, dispute));
        }
        let unsupported =
            checked.outcomes.iter().position(|it| it.ending == Ending::Halted(Halt::Unsupported));
        if let Some((puzzle, record)) = unsupported.map(|position| &sound[position]) {
            let (solver, shape) = (plan.check.answerer().name(), puzzle.shape());
            let kind =
                if puzzle.pencilmarks().is_some() { "pencilmark puzzles" } else { "puzzles" };
            self.unsupported.get_or_insert_with(|| {
                format!(
                    "{}: the {solver} solver does not support {shape} {kind}; try --solver auto",
                    place(record)
                )
            });
        }
    }
}

fn add_tallies(totals: &mut Vec<Tally>, more: &[Tally]) {
    totals.resize(totals.len().max(more.len()), Tally::default());
    totals.iter_mut().zip(more).for_each(|(total, &more)| *total += more);
}

/// The accounts of a whole run.
pub struct Ledger<'a> {
    plan: &'a Plan,
    run: &'a RunFlags,
    summary_file: Option<Destination>,
    counts: Counts,
    tallies: Vec<Tally>,
    disputes: Flood,
}

#[derive(Serialize)]
struct Summary<'a> {
    version: u32,
    solver: &'a str,
    vector_level: &'a str,
    threads: usize,
    #[serde(flatten)]
    reading: Reading,
    puzzles_per_second: f64,
    #[serde(flatten)]
    counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    checkers: Option<BTreeMap<&'a str, CheckerSummary>>,
}

#[derive(Clone, Copy, Serialize)]
struct CheckerSummary {
    confirmed: u64,
    /// Out of budget, without an answer to check, or unsupported.
    abstained: u64,
    disputed: u64,
    unsupported: u64,
}

impl<'a> Ledger<'a> {
    pub fn open(plan: &'a Plan, run: &'a RunFlags) -> Result<Self> {
        Ok(Self {
            plan,
            run,
            summary_file: run.open_summary()?,
            counts: Counts::default(),
            tallies: vec![Tally::default(); plan.check.checkers().len()],
            disputes: Flood::new("dispute"),
        })
    }

    /// Adds a worker's entries and reports their disputes. An unsupported puzzle ends the run.
    pub fn post(&mut self, entries: Entries) -> Result<()> {
        if let Some(complaint) = entries.unsupported {
            bail!(complaint);
        }
        for lines in entries.disputes {
            self.disputes.report(|| lines.iter().for_each(console::say));
        }
        let (total, more) = (&mut self.counts, entries.counts);
        total.unique += more.unique;
        total.solved += more.solved;
        total.multiple += more.multiple;
        total.none += more.none;
        total.unknown += more.unknown;
        total.disputed += more.disputed;
        total.guesses = total.guesses.saturating_add(more.guesses);
        add_tallies(&mut self.tallies, &entries.tallies);
        Ok(())
    }

    /// Gives the summary and any warnings, and says how the run ended. A dispute outranks an error
    /// that came after it, even a closed pipe.
    pub fn close(self, reading: Result<Reading>) -> Result<Exit> {
        let checkers = self.checkers();
        let Self { plan, run, summary_file, counts, disputes, .. } = self;
        drop(disputes);
        let reading = match reading {
            Err(error) if counts.disputed > 0 => {
                console::error(format_args!("{error:#}"));
                return Ok(Exit::Dispute);
            }
            reading => reading?,
        };

        if !run.quiet {
            show_summary(&reading, &counts, &checkers);
        }
        let answered = counts.unique + counts.solved + counts.multiple + counts.none;
        let unconfirmed = plan.checking != Checking::Off && answered > 0 && !vouch(&checkers);
        if let Some(file) = summary_file {
            file.commit_json(&Summary {
                version: SUMMARY_VERSION,
                solver: plan.check.answerer().name(),
                vector_level: plan.level.name(),
                threads: run.threads().get(),
                reading,
                puzzles_per_second: reading.records_per_second(),
                counts,
                checkers: (plan.checking != Checking::Off).then(|| checkers.into_iter().collect()),
            })?;
        }
        let findings = unconfirmed || reading.invalid + counts.unknown > 0;
        Ok(Exit::Dispute.when(counts.disputed > 0).max(Exit::Findings.when(findings)))
    }

    /// The checkers that had a part in the run, in the plan's order.
    fn checkers(&self) -> Vec<(&'a str, CheckerSummary)> {
        let listed = self.plan.checking == Checking::Listed;
        let took_part = |it: &Tally| {
            it.confirmed + it.abstained + it.disputed > 0 || listed && it.unsupported > 0
        };
        let summarise = |&Tally { confirmed, abstained, disputed, unsupported, .. }: &Tally| {
            CheckerSummary { confirmed, abstained: abstained + unsupported, disputed, unsupported }
        };
        (self.plan.check.checkers().iter().zip(&self.tallies))
            .filter(|(_, tally)| took_part(tally))
            .map(|(checker, tally)| (checker.name(), summarise(tally)))
            .collect()
    }
}

fn show_summary(reading: &Reading, counts: &Counts, checkers: &[(&str, CheckerSummary)]) {
    console::say(reading.summary_line(&[
        (counts.unique, "unique"),
        (counts.solved, "solved"),
        (counts.multiple, "multiple"),
        (counts.none, "none"),
        (counts.unknown - counts.disputed, "unknown"),
        (counts.disputed, "disputed"),
    ]));
    for (name, checker) in checkers {
        let [confirmed, abstained, disputed] =
            [checker.confirmed, checker.abstained, checker.disputed].map(HumanCount);
        console::say(format_args!(
            "  {name:10} confirmed {confirmed}, abstained on {abstained}, disputed {disputed}"
        ));
    }
}

/// Warns of each checker that confirmed nothing, and says whether any confirmed something.
fn vouch(checkers: &[(&str, CheckerSummary)]) -> bool {
    if checkers.is_empty() {
        console::warning(
            "nothing was cross-checked: no solver checks its own answers, so list another",
        );
    }
    for (name, checker) in
        checkers.iter().filter(|(_, checker)| checker.confirmed + checker.disputed == 0)
    {
        if checker.unsupported == checker.abstained {
            console::warning(format_args!(
                "{name} confirmed nothing: it does not support these puzzles"
            ));
        } else {
            console::warning(format_args!("{name} confirmed nothing: raise --cross-check-budget"));
        }
    }
    checkers.iter().any(|(_, checker)| checker.confirmed > 0)
}
