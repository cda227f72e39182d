//! The running totals of the parts of a search.

use serde::{Deserialize, Serialize};
use sudex_cover::BigUint;

use super::Progress;
use super::split::Part;
use crate::check::Tally;

/// What the first parts of a search have come to. It is all that a search needs to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Done {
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
    pub fn add_part(&mut self, part: &Part, solutions: BigUint, steps: u64, checks: &[Tally]) {
        self.parts += 1;
        self.steps = self.steps.saturating_add(steps);
        self.fraction = part.reach.min(1.0);
        self.add_solutions(solutions);
        self.checks.resize(checks.len(), [0; 3]);
        for ([confirmed, abstained, unsupported], check) in self.checks.iter_mut().zip(checks) {
            *confirmed += check.confirmed;
            *abstained += check.abstained;
            *unsupported += check.unsupported;
        }
    }

    pub fn add_solutions(&mut self, solutions: BigUint) {
        self.solutions = (self.total() + solutions).to_u32_digits();
    }

    pub fn total(&self) -> BigUint {
        BigUint::from_slice(&self.solutions)
    }

    /// The tallies of this many checkers.
    pub fn checks(&self, checkers: usize) -> impl Iterator<Item = Tally> {
        (0..checkers).map(|checker| {
            let [confirmed, abstained, unsupported] =
                self.checks.get(checker).copied().unwrap_or_default();
            Tally { confirmed, abstained, unsupported, disputed: 0 }
        })
    }

    pub fn progress(&self) -> Progress {
        let count = self.total().try_into().unwrap_or(u64::MAX);
        Progress { fraction: self.fraction, count, steps: self.steps }
    }
}
