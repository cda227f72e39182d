//! Running an operation on a job, and turning its events into causes and exceptions.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use pyo3::prelude::*;
use sudex::board::Ending;
use sudex::check::Dispute;
use sudex::corpus::Record;
use sudex::job::{Event, Job, Source};
use sudex::pipeline::Threads;
use sudex::solve::Summary;

use crate::error::{DisputeError, Raise, cause, warn};
use crate::interrupt;
use crate::output::Causes;

/// One thread does this many records of a microsecond or so before a second could be of help.
pub(crate) const QUICK_RECORDS: usize = 256;

/// Runs an operation without the GIL.
pub(crate) struct Runner {
    threads: Threads,
    /// The first reason to give up.
    failure: OnceLock<PyErr>,
}

impl Runner {
    /// A runner with the threads asked for, unless the work `is_small`.
    pub(crate) fn new(threads: Option<Threads>, is_small: bool) -> Self {
        let threads = if is_small { Threads::ONE } else { threads.unwrap_or_default() };
        Self { threads, failure: OnceLock::new() }
    }

    /// Ends the run with this error, if it is one. Any worker may call this.
    pub(crate) fn require(&self, result: PyResult<()>) {
        if let Err(error) = result {
            self.failure.get_or_init(|| error);
        }
    }

    /// The operation's result, and the causes of the invalid records. A dispute raises.
    pub(crate) fn run<T: Send, E: Raise + Send>(
        &self,
        py: Python<'_>,
        source: Source<'_>,
        operation: impl FnOnce(Job<'_>) -> Result<T, E> + Send,
    ) -> PyResult<(T, Causes)> {
        let mut causes = Causes::new();
        let listener = |event| match event {
            Event::Invalid { index, record, .. } => {
                causes.extend(record.into_puzzle().err().map(|it| (index, cause(&it))));
            }
            Event::Dispute { index, record, dispute, .. } => {
                self.require(Err(DisputeError::new_err(describe(index, record.view(), &dispute))));
            }
            _ => {}
        };
        let result = interrupt::run(py, self.threads, |signals| {
            let monitor = |steps| match self.failure.get() {
                Some(_) => ControlFlow::Break(()),
                None => signals.poll(steps),
            };
            let job = Job::new(source.by_ref()).with_threads(self.threads).with_monitor(&monitor);
            operation(job.with_listener(listener))
        })?;
        match self.failure.get() {
            Some(error) => Err(error.clone_ref(py)),
            None => Ok((result.map_err(Raise::raise)?, causes)),
        }
    }
}

fn describe(index: u64, record: Record<'_>, dispute: &Dispute) -> String {
    let puzzle = record.puzzle().map(ToString::to_string).unwrap_or_default();
    let mut text = format!("solvers disagree on the puzzle at index {index}, {puzzle}");
    for claim in &dispute.claims {
        let solver = &claim.solver;
        let outcome = &claim.outcome;
        let more = if outcome.ending == Ending::Exhausted { "" } else { "+" };
        let _ = write!(text, "\n  {solver}: {}, count {}{more}", outcome.verdict(), outcome.count);
        text.extend(outcome.solution.iter().map(|solution| format!(", {solution}")));
        text.extend(claim.fault.iter().map(|fault| format!("; {fault}")));
    }
    text
}

/// Warns of checks that were asked for, and could not be made.
pub(crate) fn warn_unconfirmed(py: Python<'_>, summary: &Summary) -> PyResult<()> {
    if let unverified @ 1.. = summary.unverified() {
        warn(
            py,
            format_args!("{unverified} of the answers could not be verified within the budget"),
        )?;
    }
    if summary.cross_check_is_void() {
        warn(py, "the cross-check confirmed nothing")?;
    }
    Ok(())
}
