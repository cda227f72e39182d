//! The running totals of the parts of a search.

use serde::{Deserialize, Serialize};
use sudex_cover::BigUint;

use crate::Progress;
use crate::split::Part;
use sudex_roster::Opinions;

/// What the first parts of a search have come to. It is all that a search needs to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Done {
    pub parts: u64,
    pub steps: u64,
    /// The digits of the number of solutions, in base 2^32 and lowest first.
    solutions: Vec<u32>,
    /// For each checker, the parts that it confirmed, abstained on and did not support. A dispute
    /// ends a search.
    checks: Vec<[u64; 3]>,
    fraction: f64,
}

impl Done {
    pub(crate) fn add_part(
        &mut self,
        part: &Part,
        solutions: BigUint,
        steps: u64,
        checks: &[Opinions],
    ) {
        self.parts += 1;
        self.steps = self.steps.saturating_add(steps);
        self.fraction = part.reach.min(1.0);
        self.add_solutions(solutions * part.weight);
        self.checks.resize(checks.len(), [0; 3]);
        for ([confirmed, abstained, unsupported], check) in self.checks.iter_mut().zip(checks) {
            *confirmed += check.confirmed;
            *abstained += check.abstained;
            *unsupported += check.unsupported;
        }
    }

    pub(crate) fn add_solutions(&mut self, solutions: BigUint) {
        self.solutions = (self.total() + solutions).to_u32_digits();
    }

    pub(crate) fn total(&self) -> BigUint {
        BigUint::from_slice(&self.solutions)
    }

    /// The tallies of this many checkers.
    pub(crate) fn checks(&self, checkers: usize) -> impl Iterator<Item = Opinions> {
        (0..checkers).map(|checker| {
            let [confirmed, abstained, unsupported] =
                self.checks.get(checker).copied().unwrap_or_default();
            Opinions { confirmed, abstained, unsupported, disputed: 0 }
        })
    }

    pub(crate) fn progress(&self) -> Progress {
        let count = self.total().try_into().unwrap_or(u64::MAX);
        Progress { fraction: self.fraction, count, steps: self.steps }
    }
}
