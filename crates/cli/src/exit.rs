//! Exit codes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::destination::ClosedPipe;
use crate::{advice, console};

static DISPUTED: AtomicBool = AtomicBool::new(false);

/// A dispute outranks any error that ends the command after it, even a closed pipe.
pub(crate) fn note_dispute() {
    DISPUTED.store(true, Relaxed);
}

/// How a command ended. When several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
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
    pub(crate) fn reporting(error: &anyhow::Error) -> Self {
        let is_failure = !error.is::<ClosedPipe>();
        if is_failure {
            let advice = advice::on(error).map(|advice| format!("; {advice}"));
            console::error(format_args!("{error:#}{}", advice.unwrap_or_default()));
        }
        Self::CouldNotRun.when(is_failure).max(Self::Dispute.when(DISPUTED.load(Relaxed)))
    }

    /// This code if `condition` holds, and otherwise success.
    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Success }
    }
}
