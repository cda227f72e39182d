//! Exit codes, also of a command whose reader goes away before its end.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{advice, console};

/// What the command has come to so far.
static STATE: Mutex<State> = Mutex::new(State { worst: Exit::Success, owed: Vec::new() });

struct State {
    worst: Exit,
    /// The names of the outputs that are still to be written, besides the one that is streamed.
    owed: Vec<String>,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Notes an output without which the command has failed, even if its reader has had enough.
pub(crate) fn owe(output: &str) {
    state().owed.push(output.into());
}

/// Notes that such an output has been written.
pub(crate) fn settle(output: &str) {
    state().owed.retain(|owed| owed != output);
}

/// The reader of the output has gone away.
#[derive(Debug, thiserror::Error)]
#[error("the reader closed the pipe")]
pub(crate) struct ClosedPipe;

/// How a command ended. When several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    /// Every record was answered, or every one that the reader waited for.
    Success = 0,
    /// Finished, but something was invalid, unknown or unconfirmed, or an audit has findings.
    Findings = 1,
    /// Bad usage, an unreadable file or a failed write.
    CouldNotRun = 2,
    /// Solvers disagree, or one gave a wrong solution.
    Dispute = 3,
}

impl Exit {
    /// Makes this the least code of the command, whatever error ends it.
    pub(crate) fn note(self) {
        let mut state = state();
        state.worst = state.worst.max(self);
    }

    /// Shows the error that ended a command, unless it is only that the reader has gone.
    pub(crate) fn reporting(error: &anyhow::Error) -> Self {
        let state = state();
        let message = match state.owed.first() {
            _ if !error.is::<ClosedPipe>() => match advice::on(error) {
                Some(advice) => format!("{error:#}; {advice}"),
                None => format!("{error:#}"),
            },
            Some(output) => format!("{error} before {output} could be written"),
            None => return state.worst,
        };
        console::error(message);
        state.worst.max(Self::CouldNotRun)
    }

    /// This code if `condition` holds, and otherwise success.
    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Success }
    }
}
