//! Showing a job's events on standard error.

use std::io::{self, IsTerminal};

use sudex::corpus::Record;
use sudex::job::Event;
use sudex::solve::Solve;

use crate::console::{self, MessageLimiter, Progress};
use crate::exit::Exit;
use crate::{advice, dispute};

pub(crate) struct Listener<'a> {
    progress: Progress,
    invalid: MessageLimiter,
    warnings: MessageLimiter,
    disputes: MessageLimiter,
    solve: Option<&'a Solve>,
}

impl<'a> Listener<'a> {
    /// `solve` is how the job's puzzles are solved, if not in the usual way.
    pub(crate) fn new(total_bytes: Option<u64>, quiet: bool, solve: Option<&'a Solve>) -> Self {
        // Someone typing puzzles would be interrupted by a spinner.
        let typing = total_bytes.is_none() && io::stdin().is_terminal();
        Self {
            progress: Progress::new(total_bytes, quiet || typing),
            invalid: MessageLimiter::new("invalid record"),
            warnings: MessageLimiter::new("warning"),
            disputes: MessageLimiter::new("dispute"),
            solve,
        }
    }

    pub(crate) fn show(&mut self, event: Event) {
        match event {
            Event::Progress { records, more_bytes, .. } => {
                self.progress.advance(more_bytes, || console::counted(records, "record"));
            }
            Event::Invalid { record, .. } => self.invalid.report(|| {
                Exit::Findings.note();
                let record = record.view();
                if let Err(damage) = record.puzzle() {
                    let damage = advice::advised(damage, damage.hint());
                    console::say(format_args!("{}: {damage}", place(&record)));
                }
            }),
            Event::Warning(warning) => {
                self.warnings.report(|| console::warning(warning));
            }
            Event::Dispute { record, dispute, .. } => {
                Exit::Dispute.note();
                self.disputes.report(|| {
                    let record = record.view();
                    let usual = Solve::unique();
                    if let Ok(puzzle) = record.puzzle() {
                        let solve = self.solve.unwrap_or(&usual);
                        dispute::describe(solve, &place(&record), puzzle, &dispute)
                            .iter()
                            .for_each(console::say);
                    }
                });
            }
            _ => {}
        }
    }
}

/// A record's `file:line`.
fn place(record: &Record<'_>) -> String {
    format!("{}:{}", record.layout().name(), record.line())
}
