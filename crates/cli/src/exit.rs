//! Exit codes.

use crate::console;
use crate::destination::ClosedPipe;

/// How a command ended. When several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Every record was answered, or the reader closed the pipe.
    Success = 0,
    /// Finished, but something was invalid, unknown or unconfirmed, or an audit has findings.
    Findings = 1,
    /// Bad usage, an unreadable file or a failed write.
    CouldNotRun = 2,
    /// Solvers disagree, or one gave a wrong solution.
    Dispute = 3,
}

impl Exit {
    /// Shows the error that ended a command, unless it is only that the reader has gone.
    pub fn reporting(error: &anyhow::Error) -> Self {
        if error.is::<ClosedPipe>() {
            return Self::Success;
        }
        console::error(format_args!("{error:#}"));
        Self::CouldNotRun
    }

    /// This code if `condition` holds, and otherwise success.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Success }
    }
}
