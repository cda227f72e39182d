//! The claims about one case.

use crate::contender::Claim;
use crate::workload::CaseId;

#[derive(Clone, Copy)]
pub(super) struct LoggedClaim {
    pub contender: usize,
    pub claim: Claim,
    pub case: CaseId,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Resolution {
    /// Nothing contradicts the claims, but no second solver got to them.
    #[default]
    Unconfirmed,
    /// Solvers disagree, and there was no time to list the solutions.
    Disputed,
    Count(u64),
}

#[derive(Default)]
pub(super) struct CaseClaims {
    /// No contender has the same claim here twice.
    pub claims: Vec<LoggedClaim>,
    pub resolution: Resolution,
    /// How many of the claims the resolution takes into account.
    pub verified: usize,
}

impl CaseClaims {
    pub fn allow(&self, count: u64) -> bool {
        self.claims.iter().all(|logged| logged.claim.allows(count))
    }

    pub fn conflict(&self) -> bool {
        !self.allow(self.claims.iter().map(|logged| logged.claim.least).max().unwrap_or(0))
    }
}
