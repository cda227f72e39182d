//! Exit codes.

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
    /// This code if `condition` holds, and otherwise success.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Success }
    }
}
